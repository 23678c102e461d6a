//! The links in the records of archives and tables.

use urlslice_batch::Reader;

use crate::{cells, cells_and_malformed, hints, read_as, refusal};

const PAGE: &[u8] = b"<a href=a>b</a><img src=c>";

fn reader(columns: &str) -> Reader {
    Reader::new().links(true).keep(columns.split_whitespace())
}

fn record(headers: &str, content: &[u8]) -> Vec<u8> {
    let head = format!(
        "WARC/1.0\r\nWARC-Target-URI: http://p/\r\n{headers}\r\nContent-Length: {}\r\n\r\n",
        content.len()
    );
    [head.as_bytes(), content, b"\r\n\r\n"].concat()
}

fn response(headers: &str, body: &[u8]) -> Vec<u8> {
    record(
        "WARC-Type: response",
        &[format!("HTTP/1.1 200 OK\r\n{headers}\r\n\r\n").as_bytes(), body].concat(),
    )
}

/// The links of one page, and whether it is counted as damaged.
#[track_caller]
fn links(headers: &str, body: &[u8]) -> (String, bool) {
    let warc = response(&format!("Content-Type: text/html{headers}"), body);
    (cells(&reader("anchor"), "in", &warc).join(" "), !hints(&reader(""), "in", &warc).is_empty())
}

#[test]
fn each_kind_of_record_gives_its_links_and_their_places() {
    let wat = br#"{"Envelope": {"Payload-Metadata": {"HTTP-Response-Metadata": {"HTML-Metadata": {
        "Head": {"Link": [{"path": "LINK@/href", "url": "e", "rel": "icon"}], "Scripts": [{"path": "SCRIPT@/src", "url": "f"}]},
        "Links": [{"path": "A@/href", "url": "g", "text": "h"}, {"path": "A@/href"}]}}}}}"#;
    let warc = [
        response("Content-Type: image/svg+xml", PAGE),
        response("Content-Type: text/html", PAGE),
        record("WARC-Type: request", PAGE),
        response("Server: no type", b"<img src=d>"),
        record("WARC-Type: conversion\r\nContent-Type: text/plain", b"see www.b.example."),
        record("WARC-Type: metadata\r\nContent-Type: application/json", wat),
        record("WARC-Type: resource\r\nContent-Type: text/html", b"<img src=i>"),
    ]
    .concat();
    let (rows, _) = read_as(&reader("tag rel anchor"), "in", &warc);
    let found = Vec::from_iter(rows.iter().map(|row| (row.line, &*row.cells)));
    let want = [
        (2, "a|a|b"),
        (2, "c|img"),
        (4, "d|img"),
        (5, "www.b.example"),
        (6, "e|link|icon"),
        (6, "f|script"),
        (6, "g|a|h"),
        (7, "i|img"),
    ];
    assert_eq!(found, want);
    assert!(rows.iter().all(|row| warc[row.offset.unwrap() as usize] == row.cells.as_bytes()[0]));
    assert_eq!(cells(&reader("page status mime"), "in", &warc)[0], "a|http://p/|200|text/html");

    let http = [b"HTTP/1.0 200 OK\nContent-Type: text/html\n\n", PAGE].concat();
    let arc = [
        format!("http://p/ 192.0.2.1 20260102030405 text/html {}\n", http.len()).as_bytes(),
        &http,
        b"\n",
    ]
    .concat();
    assert_eq!(
        cells(&reader("page ip"), "in", arc),
        ["a|http://p/|192.0.2.1", "c|http://p/|192.0.2.1"]
    );
}

#[test]
fn a_page_loses_the_brackets_that_wget_writes() {
    let warc = String::from_utf8(response("Content-Type: text/html", b"<img src=a>")).unwrap();
    let warc = warc.replace("http://p/", "<http://p/>");
    assert_eq!(cells(&reader("page"), "in", &warc), ["a|http://p/"]);
    let reader = Reader::new().keep(["WARC-Target-URI"]);
    assert_eq!(cells(&reader, "in", &warc), ["http://p/|http://p/"]);
}

#[test]
fn chunks_and_charsets_are_undone() {
    let chunked = "\r\nTransfer-Encoding: chunked";
    assert_eq!(
        links(chunked, b"9;x\r\n<a href=a\r\n3\r\n>b<\r\n3\r\n/a>\r\n0\r\n\r\n"),
        ("a|b".into(), false)
    );
    assert_eq!(links(chunked, PAGE), ("a|b c".into(), false));
    assert_eq!(links(chunked, b"ff\r\n<img src=a>"), ("a".into(), true));

    assert_eq!(links("; charset=Shift_JIS", b"<a href=a>\x95\x5c</a>"), ("a|表".into(), false));
    assert_eq!(
        links(
            "",
            b"<meta http-equiv=content-type content='text/html; charset=koi8-r'><a href=\xc4>"
        ),
        ("д".into(), false)
    );
    assert_eq!(links("", b"<a href=a>caf\xe9 noir</a>"), ("a|café noir".into(), false));
    assert_eq!(links("", b"\xff\xfe<\0a\0 \0h\0r\0e\0f\0=\0a\0>\0"), ("a".into(), false));
    assert_eq!(links(";charset=utf-8", b"\xff<img src=a>"), ("a".into(), true));
    assert_eq!(links("\r\nContent-Length: 99", PAGE), ("a|b c".into(), true));
    assert_eq!(links("", b"<img src=a><img src=b"), ("a".into(), true));
}

#[cfg(feature = "compression")]
#[test]
fn a_compressed_page_gives_the_links_that_it_has() {
    use std::io::Read;

    use flate2::Compression;
    use flate2::read::{DeflateEncoder, GzEncoder, ZlibEncoder};

    let all = |mut encoder: Box<dyn Read>| {
        let mut packed = Vec::new();
        encoder.read_to_end(&mut packed).unwrap();
        packed
    };
    let gzip = all(Box::new(GzEncoder::new(PAGE, Compression::fast())));
    let codings = [
        ("gzip", gzip.clone()),
        ("deflate", all(Box::new(ZlibEncoder::new(PAGE, Compression::fast())))),
        ("deflate", all(Box::new(DeflateEncoder::new(PAGE, Compression::fast())))),
        ("zstd", zstd::encode_all(PAGE, 1).unwrap()),
        // A header for 26 bytes that are stored, those bytes, and the end.
        ("br", [b"\x8b\x0c\x80", PAGE, b"\x03"].concat()),
    ];
    for (name, packed) in codings {
        let header = format!("\r\nContent-Encoding: {name}");
        assert_eq!(links(&header, &packed), ("a|b c".into(), false), "{name}");
        assert_eq!(links(&header, PAGE), ("a|b c".into(), true), "{name}");
    }
    assert_eq!(
        links("\r\nContent-Encoding: gzip", &gzip[..gzip.len() - 6]),
        ("a|b c".into(), true)
    );
    assert_eq!(links("", &gzip), ("a|b c".into(), true));
    let chunks = [format!("{:x}\r\n", gzip.len()).as_bytes(), &gzip, b"\r\n0\r\n\r\n"].concat();
    assert_eq!(
        links("\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked", &chunks),
        ("a|b c".into(), false)
    );
}

#[test]
fn a_cell_is_searched_as_text_or_as_html() {
    let table = "url,tag,body\nhttp://p/,own,see x://a and <x://b>\nhttp://q/,,none\n,,\"See <a href=\"\"c\"\">d</a>\"\n";
    assert_eq!(
        cells(&reader("page tag input_tag"), "in.csv", table),
        ["x://a|http://p/|own", "x://b|http://p/|own", "c|a"]
    );
    let (rows, _) = read_as(&reader(""), "in.csv", table);
    let places = Vec::from_iter(rows.iter().map(|row| (row.line, row.offset)));
    assert_eq!(
        places,
        [
            (2, table.find("x://a").map(|at| at as u64)),
            (2, table.find("x://b").map(|at| at as u64)),
            (4, None)
        ]
    );

    let records = "{\"n\": 1, \"a\": {\"b\": \"x:\\/\\/a\"}}\n{\"n\"\n{\"n\": 3}\n";
    assert_eq!(
        cells_and_malformed(&reader("n").column("a.b"), records),
        (vec!["x://a|1".into(), "~".into()], 1)
    );
    assert_eq!(cells(&reader("n"), "in", r#"[{"n": 1, "text": "x://a"}]"#), ["x://a|1"]);
    for name in ["in", "in.csv"] {
        let table = "id,Text\n1,<kim> see x://a\n2,<!-- b --><p><img src=c> x://no\n";
        assert_eq!(cells(&reader("id"), name, table), ["x://a|1", "c|2"]);
    }
    assert!(refusal(&reader(""), "in", "http://a.example/\n").contains("no text to search"));
}
