//! Arrow arrays of any type as cells of text or of JSON.

use std::collections::HashMap;
use std::io::Write;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Int16Type, Int32Type, Int64Type, RunEndIndexType};
use arrow_array::{
    Array, ArrayRef, BinaryArray, Int64Array, OffsetSizeTrait, UInt32Array, make_array,
    new_null_array,
};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::{ArrowError, DataType};

use super::json::append_string;
use super::texts::{Texts, TextsBuilder};
use super::times;
use crate::error::Error;

/// Appends the value of a row that is not null.
type Append<'a> = Box<dyn Fn(usize, &mut Vec<u8>) -> Result<(), ArrowError> + 'a>;

pub(crate) fn select(array: &ArrayRef, rows: &[u32]) -> ArrayRef {
    let rows = UInt32Array::from(rows.to_vec());
    arrow_select::take::take(array, &rows, None).expect("the rows are the array's own")
}

/// Fails on a value that the type cannot hold, where Arrow would make it null.
pub(crate) fn strict_cast(array: &dyn Array, data_type: &DataType) -> Result<ArrayRef, ArrowError> {
    cast_with_options(array, data_type, &CastOptions { safe: false, ..CastOptions::default() })
}

pub(crate) fn cast(array: &ArrayRef, data_type: &DataType) -> Result<ArrayRef, Error> {
    strict_cast(array, data_type).map_err(unfit)
}

/// Copies the cells of an array of views, whose buffers may hold those of other rows too.
pub(crate) fn own_views(array: ArrayRef) -> ArrayRef {
    match array.data_type() {
        DataType::Utf8View => Arc::new(array.as_string_view().gc()),
        DataType::BinaryView => Arc::new(array.as_binary_view().gc()),
        _ => array,
    }
}

/// Whether the values are strings or bytes of any length.
#[cfg(feature = "parquet")]
pub(crate) fn is_bytes(data_type: &DataType) -> bool {
    use DataType::{Binary, BinaryView, Dictionary, LargeBinary, LargeUtf8, Utf8, Utf8View};
    match data_type {
        Dictionary(_, values) => is_bytes(values),
        _ => matches!(data_type, Utf8 | LargeUtf8 | Utf8View | Binary | LargeBinary | BinaryView),
    }
}

/// How many values a dictionary with such keys can have.
pub(crate) fn key_capacity(keys: &DataType) -> usize {
    match keys {
        DataType::Int8 => 1 << 7,
        DataType::UInt8 => 1 << 8,
        DataType::Int16 => 1 << 15,
        DataType::UInt16 => 1 << 16,
        _ => i32::MAX as usize,
    }
}

/// Whether a dictionary's keys have fewer than 32 bits.
pub(crate) fn is_narrow(keys: &DataType) -> bool {
    key_capacity(keys) < key_capacity(&DataType::Int32)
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
        DataType::Timestamp(..)
        | DataType::Date32
        | DataType::Date64
        | DataType::Time32(_)
        | DataType::Time64(_) => times_of_texts(texts, data_type).map_err(unfit),
        _ => cast(&cast(&bytes, &DataType::Utf8)?, data_type),
    }
}

fn times_of_texts(texts: &Texts<'_>, data_type: &DataType) -> Result<ArrayRef, ArrowError> {
    let parse = |text: &[u8]| {
        let text = String::from_utf8_lossy(text);
        times::parse(&text, data_type).ok_or_else(|| ArrowError::ParseError(text.into()))
    };
    let ticks = texts.iter().map(|text| text.map(parse).transpose());
    let ticks = strict_cast(&ticks.collect::<Result<Int64Array, _>>()?, &tick_type(data_type))?;
    reinterpret(&ticks, data_type.clone())
}

/// The integers in which a time or a duration is stored.
fn tick_type(data_type: &DataType) -> DataType {
    if data_type.primitive_width() == Some(4) { DataType::Int32 } else { DataType::Int64 }
}

fn reinterpret(array: &dyn Array, data_type: DataType) -> Result<ArrayRef, ArrowError> {
    Ok(make_array(array.to_data().into_builder().data_type(data_type).build()?))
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
        DataType::Union(..) => by_member(array, text_of)?,
        DataType::RunEndEncoded(..) => by_runs(array, text_of)?,
        DataType::Interval(_) => displayed(array)?,
        temporal if temporal.is_temporal() => time_of(array)?,
        nested if nested.is_nested() => json_of(array)?,
        _ => displayed(array)?,
    })
}

/// Dates, times and durations.
fn time_of(array: &dyn Array) -> Result<Append<'_>, ArrowError> {
    let data_type = array.data_type();
    let ticks = strict_cast(&reinterpret(array, tick_type(data_type))?, &DataType::Int64)?;
    let ticks = ticks.as_primitive::<Int64Type>().clone();
    Ok(Box::new(move |row, out| Ok(times::write(ticks.value(row), data_type, out)?)))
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

fn by_member(
    array: &dyn Array,
    way: fn(&dyn Array) -> Result<Append<'_>, ArrowError>,
) -> Result<Append<'_>, ArrowError> {
    let union = array.as_union();
    let members = union.fields().iter().map(|(id, _)| Ok((id, way(union.child(id))?)));
    let members: HashMap<_, _> = members.collect::<Result<_, ArrowError>>()?;
    Ok(Box::new(move |row, out| members[&union.type_id(row)](union.value_offset(row), out)))
}

fn by_runs(
    array: &dyn Array,
    way: fn(&dyn Array) -> Result<Append<'_>, ArrowError>,
) -> Result<Append<'_>, ArrowError> {
    fn of<R: RunEndIndexType>(
        array: &dyn Array,
        way: fn(&dyn Array) -> Result<Append<'_>, ArrowError>,
    ) -> Option<Result<Append<'_>, ArrowError>> {
        let runs = array.as_run_opt::<R>()?;
        Some(way(runs.values()).map(|value| -> Append<'_> {
            Box::new(move |row, out| value(runs.get_physical_index(row), out))
        }))
    }
    (of::<Int16Type>(array, way))
        .or_else(|| of::<Int32Type>(array, way))
        .or_else(|| of::<Int64Type>(array, way))
        .unwrap_or_else(|| displayed(array))
}

fn json_of(array: &dyn Array) -> Result<Append<'_>, ArrowError> {
    Ok(match array.data_type() {
        DataType::Dictionary(..) => by_keys(array, json_of)?,
        DataType::Union(..) => by_member(array, json_of)?,
        DataType::RunEndEncoded(..) => by_runs(array, json_of)?,
        DataType::ListView(_) => list_view::<i32>(array)?,
        DataType::LargeListView(_) => list_view::<i64>(array)?,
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

fn list_view<O: OffsetSizeTrait>(array: &dyn Array) -> Result<Append<'_>, ArrowError> {
    let list = array.as_list_view::<O>();
    let item = json_or_null(list.values())?;
    Ok(Box::new(move |row, out| {
        let start = list.value_offset(row).as_usize();
        enclosed(*b"[]", start..start + list.value_size(row).as_usize(), &item, out)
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
