//! The one algorithm behind every kernel.
//!
//! Rows are taken a tile at a time, so that each stage finds its input in the first-level cache:
//!
//! 1. [`lines`] finds the URLs, and marks the few that hold a `?`, `#` or `%`.
//! 2. [`tails`] looks closer at the marked ones. The others' paths run to their end.
//! 3. [`heads`] finds scheme and host, with one URL in each vector lane.
//!
//! No stage branches on an ordinary URL's content. Unusual ones are listed and handled afterwards.
//!
//! Drawings put a mask's lowest bit on the left, under the first byte, and show 0 as a dot.

mod heads;
mod lines;
mod search;
mod single;
mod tails;
mod tile;

pub(crate) use single::split;
use tile::TILE;

use crate::Columns;
use crate::isa::Isa;
use crate::options::Options;

#[inline(always)]
pub(crate) fn split_lines(isa: impl Isa, text: &[u8], options: Options, columns: &mut Columns) {
    let mut scanner = lines::Scanner::new(text, options.keep_blank);
    let mut marks = tails::Marks::new();
    let mut probes = heads::Probes::new();
    while !scanner.is_done() {
        let first = columns.len;
        columns.make_room(first + TILE);
        scanner.append_tile(isa, columns, &mut marks);
        let rows = first..columns.len;
        tails::clear(rows.clone(), columns);
        if !options.heads_only {
            let marked = marks.rows().iter().map(|&row| usize::from(row));
            tails::of_rows(isa, text, first, marked, columns);
        }
        heads::of_tile(isa, text, rows, options, &mut probes, columns);
    }
}

/// Fills in the cuts of rows whose offset and length are set.
#[inline(always)]
pub(crate) fn split_rows(isa: impl Isa, text: &[u8], options: Options, columns: &mut Columns) {
    let mut probes = heads::Probes::new();
    columns.make_room(columns.len + TILE);
    for first in (0..columns.len).step_by(TILE) {
        let rows = first..columns.len.min(first + TILE);
        if options.heads_only {
            tails::clear(rows.clone(), columns);
        } else {
            tails::of_rows(isa, text, first, 0..rows.len(), columns);
        }
        heads::of_tile(isa, text, rows, options, &mut probes, columns);
    }
}
