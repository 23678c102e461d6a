//! A class of bytes, in the forms that each instruction set looks it up in.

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
    /// The listed bytes again, for SSE2, which cannot look up nibbles.
    ranges: [ByteRange; MAX_RANGES],
    range_count: usize,
    /// All ones if the set is the complement of the listed bytes.
    pub(crate) flip: u64,
}

/// Consecutive bytes, such as `a` to `z`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ByteRange {
    pub first: u8,
    pub len: u8,
}

/// Listing every other ASCII byte takes the most.
const MAX_RANGES: usize = 64;

impl ByteSet {
    /// The set of these bytes.
    ///
    /// # Panics
    /// If one is not ASCII.
    pub const fn of(bytes: &[u8]) -> Self {
        assert!(bytes.is_ascii(), "a ByteSet lists ASCII bytes only");
        let mut set = Self {
            by_nibble: [0; 16],
            ranges: [ByteRange { first: 0, len: 0 }; _],
            range_count: 0,
            flip: 0,
        };
        let mut index = 0;
        while index < bytes.len() {
            set.by_nibble[bytes[index] as usize & 15] |= 1 << (bytes[index] >> 4);
            index += 1;
        }
        let mut byte = 0;
        while u8::is_ascii(&byte) {
            if set.contains(byte) {
                if byte == 0 || !set.contains(byte - 1) {
                    set.ranges[set.range_count].first = byte;
                    set.range_count += 1;
                }
                set.ranges[set.range_count - 1].len += 1;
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
    #[inline]
    pub(crate) fn ranges(&self) -> &[ByteRange] {
        &self.ranges[..self.range_count]
    }
}
