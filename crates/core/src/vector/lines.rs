//! Finds the URL on each line, and marks those that hold a rare byte.

use super::tails::{Marks, RARE};
use super::{TILE, bytes_at};
use crate::isa::{BLOCK, Isa};
use crate::{Columns, grammar};

/// A tile is full at this many lines, so that one more block of line ends always fits.
const FULL: usize = TILE - BLOCK;

/// Walks a buffer of lines, a tile at a time.
pub(super) struct Scanner<'a> {
    text: &'a [u8],
    keep_blank: bool,
    /// The next block to scan. The last one is partial, or empty.
    block: usize,
    /// Whether the line that is open at `block` holds a rare byte.
    carry: bool,
    /// Lines were short in the last tile.
    is_dense: bool,
    /// Where the tile's lines start, and then the next tile's first line.
    starts: [u32; TILE + 1],
    /// Around each line end: the two bytes before it, itself, and the byte after it.
    edges: [u32; TILE],
    /// For each block in which a marked line ends: all line ends, marked ones, lines before it.
    marked_ends: [u64; TILE],
    marked_bits: [u64; TILE],
    marked_rows: [u32; TILE],
}

/// How far the scan of a tile has come.
#[derive(Clone, Copy)]
struct Cursor {
    lines: usize,
    marked_blocks: usize,
    carry: bool,
}

impl<'a> Scanner<'a> {
    #[inline(always)]
    pub fn new(text: &'a [u8], keep_blank: bool) -> Self {
        Self {
            text,
            keep_blank,
            block: 0,
            carry: false,
            is_dense: false,
            starts: [0; TILE + 1],
            edges: [0; TILE],
            marked_ends: [0; TILE],
            marked_bits: [0; TILE],
            marked_rows: [0; TILE],
        }
    }

    #[inline(always)]
    pub fn is_done(&self) -> bool {
        self.block > self.text.len() / BLOCK
    }

    /// Appends the offsets and lengths of up to [`TILE`] URLs, for which `columns` must have room.
    #[inline(always)]
    pub fn append_tile(&mut self, isa: impl Isa, columns: &mut Columns, marks: &mut Marks) {
        let first_block = self.block;
        let Cursor { lines, marked_blocks, .. } =
            if self.is_dense { self.scan::<6>(isa) } else { self.scan::<3>(isa) };
        self.is_dense = 2 * lines > 3 * (self.block - first_block);
        self.list_marks(marked_blocks, marks);

        let offsets = &mut columns.offset[columns.len..][..TILE];
        let lengths = &mut columns.length[columns.len..][..TILE];
        columns.len += if self.measure(lines, offsets, lengths) {
            lines
        } else {
            self.trim(lines, offsets, lengths, marks)
        };
        columns.line_count += lines;
        self.starts[0] = self.starts[lines];
    }

    #[inline(always)]
    fn scan<const GROUP: usize>(&mut self, isa: impl Isa) -> Cursor {
        let (blocks, rest) = self.text.as_chunks::<BLOCK>();
        let mut cursor = Cursor { lines: 0, marked_blocks: 0, carry: self.carry };
        let mut index = self.block;
        while index < blocks.len() && cursor.lines <= FULL {
            let block = isa.load(&blocks[index]);
            let (ends, rare) = (isa.equal(block, b'\n'), isa.any_of(block, RARE));
            self.note::<GROUP>(isa, index, ends, rare, &mut cursor);
            index += 1;
        }
        if cursor.lines <= FULL {
            let window = isa.load_short(rest);
            let is_unterminated = self.text.last().is_some_and(|&last| last != b'\n');
            let ends = window.equal(b'\n') | u64::from(is_unterminated) << rest.len();
            self.note::<GROUP>(isa, index, ends, window.any_of(RARE), &mut cursor);
            index += 1;
        }
        (self.block, self.carry) = (index, cursor.carry);
        cursor
    }

    /// Records one block's line ends and marks, without branching on them.
    #[inline(always)]
    fn note<const GROUP: usize>(
        &mut self,
        isa: impl Isa,
        block: usize,
        ends: u64,
        rare: u64,
        cursor: &mut Cursor,
    ) {
        // A line is a run of ones in `!ends`. Adding a bit to it carries into the line's end.
        let (sum, carry) = (!ends).carrying_add(rare, cursor.carry);
        let marked = sum & ends;
        let slot = cursor.marked_blocks % TILE;
        self.marked_ends[slot] = ends;
        self.marked_bits[slot] = marked;
        self.marked_rows[slot] = cursor.lines as u32;
        cursor.marked_blocks += usize::from(marked != 0);
        cursor.carry = carry;

        if let Some(out) = self.starts[cursor.lines + 1..].first_chunk_mut() {
            isa.positions::<GROUP>(ends, (block * BLOCK + 1) as u32, out);
        }
        cursor.lines += ends.count_ones() as usize;
    }

    #[inline(always)]
    fn list_marks(&self, marked_blocks: usize, marks: &mut Marks) {
        marks.clear();
        for slot in 0..marked_blocks.min(TILE) {
            let mut marked = self.marked_bits[slot];
            while marked != 0 {
                let earlier_ends = self.marked_ends[slot] & !marked & (marked - 1);
                marks.push_if(true, (self.marked_rows[slot] + earlier_ends.count_ones()) as usize);
                marked &= marked - 1;
            }
        }
    }

    /// Writes each line's range without its CR, and says whether that was all there is to trim.
    #[inline(always)]
    fn measure(&mut self, lines: usize, offsets: &mut [u32], lengths: &mut [u32]) -> bool {
        let (text, lines) = (self.text, lines.min(TILE));
        for (edge, &next_start) in self.edges.iter_mut().zip(&self.starts[1..=lines]) {
            let from = next_start.wrapping_sub(3);
            *edge = match bytes_at(text, from) {
                Some(bytes) => u32::from_le_bytes(*bytes),
                None => edge_at_border(text, from),
            };
        }

        let is_space = |byte: u32| (byte == u32::from(b' ')) | (byte == u32::from(b'\t'));
        let first_byte = text.get(self.starts[0] as usize);
        let mut untidy = u32::from(first_byte.is_some_and(|&byte| is_space(byte.into())));
        for row in 0..lines {
            let edge = self.edges[row];
            let has_cr = (edge >> 8) & 0xff == u32::from(b'\r');
            let last_byte = (if has_cr { edge } else { edge >> 8 }) & 0xff;
            let length = self.starts[row + 1] - self.starts[row] - 1 - u32::from(has_cr);
            untidy |= u32::from((length == 0) | is_space(last_byte) | is_space(edge >> 24));
            (offsets[row], lengths[row]) = (self.starts[row], length);
        }
        untidy == 0
    }

    /// Trims every line and drops the blank ones. Returns how many rows are left.
    #[inline(always)]
    fn trim(
        &mut self,
        lines: usize,
        offsets: &mut [u32],
        lengths: &mut [u32],
        marks: &mut Marks,
    ) -> usize {
        let row_of_line = &mut self.edges;
        let mut rows = 0;
        for (line, pair) in self.starts[..=lines].windows(2).enumerate() {
            let url = grammar::trim_line(self.text, pair[0] as usize..pair[1] as usize - 1);
            (offsets[rows], lengths[rows]) = (url.start as u32, (url.end - url.start) as u32);
            row_of_line[line] = rows as u32;
            rows += usize::from(self.keep_blank | !url.is_empty());
        }
        for marked in marks.rows_mut() {
            *marked = row_of_line[usize::from(*marked)] as u16;
        }
        rows
    }
}

/// Four bytes from a position that may have wrapped below 0, with zeros outside the buffer.
#[cold]
fn edge_at_border(text: &[u8], from: u32) -> u32 {
    let byte = |index: u32| text.get(from.wrapping_add(index) as usize).copied().unwrap_or(0);
    u32::from_le_bytes([0, 1, 2, 3].map(byte))
}
