//! The reader, through its public API.

#[cfg(feature = "compression")]
mod compression;
mod formats;
mod lines;
mod running;
mod tables;
mod warc;

use std::io::{self, Read};
use std::ops::ControlFlow;

use urlslice_batch::{Block, Error, Input, Reader};

#[derive(Clone, Debug, PartialEq)]
struct Row {
    line: u64,
    offset: Option<u64>,
    /// The URL and any kept cells, between bars. Null is `~`.
    cells: String,
}

fn rows_of(block: &Block<'_>) -> Vec<Row> {
    let shown = |cell: Option<&[u8]>| String::from_utf8_lossy(cell.unwrap_or(b"~")).into_owned();
    let row = |(row, url): (usize, Option<urlslice_core::Url<'_>>)| {
        let kept = (0..4).filter_map(|index| block.kept(row, index)).map(Some);
        let cells: Vec<_> =
            [url.map(|url| url.text())].into_iter().chain(kept).map(shown).collect();
        Row { line: block.line(row), offset: block.offset(row), cells: cells.join("|") }
    };
    block.urls().enumerate().map(row).collect()
}

/// The rows that were delivered, and the number of malformed ones or the error.
fn collect(
    reader: &Reader,
    inputs: impl IntoIterator<Item = Input>,
) -> (Vec<Row>, Result<u64, Error>) {
    let mut rows = Vec::new();
    let outcome = reader.run(inputs, rows_of, |more| {
        rows.extend(more);
        ControlFlow::Continue(())
    });
    (rows, outcome.map(|summary| summary.malformed))
}

/// Gives one byte at a time, and is interrupted before each.
struct Trickle(io::Cursor<Vec<u8>>, bool);

impl Read for Trickle {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.1 = !self.1;
        if self.1 { Err(io::ErrorKind::Interrupted.into()) } else { self.0.read(&mut out[..1]) }
    }
}

/// Reads `text` from memory, in blocks of several sizes, and checks that all agree.
fn read_as(reader: &Reader, name: &str, text: impl AsRef<[u8]>) -> (Vec<Row>, Result<u64, String>) {
    let read = |block_bytes, threads| {
        let reader = reader.clone().block_bytes(block_bytes).threads(threads);
        let (rows, outcome) = collect(&reader, [Input::bytes(name, text.as_ref())]);
        (rows, outcome.map_err(|error| error.to_string()))
    };
    let whole = read(1 << 20, 1);
    for (block_bytes, threads) in [(1, 1), (7, 3), (64, 2)] {
        assert_eq!(read(block_bytes, threads), whole, "in blocks of {block_bytes}");
    }
    whole
}

/// The cells of an input that has no malformed record.
#[track_caller]
fn cells(reader: &Reader, name: &str, text: impl AsRef<[u8]>) -> Vec<String> {
    let (rows, outcome) = read_as(reader, name, text);
    assert_eq!(outcome, Ok(0));
    rows.into_iter().map(|row| row.cells).collect()
}

#[track_caller]
fn urls(text: impl AsRef<[u8]>) -> Vec<String> {
    cells(&Reader::new(), "input", text)
}

#[track_caller]
fn refusal(reader: &Reader, name: &str, text: impl AsRef<[u8]>) -> String {
    read_as(reader, name, text).1.unwrap_err()
}
