//! Tables for the shuffles that look up every byte of a vector by four of its bits.

/// For each high nibble of an ASCII byte, its bit in `ByteSet::by_nibble`.
pub(super) const HIGH_NIBBLE_BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

/// A table in which a byte finds itself under its low nibble exactly if it is one of `bytes`.
#[inline(always)]
pub(super) fn by_low_nibble<const N: usize>(bytes: [u8; N]) -> [u8; 16] {
    let mut table = [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    for byte in bytes {
        debug_assert!(byte.is_ascii() && table[usize::from(byte & 15)] <= 1);
        table[usize::from(byte & 15)] = byte;
    }
    table
}
