//! Steps over the JSON on one line. A step gives `None` if what it meets is not valid.

use urlslice_core::{ByteSet, Vectors};

use super::strings::{NOT_PLAIN, closing_quote};
use crate::format::scanning::chunks::Chunks;

const NOT_DIGITS: ByteSet = ByteSet::of(b"0123456789").complement();

pub(super) struct Cursor<'t, V> {
    pub chunks: Chunks<'t, V>,
    pub at: usize,
}

impl<'t, V: Vectors> Cursor<'t, V> {
    /// Steps over any blanks, and gives the byte that follows them.
    #[inline(always)]
    pub fn peek(&mut self) -> u8 {
        loop {
            let byte = self.chunks.byte(self.at);
            if byte > b' ' || !matches!(byte, b' ' | b'\t' | b'\r') {
                return byte;
            }
            self.at += 1;
        }
    }

    /// Steps over any blanks, and over `byte` if that is next.
    #[inline(always)]
    pub fn take(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == byte;
        if is_next {
            self.at += 1;
        }
        is_next
    }

    #[inline(always)]
    pub fn expect(&mut self, byte: u8) -> Option<()> {
        self.take(byte).then_some(())
    }

    /// Steps over a string if one is next that is all ASCII and has no escapes. Gives its content.
    /// `CHUNKS` is its likely length, as for [`Chunks::find_in_steps`].
    #[inline(always)]
    pub fn plain_string<const CHUNKS: usize>(&mut self) -> Option<&'t [u8]> {
        if self.peek() != b'"' {
            return None;
        }
        let start = self.at + 1;
        let end = self.chunks.find_in_steps::<CHUNKS>(&NOT_PLAIN, start);
        if self.chunks.byte(end) != b'"' {
            return None;
        }
        self.at = end + 1;
        self.chunks.text.get(start..end)
    }

    /// Steps over any value, and gives it as it is written.
    #[inline(always)]
    pub fn value(&mut self) -> Option<&'t [u8]> {
        if self.peek() == b'"' {
            return self.string();
        }
        let start = self.at;
        self.nested_values()?;
        self.chunks.text.get(start..self.at)
    }

    /// Steps over any string, and gives it as it is written.
    #[inline(always)]
    pub fn string(&mut self) -> Option<&'t [u8]> {
        self.expect(b'"')?;
        let start = self.at - 1;
        self.at = closing_quote(self.chunks, self.at)? + 1;
        self.chunks.text.get(start..self.at)
    }

    /// Steps over a value and all that is in it. A function that is inlined cannot call itself, so
    /// this one keeps a stack. It declines what is too deep for that.
    #[inline(always)]
    fn nested_values(&mut self) -> Option<()> {
        let (mut closers, mut depth) = ([0; 32], 0);
        loop {
            match self.peek() {
                opener @ (b'{' | b'[') => {
                    self.at += 1;
                    let closer = if opener == b'{' { b'}' } else { b']' };
                    if !self.take(closer) {
                        *closers.get_mut(depth)? = closer;
                        depth += 1;
                        self.start_of_item(closer)?;
                        continue;
                    }
                }
                b'"' => _ = self.string()?,
                b't' => self.word(b"true")?,
                b'f' => self.word(b"false")?,
                b'n' => self.word(b"null")?,
                _ => self.number()?,
            }
            while depth > 0 && self.take(closers[depth - 1]) {
                depth -= 1;
            }
            if depth == 0 {
                return Some(());
            }
            self.expect(b',')?;
            self.start_of_item(closers[depth - 1])?;
        }
    }

    /// Steps over the key that comes before each value of an object.
    #[inline(always)]
    fn start_of_item(&mut self, closer: u8) -> Option<()> {
        if closer == b'}' {
            self.string()?;
            self.expect(b':')?;
        }
        Some(())
    }

    #[inline(always)]
    fn word(&mut self, word: &[u8]) -> Option<()> {
        self.chunks.text[self.at..].starts_with(word).then(|| self.at += word.len())
    }

    #[inline(always)]
    fn number(&mut self) -> Option<()> {
        self.take_one_of(b"-");
        let start = self.at;
        self.digits()?;
        if self.chunks.byte(start) == b'0' && self.at > start + 1 {
            return None;
        }
        if self.take_one_of(b".") {
            // Fractions tend to be long enough for a vector.
            let end = self.chunks.find(&NOT_DIGITS, self.at);
            self.at = (end > self.at).then_some(end)?;
        }
        if self.take_one_of(b"eE") {
            self.take_one_of(b"+-");
            self.digits()?;
        }
        Some(())
    }

    /// Steps over one digit or more.
    #[inline(always)]
    fn digits(&mut self) -> Option<()> {
        let start = self.at;
        while self.chunks.byte(self.at).is_ascii_digit() {
            self.at += 1;
        }
        (self.at > start).then_some(())
    }

    /// Unlike `take`, this allows no blanks.
    #[inline(always)]
    fn take_one_of<const N: usize>(&mut self, bytes: &[u8; N]) -> bool {
        // Adding the `bool` to `at` would be shorter, but optimised builds by Rust 1.95 get a
        // `bool` wrong that is made a number and then branched on.
        let is_next = bytes.contains(&self.chunks.byte(self.at));
        if is_next {
            self.at += 1;
        }
        is_next
    }
}
