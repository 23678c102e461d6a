//! Values inside the columns of Parquet and Arrow files, and Parquet's old times.

use std::sync::Arc;

use arrow_array::builder::{ListBuilder, MapBuilder, StringBuilder};
use arrow_array::{Array, ArrayRef, RecordBatch, StringArray, StructArray};
use arrow_schema::Field;
use parquet::data_type::{ByteArrayType, Int96, Int96Type};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::file::writer::SerializedFileWriter;
use urlslice_batch::{Input, Reader};
use urlslice_columns::{Output, OutputFormat};

use crate::fields;

fn read(file: &[u8], column: &str, keep: &[&str]) -> Result<String, String> {
    let (output, mut text) = (Output::new(OutputFormat::Csv).header(false).null("~"), Vec::new());
    let (plan, reader) = (fields("url").keep(keep.to_vec()), Reader::new().column(column));
    let outcome = plan.write(&reader, [Input::bytes("file", file)], &output, &mut text);
    outcome.map(|_| String::from_utf8(text).unwrap()).map_err(|error| error.to_string())
}

fn texts(cells: [&str; 3]) -> ArrayRef {
    Arc::new(StringArray::from_iter_values(cells))
}

/// The second row's `request` is null.
fn requests() -> RecordBatch {
    let mut headers =
        MapBuilder::new(None, StringBuilder::new(), ListBuilder::new(StringBuilder::new()));
    for row in [&[("Via", &["v"][..]), ("Referer", &["r1", "r2"])][..], &[], &[("Referer", &[])]] {
        for (key, values) in row {
            headers.keys().append_value(key);
            headers.values().append_value(values.iter().map(Some));
        }
        headers.append(true).unwrap();
    }
    let members = [
        ("body", texts(["b1", "b2", "b3"])),
        ("headers", Arc::new(headers.finish())),
        ("url", texts(["u1", "u2", "u3"])),
        ("id", texts(["in1", "in2", "in3"])),
    ];
    let (fields, arrays): (Vec<_>, Vec<_>) = (members.into_iter())
        .map(|(name, array)| (Field::new(name, array.data_type().clone(), true), array))
        .unzip();
    let request = StructArray::new(fields.into(), arrays, Some(vec![true, false, true].into()));
    let columns = [("request.id", texts(["1", "2", "3"])), ("request", Arc::new(request))];
    RecordBatch::try_from_iter(columns).unwrap()
}

fn as_parquet(batch: &RecordBatch) -> Vec<u8> {
    let mut writer =
        parquet::arrow::ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(batch).unwrap();
    writer.into_inner().unwrap()
}

#[test]
fn paths_reach_into_structs_maps_and_lists() {
    let batch = requests();
    let mut ipc = arrow_ipc::writer::FileWriter::try_new(Vec::new(), &batch.schema()).unwrap();
    ipc.write(&batch).unwrap();
    for file in [as_parquet(&batch), ipc.into_inner().unwrap()] {
        let kept = ["request.headers.Referer.1", "request.id"];
        assert_eq!(read(&file, "Request.URL", &kept).unwrap(), "u1,r2,1\n~,~,2\nu3,~,3\n");
        assert_eq!(read(&file, "request.headers.Referer.0", &[]).unwrap(), "r1\n~\n~\n");
        for column in ["request", "request.uri", "url"] {
            let error = read(&file, column, &[]).unwrap_err();
            assert!(error.contains("request.body, request.headers.KEY, request.url"), "{error}");
        }
    }
}

#[test]
fn other_leaves_of_a_struct_are_not_decoded() {
    let mut file = as_parquet(&requests());
    let reader = SerializedFileReader::new(bytes::Bytes::from(file.clone())).unwrap();
    let (start, length) = reader.metadata().row_group(0).column(1).byte_range();
    file[start as usize..][..length as usize].fill(0xff);
    assert!(read(&file, "request.body", &[]).is_err());
    assert_eq!(read(&file, "request.url", &[]).unwrap(), "u1\n~\nu3\n");
}

#[test]
fn int96_times_keep_their_nanoseconds_and_any_year() {
    let schema =
        "message m { required binary url (UTF8); required group at { optional int96 time; } }";
    let schema = parquet::schema::parser::parse_message_type(schema).unwrap();
    let mut writer = SerializedFileWriter::new(Vec::new(), schema.into(), Arc::default()).unwrap();
    let mut group = writer.next_row_group().unwrap();
    let mut urls = group.next_column().unwrap().unwrap();
    urls.typed::<ByteArrayType>()
        .write_batch(&["a", "b", "c", "d"].map(Into::into), None, None)
        .unwrap();
    urls.close().unwrap();
    // Nanoseconds of the day, in two words, and then the Julian day.
    let times = [[1, 0, 2_440_588], [1000, 0, 5_373_484], [0, 0, 1_721_426]];
    let times = times.map(|words| Int96::from(words.to_vec()));
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<Int96Type>().write_batch(&times, Some(&[1, 1, 0, 1]), None).unwrap();
    column.close().unwrap();
    group.close().unwrap();
    assert_eq!(
        read(&writer.into_inner().unwrap(), "url", &["at.time"]).unwrap(),
        "a,1970-01-01T00:00:00.000000001\nb,9999-12-31T00:00:00.000001\nc,~\nd,0001-01-01T00:00:00\n"
    );
}
