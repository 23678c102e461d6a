//! Batches of lines in memory give the rows that a file of them gives.

use std::ops::ControlFlow;

use urlslice_batch::{Block, ErrorKind, Format, Input, Reader};

/// Each row's URL with its cuts, and its first kept cell.
fn rows_of(block: &Block<'_>) -> Vec<String> {
    let row = |(row, url)| format!("{url:?} {:?} {:?}", block.kept(row, 0), block.record(row));
    block.urls().enumerate().map(row).collect()
}

#[test]
fn every_format_of_lines_gives_the_rows_of_its_file() {
    let mut formats = Vec::new();
    for entry in std::fs::read_dir("tests/batch/inputs").unwrap() {
        let text = std::fs::read(entry.as_ref().unwrap().path()).unwrap();
        let Ok(input) = Reader::new().describe(&mut Input::bytes("in", &*text)) else { continue };
        let is_plain = text.is_ascii() && !text.contains(&0);
        if !is_plain || !input.format.has_text_records() {
            continue;
        }
        let (reader, mut of_file) = (Reader::new().keep(input.columns.last()), Vec::new());
        let add = |rows| {
            of_file.extend(rows);
            ControlFlow::Continue(())
        };
        reader.run([Input::bytes("in", &*text)], rows_of, add).unwrap();

        let mut parser = reader.line_parser(&text).unwrap();
        assert_eq!(parser.description().format, input.format, "{entry:?}");
        for _ in 0..2 {
            assert_eq!(rows_of(&parser.parse(&text).unwrap()), of_file, "{entry:?}");
        }
        formats.push(input.format.to_string());
    }
    formats.sort();
    formats.dedup();
    assert!(formats.len() >= 12, "{formats:?}");
}

#[test]
fn rows_point_into_the_callers_bytes_unless_they_were_unescaped() {
    let mut parser = Reader::new().format(Format::Jsonl).keep(["n"]).line_parser(b"").unwrap();
    let plain = br#"{"url": "http://a.example/", "n": "x\ty"}"#;
    let block = parser.parse(plain).unwrap();
    assert!(std::ptr::eq(block.text(), &plain[..]));
    assert_eq!((block.kept(0, 0), block.offset(0)), (Some(&b"x\ty"[..]), Some(9)));

    let escaped = b"{\"url\": \"http:\\/\\/b.example\"}\n{\n{\"url\": \"/c\", \"n\": 1}";
    let block = parser.parse(escaped).unwrap();
    assert_eq!(block.text(), b"http://b.example/c");
    assert_eq!(
        Vec::from_iter(block.urls().map(|url| Some(url?.path()))),
        [Some(&b""[..]), None, Some(b"/c")]
    );
    assert_eq!(
        (block.null_count(), block.line(2), block.offset(0), block.offset(2)),
        (1, 3, None, Some(41))
    );
    assert!(escaped.as_ptr_range().contains(&block.kept(2, 0).unwrap().as_ptr()));
}

#[test]
fn a_later_batch_is_not_detected_again() {
    let mut parser = Reader::new().line_parser(b"http://a.example/").unwrap();
    let block = parser.parse(br#"{"url": "http://b.example/"}"#).unwrap();
    assert_eq!((block.format(), block.columns().length()), (Format::Lines, &[28][..]));
}

#[test]
fn new_fields_are_followed_at_a_batchs_start_and_refused_in_its_middle() {
    let mut parser = Reader::new().line_parser(b"#Fields: date cs-uri-stem\n1 /a").unwrap();
    let mut path = |lines: &[u8]| {
        parser.parse(lines).map(|block| block.columns().row(block.text(), 0).path().to_vec())
    };
    assert_eq!(path(b"#Date: 2\n#Fields: cs-uri-stem date\n/b 2").unwrap(), b"/b");
    assert_eq!(path(b"/c 3\n#Fields: date cs-uri-stem\n4 /d").unwrap_err().line(), Some(2));
    assert_eq!(path(b"/e 5").unwrap(), b"/e");
}

#[test]
fn what_cannot_be_parsed_so_is_refused() {
    for (reader, sample, telling) in [
        (Reader::new(), &b""[..], "no line to tell the format by"),
        (Reader::new(), b"WARC/1.0\r\n", "the format warc cannot"),
        (Reader::new(), b"<html><a href=a>", "the format html cannot"),
        (Reader::new().keep(["n"]), b"http://a.example/", "no column 'n'"),
    ] {
        let error = reader.line_parser(sample).unwrap_err().to_string();
        assert!(error.contains(telling), "{error}");
    }
    let mut strict = Reader::new().strict(true).line_parser(br#"{"url": "/"}"#).unwrap();
    let error = strict.parse(b"{\"url\": \"/\"}\n{").err().unwrap();
    assert_eq!((error.kind(), error.line()), (ErrorKind::Malformed, Some(2)));
    assert_eq!(strict.parse(br#"{"url": "/"}"#).unwrap().len(), 1);
}
