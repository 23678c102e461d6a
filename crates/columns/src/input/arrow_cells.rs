//! Arrow arrays as the cells of a block.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;
use urlslice_batch::decode::Cells;

use super::strings::TextColumn;
use crate::error::Error;

pub(crate) struct ArrowCells {
    pub urls: TextColumn,
    kept: Vec<Kept>,
}

enum Kept {
    Text(TextColumn),
    Typed(ArrayRef),
}

impl ArrowCells {
    pub fn new(urls: &dyn Array) -> Result<Self, Error> {
        Ok(Self { urls: TextColumn::new(urls)?, kept: Vec::new() })
    }

    pub fn keep_text(&mut self, array: &dyn Array) -> Result<(), Error> {
        TextColumn::new(array).map(|column| self.kept.push(Kept::Text(column)))
    }

    pub fn keep_typed(&mut self, array: ArrayRef) {
        self.kept.push(Kept::Typed(array));
    }

    pub fn typed(&self, index: usize) -> Option<&ArrayRef> {
        let Kept::Typed(array) = self.kept.get(index)? else { return None };
        Some(array)
    }
}

impl Cells for ArrowCells {
    fn text(&self) -> &[u8] {
        &self.urls.text
    }

    fn urls(&self) -> &[Option<Range<u32>>] {
        &self.urls.cells
    }

    fn kept(&self, row: usize, index: usize) -> Option<&[u8]> {
        let Kept::Text(column) = self.kept.get(index)? else { return None };
        column.get(row)
    }

    fn typed_bytes(&self, row: usize) -> usize {
        let bytes = |kept: &Kept| match kept {
            Kept::Text(_) => 0,
            Kept::Typed(array) => bytes_of_value(array, row),
        };
        self.kept.iter().map(bytes).sum()
    }
}

/// Exact for a string, and otherwise the array's mean.
fn bytes_of_value(array: &dyn Array, row: usize) -> usize {
    match array.data_type() {
        DataType::Utf8 => array.as_string::<i32>().value(row).len(),
        DataType::LargeUtf8 => array.as_string::<i64>().value(row).len(),
        DataType::Utf8View => array.as_string_view().value(row).len(),
        _ => array.get_buffer_memory_size() / array.len(),
    }
}
