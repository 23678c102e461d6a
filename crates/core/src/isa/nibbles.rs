//! Tables for the shuffles that look up every byte of a vector by four of its bits.

/// For each high nibble of an ASCII byte, its bit in `ByteSet::by_nibble`.
///
/// ```text
/// listed                  / is 0x2f, ? is 0x3f
/// by_nibble[0xf]          ..11....
/// HIGH_NIBBLE_BITS[3]     ...1....    they share a bit, so 0x3f is listed
/// HIGH_NIBBLE_BITS[6]     ......1.    they share none, so 0x6f is not
/// ```
pub(super) const HIGH_NIBBLE_BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

/// A table in which a byte finds itself under its low nibble exactly if it is one of `bytes`.
///
/// ```text
/// text          a  ?  o  #    with the table for ?#%
/// low nibble    1  f  f  3
/// looked up     0  ?  ?  #
/// equal         .  1  .  1
/// ```
#[inline(always)]
pub(super) fn by_low_nibble<const N: usize>(bytes: [u8; N]) -> [u8; 16] {
    // An unused entry must not find itself, so entry 0 cannot be 0.
    let mut table = [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    for byte in bytes {
        debug_assert!(byte.is_ascii() && table[usize::from(byte & 15)] <= 1);
        table[usize::from(byte & 15)] = byte;
    }
    table
}
