//! Finds a record's end and its separators with vectors, in one pass.
//!
//! Drawings put a mask's lowest bit on the left, under the first byte, and show 0 as a dot.

use urlslice_core::Vectors;

use super::dialect::{Dialect, Quoting, Record, Strays};
use crate::format::scanning::chunks::{CHUNK, Chunks, before_first};
use crate::format::scanning::{undouble_quotes, without_line_end};

/// Where the first cells of a record end.
pub(super) struct Outline {
    /// Has room for the cells that are needed, of which `count` are followed by a separator.
    separators: Vec<usize>,
    count: usize,
    /// The record is one line, and each of its quotes opens a cell or closes one.
    pub is_plain: bool,
}

impl Outline {
    pub fn new(needed_cells: usize) -> Self {
        Self { separators: vec![0; needed_cells], count: 0, is_plain: false }
    }

    /// What follows the first `cells` of `record` and their last separator, if it has that.
    #[inline]
    pub fn after<'t>(&self, record: &'t [u8], cells: usize) -> Option<&'t [u8]> {
        Some(&record[self.separators[..self.count].get(cells - 1)? + 1..])
    }

    /// A needed cell as it is written, if `record` has that many.
    #[inline]
    pub fn cell<'t>(&self, record: &'t [u8], index: usize) -> Option<&'t [u8]> {
        let separators = &self.separators[..self.count];
        let start = if index == 0 { 0 } else { separators.get(index - 1)? + 1 };
        Some(&record[start..separators.get(index).copied().unwrap_or(record.len())])
    }
}

/// Finds the record that the text starts with, which must not be a comment, and fills in its
/// outline. Declines if a quote is never closed, or may be stray. With `$` for a line end:
///
/// ```text
/// text          7,"a,$b",c$8,
/// quotes        ..1....1.....
/// inside        ..11111......
/// ends          ..........1..    the first line end outside quotes ends the record
/// separators    .1......1....    those outside quotes, and before that end
/// ```
#[inline(always)]
pub(super) fn first_record<'t>(
    chunks: Chunks<'t, impl Vectors>,
    dialect: Dialect,
    outline: &mut Outline,
) -> Option<Record<'t>> {
    let Chunks { vectors, text } = chunks;
    let slots = &mut outline.separators[..];
    let (mut count, mut lines, mut oddities) = (0, 1, 0);
    // What the last chunk has left for this one.
    let (mut starts_inside, mut after_separator, mut after_closing) = (0, 1, 0);
    let counted_quotes = if dialect.quoting == Quoting::None { 0 } else { u64::MAX };
    let mut at = 0;
    loop {
        let chunk = chunks.load(at);
        let line_ends = vectors.equal(chunk, b'\n');
        // Outside quotes a record holds no LF, so it can stand for "no separator".
        let delimiters = vectors.equal(chunk, dialect.delimiter.unwrap_or(b'\n'));
        let cell_starts = delimiters << 1 | after_separator;
        let mut quotes = vectors.equal(chunk, b'"') & counted_quotes;
        let mut inside = running_parity(quotes) ^ starts_inside;
        let mut in_record = before_first(line_ends & !inside);

        // So far each quote is taken to open or close. That is sure for one at a cell's start,
        // and for the second of a pair. The others are asked about, from left to right.
        // One that proves to be mere text is dropped, which flips `inside` from there on:
        //     text          5" disk,"a"
        //     inside        .1111111..1
        //     from_quote    .1111111111
        //     flipped       ........11.
        let mut doubtful = quotes & inside & !cell_starts & in_record;
        while doubtful != 0 {
            oddities |= doubtful;
            let position = doubtful.trailing_zeros();
            let (quote, from_quote) = (1 << position, u64::MAX << position);
            let is_second = ((quotes & !inside) << 1 | after_closing) & quote != 0;
            if !is_second && !dialect.is_cell_start(&text[..at + position as usize]) {
                (quotes, inside) = (quotes ^ quote, inside ^ from_quote);
                in_record = before_first(line_ends & !inside);
            }
            doubtful = quotes & inside & !cell_starts & in_record & from_quote << 1;
        }

        let mut separators = delimiters & !inside & in_record;
        while separators != 0 && count < slots.len() {
            slots[count] = at + separators.trailing_zeros() as usize;
            count += 1;
            separators &= separators - 1;
        }
        lines += u64::from((line_ends & in_record).count_ones());
        let enclosed = (delimiters | line_ends) & inside & in_record;
        if dialect.quoting != Quoting::Csv && enclosed != 0 {
            return None;
        }
        if lines > 1 {
            // Anything but these after a closing quote may prove the opening one stray.
            let fitting = quotes | delimiters | vectors.equal(chunk, b'\r');
            if ((quotes & !inside) << 1 | after_closing) & in_record & !fitting != 0 {
                return None;
            }
        }
        if in_record != u64::MAX {
            let end = text.len().min(at + in_record.count_ones() as usize + 1);
            (outline.count, outline.is_plain) = (count, oddities == 0 && lines == 1);
            let text = without_line_end(&text[..end]);
            return Some(Record { text, end, lines, is_closed: true, strays: Strays::None });
        }
        at += CHUNK;
        if at > text.len() {
            return None;
        }
        starts_inside = (inside >> 63).wrapping_neg();
        (after_separator, after_closing) = (delimiters >> 63, (quotes & !inside) >> 63);
    }
}

/// Sets each bit that has an odd number of set bits at or below it. Every step doubles the
/// stretch that a bit has summed.
///
/// ```text
/// mask          .1....1.
/// shift by 1    .11...11
/// shift by 2    .1111.11
/// shift by 4    .11111..
/// ```
#[inline(always)]
fn running_parity(mut mask: u64) -> u64 {
    for shift in [1, 2, 4, 8, 16, 32] {
        mask ^= mask << shift;
    }
    mask
}

/// The content of a CSV cell that [`Outline::cell`] gave, as a slice of it wherever it stands there.
#[inline]
pub(super) fn unquote<'a>(cell: &'a [u8], is_plain: bool, buffer: &'a mut Vec<u8>) -> &'a [u8] {
    match cell {
        [b'"', content @ .., b'"'] if is_plain => content,
        [b'"' | b' ', ..] => unquote_any(cell, buffer),
        _ => cell,
    }
}

fn unquote_any<'a>(cell: &'a [u8], buffer: &'a mut Vec<u8>) -> &'a [u8] {
    let spaces = cell.iter().take_while(|&&byte| byte == b' ').count();
    let Some(content) = cell[spaces..].strip_prefix(b"\"") else { return cell };
    buffer.clear();
    let (rest, after_closing) = undouble_quotes(content, buffer);
    buffer.extend_from_slice(rest);
    // What follows the closing quote belongs to the cell as it is.
    buffer.extend_from_slice(after_closing.unwrap_or_default());
    if content.starts_with(buffer) { &content[..buffer.len()] } else { buffer }
}
