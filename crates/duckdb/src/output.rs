//! Writes the vector of a function's result.

use std::ops::Range;

use libduckdb_sys::{self as api, duckdb_string_t};
use urlslice_columns::Values;
use urlslice_native::Failure;
use urlslice_parts::ValueType;

use crate::input::INLINED_BYTES;

/// A vector that is filled row by row.
pub struct Results {
    vector: api::duckdb_vector,
    /// `None` for a list of pairs.
    value_type: Option<ValueType>,
    /// The rows that are still to be written.
    free: Range<usize>,
}

impl Results {
    /// # Safety
    /// The vector is flat, has this type and room for these rows, and outlasts the value.
    pub unsafe fn new(
        vector: api::duckdb_vector,
        value_type: Option<ValueType>,
        rows: Range<usize>,
    ) -> Self {
        Self { vector, value_type, free: rows }
    }

    pub fn holds_text(&self) -> bool {
        self.value_type == Some(ValueType::Text)
    }

    pub fn push_values(&mut self, values: &Values) {
        match values {
            Values::Texts(texts) => self.push_texts(texts.text(), texts.ranges()),
            // SAFETY: each Rust type is the one that such a vector holds.
            Values::Numbers(numbers) => unsafe {
                let numbers = numbers.iter().copied();
                match self.value_type {
                    Some(ValueType::Int32) => self.push(numbers.map(|it| Some(it? as i32))),
                    Some(ValueType::Int64) => self.push(numbers),
                    Some(ValueType::Boolean) => self.push(numbers.map(|it| Some(it? > 0))),
                    _ => unreachable!("a column has its function's type"),
                }
            },
        }
    }

    /// Adds cells that lie in `text`, which is UTF-8.
    ///
    /// A call of DuckDB for each string would take longer than all the rest. So the whole text is handed over as one
    /// string, which the vector then owns, and each cell points into that copy.
    pub fn push_texts(
        &mut self,
        text: &[u8],
        cells: impl ExactSizeIterator<Item = Option<Range<usize>>>,
    ) {
        assert!(self.holds_text() && u32::try_from(text.len()).is_ok());
        let mut copy = std::ptr::null();
        if text.len() > INLINED_BYTES && !self.free.is_empty() {
            // SAFETY: the vector holds strings and has this row. A string of this length is stored by pointer.
            unsafe {
                let row = self.free.start;
                api::duckdb_vector_assign_string_element_len(
                    self.vector,
                    row as u64,
                    text.as_ptr().cast(),
                    text.len() as u64,
                );
                let mask = api::duckdb_vector_get_validity(self.vector);
                assert!(
                    api::duckdb_validity_row_is_valid(mask, row as u64),
                    "DuckDB has refused a text"
                );
                copy = (*self.cells::<duckdb_string_t>().add(row)).value.pointer.ptr;
            }
        }
        // SAFETY: the vector holds strings. A cell that is too long to be inlined lies within `text`, so within the copy.
        unsafe { self.push(cells.map(|cell| Some(string(text, cell?, copy)))) };
    }

    /// Adds lists of pairs. `lengths` has each row's number of them, and `members` their keys and then their values.
    pub fn push_pairs(
        &mut self,
        lengths: &[Option<usize>],
        members: &[TextsBuilder; 2],
    ) -> Result<(), Failure> {
        assert!(self.value_type.is_none());
        // SAFETY: the vector is a list of structs of two strings. Its child gets room for the new pairs before they are written.
        unsafe {
            let start = api::duckdb_list_vector_get_size(self.vector);
            let end = start + members[0].cells.len() as u64;
            if api::duckdb_list_vector_reserve(self.vector, end) != api::DuckDBSuccess
                || api::duckdb_list_vector_set_size(self.vector, end) != api::DuckDBSuccess
            {
                return Err(urlslice_columns::Error::TooLarge.into());
            }
            let pairs = api::duckdb_list_vector_get_child(self.vector);
            for (index, member) in (0..).zip(members) {
                let vector = api::duckdb_struct_vector_get_child(pairs, index);
                member.write_to(&mut Self::new(
                    vector,
                    Some(ValueType::Text),
                    start as usize..end as usize,
                ));
            }
            let mut next = start;
            self.push(lengths.iter().map(|&length| {
                let entry = api::duckdb_list_entry { offset: next, length: length? as u64 };
                next += entry.length;
                Some(entry)
            }));
        }
        Ok(())
    }

    /// The vector must hold `T`.
    #[inline]
    unsafe fn push<T>(&mut self, cells: impl ExactSizeIterator<Item = Option<T>>) {
        let rows = self.free.start..self.free.start + cells.len();
        assert!(rows.end <= self.free.end);
        self.free.start = rows.end;
        let (data, mut mask) = (self.cells::<T>(), std::ptr::null_mut::<u64>());
        for (row, cell) in rows.zip(cells) {
            // SAFETY: the vector has room for this row, and so has its mask, once that is writable.
            unsafe {
                match cell {
                    Some(cell) => data.add(row).write(cell),
                    None => {
                        if mask.is_null() {
                            api::duckdb_vector_ensure_validity_writable(self.vector);
                            mask = api::duckdb_vector_get_validity(self.vector);
                        }
                        *mask.add(row / 64) &= !(1 << (row % 64));
                    }
                }
            }
        }
    }

    fn cells<T>(&self) -> *mut T {
        // SAFETY: the vector outlasts `self`.
        unsafe { api::duckdb_vector_get_data(self.vector) }.cast()
    }
}

/// A cell of DuckDB: four bytes of length, and then either the string with zeros after it, or its first four bytes and a pointer.
/// `copy` points to a copy of `text`.
#[inline]
fn string(text: &[u8], cell: Range<usize>, copy: *const std::ffi::c_char) -> duckdb_string_t {
    let (bytes, length) = (&text[cell.clone()], cell.len() as u32);
    let value = match bytes.first_chunk() {
        Some(prefix) if bytes.len() > INLINED_BYTES => api::duckdb_string_t__bindgen_ty_1 {
            pointer: api::duckdb_string_t__bindgen_ty_1__bindgen_ty_1 {
                length,
                prefix: prefix.map(|byte| byte as _),
                ptr: copy.wrapping_add(cell.start).cast_mut(),
            },
        },
        _ => {
            let mut inlined = [0; INLINED_BYTES];
            inlined[..bytes.len()].copy_from_slice(bytes);
            let inlined = inlined.map(|byte| byte as _);
            api::duckdb_string_t__bindgen_ty_1 {
                inlined: api::duckdb_string_t__bindgen_ty_1__bindgen_ty_2 { length, inlined },
            }
        }
    };
    duckdb_string_t { value }
}

/// Gathers texts that come one at a time.
#[derive(Default)]
pub struct TextsBuilder {
    text: Vec<u8>,
    cells: Vec<Option<Range<usize>>>,
}

impl TextsBuilder {
    #[inline]
    pub fn push(&mut self, cell: Option<&[u8]>) {
        let start = self.text.len();
        self.text.extend_from_slice(cell.unwrap_or_default());
        self.cells.push(cell.map(|_| start..self.text.len()));
    }

    pub fn write_to(&self, results: &mut Results) {
        results.push_texts(&self.text, self.cells.iter().cloned());
    }
}
