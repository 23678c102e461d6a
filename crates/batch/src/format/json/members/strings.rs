//! JSON strings: where one ends, whether its escapes are valid, and what they stand for.
//!
//! Drawings put a mask's lowest bit on the left, under the first byte, and show 0 as a dot.

use std::ops::RangeInclusive;

use urlslice_core::{ByteSet, Vectors};

use crate::format::scanning::chunks::{CHUNK, Chunks, before_first};

/// All but the ASCII bytes that stand for themselves in a string.
pub(super) const NOT_PLAIN: ByteSet = ByteSet::of(
    b" !#$%&'()*+,-./0123456789:;<=>?@\
      ABCDEFGHIJKLMNOPQRSTUVWXYZ[]^_`abcdefghijklmnopqrstuvwxyz{|}~",
)
.complement();

/// A quote, a backslash, and the control characters, which no string may hold.
const SPECIAL: ByteSet = ByteSet::of(
    b"\"\\\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f\
      \x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f",
);

/// What may follow a backslash, besides `u`.
const SHORT_ESCAPES: ByteSet = ByteSet::of(b"\"\\/bfnrt");
const HEX_DIGITS: ByteSet = ByteSet::of(b"0123456789abcdefABCDEF");

/// The closing quote of the string whose content goes on at `at`, or `None` if it is not valid.
#[inline(always)]
pub(super) fn closing_quote(chunks: Chunks<'_, impl Vectors>, at: usize) -> Option<usize> {
    let mut end = chunks.find(&SPECIAL, at);
    if chunks.byte(end) == b'\\' {
        end = end_among_escapes(chunks, end)?;
    }
    (chunks.byte(end) == b'"').then_some(end)
}

/// The first quote or control character that is not escaped, or `None` after a bad escape.
///
/// ```text
/// text         \n\"a\u00e9"
/// escaped      .1.1..1.....
/// long         ......1.....    not among the short escapes, so it must be a u
/// digits       .......1111.    these must be hex digits
/// ends         ...........1
/// ```
#[inline(always)]
fn end_among_escapes(chunks: Chunks<'_, impl Vectors>, mut at: usize) -> Option<usize> {
    let vectors = chunks.vectors;
    // What the last chunk has left for this one.
    let (mut first_escaped, mut first_digits) = (0, 0);
    loop {
        let chunk = chunks.load(at);
        let backslashes = vectors.equal(chunk, b'\\');
        let escaping = escaping(backslashes & !first_escaped);
        let escaped = escaping << 1 | first_escaped;
        first_escaped = escaping >> 63;
        let ends = vectors.members(chunk, &SPECIAL) & !backslashes & !escaped;

        let long = escaped & !vectors.members(chunk, &SHORT_ESCAPES);
        if long | first_digits != 0 {
            let digits = long << 1 | long << 2 | long << 3 | long << 4 | first_digits;
            first_digits = long >> 63 | long >> 62 | long >> 61 | long >> 60;
            let bad =
                long & !vectors.equal(chunk, b'u') | digits & !vectors.members(chunk, &HEX_DIGITS);
            // The end itself counts, since it may stand where a digit should.
            if bad & (before_first(ends) << 1 | 1) != 0 {
                return None;
            }
        }
        if ends != 0 {
            return Some(at + ends.trailing_zeros() as usize);
        }
        at += CHUNK;
    }
}

/// The backslashes that start an escape: the first of each run, the third, and so on.
///
/// Adding a run's first bit to it clears the run, which tells the runs that start at an even
/// position from the others.
///
/// ```text
/// backslashes    111..1111.
/// EVEN           1.1.1.1.1.
/// even_starts    1.........
/// the sum        ...1.1111.
/// even_runs      111.......
/// result         1.1..1.1..    even bits of those runs, and odd bits of the others
/// ```
#[inline(always)]
fn escaping(backslashes: u64) -> u64 {
    const EVEN: u64 = 0x5555_5555_5555_5555;
    let even_starts = backslashes & !(backslashes << 1) & EVEN;
    let even_runs = backslashes & !backslashes.wrapping_add(even_starts);
    backslashes & (even_runs ^ !EVEN)
}

/// Appends what the content of a valid string stands for.
pub(super) fn unescape(mut content: &[u8], out: &mut Vec<u8>) {
    out.reserve(content.len());
    while let Some(backslash) = memchr::memchr(b'\\', content) {
        out.extend_from_slice(&content[..backslash]);
        content = &content[backslash..];
        if let Some(unit) = take_code_unit(&mut content, 0..=0xffff) {
            push_code_unit(unit, &mut content, out);
            continue;
        }
        out.push(match content[1] {
            b'b' => 0x08,
            b'f' => 0x0c,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            itself => itself,
        });
        content = &content[2..];
    }
    out.extend_from_slice(content);
}

/// Steps over an escape such as `\u00e9`, if one is next whose value is in `range`.
fn take_code_unit(content: &mut &[u8], range: RangeInclusive<u32>) -> Option<u32> {
    let (digits, rest) = content.strip_prefix(b"\\u")?.split_first_chunk::<4>()?;
    let append = |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)?);
    let unit = digits.iter().try_fold(0, append).filter(|unit| range.contains(unit))?;
    *content = rest;
    Some(unit)
}

/// Appends a UTF-16 code unit as UTF-8, with the second half of its pair if that starts `rest`.
fn push_code_unit(mut unit: u32, rest: &mut &[u8], out: &mut Vec<u8>) {
    if (0xd800..=0xdbff).contains(&unit)
        && let Some(low) = take_code_unit(rest, 0xdc00..=0xdfff)
    {
        unit = 0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00);
    }
    match char::from_u32(unit) {
        Some(letter) => out.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes()),
        // Half a pair is written as if it were a character.
        None => out.extend([0xed, 0x80 | (unit >> 6) as u8 & 0x3f, 0x80 | unit as u8 & 0x3f]),
    }
}
