//! Turns a tile's lines into rows: the range of each URL, and its tail.
//!
//! Most tiles are *tidy*: no line is blank or has spaces around it, and all end alike. Their
//! ranges follow from the line starts by subtraction. Other tiles are trimmed line by line.

use super::line_tails::LineTails;
use super::tile::{MAX_LANES, TILE, lane_groups, tile_mut};
use crate::isa::{Isa, Lanes, Reach};
use crate::{Columns, grammar};

/// Where a tile's lines start, then the next tile's first line, then room for a vector's rubbish.
pub(super) type Starts = [u32; TILE + 1 + MAX_LANES];

/// Line ends that are loaded in one turn of the loop.
const SEAMS_PER_TURN: usize = 8;

/// Appends rows to columns, a tile at a time.
pub(super) struct Trimmer<'a> {
    text: &'a [u8],
    keep_blank: bool,
    /// The four bytes around each line end but the last, as little-endian numbers.
    seams: [u32; TILE + MAX_LANES],
}

impl<'a> Trimmer<'a> {
    #[inline(always)]
    pub fn new(text: &'a [u8], keep_blank: bool) -> Self {
        Self { text, keep_blank, seams: [0; _] }
    }

    /// Appends the URLs on `lines` lines. `columns` must have room for a whole tile.
    #[inline(always)]
    pub fn append<I: Isa>(
        &mut self,
        isa: I,
        starts: &Starts,
        lines: usize,
        tails: &LineTails,
        columns: &mut Columns,
    ) {
        if lines == 0 {
            return;
        }
        let has_cr = self.text[..starts[1] as usize - 1].ends_with(b"\r");
        if self.is_tidy(isa, starts, lines, has_cr) {
            append_tidy(isa, starts, lines, has_cr, tails, columns);
        } else {
            self.append_trimmed(&starts[..=lines], tails, columns);
        }
        columns.line_count += lines;
    }

    /// One load at each line end, a *seam*, shows the last byte of one URL and the first of the
    /// next. Spaces, tabs, CR and the LF of a blank line are all below `!`.
    ///
    /// ```text
    /// text    a.org/x$b.org     a.org/x^$b.org    $ is LF, ^ is CR
    /// seam         /x$b               x^$b
    /// last          x                 x
    /// first           b                  b
    /// ```
    #[inline(always)]
    fn is_tidy<I: Isa>(&mut self, isa: I, starts: &Starts, lines: usize, has_cr: bool) -> bool {
        // The tile's outer edges may be the buffer's, where there are no four bytes to load.
        for line in [0, lines - 1] {
            let whole = starts[line] as usize..starts[line + 1] as usize - 1;
            let url = grammar::trim_line(self.text, whole.clone());
            let ends_alike = self.text[whole.clone()].ends_with(b"\r") == has_cr;
            if url.is_empty() || url.len() + usize::from(has_cr) != whole.len() || !ends_alike {
                return false;
            }
        }
        let reach = Reach::new(self.text);
        let tidy_seam = u32::from_le_bytes(if has_cr { *b"a\r\na" } else { *b"aa\na" });
        let seams = self.seams.as_chunks_mut::<SEAMS_PER_TURN>().0.iter_mut();
        let turns = seams.zip(starts[1..].as_chunks::<SEAMS_PER_TURN>().0);
        for (seams, starts) in turns.take((lines - 1).div_ceil(SEAMS_PER_TURN)) {
            for (seam, start) in seams.iter_mut().zip(starts) {
                *seam = u32::from_le_bytes(reach.read(start.wrapping_sub(3)));
            }
        }
        self.seams[lines - 1..][..MAX_LANES].fill(tidy_seam);

        let byte_at = |place: u32, byte: u8| u32::from(byte) << (8 * place);
        let last = u32::from(!has_cr);
        let [mut lowest_last, mut lowest_first] = [Lanes::splat(isa, u32::MAX); 2];
        let mut all_cr = Lanes::all_if(isa, true);
        for at in lane_groups::<I>(lines - 1) {
            let seam = Lanes::load(isa, &self.seams, at);
            lowest_last = lowest_last.min(seam & byte_at(last, 0xff));
            lowest_first = lowest_first.min(seam & byte_at(3, 0xff));
            if has_cr {
                all_cr = all_cr & (seam & byte_at(1, 0xff)).is(byte_at(1, b'\r'));
            }
        }
        let untidy = lowest_last.at_most(Lanes::splat(isa, byte_at(last, b' ')))
            | lowest_first.at_most(Lanes::splat(isa, byte_at(3, b' ')))
            | !all_cr;
        untidy.bits() == 0
    }

    /// Trims every line and drops the blank ones.
    #[inline(always)]
    fn append_trimmed(&self, starts: &[u32], tails: &LineTails, columns: &mut Columns) {
        let lines = starts.len() - 1;
        // Nothing but line ends.
        if !self.keep_blank && (starts[lines] - starts[0]) as usize == lines {
            return;
        }
        let offsets = tile_mut(&mut columns.offset, columns.len);
        let lengths = tile_mut(&mut columns.length, columns.len);
        let path_ends = tile_mut(&mut columns.path_end, columns.len);
        let query_ends = tile_mut(&mut columns.query_end, columns.len);
        let escaped = tile_mut(&mut columns.escaped, columns.len);
        let mut row = 0;
        for line in 0..lines.min(TILE) {
            let url =
                grammar::trim_line(self.text, starts[line] as usize..starts[line + 1] as usize - 1);
            let (start, end) = (url.start as u32, url.end as u32);
            // Every line is written, and the next overwrites it if it is dropped.
            (offsets[row], lengths[row]) = (start, end - start);
            path_ends[row] = tails.stops[line].min(end) - start;
            query_ends[row] = tails.hashes[line].min(end) - start;
            escaped[row] = tails.escaped[line];
            row += usize::from(self.keep_blank | (start != end));
        }
        columns.len += row;
    }
}

#[inline(always)]
fn append_tidy<I: Isa>(
    isa: I,
    starts: &Starts,
    lines: usize,
    has_cr: bool,
    tails: &LineTails,
    columns: &mut Columns,
) {
    let offsets = tile_mut(&mut columns.offset, columns.len);
    let lengths = tile_mut(&mut columns.length, columns.len);
    let path_ends = tile_mut(&mut columns.path_end, columns.len);
    let query_ends = tile_mut(&mut columns.query_end, columns.len);
    for at in lane_groups::<I>(lines) {
        let start = Lanes::load(isa, starts, at);
        let end = Lanes::load(isa, starts, at + 1) - (1 + u32::from(has_cr));
        start.store(offsets, at);
        (end - start).store(lengths, at);
        (Lanes::load(isa, &tails.stops, at).min(end) - start).store(path_ends, at);
        (Lanes::load(isa, &tails.hashes, at).min(end) - start).store(query_ends, at);
    }
    columns.escaped[columns.len..][..lines].copy_from_slice(&tails.escaped[..lines]);
    columns.len += lines;
}
