//! What sets one text format apart from the others. The defaults are TSV's.

use urlslice_core::ByteSet;

pub(super) trait Style: Sync {
    /// A cell with any of these bytes goes through `escape`. Others are copied verbatim.
    const SPECIAL: &'static ByteSet;
    /// A row is just its cells with tabs between them, and tab and LF count as special.
    const IS_TAB_SEPARATED: bool = false;
    /// The quote around a text cell that is copied verbatim.
    const QUOTE: Option<u8> = None;
    /// Typed cells are written as JSON, and not as text.
    const HAS_JSON_VALUES: bool = false;
    const BOOLEANS: [&'static [u8]; 2] = [b"0", b"1"];

    /// What precedes a column's cell.
    fn separator(&self, column: usize, _name: &str) -> Vec<u8> {
        if column > 0 { vec![b'\t'] } else { Vec::new() }
    }

    fn has_header(&self, wanted: Option<bool>, columns: usize) -> bool {
        wanted.unwrap_or(columns > 1)
    }

    /// What is written for null.
    fn null(&self, wanted: &str) -> Vec<u8> {
        wanted.into()
    }

    /// Whether a cell without special bytes must go through `escape` all the same.
    #[inline]
    fn needs_escape(&self, _cell: &[u8]) -> bool {
        false
    }

    /// Appends any text cell.
    fn escape(&self, cell: &[u8], out: &mut Vec<u8>);

    #[inline]
    fn row_end(&self, _is_empty: bool) -> &'static [u8] {
        b"\n"
    }
}

/// The set of the two `special` bytes and all bytes that are not printable ASCII.
pub(super) const fn unprintable_or(special: [u8; 2]) -> ByteSet {
    let (mut plain, mut byte) = ([b' '; 128], b' ');
    while byte <= b'~' {
        if byte != special[0] && byte != special[1] {
            plain[byte as usize] = byte;
        }
        byte += 1;
    }
    ByteSet::of(&plain).complement()
}
