//! Vector scans for any class of bytes, so that other crates need no `unsafe`.

use std::ops::Range;

use crate::isa::{CHUNK, Isa, Task, Window};
use crate::{ByteSet, Kernel};

impl Kernel {
    /// The position of the first byte that is in `set`.
    #[inline]
    pub fn find(self, set: &ByteSet, bytes: &[u8]) -> Option<usize> {
        self.run(Find { set, bytes })
    }

    /// How many bytes are in `set`.
    pub fn count(self, set: &ByteSet, bytes: &[u8]) -> usize {
        self.run(Count { set, bytes })
    }

    /// For each of two sets, a mask whose bit `i` says whether byte `i` is in it. Bytes after the
    /// first 64 are not looked at.
    #[inline]
    pub fn masks(self, sets: &[ByteSet; 2], bytes: &[u8]) -> [u64; 2] {
        self.run(Masks { sets, bytes })
    }

    /// Appends the [`masks`](Self::masks) of each of these ranges of `text`.
    ///
    /// # Panics
    /// If a range does not lie in `text`.
    #[inline]
    pub fn masks_at(
        self,
        sets: &[ByteSet; 2],
        text: &[u8],
        ranges: impl ExactSizeIterator<Item = Range<usize>>,
        out: &mut Vec<[u64; 2]>,
    ) {
        let first = out.len();
        out.resize(first + ranges.len(), [0; 2]);
        self.run(MasksAt { sets, text, ranges, out: &mut out[first..] });
    }
}

/// The mask of the window's bytes that are in `set`.
#[inline(always)]
fn members<I: Isa>(set: &ByteSet, window: Window<I>) -> u64 {
    window.in_order(window.isa.listed(window.chunk, set) ^ set.flip)
}

struct Find<'a> {
    set: &'a ByteSet,
    bytes: &'a [u8],
}

impl Task for Find<'_> {
    type Output = Option<usize>;

    fn scalar(self) -> Option<usize> {
        self.bytes.iter().position(|&byte| self.set.contains(byte))
    }

    #[inline(always)]
    fn vector(self, isa: impl Isa) -> Option<usize> {
        let Self { set, bytes } = self;
        let mut at = 0;
        while at < bytes.len() {
            let found = members(set, Window::at(isa, bytes, at..bytes.len()));
            if found != 0 {
                return Some(at + found.trailing_zeros() as usize);
            }
            at += CHUNK;
        }
        None
    }
}

struct Count<'a> {
    set: &'a ByteSet,
    bytes: &'a [u8],
}

impl Task for Count<'_> {
    type Output = usize;

    fn scalar(self) -> usize {
        self.bytes.iter().filter(|&&byte| self.set.contains(byte)).count()
    }

    #[inline(always)]
    fn vector(self, isa: impl Isa) -> usize {
        let Self { set, bytes } = self;
        let (chunks, rest) = bytes.as_chunks::<CHUNK>();
        let mut count = members(set, Window::short(isa, rest)).count_ones() as usize;
        for chunk in chunks {
            count += (isa.listed(isa.load(chunk), set) ^ set.flip).count_ones() as usize;
        }
        count
    }
}

struct Masks<'a> {
    sets: &'a [ByteSet; 2],
    bytes: &'a [u8],
}

impl Task for Masks<'_> {
    type Output = [u64; 2];

    fn scalar(self) -> [u64; 2] {
        self.sets.each_ref().map(|set| {
            let bytes = self.bytes.iter().take(CHUNK).rev();
            bytes.fold(0, |mask, &byte| mask << 1 | u64::from(set.contains(byte)))
        })
    }

    #[inline(always)]
    fn vector(self, isa: impl Isa) -> [u64; 2] {
        let Self { sets: [first, second], bytes } = self;
        let window = Window::of(isa, bytes);
        [members(first, window), members(second, window)]
    }
}

struct MasksAt<'a, R> {
    sets: &'a [ByteSet; 2],
    text: &'a [u8],
    ranges: R,
    out: &'a mut [[u64; 2]],
}

impl<R: Iterator<Item = Range<usize>>> Task for MasksAt<'_, R> {
    type Output = ();

    fn scalar(self) {
        for (masks, range) in self.out.iter_mut().zip(self.ranges) {
            *masks = Masks { sets: self.sets, bytes: &self.text[range] }.scalar();
        }
    }

    #[inline(always)]
    fn vector(self, isa: impl Isa) {
        let Self { sets: sets @ [first, second], text, ranges, out } = self;
        for (masks, range) in out.iter_mut().zip(ranges) {
            let bytes = &text[range.clone()];
            *masks = match text[range.start..].first_chunk() {
                Some(chunk) => {
                    let window = Window::new(isa, isa.load(chunk), bytes.len());
                    [members(first, window), members(second, window)]
                }
                None => isa.run(Masks { sets, bytes }),
            };
        }
    }
}
