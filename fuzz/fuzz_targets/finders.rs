//! One finder, which `FINDER` names: no panic, the same rows for any kernel and block size, and
//! offsets that lie in the input.

#![no_main]

use std::ops::ControlFlow;
use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use urlslice_batch::{Block, Format, Input, Reader};
use urlslice_core::Kernel;

static FINDER: LazyLock<String> =
    LazyLock::new(|| std::env::var("FINDER").unwrap_or("text".into()));

type Row = (u64, Option<u64>, [Option<Vec<u8>>; 4]);

fn read(reader: Reader, text: &[u8]) -> Option<Vec<Row>> {
    let rows_of = |block: &Block<'_>| -> Vec<Row> {
        let row = |(row, url): (usize, Option<urlslice_core::Url<'_>>)| {
            let cells = [
                url.map(|url| url.text()),
                block.kept(row, 0),
                block.kept(row, 1),
                block.record(row),
            ];
            (block.line(row), block.offset(row), cells.map(|cell| cell.map(Vec::from)))
        };
        block.urls().enumerate().map(row).collect()
    };
    let mut rows = Vec::new();
    let outcome = reader.run([Input::bytes("input", text)], rows_of, |more| {
        rows.extend(more);
        ControlFlow::Continue(())
    });
    outcome.ok().map(|_| rows)
}

fn in_record(headers: &str, start: &str, text: &[u8]) -> Vec<u8> {
    let length = start.len() + text.len();
    let head = format!(
        "WARC/1.0\r\nWARC-Target-URI: http://p/\r\n{headers}\r\nContent-Length: {length}\r\n\r\n{start}"
    );
    [head.as_bytes(), text, b"\r\n\r\n"].concat()
}

fuzz_target!(|data: &[u8]| {
    let [size, text @ ..] = data else { return };
    let (format, input) = match &FINDER[..] {
        "text" => (Format::Text, text.to_vec()),
        "sitemap" => (Format::Sitemap, text.to_vec()),
        // Blocks count only after a page's first MiB, which is slow to get through.
        "html" if *size == 1 => (Format::Html, [&vec![b' '; 1 << 20], text].concat()),
        "html" => (Format::Html, text.to_vec()),
        "response" => (Format::Warc, in_record("WARC-Type: response", "HTTP/1.1 200 OK\r\n", text)),
        "wat" => (
            Format::Warc,
            in_record("WARC-Type: metadata\r\nContent-Type: application/json", "", text),
        ),
        other => panic!("there is no finder '{other}'"),
    };
    let reader = Reader::new()
        .threads(1)
        .format(format)
        .links(true)
        .keep(["tag", "anchor"])
        .for_links(None, size % 2 == 0);
    let block_bytes =
        if input.len() > 1 << 20 { (1 << 20) + text.len() / 2 } else { usize::from(*size) };
    let whole = read(reader.clone().kernel(Kernel::scalar()).block_bytes(2 << 20), &input);
    assert_eq!(read(reader.block_bytes(block_bytes), &input), whole);
    assert!(whole.is_some() || format != Format::Warc, "a page has ended the run");
    for (_, offset, [url, ..]) in whole.into_iter().flatten() {
        let rest = offset.map(|offset| &input[offset as usize..]);
        assert!(
            format != Format::Text
                || rest.zip(url).is_none_or(|(rest, url)| rest.starts_with(&url))
        );
    }
});
