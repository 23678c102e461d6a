//! Vector scans for any class of bytes, so that other crates need no `unsafe`.

use std::ops::Range;

use crate::Kernel;
use crate::isa::{BLOCK, Isa, Window};
use crate::kernel::Task;

/// A class of bytes to scan for: some ASCII bytes, or all bytes but some ASCII ones.
///
/// ```
/// use urlslice_core::{ByteSet, Kernel};
///
/// const NOT_HEX: ByteSet = ByteSet::of(b"0123456789abcdef").complement();
/// assert_eq!(Kernel::best().find(&NOT_HEX, b"c0ffee!"), Some(6));
/// ```
#[derive(Clone, Debug)]
pub struct ByteSet {
    /// Bit `high` of entry `low` says whether the byte with these nibbles is listed.
    pub(crate) by_nibble: [u8; 16],
    /// The listed bytes again, as first byte and length, for SSE2, which cannot look up nibbles.
    runs: [(u8, u8); 64],
    run_count: usize,
    /// All ones if the set is the complement of the listed bytes.
    flip: u64,
}

impl ByteSet {
    /// The set of these bytes.
    ///
    /// # Panics
    /// If one is not ASCII.
    pub const fn of(bytes: &[u8]) -> Self {
        assert!(bytes.is_ascii(), "a ByteSet lists ASCII bytes only");
        let mut set = Self { by_nibble: [0; 16], runs: [(0, 0); 64], run_count: 0, flip: 0 };
        let mut index = 0;
        while index < bytes.len() {
            set.by_nibble[bytes[index] as usize & 15] |= 1 << (bytes[index] >> 4);
            index += 1;
        }
        let mut byte = 0;
        while byte < 128 {
            if set.contains(byte) {
                if byte == 0 || !set.contains(byte - 1) {
                    set.runs[set.run_count].0 = byte;
                    set.run_count += 1;
                }
                set.runs[set.run_count - 1].1 += 1;
            }
            byte += 1;
        }
        set
    }

    /// The set of all other bytes.
    #[must_use]
    pub const fn complement(mut self) -> Self {
        self.flip = !self.flip;
        self
    }

    /// Whether `byte` is in the set.
    #[inline]
    pub const fn contains(&self, byte: u8) -> bool {
        let listed = (self.by_nibble[byte as usize & 15] as u32 >> (byte >> 4)) & 1;
        listed != (self.flip as u32 & 1)
    }

    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    pub(crate) fn runs(&self) -> &[(u8, u8)] {
        &self.runs[..self.run_count]
    }

    #[inline(always)]
    fn members<I: Isa>(&self, window: Window<I>) -> u64 {
        window.in_order(window.isa.listed(window.block, self) ^ self.flip)
    }
}

impl Kernel {
    /// The position of the first byte that is in `set`.
    #[inline]
    pub fn find(self, set: &ByteSet, bytes: &[u8]) -> Option<usize> {
        self.run(Find(set, bytes))
    }

    /// How many bytes are in `set`.
    pub fn count(self, set: &ByteSet, bytes: &[u8]) -> usize {
        self.run(Count(set, bytes))
    }

    /// For each of two sets, a mask whose bit `i` says whether byte `i` is in it. Bytes after the
    /// first 64 are not looked at.
    #[inline]
    pub fn masks(self, sets: &[ByteSet; 2], bytes: &[u8]) -> [u64; 2] {
        self.run(Masks(sets, bytes))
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

struct Find<'a>(&'a ByteSet, &'a [u8]);

impl Task for Find<'_> {
    type Output = Option<usize>;

    fn scalar(self) -> Option<usize> {
        self.1.iter().position(|&byte| self.0.contains(byte))
    }

    #[inline(always)]
    fn vector(self, isa: impl Isa) -> Option<usize> {
        let Self(set, bytes) = self;
        let mut at = 0;
        while at < bytes.len() {
            let found = set.members(Window::at(isa, bytes, at..bytes.len()));
            if found != 0 {
                return Some(at + found.trailing_zeros() as usize);
            }
            at += BLOCK;
        }
        None
    }
}

struct Count<'a>(&'a ByteSet, &'a [u8]);

impl Task for Count<'_> {
    type Output = usize;

    fn scalar(self) -> usize {
        self.1.iter().filter(|&&byte| self.0.contains(byte)).count()
    }

    #[inline(always)]
    fn vector(self, isa: impl Isa) -> usize {
        let Self(set, bytes) = self;
        let (blocks, rest) = bytes.as_chunks::<BLOCK>();
        let mut count = set.members(isa.load_short(rest)).count_ones() as usize;
        for block in blocks {
            count += (isa.listed(isa.load(block), set) ^ set.flip).count_ones() as usize;
        }
        count
    }
}

struct Masks<'a>(&'a [ByteSet; 2], &'a [u8]);

impl Task for Masks<'_> {
    type Output = [u64; 2];

    fn scalar(self) -> [u64; 2] {
        self.0.each_ref().map(|set| {
            let bytes = self.1.iter().take(BLOCK).rev();
            bytes.fold(0, |mask, &byte| mask << 1 | u64::from(set.contains(byte)))
        })
    }

    #[inline(always)]
    fn vector(self, isa: impl Isa) -> [u64; 2] {
        let Self([first, second], bytes) = self;
        let window = Window::of(isa, bytes);
        [first.members(window), second.members(window)]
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
            *masks = Masks(self.sets, &self.text[range]).scalar();
        }
    }

    #[inline(always)]
    fn vector(self, isa: impl Isa) {
        let Self { sets: sets @ [first, second], text, ranges, out } = self;
        for (masks, range) in out.iter_mut().zip(ranges) {
            let bytes = &text[range.clone()];
            *masks = match text[range.start..].first_chunk() {
                Some(block) => {
                    let window = Window::new(isa, isa.load(block), bytes.len());
                    [first.members(window), second.members(window)]
                }
                None => isa.run(Masks(sets, bytes)),
            };
        }
    }
}
