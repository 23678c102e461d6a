//! Turns tables into record batches.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::{
    ArrayRef, BinaryArray, BooleanArray, Int32Array, Int64Array, RecordBatch, StringArray,
    StringViewArray, new_empty_array,
};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer};
use arrow_schema::{ArrowError, DataType, Field, Schema, SchemaRef};
use urlslice_batch::Block;

use super::views::SharedText;
use crate::bind::{CellSource, Heading};
use crate::data::{Column, MAX_COLUMN_BYTES, Numbers, Table, Texts, Type, arrays};
use crate::error::Error;
use crate::input::ArrowCells;

const FORMAT_VERSION: (&str, &str) = ("urlslice.format_version", "1");

/// Keys that list a file's columns or rows, which would no longer be true. Files get those of
/// pandas and Spark back, rewritten.
const DROPPED_METADATA: [&str; 4] = ["pandas", "org.apache.spark.sql", "parquet.avro", "ARROW:"];

/// The input's `metadata` is passed on.
pub(crate) fn schema(
    headings: &[Heading],
    metadata: &[(String, String)],
    has_views: bool,
) -> Result<SchemaRef, Error> {
    Heading::check_distinct(headings)?;
    let field = |heading: &Heading| {
        let data_type = match &heading.cell_type {
            Type::Arrow(field) => return Field::clone(field).with_name(&heading.name),
            Type::Text | Type::Json if has_views => DataType::Utf8View,
            Type::Text | Type::Json => DataType::Utf8,
            Type::Binary => DataType::Binary,
            Type::Int32 => DataType::Int32,
            Type::Int64 | Type::Number => DataType::Int64,
            Type::Boolean => DataType::Boolean,
        };
        // The key of `param:` may hold a NUL, with which a name could not cross the C data interface.
        let is_field = matches!(heading.content, CellSource::Field(_));
        let name = if is_field { heading.name.replace('\0', "%00") } else { heading.name.clone() };
        Field::new(name, data_type, true)
    };
    let lasting = metadata
        .iter()
        .filter(|(key, _)| !DROPPED_METADATA.iter().any(|start| key.starts_with(start)));
    let version = (FORMAT_VERSION.0.to_owned(), FORMAT_VERSION.1.to_owned());
    let metadata: HashMap<_, _> = lasting.cloned().chain([version]).collect();
    Ok(Arc::new(Schema::new_with_metadata(
        headings.iter().map(field).collect::<Vec<_>>(),
        metadata,
    )))
}

/// String views point into the array behind `shared`, where they can.
pub(crate) fn record_batch(
    schema: &SchemaRef,
    table: Table<'_>,
    shared: Option<&Block<'_>>,
) -> Result<RecordBatch, Error> {
    let urls = shared.and_then(Block::cells::<ArrowCells>).map(|cells| &cells.urls);
    let is_raw = |text: &[u8], column: &Column<'_>| matches!(column, Column::Text(cells) if std::ptr::eq(text, &*cells.buffer.main));
    let urls = urls.filter(|urls| table.columns.iter().any(|column| is_raw(&urls.text, column)));
    let shared = urls.and_then(SharedText::new);
    let arrays = table.columns.into_iter().zip(schema.fields());
    let arrays = arrays
        .map(|(column, field)| {
            array(column, field.data_type(), shared.as_ref()).map_err(|error| match error {
                Error::BadColumn(cause) => in_column(field, cause),
                other => other,
            })
        })
        .collect::<Result<_, _>>()?;
    // A pipe among the inputs may have nulls in a column where the first input had none.
    RecordBatch::try_new(schema.clone(), arrays)
        .map_err(|error| Error::BadColumn(error.to_string()))
}

/// Changes each column of `batch`, and perhaps its type. `change` gets its field in `schema`.
pub(super) fn map_columns(
    batch: &RecordBatch,
    schema: &Schema,
    mut change: impl FnMut(ArrayRef, &Field) -> Result<ArrayRef, ArrowError>,
) -> Result<RecordBatch, Error> {
    let mut columns = Vec::new();
    for (array, field) in batch.columns().iter().zip(schema.fields()) {
        let array = change(array.clone(), field).map_err(|error| in_column(field, error))?;
        columns.push((field.name(), array, true));
    }
    RecordBatch::try_from_iter_with_nullable(columns)
        .map_err(|error| Error::BadColumn(error.to_string()))
}

pub(super) fn in_column(column: &Field, cause: impl std::fmt::Display) -> Error {
    Error::BadColumn(format!("the column '{}' cannot be written: {cause}", column.name()))
}

fn array(
    column: Column<'_>,
    data_type: &DataType,
    shared: Option<&SharedText<'_>>,
) -> Result<ArrayRef, Error> {
    Ok(match (column, data_type) {
        (Column::Text(texts), DataType::Binary | DataType::LargeBinary | DataType::BinaryView) => {
            arrays::cast(&(Arc::new(binary(&texts)?) as ArrayRef), data_type)?
        }
        (Column::Text(texts), DataType::Utf8View) => {
            match shared.and_then(|text| text.views(&texts, text_nulls(&texts))) {
                Some(views) => Arc::new(views),
                None => Arc::new(StringViewArray::from(&string(&texts)?)),
            }
        }
        (Column::Text(texts), DataType::Utf8) => Arc::new(string(&texts)?),
        // A block without rows has text in place of any type.
        (Column::Text(texts), _) if texts.spans.is_empty() => new_empty_array(data_type),
        (Column::Text(texts), _) => {
            arrays::cast(&(Arc::new(string(&texts)?) as ArrayRef), data_type)?
        }
        (json @ Column::Json(_), _) => array(Column::Text(json.into_texts()?), data_type, None)?,
        (Column::Arrow(array), _) => arrays::cast(&array, data_type)?,
        (Column::Int32(bits), DataType::Boolean) => {
            let values = BooleanBuffer::collect_bool(bits.values.len(), |row| bits.values[row] > 0);
            Arc::new(BooleanArray::new(values, number_nulls(&bits)))
        }
        (Column::Int32(numbers), _) => {
            let nulls = number_nulls(&numbers);
            Arc::new(Int32Array::new(numbers.values.into(), nulls))
        }
        (Column::Int64(numbers), _) => {
            let nulls = number_nulls(&numbers);
            Arc::new(Int64Array::new(numbers.values.into(), nulls))
        }
    })
}

fn number_nulls<N: Copy + Default + itoa::Integer>(numbers: &Numbers<N>) -> Option<NullBuffer> {
    let is_valid = |row| !numbers.is_null(row);
    numbers.has_nulls().then(|| BooleanBuffer::collect_bool(numbers.values.len(), is_valid).into())
}

fn text_nulls(texts: &Texts<'_>) -> Option<NullBuffer> {
    let spans = &texts.spans[..];
    // Unlike `any`, a fold is vectorised.
    let has_nulls = spans.iter().fold(false, |found, span| found | span.is_null());
    has_nulls.then(|| BooleanBuffer::collect_bool(spans.len(), |row| !spans[row].is_null()).into())
}

fn binary(texts: &Texts<'_>) -> Result<BinaryArray, Error> {
    if texts.bytes() > MAX_COLUMN_BYTES {
        return Err(Error::TooLarge);
    }
    let mut offsets = Vec::with_capacity(texts.spans.len() + 1);
    offsets.push(0);
    let values = texts.concat(|_, end| offsets.push(end as i32));
    Ok(BinaryArray::new(OffsetBuffer::new(offsets.into()), values.into(), text_nulls(texts)))
}

fn string(texts: &Texts<'_>) -> Result<StringArray, Error> {
    StringArray::try_from_binary(binary(texts)?).or_else(|_| {
        Ok(StringArray::try_from_binary(binary(&texts.escaped_to_utf8()?)?)
            .expect("every cell is UTF-8 now"))
    })
}
