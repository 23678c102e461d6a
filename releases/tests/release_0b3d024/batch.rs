//! `urlslice-batch`.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use urlslice_batch::{Block, Error, ErrorKind, Format, Input, Monitor, Reader, Summary};
use urlslice_core::{Kernel, Reading};

use crate::{is_error, is_setting, is_shared, is_value};

const TABLE: &str = "title\nid,link\n; no row\n7,a.com/x\n";

fn check(block: &Block<'_>) -> usize {
    if !block.is_empty() {
        let url = block.urls().next().flatten().unwrap();
        assert_eq!((url.text(), block.urls().len()), (&b"a.com/x"[..], 1));
        assert_eq!(block.columns().row(block.text(), 0).text(), url.text());
        assert_eq!((block.source(), block.reading()), ("t", Reading::Web));
        assert_eq!((block.has_url(0), block.line(0), block.offset(0)), (true, 4_u64, Some(25_u64)));
        let texts = [block.kept(0, 0), block.record(0), block.header()];
        assert_eq!(texts, ["7", "7,a.com/x", "id,link"].map(|text| Some(text.as_bytes())));
    }
    block.len()
}

#[test]
fn a_run_with_every_setting() {
    let pool = Arc::new(rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap());
    let monitor = Monitor::default();
    let reader = (Reader::new().format(None).format(Format::Csv).column("link").keep(["id"]))
        .skip(1_u64)
        .comment(";")
        .strict(true)
        .keep_blank(false)
        .max_line_bytes(Reader::MAX_LINE_BYTES)
        .reading(None)
        .reading(Reading::Web)
        .has_base(false)
        .kernel(Kernel::best())
        .threads(2_usize)
        .pool(pool)
        .block_bytes(16)
        .interleave(true)
        .monitor(monitor.clone());
    let inputs = [Input::bytes("t", TABLE), Input::reader("t", TABLE.as_bytes())];
    let add = |rows: &mut usize, block: &Block<'_>| *rows += check(block);
    let (summary, states) = reader.run_with(inputs, || 0, add, Continue).unwrap();
    let Summary { rows, null_rows, malformed, first_malformed, .. } = summary;
    let first_malformed: Vec<Error> = first_malformed;
    assert_eq!(([rows, null_rows, malformed], first_malformed.len()), ([2_u64, 0, 0], 0));
    assert_eq!((states.iter().sum::<usize>(), monitor.rows()), (2, 2_u64));
    assert_eq!(monitor.bytes(), 2 * TABLE.len() as u64);

    monitor.stop();
    let summary = reader.run([Input::stdin()], check, |_| Break(())).unwrap();
    assert_eq!(summary.rows, Summary::default().rows);
}

#[test]
fn formats() {
    use Format::*;
    let names = "lines csv tsv jsonl parquet arrow cdx cdxj warc combined w3c alb squid".split(' ');
    let formats =
        [Lines, Csv, Tsv, Jsonl, Parquet, Arrow, Cdx, Cdxj, Warc, Combined, W3c, Alb, Squid];
    for (name, format) in names.zip(formats) {
        assert!(Format::ALL.contains(&(name, format)) && format.to_string() == name);
        assert_eq!(name.parse::<Format>().unwrap(), format);
    }
}

#[test]
fn errors() {
    let failure = |reader: Reader, input| reader.run([input], |_| (), Continue).unwrap_err();
    let missing = failure(Reader::default(), Input::path("no/such"));
    assert_eq!(missing.kind(), ErrorKind::Io(std::io::ErrorKind::NotFound));
    assert_eq!((missing.input(), missing.line()), ("no/such", None::<u64>));
    for (reader, kind) in [
        (Reader::new().column("x"), ErrorKind::Format),
        (Reader::new().max_line_bytes(1), ErrorKind::TooLong),
        (Reader::new().format(Format::Jsonl), ErrorKind::Malformed),
    ] {
        assert_eq!(failure(reader, Input::bytes("t", "a.com")).kind(), kind);
    }

    fn is_sent<T: Send + std::fmt::Debug>() {}
    let _ = [is_value::<Format>, is_value::<ErrorKind>, is_error::<Error>, is_sent::<Input>];
    let _ = [is_setting::<Reader>, is_setting::<Monitor>, is_shared::<Summary>];
}
