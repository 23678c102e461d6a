//! The reader, through its public API.

mod arc;
mod block_lists;
#[cfg(feature = "compression")]
mod compression;
mod detection;
mod documents;
mod expand;
mod formats;
mod indexes;
mod json;
mod line_parser;
mod lines;
mod links;
mod logs;
#[cfg(feature = "compression")]
mod members;
mod quick_paths;
mod running;
mod tables;
mod templates;
mod warc;

use std::io::{self, Read};
use std::ops::ControlFlow;

use urlslice_batch::{Block, Error, Input, Reader, Summary};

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

/// Reads `text` in blocks of several sizes, and checks that all agree: from memory and from a file,
/// which the workers load in pieces however small they are, and as a stream.
fn read_as(reader: &Reader, name: &str, text: impl AsRef<[u8]>) -> (Vec<Row>, Result<u64, String>) {
    let read = |input, block_bytes, threads| {
        let reader = reader.clone().block_bytes(block_bytes).threads(threads);
        let (rows, outcome) = collect(&reader, [input]);
        (rows, outcome.map_err(|error| error.to_string()))
    };
    let (text, folder) = (text.as_ref(), tempfile::tempdir().unwrap());
    let path = folder.path().join(name.replace('/', "-"));
    std::fs::write(&path, text).unwrap();
    let whole = read(Input::bytes(name, text), 1 << 20, 1);
    for (block_bytes, threads) in [(1, 1), (7, 3), (64, 2)] {
        let from_memory = read(Input::bytes(name, text), block_bytes, threads);
        assert_eq!(from_memory, whole, "in blocks of {block_bytes}");
    }
    let (rows, outcome) = read(Input::path(&path), 11, 2);
    let outcome = outcome.map_err(|error| error.replacen(path.to_str().unwrap(), name, 1));
    assert_eq!((rows, outcome), whole, "from a file");
    // A stream is judged by what it has sent, so this one sends all in one read.
    let stream = Input::reader(name, io::Cursor::new(text.to_vec()));
    assert_eq!(read(stream, 13, 2), whole, "from a stream");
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

fn summary(reader: &Reader, name: &str, text: impl AsRef<[u8]>) -> Summary {
    let input = Input::bytes(name, text.as_ref());
    reader.clone().block_bytes(50).run([input], |_| (), ControlFlow::Continue).unwrap()
}

fn hints(reader: &Reader, name: &str, text: impl AsRef<[u8]>) -> Vec<String> {
    summary(reader, name, text).hints.iter().map(ToString::to_string).collect()
}

/// The cells of an input that may have malformed records, and their number.
#[track_caller]
fn cells_and_malformed(reader: &Reader, text: impl AsRef<[u8]>) -> (Vec<String>, u64) {
    let (rows, malformed) = read_as(reader, "input", text);
    (rows.into_iter().map(|row| row.cells).collect(), malformed.unwrap())
}

/// The cells of the URL and of these columns, which are separated by spaces.
#[track_caller]
fn keeping(columns: &str, text: impl AsRef<[u8]>) -> Vec<String> {
    cells(&Reader::new().keep(columns.split(' ')), "input", text)
}
