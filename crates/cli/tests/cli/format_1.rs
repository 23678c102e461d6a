//! Files of format version 1, made from `format-1/urls.txt`. They must never be made again.

use std::fs::File;
use std::path::Path;

use arrow_array::{RecordBatch, RecordBatchReader};
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;

use crate::{Folder, repository};

const FIELDS: &str = "fields -f url,line,scheme,host,port_number,path,query_decoded,valid";

fn read(path: &Path) -> Vec<RecordBatch> {
    let file = File::open(path).unwrap();
    let (schema, batches): (_, Result<_, _>) = if path.extension().unwrap() == "arrow" {
        let reader = arrow_ipc::reader::FileReader::try_new(file, None).unwrap();
        (RecordBatchReader::schema(&reader), reader.collect())
    } else {
        let builder = ParquetRecordBatchReaderBuilder::try_new(file).unwrap();
        (builder.schema().clone(), builder.build().unwrap().collect())
    };
    assert_eq!(schema.metadata()["urlslice.format_version"], "1");
    batches.unwrap()
}

#[test]
fn files_of_version_1_are_read_and_reproduced() {
    let (folder, fixtures) = (Folder::new(), repository("crates/cli/tests/cli/format-1"));
    std::fs::copy(fixtures.join("urls.txt"), folder.path("urls.txt")).unwrap();
    let hosts = folder.run("fields -q -f host urls.txt", "").ok();
    for (job, stem) in [(FIELDS, "fields"), ("offsets --with-url", "offsets")] {
        for name in ["arrow", "parquet"].map(|extension| format!("{stem}.{extension}")) {
            folder.run(&format!("{job} urls.txt -o {name}"), "").ok();
            assert_eq!(read(&folder.path(&name)), read(&fixtures.join(&name)), "{name}");

            std::fs::copy(fixtures.join(&name), folder.path("old")).unwrap();
            assert_eq!(folder.run("fields -q -f host old", "").ok(), hosts, "{name}");
        }
    }
}
