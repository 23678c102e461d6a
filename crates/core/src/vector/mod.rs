//! The one algorithm behind every kernel.
//!
//! Rows are taken a tile at a time, so that each stage finds its input in the first-level cache:
//!
//! 1. [`lines`] finds the URLs, and marks the few that hold a `?`, `#` or `%`.
//! 2. [`tails`] looks closer at the marked ones. The others' paths run to their end.
//! 3. [`heads`] finds scheme and host, with one URL in each vector lane.
//!
//! No stage branches on an ordinary URL's content. Unusual ones are listed and handled afterwards.

mod heads;
mod lines;
mod search;
mod tails;

use crate::isa::{BLOCK, Isa, Window};
use crate::{Columns, Cuts, Reading};

/// The most rows in a tile.
const TILE: usize = 256;

#[inline(always)]
pub(crate) fn split(isa: impl Isa, url: &[u8], reading: Reading) -> Cuts {
    let window = Window::at(isa, url, 0..url.len());
    let tail = tails::of_url(window, url, 0..url.len());
    Cuts::new(heads::of_url(window, url, tail.path_end, reading), tail, url.len())
}

#[inline(always)]
pub(crate) fn split_lines(
    isa: impl Isa,
    text: &[u8],
    reading: Reading,
    keep_blank: bool,
    columns: &mut Columns,
) {
    let mut scanner = lines::Scanner::new(text, keep_blank);
    let mut marks = tails::Marks::new();
    let mut probes = heads::Probes::new();
    while !scanner.is_done() {
        let first = columns.len;
        columns.make_room(first + TILE + BLOCK);
        scanner.append_tile(isa, columns, &mut marks);
        let rows = first..columns.len;
        tails::of_tile(isa, text, rows.clone(), &marks, columns);
        heads::of_tile(isa, text, rows, reading, &mut probes, columns);
    }
}

/// Fills in the cuts of rows whose offset and length are set.
#[inline(always)]
pub(crate) fn split_rows(isa: impl Isa, text: &[u8], reading: Reading, columns: &mut Columns) {
    let mut marks = tails::Marks::new();
    let mut probes = heads::Probes::new();
    columns.make_room(columns.len + BLOCK);
    for first in (0..columns.len).step_by(TILE) {
        let rows = first..columns.len.min(first + TILE);
        marks.probe(isa, text, &columns.offset[rows.clone()], &columns.length[rows.clone()]);
        tails::of_tile(isa, text, rows.clone(), &marks, columns);
        heads::of_tile(isa, text, rows, reading, &mut probes, columns);
    }
}

/// The `N` bytes at a position, if the buffer has them.
#[inline(always)]
fn bytes_at<const N: usize>(text: &[u8], position: u32) -> Option<&[u8; N]> {
    let starts = text.len().saturating_sub(N - 1);
    if (position as usize) < starts { text[position as usize..].first_chunk() } else { None }
}
