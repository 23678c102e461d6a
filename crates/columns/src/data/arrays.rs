//! Arrow arrays of any type as cells of text or of JSON.

use std::io::Write;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BinaryArray, OffsetSizeTrait, UInt32Array, new_null_array};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::{ArrowError, DataType};

use super::json::append_string;
use super::texts::{Texts, TextsBuilder};
use crate::error::Error;

/// Timestamps are written in UTC, since a named zone would need the time zone database.
const UTC: &str = "+00:00";

/// Appends the value of a row that is not null.
type Append<'a> = Box<dyn Fn(usize, &mut Vec<u8>) -> Result<(), ArrowError> + 'a>;

pub(crate) fn select(array: &ArrayRef, rows: &[u32]) -> ArrayRef {
    let rows = UInt32Array::from(rows.to_vec());
    arrow_select::take::take(array, &rows, None).expect("the rows are the array's own")
}

/// Fails on a value that the type cannot hold, where Arrow would make it null.
pub(crate) fn cast(array: &ArrayRef, data_type: &DataType) -> Result<ArrayRef, Error> {
    let options = CastOptions { safe: false, ..CastOptions::default() };
    cast_with_options(array, data_type, &options).map_err(unfit)
}

/// Parses texts into an array of `data_type`, which must not be nested.
pub(crate) fn of_texts(texts: &Texts<'_>, data_type: &DataType) -> Result<ArrayRef, Error> {
    let bytes: ArrayRef = Arc::new(BinaryArray::from_iter(texts.iter()));
    match data_type {
        DataType::Null => Ok(new_null_array(data_type, bytes.len())),
        DataType::Binary | DataType::LargeBinary | DataType::BinaryView => cast(&bytes, data_type),
        DataType::Dictionary(_, values) => cast(&of_texts(texts, values)?, data_type),
        DataType::FixedSizeBinary(_) => {
            let decode = |hex: &[u8]| {
                let pairs = hex
                    .chunks(2)
                    .filter_map(|pair| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok());
                pairs.collect::<Vec<u8>>()
            };
            let bytes: ArrayRef =
                Arc::new(BinaryArray::from_iter(texts.iter().map(|hex| hex.map(decode))));
            cast(&bytes, data_type)
        }
        DataType::Timestamp(unit, Some(_)) => cast(
            &cast(&cast(&bytes, &DataType::Utf8)?, &DataType::Timestamp(*unit, Some(UTC.into())))?,
            data_type,
        ),
        _ => cast(&cast(&bytes, &DataType::Utf8)?, data_type),
    }
}

/// Formats each value as text. Nested values become JSON.
pub(super) fn to_texts(array: &ArrayRef) -> Result<Texts<'static>, Error> {
    cells(array, text_of)
}

pub(super) fn to_json(array: &ArrayRef) -> Result<Texts<'static>, Error> {
    cells(array, json_of)
}

fn unfit(error: ArrowError) -> Error {
    Error::BadColumn(format!("a column's value cannot be converted: {error}"))
}

fn cells(
    array: &ArrayRef,
    way: fn(&dyn Array) -> Result<Append<'_>, ArrowError>,
) -> Result<Texts<'static>, Error> {
    let (append, nulls) = (way(array).map_err(unfit)?, array.logical_nulls());
    let (mut texts, mut outcome) = (TextsBuilder::with_rows(array.len()), Ok(()));
    for row in 0..array.len() {
        let is_valid = outcome.is_ok() && nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row));
        texts.push_with(|out| is_valid.then(|| outcome = append(row, out)).is_some());
    }
    outcome.map_err(unfit).and(texts.finish())
}

fn text_of(array: &dyn Array) -> Result<Append<'_>, ArrowError> {
    macro_rules! bytes_of {
        ($array:expr) => {{
            let array = $array;
            Box::new(move |row, out| {
                out.extend_from_slice(array.value(row).as_ref());
                Ok(())
            })
        }};
    }
    Ok(match array.data_type() {
        DataType::Utf8 => bytes_of!(array.as_string::<i32>()),
        DataType::LargeUtf8 => bytes_of!(array.as_string::<i64>()),
        DataType::Utf8View => bytes_of!(array.as_string_view()),
        DataType::Binary => bytes_of!(array.as_binary::<i32>()),
        DataType::LargeBinary => bytes_of!(array.as_binary::<i64>()),
        DataType::BinaryView => bytes_of!(array.as_binary_view()),
        DataType::Dictionary(..) => by_keys(array, text_of)?,
        DataType::Timestamp(unit, Some(_)) => {
            let in_utc = arrow_cast::cast(array, &DataType::Timestamp(*unit, Some(UTC.into())))?;
            Box::new(move |row, out| displayed(&in_utc)?(row, out))
        }
        DataType::Union(..)
        | DataType::RunEndEncoded(..)
        | DataType::ListView(_)
        | DataType::LargeListView(_) => displayed(array)?,
        nested if nested.is_nested() => json_of(array)?,
        _ => displayed(array)?,
    })
}

fn displayed(array: &dyn Array) -> Result<Append<'_>, ArrowError> {
    const OPTIONS: FormatOptions<'static> = FormatOptions::new().with_display_error(false);
    let formatter = ArrayFormatter::try_new(array, &OPTIONS)?;
    Ok(Box::new(move |row, out| {
        Ok(out.write_all(formatter.value(row).try_to_string()?.as_bytes())?)
    }))
}

fn by_keys(
    array: &dyn Array,
    way: fn(&dyn Array) -> Result<Append<'_>, ArrowError>,
) -> Result<Append<'_>, ArrowError> {
    let dictionary = array.as_any_dictionary();
    let keys =
        if dictionary.values().is_empty() { Vec::new() } else { dictionary.normalized_keys() };
    let value = way(dictionary.values())?;
    Ok(Box::new(move |row, out| value(keys[row], out)))
}

fn json_of(array: &dyn Array) -> Result<Append<'_>, ArrowError> {
    Ok(match array.data_type() {
        DataType::Dictionary(..) => by_keys(array, json_of)?,
        DataType::List(_) => list::<i32>(array)?,
        DataType::LargeList(_) => list::<i64>(array)?,
        &DataType::FixedSizeList(_, length) => {
            let (item, length) =
                (json_or_null(array.as_fixed_size_list().values())?, length as usize);
            Box::new(move |row, out| enclosed(*b"[]", row * length..(row + 1) * length, &item, out))
        }
        DataType::Struct(fields) => {
            let members = array.as_struct().columns().iter().map(|column| json_or_null(column));
            let members: Vec<_> = members.collect::<Result<_, _>>()?;
            Box::new(move |row, out| {
                let member = |index: usize, out: &mut Vec<u8>| {
                    append_string(fields[index].name().as_bytes(), out);
                    out.push(b':');
                    members[index](row, out)
                };
                enclosed(*b"{}", 0..members.len(), member, out)
            })
        }
        DataType::Map(..) => {
            let map = array.as_map();
            let (key, value) = (quoted(text_of(map.keys())?), json_or_null(map.values())?);
            let entry = move |index, out: &mut Vec<u8>| {
                key(index, out)?;
                out.push(b':');
                value(index, out)
            };
            let offsets = map.value_offsets();
            Box::new(move |row, out| {
                enclosed(*b"{}", offsets[row] as usize..offsets[row + 1] as usize, &entry, out)
            })
        }
        plain if plain.is_numeric() || *plain == DataType::Boolean => {
            let text = displayed(array)?;
            Box::new(move |row, out| {
                let start = out.len();
                text(row, out)?;
                // JSON has no such numbers.
                if matches!(&out[start..], b"NaN" | b"inf" | b"-inf") {
                    out.splice(start.., *b"null");
                }
                Ok(())
            })
        }
        _ => quoted(text_of(array)?),
    })
}

fn json_or_null(array: &dyn Array) -> Result<Append<'_>, ArrowError> {
    let (value, nulls) = (json_of(array)?, array.logical_nulls());
    Ok(Box::new(move |row, out| match &nulls {
        Some(nulls) if nulls.is_null(row) => Ok(out.write_all(b"null")?),
        _ => value(row, out),
    }))
}

fn quoted(text: Append<'_>) -> Append<'_> {
    Box::new(move |row, out| {
        let start = out.len();
        text(row, out)?;
        append_string(&out.split_off(start), out);
        Ok(())
    })
}

fn list<O: OffsetSizeTrait>(array: &dyn Array) -> Result<Append<'_>, ArrowError> {
    let list = array.as_list::<O>();
    let (item, offsets) = (json_or_null(list.values())?, list.value_offsets());
    Ok(Box::new(move |row, out| {
        enclosed(*b"[]", offsets[row].as_usize()..offsets[row + 1].as_usize(), &item, out)
    }))
}

fn enclosed(
    [open, close]: [u8; 2],
    items: std::ops::Range<usize>,
    item: impl Fn(usize, &mut Vec<u8>) -> Result<(), ArrowError>,
    out: &mut Vec<u8>,
) -> Result<(), ArrowError> {
    out.push(open);
    for index in items.clone() {
        out.extend((index > items.start).then_some(b','));
        item(index, out)?;
    }
    out.push(close);
    Ok(())
}
