//! Every decoded key and value of many queries.

use urlslice_core::{ByteSet, Columns, Part, Scan, Vectors};

use super::chunk::first_bits;
use super::{CHUNK, Tile};
use crate::context::Context;
use crate::percent::Plus;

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
        static ENCODED: ByteSet = ByteSet::of(
            br##" !"#$&'()*,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~"##,
        )
        .complement();
        let Self { text, columns, .. } = self;
        let (separators, mut room) = (self.context.separators.set().clone(), Vec::new());
        for &row in
            (Tile { text, columns, rows: 0..columns.len() }).rows_with_query(vectors, &mut room)
        {
            let row = row as usize;
            let in_block = |cut: &[u32]| columns.offset()[row] as usize + cut[row] as usize;
            let (mut start, end) =
                (in_block(columns.path_end()) + 1, in_block(columns.query_end()));
            while start < end {
                let Some(bytes) = text[start..].first_chunk() else {
                    self.of_query(row, &text[start..end]);
                    break;
                };
                let chunk = vectors.load(bytes);
                let mut length = (vectors.members(chunk, &separators).trailing_zeros() as usize)
                    .min(end - start);
                let key_length = (vectors.equal(chunk, b'=').trailing_zeros() as usize).min(length);
                let encoded = vectors.members(chunk, &ENCODED) & first_bits(length);
                if length == CHUNK {
                    let rest = &text[start..end];
                    length = self.context.kernel.find(&separators, rest).unwrap_or(rest.len());
                }
                let pair = &text[start..start + length];
                if encoded == 0 && (1..CHUNK).contains(&length) {
                    (self.each)(row, &pair[..key_length], &pair[length.min(key_length + 1)..]);
                } else {
                    self.of_query(row, pair);
                }
                start += length + 1;
            }
        }
    }
}
