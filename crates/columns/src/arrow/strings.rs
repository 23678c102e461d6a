//! Reads the many layouts in which Arrow holds text.

use arrow_array::cast::AsArray;
use arrow_array::types::ByteArrayType;
use arrow_array::{Array, GenericByteArray};
use arrow_buffer::ArrowNativeType;
use arrow_schema::DataType;

use crate::Error;
use crate::column::{MAX_COLUMN_BYTES, Span, Texts};

/// Borrows cells that lie back to back. Those of views and dictionaries are gathered.
pub(super) fn texts(array: &dyn Array) -> Result<Texts<'_>, Error> {
    match array.data_type() {
        DataType::Utf8 => borrow(array.as_string::<i32>()),
        DataType::LargeUtf8 => borrow(array.as_string::<i64>()),
        DataType::Binary => borrow(array.as_binary::<i32>()),
        DataType::LargeBinary => borrow(array.as_binary::<i64>()),
        _ => Texts::collect((0..array.len()).map(cells(array)?)),
    }
}

fn borrow<T: ByteArrayType>(array: &GenericByteArray<T>) -> Result<Texts<'_>, Error> {
    let offsets = array.value_offsets();
    let (first, last) = (offsets[0].as_usize(), offsets[array.len()].as_usize());
    if last - first > MAX_COLUMN_BYTES {
        return Err(Error::TooLarge);
    }
    let span = |ends: &[T::Offset]| {
        Span::new(Some(ends[0].as_usize() - first..ends[1].as_usize() - first))
    };
    let mut spans: Vec<Span> = offsets.windows(2).map(span).collect();
    if let Some(nulls) = array.nulls() {
        spans
            .iter_mut()
            .zip(nulls)
            .filter(|(_, is_valid)| !is_valid)
            .for_each(|(span, _)| *span = Span::NULL);
    }
    Ok(Texts::borrowing(&array.value_data()[first..last], spans))
}

type CellAt<'a> = Box<dyn Fn(usize) -> Option<&'a [u8]> + 'a>;

/// A function from a row to its cell.
pub(super) fn cells(array: &dyn Array) -> Result<CellAt<'_>, Error> {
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
