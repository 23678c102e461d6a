//! Reads the vectors that a function is called with. DuckDB has flattened constant and dictionary vectors by then.

use libduckdb_sys::{self as api, duckdb_string_t};

/// A string of up to this many bytes lies in its row's own cell.
pub const INLINED_BYTES: usize = 12;

/// The cells of one argument.
pub struct Argument<'a, T> {
    /// That of a null row may hold anything.
    cells: &'a [std::mem::MaybeUninit<T>],
    /// A bit for each row that is not null. It is absent if none is.
    validity: Option<&'a [u64]>,
}

impl<'a, T> Argument<'a, T> {
    /// # Safety
    /// The chunk lasts for `'a`, has at least one row, and its column `index` is a flat vector of `T`.
    pub unsafe fn new(chunk: api::duckdb_data_chunk, index: u64) -> Self {
        // SAFETY: such a vector has a cell for each row, and any mask has a bit for each.
        unsafe {
            let (vector, rows) = (
                api::duckdb_data_chunk_get_vector(chunk, index),
                api::duckdb_data_chunk_get_size(chunk) as usize,
            );
            let mask = api::duckdb_vector_get_validity(vector);
            Self {
                cells: std::slice::from_raw_parts(api::duckdb_vector_get_data(vector).cast(), rows),
                validity: (!mask.is_null())
                    .then(|| std::slice::from_raw_parts(mask, rows.div_ceil(64))),
            }
        }
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    pub fn get(&self, row: usize) -> Option<&'a T> {
        let is_valid = self.validity.is_none_or(|mask| mask[row / 64] >> (row % 64) & 1 == 1);
        // SAFETY: the cell of a valid row holds a value.
        is_valid.then(|| unsafe { self.cells[row].assume_init_ref() })
    }
}

pub type Texts<'a> = Argument<'a, duckdb_string_t>;

impl<'a> Texts<'a> {
    #[inline]
    pub fn text(&self, row: usize) -> Option<&'a [u8]> {
        // SAFETY: both forms of the union start with the length, which tells them apart. The bytes last as long as the chunk.
        self.get(row).map(|duckdb_string_t { value }| unsafe {
            let length = value.inlined.length as usize;
            let start = if length <= INLINED_BYTES {
                value.inlined.inlined.as_ptr()
            } else {
                value.pointer.ptr
            };
            std::slice::from_raw_parts(start.cast(), length)
        })
    }
}
