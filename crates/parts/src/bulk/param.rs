//! The shortcut to `param:KEY`, which looks only at the pairs whose keys start like it.

use urlslice_core::{ByteSet, Vectors};

use super::chunk::first_bits;
use super::marks::Window;
use super::row::Row;
use super::{Answer, CHUNK, Shortcut};
use crate::context::Context;
use crate::percent::Plus;

pub(super) struct Param<'a> {
    key: &'a [u8],
    /// The key's first two bytes, of which the second may be any if it has just one.
    start: [u8; 2],
    any_second: u64,
    separators: ByteSet,
    context: &'a mut Context,
}

impl<'a> Param<'a> {
    /// `None` if the key's first bytes may be written in a third way, as a space is by `+`.
    pub fn new(key: &'a str, context: &'a mut Context) -> Option<Self> {
        let is_plain = !key.is_empty() && key.bytes().take(2).all(|byte| byte.is_ascii_graphic());
        let (key, separators) = (key.as_bytes(), context.separators.set().clone());
        let start = [0, 1].map(|at| key.get(at).copied().unwrap_or_default());
        let any_second = if key.len() == 1 { u64::MAX } else { 0 };
        is_plain.then_some(Self { key, start, any_second, separators, context })
    }

    /// The mask of the bytes that the key's first two bytes follow, or an escape in their place.
    #[inline(always)]
    fn before_key(&self, window: Window<'_, impl Vectors>) -> u64 {
        let second = (window.equal(2, self.start[1]) | window.equal(2, b'%')) | self.any_second;
        window.equal(1, b'%') | (window.equal(1, self.start[0]) & second)
    }

    /// The value of the first pair in `query`, if that has the key. `query` is a slice of `block`.
    #[inline(never)]
    fn try_pair(&mut self, block: &[u8], query: &[u8], out: &mut Vec<u8>) -> Option<Answer> {
        let Context { charset, separators, buffer, .. } = &mut *self.context;
        let (key, value) = separators.pairs(query).next()?;
        if charset.decode_bytes(key, Plus::Space, true, buffer) != self.key {
            return None;
        }
        Some(Answer::of_text(charset.decode_bytes(value, Plus::Space, true, buffer), block, out))
    }
}

impl Shortcut for Param<'_> {
    type Pattern = ();
    type Answer = Answer;
    const WITHOUT_QUERY: Option<Answer> = Some(Answer::NULL);

    #[inline(always)]
    fn answer(&mut self, row: &Row<'_, impl Vectors>, out: &mut Vec<u8>) -> Answer {
        let cuts = row.url.cuts();
        let (mut at, end) = (row.start + cuts.path_end, row.start + cuts.query_end);
        let mut question_mark = 1;
        while at < end {
            let Some(bytes) = row.text[at..].first_chunk() else { return Answer::UNKNOWN };
            let window = Window { vectors: row.vectors, bytes };
            let before_pairs = window.members(0, &self.separators) | question_mark;
            let mut found = before_pairs & self.before_key(window) & first_bits(end - at);
            while found != 0 {
                let pair = at + found.trailing_zeros() as usize + 1;
                if let Some(answer) = self.try_pair(row.text, &row.text[pair..end], out) {
                    return answer;
                }
                found &= found - 1;
            }
            (at, question_mark) = (at + CHUNK, 0);
        }
        Answer::NULL
    }
}
