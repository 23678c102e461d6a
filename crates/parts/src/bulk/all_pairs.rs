//! Every decoded key and value of many queries.

use std::ops::Range;

use urlslice_core::{ByteSet, Columns, Part, Scan, Vectors};

use super::chunk::{CHUNK, first_bits};
use super::stage::Tile;
use crate::Charset;
use crate::context::Context;
use crate::percent::{ESCAPE_LEN, Plus, leading_escape};

/// What decoding may change: `%`, `+`, and all that is not printable ASCII.
static ENCODED: ByteSet = ByteSet::of(
    br##" !"#$&'()*,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~"##,
)
.complement();

/// Calls `each` with the row, key and value of each pair.
pub(crate) struct AllPairs<'a, F> {
    pub text: &'a [u8],
    pub columns: &'a Columns,
    pub context: &'a mut Context,
    pub each: F,
}

impl<F: FnMut(usize, &[u8], &[u8])> AllPairs<'_, F> {
    /// The reference.
    #[inline(never)]
    fn of_query(&mut self, row: usize, query: &[u8]) {
        let Context { charset, separators, buffer, spare, .. } = self.context;
        for (key, value) in separators.pairs(query) {
            let key = charset.decode_bytes(key, Plus::Space, true, spare);
            (self.each)(row, key, charset.decode_bytes(value, Plus::Space, true, buffer));
        }
    }
}

impl<F: FnMut(usize, &[u8], &[u8])> Scan for AllPairs<'_, F> {
    type Output = ();

    fn scalar(mut self) {
        for (row, query) in self.columns.ranges(Part::Query).enumerate() {
            self.of_query(row, &self.text[query.unwrap_or_default()]);
        }
    }

    /// Each pair gets a chunk of its own, in which three masks show its end, its `=` and whether it
    /// must be decoded.
    #[inline(always)]
    fn vector(mut self, vectors: impl Vectors) {
        let Self { text, columns, .. } = self;
        let (separators, mut list) = (self.context.separators.set().clone(), Vec::new());
        let all = Tile { text, columns, rows: 0..columns.len() };
        for &row in all.rows_with_query(vectors, &mut list) {
            let row = row as usize;
            let in_block = |cut: &[u32]| columns.offset()[row] as usize + cut[row] as usize;
            let (mut start, end) =
                (in_block(columns.path_end()) + 1, in_block(columns.query_end()));
            if text.len() < end + CHUNK {
                self.of_query(row, &text[start..end]);
                continue;
            }
            while start < end {
                let chunk = vectors.load(chunk_at(text, start));
                let mut length = vectors.members(chunk, &separators).trailing_zeros() as usize;
                let mut is_whole = length < CHUNK;
                while !is_whole && start + length < end {
                    let next =
                        vectors.members(vectors.load(chunk_at(text, start + length)), &separators);
                    (length, is_whole) = (length + next.trailing_zeros() as usize, next != 0);
                }
                let length = length.min(end - start);
                let key_length = (vectors.equal(chunk, b'=').trailing_zeros() as usize).min(length);
                let plain = vectors.members(chunk, &ENCODED).trailing_zeros() as usize;
                let value = start + length.min(key_length + 1)..start + length;
                let Context { charset, buffer, .. } = &mut *self.context;
                let decoded = if length == 0 || plain < key_length || key_length == CHUNK {
                    None
                } else if plain >= length {
                    Some(&text[value])
                } else {
                    decode(vectors, text, value, *charset, buffer)
                };
                match decoded {
                    Some(value) => (self.each)(row, &text[start..start + key_length], value),
                    None => self.of_query(row, &text[start..start + length]),
                }
                start += length + 1;
            }
        }
    }
}

#[inline(always)]
fn chunk_at(text: &[u8], position: usize) -> &[u8; CHUNK] {
    text[position..].first_chunk().expect("a chunk follows the query")
}

/// Decodes a value that a chunk of `text` follows. Gives up at a broken escape, a byte that is not
/// printable, or a result that the charset would change.
#[inline(always)]
fn decode<'a>(
    vectors: impl Vectors,
    text: &'a [u8],
    value: Range<usize>,
    charset: Charset,
    buffer: &'a mut Vec<u8>,
) -> Option<&'a [u8]> {
    if buffer.len() < value.len() + CHUNK {
        buffer.resize(value.len() + CHUNK, 0);
    }
    let (out, mut read, mut written, mut all_bits) = (&mut buffer[..], value.start, 0, 0);
    // A whole chunk is copied each time, and the next copy overwrites what was too much.
    let mut copy_up_to = |end: usize, read: usize, written: usize, last: u8| {
        out[written..written + CHUNK].copy_from_slice(chunk_at(text, read));
        out[written + end - read] = last;
        written + end - read
    };
    while read < value.end {
        let (first, left) = (read, value.end - read);
        let mut marks =
            vectors.members(vectors.load(chunk_at(text, first)), &ENCODED) & first_bits(left);
        while marks != 0 {
            let mark = first + marks.trailing_zeros() as usize;
            let (byte, length) = match text[mark] {
                b'+' => (b' ', 1),
                _ => (leading_escape(&text[mark..value.end])?, ESCAPE_LEN),
            };
            (written, read) = (copy_up_to(mark, read, written, byte) + 1, mark + length);
            (all_bits, marks) = (all_bits | byte, marks & (marks - 1));
        }
        let end = (first + left.min(CHUNK)).max(read);
        (written, read) = (copy_up_to(end, read, written, 0), end);
    }
    let decoded = &buffer[..written];
    let is_text =
        all_bits.is_ascii() || (charset != Charset::Latin1 && str::from_utf8(decoded).is_ok());
    // A value that is merely long stays a slice of its URL.
    let is_unchanged = written == value.len() && all_bits == 0;
    is_text.then_some(if is_unchanged { &text[value] } else { decoded })
}
