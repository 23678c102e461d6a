//! The quick parsers of CDXJ, JSON Lines and tables, against the scalar kernel's references.

#![no_main]

use std::ops::ControlFlow;

use libfuzzer_sys::fuzz_target;
use urlslice_batch::{Block, Format, Input, Reader};
use urlslice_core::Kernel;

#[derive(Debug, PartialEq)]
struct Row {
    line: u64,
    offset: Option<u64>,
    /// The record, the URL and the kept cells.
    texts: Vec<Option<Vec<u8>>>,
}

/// The rows, and the summary or the error.
fn read(reader: &Reader, kept: usize, text: &[u8]) -> (Vec<Row>, String) {
    let rows_of = |block: &Block<'_>| -> Vec<Row> {
        let rows = block.urls().enumerate().map(|(row, url)| {
            let texts = [block.record(row), url.map(|url| url.text())].into_iter();
            let texts = texts.chain((0..kept).map(|index| block.kept(row, index)));
            let texts = texts.map(|text| text.map(<[u8]>::to_vec)).collect();
            Row { line: block.line(row), offset: block.offset(row), texts }
        });
        rows.collect()
    };
    let mut rows = Vec::new();
    let outcome = reader.run([Input::bytes("input", text)], rows_of, |more| {
        rows.extend(more);
        ControlFlow::Continue(())
    });
    (rows, format!("{outcome:?}"))
}

fuzz_target!(|data: &[u8]| {
    let [choice, options, text @ ..] = data else { return };
    let is_set = |bit: u8| options & (1 << bit) != 0;
    let (format, header, keep): (_, &[u8], _) = match choice % 4 {
        0 => (Format::Cdxj, b"", ["status", "timestamp"]),
        1 => (Format::Jsonl, b"", ["status", "a.b"]),
        2 => (Format::Csv, b"id,url,status\n", ["status", "id"]),
        _ => (Format::Tsv, b"url\tid\tstatus\n", ["status", "id"]),
    };
    let keep = if is_set(0) { &keep[..] } else { &[] };
    let mut reader = (Reader::new().threads(1).format(format).keep(keep.iter().copied()))
        .comment(if is_set(1) { "#" } else { "" })
        .max_line_bytes(if is_set(2) { 100 } else { 1 << 20 })
        .block_bytes(if is_set(3) { 50 } else { 1 << 16 })
        .strict(is_set(4));
    if is_set(5) && header.is_empty() {
        reader = reader.column("a.b");
    }
    let text = [if is_set(6) { &[] } else { header }, text].concat();

    let kernels: Vec<_> = Kernel::variants().collect();
    let kernel = kernels[usize::from(choice / 4) % kernels.len()];
    let expected = read(&reader.clone().kernel(Kernel::scalar()), keep.len(), &text);
    assert_eq!(read(&reader.kernel(kernel), keep.len(), &text), expected, "{kernel:?}");
});
