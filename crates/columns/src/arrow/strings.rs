//! Reads the many layouts in which Arrow holds text.

use arrow_array::cast::AsArray;
use arrow_array::types::{ByteArrayType, ByteViewType};
use arrow_array::{Array, GenericByteArray, GenericByteViewArray};
use arrow_buffer::ArrowNativeType;
use arrow_schema::DataType;

use crate::Error;
use crate::column::{MAX_COLUMN_BYTES, Span, Texts};

/// Borrows cells that lie in one buffer. Others, such as those inside their views, are gathered.
pub(super) fn texts(array: &dyn Array) -> Result<Texts<'_>, Error> {
    match array.data_type() {
        DataType::Utf8 => borrow(array.as_string::<i32>()),
        DataType::LargeUtf8 => borrow(array.as_string::<i64>()),
        DataType::Binary => borrow(array.as_binary::<i32>()),
        DataType::LargeBinary => borrow(array.as_binary::<i64>()),
        _ => {
            let cell = cells(array)?;
            let in_place = buffer_of(array).and_then(|it| borrow_from(it, array.len(), &cell));
            in_place.map_or_else(|| Texts::collect((0..array.len()).map(&cell)), Ok)
        }
    }
}

/// The buffer that most likely holds all cells of a view or dictionary array.
fn buffer_of(array: &dyn Array) -> Option<&[u8]> {
    fn of_views<T: ByteViewType>(array: &GenericByteViewArray<T>) -> Option<&[u8]> {
        let first = (0..array.len()).find(|&row| array.is_valid(row))?;
        let cell: &[u8] = array.value(first).as_ref();
        let mut buffers = array.data_buffers().iter().map(|buffer| buffer.as_slice());
        buffers.find(|buffer| buffer.as_ptr_range().contains(&cell.as_ptr()))
    }
    match array.data_type() {
        DataType::Utf8 => Some(array.as_string::<i32>().value_data()),
        DataType::LargeUtf8 => Some(array.as_string::<i64>().value_data()),
        DataType::Binary => Some(array.as_binary::<i32>().value_data()),
        DataType::LargeBinary => Some(array.as_binary::<i64>().value_data()),
        DataType::Utf8View => of_views(array.as_string_view()),
        DataType::BinaryView => of_views(array.as_binary_view()),
        DataType::Dictionary(..) => buffer_of(array.as_any_dictionary().values()),
        _ => None,
    }
}

/// `None` as soon as a cell lies outside `buffer`.
fn borrow_from<'a>(buffer: &'a [u8], rows: usize, cell: &CellAt<'a>) -> Option<Texts<'a>> {
    let mut spans = Vec::with_capacity(rows);
    for cell in (0..rows).map(cell) {
        spans.push(match cell {
            None => Span::NULL,
            Some([]) => Span::new(Some(0..0)),
            Some(cell) => Span::within(buffer, cell)?,
        });
    }
    // Cells may repeat, and a column made of them must fit too.
    Some(Texts::borrowing(buffer, spans)).filter(|texts| texts.bytes() <= MAX_COLUMN_BYTES)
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
