//! Turns tables into record batches.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::{
    ArrayRef, BinaryArray, BooleanArray, Int32Array, Int64Array, RecordBatch, StringArray,
    StringViewArray,
};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer};
use arrow_schema::{DataType, Field, Schema, SchemaRef};

use super::views::SharedText;
use crate::Error;
use crate::column::{Column, MAX_COLUMN_BYTES, Texts, TextsBuilder, Type};
use crate::output::escape;
use crate::plan::Heading;
use crate::table::Table;

const FORMAT_VERSION: (&str, &str) = ("urlslice.format_version", "1");

pub(crate) fn schema(headings: &[Heading]) -> Result<SchemaRef, Error> {
    schema_with(headings, &DataType::Utf8)
}

pub(super) fn schema_with(headings: &[Heading], text: &DataType) -> Result<SchemaRef, Error> {
    Heading::check_distinct(headings)?;
    let field = |heading: &Heading| {
        let data_type = match heading.cell_type {
            Type::Text => text.clone(),
            Type::Binary => DataType::Binary,
            Type::Int32 => DataType::Int32,
            Type::Int64 => DataType::Int64,
            Type::Boolean => DataType::Boolean,
        };
        Field::new(&heading.name, data_type, true)
    };
    let metadata = HashMap::from([(FORMAT_VERSION.0.to_owned(), FORMAT_VERSION.1.to_owned())]);
    Ok(Arc::new(Schema::new_with_metadata(
        headings.iter().map(field).collect::<Vec<_>>(),
        metadata,
    )))
}

pub(crate) fn record_batch(schema: &SchemaRef, table: Table<'_>) -> Result<RecordBatch, Error> {
    record_batch_sharing(schema, table, None)
}

pub(super) fn record_batch_sharing(
    schema: &SchemaRef,
    table: Table<'_>,
    shared: Option<&SharedText<'_>>,
) -> Result<RecordBatch, Error> {
    let arrays = table.columns.into_iter().zip(schema.fields());
    let arrays = arrays
        .map(|(column, field)| array(column, field.data_type(), shared))
        .collect::<Result<_, _>>()?;
    Ok(RecordBatch::try_new(schema.clone(), arrays)
        .expect("schema and table come from the same headings"))
}

fn array(
    column: Column<'_>,
    data_type: &DataType,
    shared: Option<&SharedText<'_>>,
) -> Result<ArrayRef, Error> {
    Ok(match (column, data_type) {
        (Column::Text(texts), DataType::Binary) => Arc::new(binary(&texts)?),
        (Column::Text(texts), DataType::Utf8View) => {
            match shared.and_then(|text| text.views(&texts, nulls(&texts.spans, |it| it.is_null())))
            {
                Some(views) => Arc::new(views),
                None => Arc::new(StringViewArray::from(&string(&texts)?)),
            }
        }
        (Column::Text(texts), _) => Arc::new(string(&texts)?),
        (Column::Int32(bits), DataType::Boolean) => {
            let values = BooleanBuffer::collect_bool(bits.len(), |row| bits[row] > 0);
            Arc::new(BooleanArray::new(values, nulls(&bits, |bit| bit < 0)))
        }
        (Column::Int32(numbers), _) => {
            let nulls = nulls(&numbers, |number| number < 0);
            Arc::new(Int32Array::new(numbers.into(), nulls))
        }
        (Column::Int64(numbers), _) => {
            let nulls = nulls(&numbers, |number| number < 0);
            Arc::new(Int64Array::new(numbers.into(), nulls))
        }
    })
}

#[inline]
fn nulls<T: Copy>(cells: &[T], is_null: impl Fn(T) -> bool) -> Option<NullBuffer> {
    // Unlike `any`, a fold is vectorised.
    let has_nulls = cells.iter().fold(false, |found, &cell| found | is_null(cell));
    has_nulls.then(|| BooleanBuffer::collect_bool(cells.len(), |row| !is_null(cells[row])).into())
}

fn binary(texts: &Texts<'_>) -> Result<BinaryArray, Error> {
    if texts.bytes() > MAX_COLUMN_BYTES {
        return Err(Error::TooLarge);
    }
    let mut offsets = Vec::with_capacity(texts.spans.len() + 1);
    offsets.push(0);
    let values = texts.concat(|_, end| offsets.push(end as i32));
    Ok(BinaryArray::new(
        OffsetBuffer::new(offsets.into()),
        values.into(),
        nulls(&texts.spans, |it| it.is_null()),
    ))
}

fn string(texts: &Texts<'_>) -> Result<StringArray, Error> {
    StringArray::try_from_binary(binary(texts)?).or_else(|_| {
        let mut mended = TextsBuilder::with_rows(texts.spans.len());
        texts
            .iter()
            .for_each(|cell| mended.push(cell.map(escape::utf8).as_deref().map(str::as_bytes)));
        Ok(StringArray::try_from_binary(binary(&mended.finish()?)?)
            .expect("every cell is UTF-8 now"))
    })
}
