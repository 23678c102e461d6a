use std::ops::ControlFlow;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Int8Type, Int32Type};
use arrow_array::{
    Array, ArrayRef, BinaryArray, DictionaryArray, Int32Array, LargeStringArray, RecordBatch,
    StringArray, StringViewArray, TimestampSecondArray,
};
use urlslice_batch::{Input, Reader};
use urlslice_columns::{Error, Output, OutputFormat, Plan};

use crate::fields;

const URLS: [Option<&str>; 5] =
    [Some("skipped"), Some("http://a.example.com/x"), None, Some(" b.org\n"), Some("")];

fn layouts() -> [ArrayRef; 5] {
    [
        Arc::new(StringArray::from_iter(URLS)) as ArrayRef,
        Arc::new(LargeStringArray::from_iter(URLS)),
        Arc::new(StringViewArray::from_iter(URLS)),
        Arc::new(BinaryArray::from_iter(URLS)),
        Arc::new(DictionaryArray::<Int8Type>::from_iter(URLS)),
    ]
    .map(|array| array.slice(1, 4))
}

fn strings(batch: &RecordBatch, name: &str) -> Vec<Option<String>> {
    batch[name].as_string::<i32>().iter().map(|cell| cell.map(str::to_owned)).collect()
}

fn scan(plan: &Plan, reader: &Reader, file: &[u8]) -> Result<Vec<RecordBatch>, Error> {
    let mut batches = Vec::new();
    plan.scan(reader, [Input::bytes("file", file)], |batch| {
        batches.push(batch);
        ControlFlow::Continue(())
    })?;
    Ok(batches)
}

fn files(batch: &RecordBatch) -> [Vec<u8>; 3] {
    let mut parquet =
        parquet::arrow::ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    let mut file = arrow_ipc::writer::FileWriter::try_new(Vec::new(), &batch.schema()).unwrap();
    let mut stream = arrow_ipc::writer::StreamWriter::try_new(Vec::new(), &batch.schema()).unwrap();
    parquet.write(batch).unwrap();
    file.write(batch).unwrap();
    stream.write(batch).unwrap();
    [parquet.into_inner().unwrap(), file.into_inner().unwrap(), stream.into_inner().unwrap()]
}

#[test]
fn every_layout_gives_one_untrimmed_row_for_each_element() {
    for array in layouts() {
        let batch = fields("url,path,line").record_batch(&array).unwrap();
        assert_eq!(
            strings(&batch, "url"),
            URLS[1..].iter().map(|url| url.map(str::to_owned)).collect::<Vec<_>>()
        );
        assert_eq!(
            strings(&batch, "path"),
            [Some("/x".into()), None, Some("".into()), Some("".into())]
        );
        assert_eq!(batch["line"].null_count(), 4);

        let offsets = Plan::offsets().record_batch(&array).unwrap();
        assert_eq!(
            offsets["length"].as_primitive::<Int32Type>(),
            &Int32Array::from(vec![Some(22), None, Some(7), Some(0)])
        );
        assert_eq!(fields("host").record_batch(&array.slice(0, 0)).unwrap().num_rows(), 0);
    }
    assert!(matches!(
        fields("host").record_batch(&Int32Array::from(vec![1])),
        Err(Error::NotText(_))
    ));
}

#[test]
fn bytes_that_are_not_utf8_are_escaped_in_strings_and_kept_beside_offsets() {
    // Side by side, the two would make one valid character.
    let urls = BinaryArray::from_iter_values([b"/\xc3", b"\xa9/"]);
    assert_eq!(
        strings(&fields("path").record_batch(&urls).unwrap(), "path"),
        [Some("/%C3".into()), Some("%A9/".into())]
    );
    assert_eq!(
        Plan::offsets().with_url(true).record_batch(&urls).unwrap()["url"].as_binary(),
        &urls
    );
}

#[test]
fn links_resolve_against_an_array_of_bases() {
    let (links, bases) = (
        StringArray::from(vec!["b.html", "c"]),
        StringArray::from(vec![Some("http://a/x/"), None]),
    );
    let batch = fields("resolved").record_batch_with_bases(&links, &bases).unwrap();
    assert_eq!(strings(&batch, "resolved"), [Some("http://a/x/b.html".into()), None]);
}

#[test]
fn files_of_every_layout_are_read_with_their_other_columns_as_text() {
    for urls in layouts() {
        let times = TimestampSecondArray::from(vec![0; 4]).with_timezone("Europe/Paris");
        let numbers = Int32Array::from(vec![Some(7), None, None, None]);
        let columns =
            [("n", Arc::new(numbers) as ArrayRef), ("URL", urls), ("at", Arc::new(times))];
        for file in files(&RecordBatch::try_from_iter(columns).unwrap()) {
            let batch = &scan(&fields("host").keep(["at", "n"]), &Reader::new(), &file).unwrap()[0];
            assert_eq!(strings(batch, "host")[..2], [Some("a.example.com".into()), None]);
            assert_eq!(strings(batch, "n")[..2], [Some("7".into()), None]);
            assert_eq!(strings(batch, "at")[0].as_deref(), Some("1970-01-01T00:00:00Z"));

            let refusal = |column| {
                scan(&fields("host"), &Reader::new().column(column), &file).unwrap_err().to_string()
            };
            assert_eq!(refusal("link"), "file: there is no column 'link'; there are: n, URL, at");
            assert_eq!(refusal("n"), "file: column 'n': URLs must be strings or bytes, not Int32");
        }
    }
}

#[test]
fn what_is_written_reads_back_in_order_across_row_groups() {
    let text = urlslice_datasets::Shape::BareHosts.lines(1_100_000, 1);
    for format in [OutputFormat::Parquet, OutputFormat::Arrow] {
        let (mut file, mut back) = (Vec::new(), Vec::new());
        let convert = |from: &[u8], format, to: &mut Vec<u8>| {
            fields("url")
                .write(&Reader::new(), [Input::bytes("t", from)], &Output::new(format), to)
                .unwrap();
        };
        convert(&text, format, &mut file);
        convert(&file, OutputFormat::Lines, &mut back);
        assert!(back == text, "{format}");
    }
}

#[test]
fn a_damaged_file_is_an_error_and_never_a_panic() {
    let batch = RecordBatch::try_from_iter([("url", layouts()[0].clone())]).unwrap();
    for file in files(&batch) {
        let cut = scan(&fields("host"), &Reader::new(), &file[..file.len() - 20]);
        assert!(cut.unwrap_err().to_string().contains("damaged or cut short"));
        for at in 8..file.len() {
            let mut damaged = file.clone();
            damaged[at] ^= 0x7f;
            if let Err(error) = scan(&fields("host"), &Reader::new().threads(1), &damaged) {
                assert!(error.to_string().starts_with("file: "), "{error}");
            }
        }
    }
}

#[test]
fn string_views_are_valid_and_hold_what_strings_do() {
    let plan = fields("url,scheme,user,host,path,query,fragment,domain,depth");
    for (_, shape) in urlslice_datasets::Shape::ALL {
        let bytes = shape.lines(300, 3);
        let text = String::from_utf8_lossy(&bytes) + "http://é.example/ééééééé?é#é";
        let long = text.lines().filter(|url| url.len() > 12).map(Some).chain([None]);
        let long = StringViewArray::from_iter(long);
        let inputs: [&dyn Array; 4] = [
            &long,
            &long.slice(long.len() / 2, long.len() / 4),
            &StringViewArray::from_iter_values(text.lines()),
            &BinaryArray::from_iter_values(bytes.split(|&byte| byte == b'\n')),
        ];
        for urls in inputs {
            let plain = plan.record_batch(urls).unwrap();
            let views = plan.clone().string_views(true).record_batch(urls).unwrap();
            for (plain, views) in plain.columns().iter().zip(views.columns()).take(8) {
                views.to_data().validate_full().unwrap();
                assert!(views.as_string_view().iter().eq(plain.as_string::<i32>()));
            }
        }
    }
}

#[test]
fn string_views_of_slices_point_into_their_input() {
    let urls = StringViewArray::from(vec!["https://a.example/a/long/enough/path"; 20]);
    let batch = fields("path,normalized,surt").string_views(true).record_batch(&urls).unwrap();
    let is_shared = |name: &str, row| {
        let cell = batch[name].as_string_view().value(row);
        urls.value(row).as_bytes().as_ptr_range().contains(&cell.as_ptr())
    };
    assert!((0..20).all(|row| is_shared("path", row) && is_shared("normalized", row)));
    assert!((0..20).all(|row| !is_shared("surt", row)));
}

#[test]
fn a_dictionary_gives_what_its_rows_give_one_by_one() {
    let entries =
        [Some("HTTP://www.A.co.uk/12?id=%41"), None, Some(""), Some("http://b.example/x")];
    let rows = || (0..200).map(|row| entries[row * row % 7 % entries.len()]).chain(entries);
    let plan = fields("surt,domain,valid,param:id,depth,route").prepare().unwrap();
    let coded: arrow_array::DictionaryArray<arrow_array::types::Int8Type> = rows().collect();
    assert_eq!(plan.apply(&coded).unwrap(), plan.apply(&StringArray::from_iter(rows())).unwrap());
}

fn parquet_in_groups(
    urls: impl IntoIterator<Item = String>,
    group_rows: usize,
    has_dictionary: bool,
) -> Vec<u8> {
    let urls = Arc::new(StringArray::from_iter_values(urls)) as ArrayRef;
    let batch = RecordBatch::try_from_iter([("url", urls)]).unwrap();
    let properties = parquet::file::properties::WriterProperties::builder()
        .set_max_row_group_row_count(Some(group_rows))
        .set_dictionary_enabled(has_dictionary);
    let mut writer =
        parquet::arrow::ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties.build()))
            .unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

#[test]
fn row_groups_keep_their_order_and_their_rows_numbers() {
    let url = |row: usize| format!("{}.example{}", row % 7, "/long/enough".repeat(row % 3));
    let want: String = (0..500).map(|row| format!("{}\t{}\n", row + 1, url(row))).collect();
    for has_dictionary in [false, true] {
        let file = parquet_in_groups((0..500).map(url), 33, has_dictionary);
        let output = Output::new(OutputFormat::Tsv).header(false);
        assert_eq!(crate::write(&fields("line,url"), &output, &file), want.as_bytes());
        let top = Plan::count(["host"]).unwrap().top(1);
        assert_eq!(crate::write(&top, &output, &file), b"72\t0.example\n");
    }
}

#[test]
fn long_cells_come_in_batches_of_few_rows() {
    for (has_dictionary, kinds) in [(false, 200), (true, 1)] {
        let urls = (0..200).map(|row| format!("/{}{}", row % kinds, "a".repeat(100_000)));
        let file = parquet_in_groups(urls, 200, has_dictionary);
        let batches = scan(&fields("url"), &Reader::new(), &file).unwrap();
        assert_eq!(batches.iter().map(RecordBatch::num_rows).sum::<usize>(), 200);
        assert!(batches.iter().all(|batch| batch.num_rows() <= 5));
    }
}
