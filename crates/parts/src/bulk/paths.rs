//! Shortcuts to the fields that are made of a path's segments.

use std::ops::Range;

use urlslice_core::{ByteSet, Vectors};

use super::chunk::first_bits;
use super::row::Row;
use super::{Answer, CHUNK, Shortcut};
use crate::families::path::{MIN_HEX_DIGITS, is_identifier};

/// Whether the path is empty or starts with a slash, so that it is not opaque as in `mailto:a@b.example`.
#[inline(always)]
fn has_rooted_path(row: &Row<'_, impl Vectors>) -> bool {
    let cuts = row.url.cuts();
    (cuts.path_start == cuts.path_end) | (row.text.get(row.start + cuts.path_start) == Some(&b'/'))
}

pub(super) struct Extension;

impl Shortcut for Extension {
    type Pattern = ();
    type Answer = Answer;

    #[inline(always)]
    fn answer(&mut self, row: &Row<'_, impl Vectors>, _: &mut Vec<u8>) -> Answer {
        let cuts = row.url.cuts();
        let Some(end) = row.chunk_before(cuts.path_end) else { return Answer::UNKNOWN };
        // How many bytes follow the last dot, and the last slash.
        let after_dot = row.vectors.equal(end, b'.').leading_zeros() as usize;
        let after_slash = row.vectors.equal(end, b'/').leading_zeros() as usize;
        if !has_rooted_path(row) | (after_dot.min(after_slash) >= CHUNK - 1) {
            return Answer::UNKNOWN;
        }
        // A leading dot, as in `/.profile`, starts no extension.
        let has_one =
            (after_dot > 0) & (after_dot + 1 < after_slash) & (cuts.path_start < cuts.path_end);
        let end = row.start + cuts.path_end;
        Answer::slice(end - after_dot..end, !has_one)
    }
}

pub(super) struct Route;

/// The `ends` of the segments that are numbers, and of those that may be other identifiers. The chunk starts with a
/// slash, and `ends` marks the bytes after whole segments.
///
/// Adding a 1 at a segment's start carries through its digits, and lands just after them:
///
/// ```text
/// text             /a1/42/7b/
/// digits           ..1.11.1..
/// starts           .1..1..1..
/// sum, no digits   .1....1.1.
/// ends             ...1..1..1    only the carry through 42 lands on an end
/// ```
#[inline(always)]
fn candidates<V: Vectors>(vectors: V, chunk: V::Chunk, slashes: u64, ends: u64) -> (u64, u64) {
    static DIGITS: ByteSet = ByteSet::of(b"0123456789");
    static IN_UUID: ByteSet = ByteSet::of(b"0123456789abcdefABCDEF-");
    let in_segments = !ends;
    let (digits, in_uuid) = (
        vectors.members(chunk, &DIGITS) & in_segments,
        vectors.members(chunk, &IN_UUID) & in_segments,
    );
    let numbers = digits.wrapping_add(slashes << 1 & digits);
    // Each step doubles the length of the run that must end at a bit.
    let mut long_runs = in_uuid;
    for step in 0..MIN_HEX_DIGITS.ilog2() {
        long_runs &= long_runs << (1 << step);
    }
    (numbers & ends, long_runs << 1 & ends)
}

/// Appends the path from where it has been `copied` up to the `segment`, and `:id` for that.
#[inline(always)]
fn replace(
    row: &Row<'_, impl Vectors>,
    segment: Range<usize>,
    copied: &mut usize,
    out: &mut Vec<u8>,
) {
    row.append(*copied..segment.start, out);
    out.extend_from_slice(b":id");
    *copied = segment.end;
}

impl Shortcut for Route {
    type Pattern = ();
    type Answer = Answer;

    #[inline(always)]
    fn answer(&mut self, row: &Row<'_, impl Vectors>, out: &mut Vec<u8>) -> Answer {
        let (cuts, text, first) = (row.url.cuts(), row.url.text(), out.len());
        let (mut slash, mut copied) = (cuts.path_start, cuts.path_start);
        if !has_rooted_path(row) {
            return Answer::UNKNOWN;
        }
        loop {
            let Some(chunk) = row.chunk_at(slash) else { return Answer::UNKNOWN };
            let left = cuts.path_end - slash;
            let slashes = row.vectors.equal(chunk, b'/') & first_bits(left);
            let ends = slashes | 1_u64.unbounded_shl(left.min(CHUNK) as u32);
            let (numbers, others) = candidates(row.vectors, chunk, slashes, ends);
            let mut found = numbers | others;
            while found != 0 {
                let end = found.trailing_zeros() as usize;
                let segment = slash + (slashes & first_bits(end)).ilog2() as usize + 1..slash + end;
                if numbers >> end & 1 == 1 || is_identifier(&text[segment.clone()]) {
                    replace(row, segment, &mut copied, out);
                }
                found &= found - 1;
            }
            if left < CHUNK {
                break;
            }
            // The next chunk starts at the last slash, or after a segment that is longer than a chunk.
            slash += match slashes.ilog2() as usize {
                0 => {
                    let rest = &text[slash + 1..cuts.path_end];
                    let end = 1 + memchr::memchr(b'/', rest).unwrap_or(rest.len());
                    if is_identifier(&rest[..end - 1]) {
                        replace(row, slash + 1..slash + end, &mut copied, out);
                    }
                    end
                }
                last => last,
            };
        }
        if copied == cuts.path_start {
            return row.slice(cuts.path_start..cuts.path_end);
        }
        row.append(copied..cuts.path_end, out);
        Answer::since(first, out)
    }
}
