//! Finds the URL on each line, and marks those that need a closer look.
//!
//! ```text
//! text       ab$c?d%$e#$    $ stands for a line end
//! ends       ..1....1..1    lines start at 0, 3 and 8
//! marking    ....1.1..1.    lines 1 and 2 are marked
//! ```

use super::tails::Marks;
use super::tile::{MAX_LANES, TILE, lane_groups, tile_mut};
use crate::isa::{CHUNK, Isa, Lanes, Window, prefetch_ahead};
use crate::{Columns, grammar};

/// Chunks are loaded this many at a time, ahead of the stores whose places depend on them.
const STRIDE: usize = 4;
const STRIDE_BYTES: usize = STRIDE * CHUNK;

/// A tile is full beyond this many lines, so that one more stride of line ends always fits.
const FULL: usize = TILE - STRIDE_BYTES;

/// The most chunks in a tile, which keeps it in the first-level cache when lines are long.
const MAX_CHUNKS: usize = 256;

/// Bytes that mark a line: it has a tail, or may need trimming.
const MARKING: [u8; 6] = *b"?#% \t\r";
const MARKING_BUT_CR: [u8; 5] = *b"?#% \t";

/// How many line ends of each chunk are written without a branch, for usual and for short lines.
const USUAL_ENDS: usize = 3;
const DENSE_ENDS: usize = 6;

/// What the first pass learns of a chunk.
#[derive(Clone, Copy, Default)]
struct Scanned {
    ends: u64,
    is_marked: bool,
}

/// A chunk that holds a marking byte. Its two numbers are packed, so that noting it is one store.
#[derive(Clone, Copy)]
struct MarkedChunk(u64);

impl MarkedChunk {
    #[inline(always)]
    fn new(position: u32, lines_before: usize) -> Self {
        Self(u64::from(position) | (lines_before as u64) << u32::BITS)
    }

    #[inline(always)]
    fn position(self) -> usize {
        self.0 as u32 as usize
    }

    /// How many of the tile's lines end before it.
    #[inline(always)]
    fn lines_before(self) -> u32 {
        (self.0 >> u32::BITS) as u32
    }
}

/// Walks a buffer of lines, a tile at a time.
pub(super) struct Scanner<'a> {
    text: &'a [u8],
    keep_blank: bool,
    /// The next stride to scan. The last one is partial, or empty.
    stride: usize,
    /// Whether the line that is open at `stride` is marked.
    carry: bool,
    /// Lines were short in the last tile.
    is_dense: bool,
    /// The last tile ended in CRLF. A wrong guess costs time only.
    expects_cr: bool,
    /// Where the tile's lines start, and then the next tile's first line.
    starts: [u32; TILE + 1 + MAX_LANES],
    marked_chunks: [MarkedChunk; MAX_CHUNKS],
}

impl<'a> Scanner<'a> {
    #[inline(always)]
    pub fn new(text: &'a [u8], keep_blank: bool) -> Self {
        Self {
            text,
            keep_blank,
            stride: 0,
            carry: false,
            is_dense: false,
            expects_cr: text.ends_with(b"\r\n"),
            starts: [0; _],
            marked_chunks: [MarkedChunk(0); _],
        }
    }

    #[inline(always)]
    pub fn is_done(&self) -> bool {
        self.stride > self.text.len() / STRIDE_BYTES
    }

    /// Appends the offsets and lengths of up to [`TILE`] URLs, for which `columns` must have room.
    #[inline(always)]
    pub fn append_tile(&mut self, isa: impl Isa, columns: &mut Columns, marks: &mut Marks) {
        let first_stride = self.stride;
        let lines = match (self.is_dense, self.expects_cr) {
            (false, false) => self.scan::<USUAL_ENDS, _>(isa, MARKING, marks),
            (true, false) => self.scan::<DENSE_ENDS, _>(isa, MARKING, marks),
            (false, true) => self.scan::<USUAL_ENDS, _>(isa, MARKING_BUT_CR, marks),
            (true, true) => self.scan::<DENSE_ENDS, _>(isa, MARKING_BUT_CR, marks),
        };
        // Lanes past the last line must not look blank.
        self.starts[lines + 1..][..MAX_LANES].fill(0);

        let offsets = tile_mut(&mut columns.offset, columns.len);
        let lengths = tile_mut(&mut columns.length, columns.len);
        columns.len += if self.measure(isa, lines, offsets, lengths, marks) {
            lines
        } else {
            self.trim(lines, offsets, lengths, marks)
        };
        columns.line_count += lines;

        self.starts[0] = self.starts[lines];
        // Dense means that the average chunk has over half of the usual ends.
        self.is_dense = 2 * lines > USUAL_ENDS * STRIDE * (self.stride - first_stride);
        if !self.is_done() {
            let expects_cr = self.text[..self.starts[0] as usize].ends_with(b"\r\n");
            // The open line has been scanned in part, without looking for CR.
            self.carry |= self.expects_cr & !expects_cr;
            self.expects_cr = expects_cr;
        }
    }

    /// Finds a tile's line ends and marks, and returns how many lines end in it.
    #[inline(always)]
    fn scan<const EAGER: usize, const N: usize>(
        &mut self,
        isa: impl Isa,
        marking: [u8; N],
        marks: &mut Marks,
    ) -> usize {
        let (strides, rest) = self.text.as_chunks::<STRIDE_BYTES>();
        let (mut lines, mut marked, mut at) = (0, 0, (self.stride * STRIDE_BYTES) as u32);
        for stride in strides[self.stride..].iter().take(MAX_CHUNKS / STRIDE - 1) {
            if lines > FULL {
                break;
            }
            let mut scanned = [Scanned::default(); STRIDE];
            for (scanned, bytes) in scanned.iter_mut().zip(stride.as_chunks().0) {
                prefetch_ahead(bytes);
                let chunk = isa.load(bytes);
                scanned.ends = isa.equal(chunk, b'\n');
                scanned.is_marked = isa.has_any(chunk, marking);
            }
            for Scanned { ends, is_marked } in scanned {
                // Every chunk is written, and the next overwrites it unless it is marked.
                self.marked_chunks[marked % MAX_CHUNKS] = MarkedChunk::new(at, lines);
                marked += usize::from(is_marked);
                lines = self.note_ends::<EAGER>(isa, ends, at, lines);
                at += CHUNK as u32;
            }
        }
        self.stride = at as usize / STRIDE_BYTES;
        if self.stride == strides.len() && lines <= FULL {
            let is_unterminated = self.text.last().is_some_and(|&last| last != b'\n');
            for from in (0..=rest.len()).step_by(CHUNK) {
                let mut ends = Window::at(isa, rest, from..rest.len()).equal(b'\n');
                if is_unterminated && rest.len() - from < CHUNK {
                    ends |= 1 << (rest.len() - from);
                }
                self.marked_chunks[marked] = MarkedChunk::new(at, lines);
                marked += 1;
                lines = self.note_ends::<EAGER>(isa, ends, at, lines);
                at += CHUNK as u32;
            }
            self.stride += 1;
        }
        self.list_marks(isa, marking, marked, lines, marks);
        lines
    }

    /// Writes the start of the line after each of `ends`, and returns the new count of lines.
    #[inline(always)]
    fn note_ends<const EAGER: usize>(
        &mut self,
        isa: impl Isa,
        ends: u64,
        at: u32,
        lines: usize,
    ) -> usize {
        if let Some(out) = self.starts[lines + 1..].first_chunk_mut() {
            isa.positions::<EAGER>(ends, at + 1, out);
        }
        lines + ends.count_ones() as usize
    }

    /// Lists each line that holds a marking byte, once.
    ///
    /// ```text
    /// text          ab$c?d%$e#$
    /// found         ....1.1..1.
    /// before        1111.......    one line ends here, so the byte is in line 1
    /// later_ends    .......1..1
    /// next_lines    ........111    which skips the %
    /// ```
    #[inline(always)]
    fn list_marks<const N: usize>(
        &mut self,
        isa: impl Isa,
        marking: [u8; N],
        marked_chunks: usize,
        lines: usize,
        marks: &mut Marks,
    ) {
        marks.rows[0] = 0;
        let (mut count, mut unmarked_from) = (usize::from(self.carry), usize::from(self.carry));
        for &chunk in &self.marked_chunks[..marked_chunks] {
            let window = Window::at(isa, self.text, chunk.position()..self.text.len());
            let (ends, mut found) = (window.equal(b'\n'), window.any_of(marking));
            while found != 0 {
                let before = !found & (found - 1);
                let line = (chunk.lines_before() + (ends & before).count_ones()) as usize;
                marks.rows[count] = line as u16;
                count += usize::from(line >= unmarked_from);
                unmarked_from = line + 1;
                let later_ends = ends & !before;
                let next_lines = later_ends.wrapping_neg() ^ later_ends;
                found &= next_lines;
            }
        }
        self.carry = unmarked_from > lines;
        marks.len = count - usize::from(self.carry);
    }

    /// Writes each line's range, and says whether it is the URL's: not blank, and nothing to trim.
    #[inline(always)]
    fn measure<I: Isa>(
        &self,
        isa: I,
        lines: usize,
        offsets: &mut [u32; TILE],
        lengths: &mut [u32; TILE],
        marks: &Marks,
    ) -> bool {
        let cr = u32::from(self.expects_cr);
        let mut blank = Lanes::splat(isa, 0);
        for at in lane_groups::<I>(lines) {
            let start = Lanes::load(isa, &self.starts, at);
            let length = Lanes::load(isa, &self.starts, at + 1) - start - 1;
            blank = blank | length.at_most(Lanes::splat(isa, cr));
            start.store(offsets, at);
            (length - cr).store(lengths, at);
        }
        let ends_in_cr = |&next_start: &u32| self.text[next_start as usize - 2] == b'\r';
        let has_spaces = |&row: &u16| {
            let (start, length) = (offsets[usize::from(row)], lengths[usize::from(row)]);
            self.text[start as usize].min(self.text[(start + length - 1) as usize]) <= b' '
        };
        blank.bits() == 0
            && (!self.expects_cr || self.starts[1..=lines].iter().all(ends_in_cr))
            && !marks.rows().iter().any(has_spaces)
    }

    /// Trims every line and drops the blank ones. Returns how many rows are left.
    #[inline(always)]
    fn trim(
        &self,
        lines: usize,
        offsets: &mut [u32; TILE],
        lengths: &mut [u32; TILE],
        marks: &mut Marks,
    ) -> usize {
        // Nothing but line ends.
        if !self.keep_blank && (self.starts[lines] - self.starts[0]) as usize == lines {
            marks.len = 0;
            return 0;
        }
        let (mut rows, mut row_of_line) = (0, [None; TILE]);
        for (pair, row) in self.starts[..=lines].windows(2).zip(&mut row_of_line) {
            let url = grammar::trim_line(self.text, pair[0] as usize..pair[1] as usize - 1);
            (offsets[rows], lengths[rows]) = (url.start as u32, (url.end - url.start) as u32);
            *row = (self.keep_blank | !url.is_empty()).then_some(rows as u16);
            rows += usize::from(row.is_some());
        }
        marks.renumber(&row_of_line);
        rows
    }
}
