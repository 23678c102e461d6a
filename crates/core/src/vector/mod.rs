//! The one algorithm behind every kernel.
//!
//! Rows are taken a tile at a time, so that each stage finds its input in the first-level cache:
//!
//! 1. [`lines`] finds the line ends, and [`marks`] the chunks that hold a `?`, `#` or `%`.
//! 2. [`line_tails`] reads the marked chunks again, and gives those bytes to their lines.
//! 3. [`trim`] turns the lines into rows.
//! 4. [`heads`] finds scheme and host, with one URL in each vector lane.
//!
//! When the URLs' ranges are given, [`ranges`] takes the place of the first three.
//!
//! No stage branches on an ordinary URL's content. Unusual ones are listed and handled afterwards.
//!
//! Drawings put a mask's lowest bit on the left, under the first byte, and show 0 as a dot.

mod heads;
mod line_tails;
mod lines;
mod marks;
mod padded;
mod ranges;
mod search;
mod single;
mod tail_bytes;
mod tails;
mod tile;
mod trim;

pub(crate) use single::{split, split_slices};
use tile::TILE;

use crate::Columns;
use crate::isa::Isa;
use crate::options::Options;

#[inline(always)]
pub(crate) fn split_lines(isa: impl Isa, text: &[u8], options: Options, columns: &mut Columns) {
    let mut probes = heads::Probes::new();
    lines::for_each_tile(
        isa,
        text,
        options,
        columns,
        #[inline(always)]
        |first_row, columns| {
            heads::of_tile(isa, text, first_row..columns.len, options, &mut probes, columns);
        },
    );
}

/// Fills in the cuts of rows whose offset and length are set.
#[inline(always)]
pub(crate) fn split_rows(isa: impl Isa, text: &[u8], options: Options, columns: &mut Columns) {
    let mut probes = heads::Probes::new();
    let mut chunks = ranges::ChunkList::new();
    columns.make_room(columns.len + TILE);
    for first in (0..columns.len).step_by(TILE) {
        let rows = first..columns.len.min(first + TILE);
        ranges::clear_tails(rows.clone(), columns);
        if !options.heads_only {
            chunks.find_tails(isa, text, rows.clone(), columns);
        }
        heads::of_tile(isa, text, rows, options, &mut probes, columns);
    }
}
