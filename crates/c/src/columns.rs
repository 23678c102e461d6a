//! The caller's columns.

use urlslice_core::Columns;

/// Your arrays, each with room for `capacity` rows. One that is NULL is not written. They must overlap
/// neither each other nor the input. The cuts count from the start of their URL, as in docs/offsets.md.
#[repr(C)]
pub struct CutColumns {
    /// The most rows to write.
    pub capacity: usize,
    /// Where the URL starts in the buffer of lines; 0 for a separate string.
    pub offset: *mut u64,
    /// Where the scheme's `:` is, or 0 without a scheme.
    pub scheme_end: *mut u32,
    /// After any `//`.
    pub authority_start: *mut u32,
    /// After any userinfo and its `@`.
    pub host_start: *mut u32,
    /// Before any `:` and port.
    pub host_end: *mut u32,
    /// Where the authority ends.
    pub path_start: *mut u32,
    /// Where the `?` or `#` is, or else the length.
    pub path_end: *mut u32,
    /// Where the `#` is, or else the length.
    pub query_end: *mut u32,
    /// The URL's length.
    pub length: *mut u32,
    /// Whether the URL holds a `%`.
    pub escaped: *mut bool,
}

impl CutColumns {
    /// Writes as many of the `rows` as fit, from `first_row` on, and adds `start` to their offsets. The
    /// arrays must be as the type's comment says.
    pub(crate) unsafe fn write(&self, first_row: usize, rows: &Columns, start: usize) {
        let count = rows.len().min(self.capacity.saturating_sub(first_row));
        if count == 0 {
            return;
        }
        let cuts = [
            (self.scheme_end, rows.scheme_end()),
            (self.authority_start, rows.authority_start()),
            (self.host_start, rows.host_start()),
            (self.host_end, rows.host_end()),
            (self.path_start, rows.path_start()),
            (self.path_end, rows.path_end()),
            (self.query_end, rows.query_end()),
            (self.length, rows.length()),
        ];
        // SAFETY: each array that is not null has room for `capacity` rows, and the last row
        // written is `first_row + count - 1`, which is below that.
        unsafe {
            for (array, cuts) in cuts {
                fill(array, first_row, cuts[..count].iter().copied());
            }
            let offsets =
                rows.offset()[..count].iter().map(|&offset| start as u64 + u64::from(offset));
            fill(self.offset, first_row, offsets);
            fill(self.escaped, first_row, rows.escaped()[..count].iter().copied());
        }
    }
}

/// `array` is null, or has room for the cells from `first_row` on.
#[inline]
unsafe fn fill<T>(array: *mut T, first_row: usize, cells: impl Iterator<Item = T>) {
    if !array.is_null() {
        // SAFETY: the caller vouches for the room.
        cells.enumerate().for_each(|(row, cell)| unsafe { array.add(first_row + row).write(cell) });
    }
}
