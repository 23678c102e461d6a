//! The bytes that a progress bar is told of.

use std::fs;

use urlslice::{Input, Monitor, Output, OutputFormat, Plan, Reader};

use crate::Folder;

#[test]
fn columnar_files_count_once() {
    let folder = Folder::new();
    let script =
        "seq -f 'http://a.example/%g' 300000 | urlslice fields -f url,line -o large.parquet
        urlslice fields -f url urls.txt -o small.parquet; gzip -k large.parquet
        urlslice fields -f url large.parquet -o large.arrow; urlslice fields -f url urls.txt -o small.arrow";
    folder.shell(script).ok();
    for name in ["small.parquet", "large.parquet", "large.parquet.gz", "large.arrow", "small.arrow"]
    {
        let (monitor, path) = (Monitor::default(), folder.path(name));
        let (reader, output) =
            (Reader::new().monitor(monitor.clone()), Output::new(OutputFormat::Tsv));
        Plan::count(["host"])
            .unwrap()
            .write(&reader, [Input::path(&path)], &output, Vec::new())
            .unwrap();
        let size = fs::metadata(path).unwrap().len();
        assert!(
            (size * 99 / 100..=size).contains(&monitor.bytes()),
            "{name}: {} of {size}",
            monitor.bytes()
        );
    }
}
