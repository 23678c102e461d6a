//! Scans a buffer a tile at a time, for its line ends and its marked chunks.
//!
//! ```text
//! text      ab$cdefg  h$i?j%k$  lm$nopq$    in chunks of 8 bytes; $ stands for a line end
//! ends      ..1.....  .1.....1  ..1....1    lines start at 0, 3, 10, 16 and 19
//! marked    no        yes       no
//! ```

use std::slice;

use super::line_tails::LineTails;
use super::marks::Marks;
use super::tail_bytes::TailBytes;
use super::tile::{MAX_CHUNKS, TILE};
use super::trim::{Starts, Trimmer};
use crate::Columns;
use crate::isa::{CHUNK, Isa, prefetch_ahead};
use crate::options::Options;

/// Chunks are loaded this many at a time, ahead of the stores whose places depend on them.
const STRIDE: usize = 4;
const STRIDE_BYTES: usize = STRIDE * CHUNK;
type Stride = [[u8; CHUNK]; STRIDE];

/// A tile is full beyond this many lines, so that one more stride of line ends always fits.
const FULL: usize = TILE - STRIDE_BYTES;

/// Lines count as short below the first average length, and as long from the second.
const SHORT_LINE: usize = 43;
const LONG_LINE: usize = 90;

/// Appends the rows of `text`, with all but their heads, and calls `finish_tile` with the first
/// row of each tile. `columns` then has room for a whole tile from that row.
#[inline(always)]
pub(super) fn for_each_tile(
    isa: impl Isa,
    text: &[u8],
    options: Options,
    columns: &mut Columns,
    mut finish_tile: impl FnMut(usize, &mut Columns),
) {
    let (whole, rest) = text.as_chunks::<STRIDE_BYTES>();
    // The last bytes are copied into a stride of their own, with a line end if they lack one.
    let mut last = [0; STRIDE_BYTES];
    last[..rest.len()].copy_from_slice(rest);
    if text.last().is_some_and(|&byte| byte != b'\n') {
        last[rest.len()] = b'\n';
    }

    let mut scan = Scan::new();
    let mut tails = LineTails::new();
    let mut trimmer = Trimmer::new(text, options.keep_blank);
    let (mut done, mut line_length) = (0, SHORT_LINE);
    while done <= whole.len() {
        let strides = if done < whole.len() { &whole[done..] } else { slice::from_ref(&last) };
        let strides: &[Stride] = bytemuck::cast_slice(strides);
        let at = (done * STRIDE_BYTES) as u32;
        if options.heads_only {
            scan.run::<false>(isa, strides, at, line_length);
        } else {
            scan.run::<true>(isa, strides, at, line_length);
            scan.find_tails(isa, strides.as_flattened(), at, &mut tails);
        }
        let first_row = columns.len;
        columns.make_room(first_row + TILE);
        trimmer.append(isa, &scan.starts, scan.lines, &tails, columns);
        finish_tile(first_row, columns);

        tails.start_next_tile(scan.lines);
        scan.starts[0] = scan.starts[scan.lines];
        done += scan.chunks / STRIDE;
        line_length = scan.chunks * CHUNK / scan.lines.max(1);
    }
}

/// What one pass over a tile's bytes finds.
struct Scan {
    chunks: usize,
    /// How many lines end in the tile. The first may have started in an earlier one.
    lines: usize,
    starts: Starts,
    marks: Marks,
    /// Each chunk's mask of line ends.
    ends: [u64; MAX_CHUNKS],
    /// The line that each chunk starts on.
    first_lines: [u32; MAX_CHUNKS],
}

impl Scan {
    #[inline(always)]
    fn new() -> Self {
        Self {
            chunks: 0,
            lines: 0,
            starts: [0; _],
            marks: Marks::new(),
            ends: [0; _],
            first_lines: [0; _],
        }
    }

    /// Scans as many of `strides`, which are at position `at`, as fit in a tile.
    ///
    /// The last tile's average `line_length` tells how many line ends to expect in a chunk. A
    /// wrong guess costs time only.
    #[inline(always)]
    fn run<const TAILS: bool>(
        &mut self,
        isa: impl Isa,
        strides: &[Stride],
        at: u32,
        line_length: usize,
    ) {
        match line_length {
            ..SHORT_LINE => self.run_expecting::<6, TAILS>(isa, strides, at),
            SHORT_LINE..LONG_LINE => self.run_expecting::<3, TAILS>(isa, strides, at),
            LONG_LINE.. => self.run_expecting::<2, TAILS>(isa, strides, at),
        }
    }

    /// The first `EAGER` line ends of each chunk are written without a branch.
    #[inline(always)]
    fn run_expecting<const EAGER: usize, const TAILS: bool>(
        &mut self,
        isa: impl Isa,
        strides: &[Stride],
        mut at: u32,
    ) {
        let (mut done, mut lines) = (0, 0);
        while done < strides.len().min(MAX_CHUNKS / STRIDE) && lines <= FULL {
            let mut ends = [0; STRIDE];
            for place in 0..STRIDE {
                prefetch_ahead(&strides[done][place]);
                let chunk = isa.load(&strides[done][place]);
                ends[place] = isa.equal(chunk, b'\n');
                if TAILS {
                    self.marks.note(isa, done * STRIDE + place, chunk);
                }
            }
            for (place, ends) in ends.into_iter().enumerate() {
                if TAILS {
                    self.ends[done * STRIDE + place] = ends;
                    self.first_lines[done * STRIDE + place] = lines as u32;
                }
                if let Some(out) = self.starts[lines + 1..].first_chunk_mut() {
                    isa.positions::<EAGER>(ends, at + 1, out);
                }
                lines += ends.count_ones() as usize;
                at += CHUNK as u32;
            }
            done += 1;
        }
        (self.chunks, self.lines) = (done * STRIDE, lines);
    }

    /// Reads the marked ones among the scanned `chunks` again.
    #[inline(always)]
    fn find_tails(
        &mut self,
        isa: impl Isa,
        chunks: &[[u8; CHUNK]],
        at: u32,
        tails: &mut LineTails,
    ) {
        // What an earlier tile has found in the first line comes before anything here.
        let (earlier_stop, earlier_hash) = (tails.stops[0], tails.hashes[0]);
        self.marks.for_each(
            isa,
            self.chunks,
            #[inline(always)]
            |number| {
                let found = TailBytes::of(isa, isa.load(&chunks[number]));
                let at = at + (number * CHUNK) as u32;
                tails.add(found, at, self.ends[number], self.first_lines[number] as usize);
            },
        );
        tails.stops[0] = tails.stops[0].min(earlier_stop);
        tails.hashes[0] = tails.hashes[0].min(earlier_hash);
    }
}
