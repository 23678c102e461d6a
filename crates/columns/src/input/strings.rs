//! Reads the many layouts in which Arrow holds text.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{ByteArrayType, ByteViewType};
use arrow_array::{Array, ArrayRef, GenericByteArray, GenericByteViewArray, LargeBinaryArray};
use arrow_buffer::{ArrowNativeType, Buffer};
use arrow_data::{ByteView, MAX_INLINE_VIEW_LEN};
use arrow_schema::{ArrowError, DataType};

use crate::data::{Column, MAX_COLUMN_BYTES};
use crate::error::Error;

/// See [`TextColumn::of_dictionary`].
const MAX_VALUES_PER_ROW: usize = 4;

/// The cells of an array, in one buffer.
pub(crate) struct TextColumn {
    pub text: Buffer,
    pub cells: Vec<Option<Range<u32>>>,
}

impl TextColumn {
    /// Shares the array's buffer if one holds all cells. Otherwise they are gathered.
    pub fn new(array: &dyn Array) -> Result<Self, Error> {
        if text_bytes(array)? > MAX_COLUMN_BYTES {
            return Err(Error::TooLarge);
        }
        let in_place = match array.data_type() {
            DataType::Utf8 => Self::of_offsets(array.as_string::<i32>()),
            DataType::LargeUtf8 => Self::of_offsets(array.as_string::<i64>()),
            DataType::Binary => Self::of_offsets(array.as_binary::<i32>()),
            DataType::LargeBinary => Self::of_offsets(array.as_binary::<i64>()),
            DataType::Utf8View => Self::of_views(array.as_string_view()),
            DataType::BinaryView => Self::of_views(array.as_binary_view()),
            DataType::Dictionary(..) => Self::of_dictionary(array),
            _ => None,
        };
        let Some(mut column) = in_place else { return Self::gather(array) };
        for (cell, is_valid) in column.cells.iter_mut().zip(array.nulls().into_iter().flatten()) {
            cell.take_if(|_| !is_valid);
        }
        Ok(column)
    }

    #[inline]
    pub fn get(&self, row: usize) -> Option<&[u8]> {
        self.cells[row].as_ref().map(|cell| &self.text[cell.start as usize..cell.end as usize])
    }

    fn of_offsets<T: ByteArrayType>(array: &GenericByteArray<T>) -> Option<Self> {
        let offsets = array.value_offsets();
        let (first, last) = (offsets[0].as_usize(), offsets[array.len()].as_usize());
        let position = |offset: T::Offset| (offset.as_usize() - first) as u32;
        let cells = offsets.windows(2).map(|ends| Some(position(ends[0])..position(ends[1])));
        Some(Self {
            text: array.values().slice_with_length(first, last - first),
            cells: cells.collect(),
        })
    }

    /// `None` if a short cell stands inside its view, or the others are in several buffers.
    fn of_views<T: ByteViewType>(array: &GenericByteViewArray<T>) -> Option<Self> {
        let views = array.views().iter().map(|&view| ByteView::from(view));
        let buffer = views.clone().find(|view| view.length > MAX_INLINE_VIEW_LEN)?.buffer_index;
        let text = array.data_buffers().get(buffer as usize)?;
        let (mut cells, mut is_in_place) =
            (Vec::with_capacity(array.len()), text.len() <= MAX_COLUMN_BYTES);
        cells.extend(views.map(|ByteView { length, buffer_index, offset, .. }| {
            is_in_place &=
                (length == 0) | ((length > MAX_INLINE_VIEW_LEN) & (buffer_index == buffer));
            Some(if length == 0 { 0..0 } else { offset..offset.saturating_add(length) })
        }));
        is_in_place.then(|| Self { text: text.clone(), cells })
    }

    /// `None` if the dictionary is so large that looking at all of it would cost more than a copy.
    fn of_dictionary(array: &dyn Array) -> Option<Self> {
        let dictionary = array.as_any_dictionary();
        if !(1..=MAX_VALUES_PER_ROW * array.len()).contains(&dictionary.values().len()) {
            return None;
        }
        let values = Self::new(dictionary.values()).ok()?;
        let cells = dictionary.normalized_keys().into_iter().map(|key| values.cells[key].clone());
        Some(Self { cells: cells.collect(), text: values.text })
    }

    fn gather(array: &dyn Array) -> Result<Self, Error> {
        let (cell_at, mut text) = (cells(array)?, Vec::with_capacity(text_bytes(array)?));
        let append = |row| {
            let start = text.len() as u32;
            text.extend_from_slice(cell_at(row)?);
            Some(start..text.len() as u32)
        };
        let cells = (0..array.len()).map(append).collect();
        Ok(Self { text: text.into(), cells })
    }
}

/// How many of the first cells [`TextColumn::new`] can share, where the rest would make it gather.
pub(super) fn rows_in_first_buffer(array: &dyn Array) -> Option<usize> {
    let views = match array.data_type() {
        DataType::Utf8View => array.as_string_view().views(),
        DataType::BinaryView => array.as_binary_view().views(),
        _ => return None,
    };
    let first = ByteView::from(*views.first()?).buffer_index;
    views
        .iter()
        .map(|&view| ByteView::from(view))
        .position(|view| view.length > MAX_INLINE_VIEW_LEN && view.buffer_index != first)
}

/// The length of all cells together.
pub(super) fn text_bytes(array: &dyn Array) -> Result<usize, Error> {
    fn of_offsets<T: ByteArrayType>(array: &GenericByteArray<T>) -> usize {
        array.value_offsets()[array.len()].as_usize() - array.value_offsets()[0].as_usize()
    }
    Ok(match array.data_type() {
        DataType::Utf8 => of_offsets(array.as_string::<i32>()),
        DataType::LargeUtf8 => of_offsets(array.as_string::<i64>()),
        DataType::Binary => of_offsets(array.as_binary::<i32>()),
        DataType::LargeBinary => of_offsets(array.as_binary::<i64>()),
        DataType::Utf8View => array.as_string_view().lengths().map(|length| length as usize).sum(),
        DataType::BinaryView => {
            array.as_binary_view().lengths().map(|length| length as usize).sum()
        }
        _ => (0..array.len()).filter_map(cells(array)?).map(<[u8]>::len).sum(),
    })
}

pub(crate) fn is_text(array: &ArrayRef) -> bool {
    text_bytes(&array.slice(0, 0)).is_ok()
}

/// A kept column of numbers or times becomes text. Times are given in UTC.
pub(super) fn as_text(array: &ArrayRef) -> Result<ArrayRef, ArrowError> {
    if is_text(array) {
        return Ok(array.clone());
    }
    if array.data_type().is_numeric() {
        return arrow_cast::cast(array, &DataType::LargeUtf8);
    }
    let texts = Column::Arrow(array.clone()).into_texts();
    let texts = texts.map_err(|error| ArrowError::ExternalError(error.into()))?;
    Ok(Arc::new(LargeBinaryArray::from_iter(texts.iter())))
}

type CellAt<'a> = Box<dyn Fn(usize) -> Option<&'a [u8]> + 'a>;

/// A function from a row to its cell.
fn cells(array: &dyn Array) -> Result<CellAt<'_>, Error> {
    macro_rules! cells_of {
        ($array:expr) => {{
            let array = $array;
            Box::new(move |row| array.is_valid(row).then(|| array.value(row).as_ref()))
        }};
    }
    Ok(match array.data_type() {
        DataType::Utf8 => cells_of!(array.as_string::<i32>()),
        DataType::LargeUtf8 => cells_of!(array.as_string::<i64>()),
        DataType::Utf8View => cells_of!(array.as_string_view()),
        DataType::Binary => cells_of!(array.as_binary::<i32>()),
        DataType::LargeBinary => cells_of!(array.as_binary::<i64>()),
        DataType::BinaryView => cells_of!(array.as_binary_view()),
        DataType::Null => Box::new(|_| None),
        DataType::Dictionary(..) => {
            let dictionary = array.as_any_dictionary();
            let value = cells(dictionary.values())?;
            if dictionary.values().is_empty() {
                return Ok(Box::new(|_| None));
            }
            let keys = dictionary.normalized_keys();
            Box::new(move |row| array.is_valid(row).then(|| value(keys[row])).flatten())
        }
        other => return Err(Error::NotText(other.to_string())),
    })
}
