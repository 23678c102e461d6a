//! The 128-bit integers of Polars, which the Arrow format does not define.
//!
//! Polars declares them as an `Int` of 128 bits, for which the Arrow library rejects the whole
//! schema. So a serialized schema is patched before the library reads it, and after it writes it.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Decimal256Type;
use arrow_array::{Array, ArrayRef, Decimal256Array, FixedSizeBinaryArray};
use arrow_buffer::i256;
use arrow_schema::{ArrowError, DataType, Field, Schema};

use super::annotation::{Annotation, TYPE_KEY};
use super::nested::map_children;

const BITS: u8 = 128;
const BYTES: usize = 16;

/// The type in memory. The largest values have 39 digits, one more than a `Decimal128` holds.
pub(crate) const IN_MEMORY: DataType = DataType::Decimal256(39, 0);

pub(crate) fn is_wide(field: &Field) -> bool {
    matches!(Annotation::of(field), Some(Annotation::Int128 | Annotation::UInt128))
        && *field.data_type() == IN_MEMORY
}

/// A position in a flatbuffer, and the byte to put there.
pub(crate) type Patch = (usize, u8);

/// All fields of a serialized schema, each before its children.
fn serialized_fields(schema: arrow_ipc::Schema<'_>) -> Vec<arrow_ipc::Field<'_>> {
    let mut pending: Vec<_> = schema.fields().into_iter().flatten().rev().collect();
    let mut fields = Vec::new();
    while let Some(field) = pending.pop() {
        pending.extend(field.children().into_iter().flatten().rev());
        fields.push(field);
    }
    fields
}

/// The position of the lowest byte of an integer's width.
fn width_position(int: arrow_ipc::Int<'_>) -> usize {
    int._tab.loc() + usize::from(int._tab.vtable().get(arrow_ipc::Int::VT_BITWIDTH))
}

fn wide_int(field: arrow_ipc::Field<'_>) -> Option<arrow_ipc::Int<'_>> {
    field.type_as_int().filter(|int| int.bitWidth() == i32::from(BITS))
}

/// Declares each wide integer as a `FixedSizeBinary`, whose width has the same slot in its table.
pub(crate) fn patches_to_read(schema: arrow_ipc::Schema<'_>) -> Vec<Patch> {
    let patches = |field: arrow_ipc::Field<'_>| {
        let slot = field._tab.vtable().get(arrow_ipc::Field::VT_TYPE_TYPE);
        let kind = (field._tab.loc() + usize::from(slot), arrow_ipc::Type::FixedSizeBinary.0);
        Some([kind, (width_position(wide_int(field)?), BYTES as u8)])
    };
    serialized_fields(schema).into_iter().filter_map(patches).flatten().collect()
}

/// Annotates the wide integers in `parsed`, which the library has read from a patched `original`.
pub(crate) fn annotated(parsed: &Schema, original: arrow_ipc::Schema<'_>) -> Schema {
    fn annotate(field: &Field, original: arrow_ipc::Field<'_>) -> Field {
        if let (Some(int), DataType::FixedSizeBinary(_)) = (wide_int(original), field.data_type()) {
            let annotation = if int.is_signed() { Annotation::Int128 } else { Annotation::UInt128 };
            return annotation.mark(field.clone());
        }
        let mut originals = original.children().into_iter().flatten();
        field.clone().with_data_type(map_children(field.data_type(), |child| {
            originals.next().map_or_else(|| Field::clone(child), |own| annotate(child, own))
        }))
    }
    let pairs = parsed.fields().iter().zip(original.fields().into_iter().flatten());
    let fields: Vec<_> = pairs.map(|(field, original)| annotate(field, original)).collect();
    Schema::new_with_metadata(fields, parsed.metadata().clone())
}

/// Gives an [`annotated`] leaf its type in memory.
pub(crate) fn in_memory(leaf: &Field) -> Field {
    match (Annotation::of(leaf), leaf.data_type()) {
        (Some(Annotation::Int128 | Annotation::UInt128), DataType::FixedSizeBinary(16)) => {
            leaf.clone().with_data_type(IN_MEMORY)
        }
        _ => leaf.clone(),
    }
}

/// The field that the library writes for a wide integer, before [`patches_to_write`].
pub(crate) fn placeholder(field: &Field) -> Field {
    let is_signed = Annotation::of(field) == Some(Annotation::Int128);
    field.clone().with_data_type(if is_signed { DataType::Int64 } else { DataType::UInt64 })
}

/// Widens each [`placeholder`].
pub(crate) fn patches_to_write(schema: arrow_ipc::Schema<'_>) -> Vec<Patch> {
    let is_placeholder = |field: &arrow_ipc::Field<'_>| {
        field.custom_metadata().into_iter().flatten().any(|entry| {
            entry.key() == Some(TYPE_KEY) && matches!(entry.value(), Some("Int128" | "UInt128"))
        })
    };
    let fields = serialized_fields(schema).into_iter().filter(is_placeholder);
    fields.filter_map(|field| Some((width_position(field.type_as_int()?), BITS))).collect()
}

/// Polars stores them little-endian, in Parquet too.
pub(crate) fn decode(stored: &FixedSizeBinaryArray, field: &Field) -> ArrayRef {
    let is_signed = Annotation::of(field) == Some(Annotation::Int128);
    let value = |bytes: &[u8; BYTES]| {
        let bits = u128::from_le_bytes(*bytes);
        if is_signed { i256::from_i128(bits as i128) } else { i256::from_parts(bits, 0) }
    };
    let values = stored.value_data().as_chunks().0.iter().take(stored.len()).map(value).collect();
    Arc::new(Decimal256Array::new(values, stored.nulls().cloned()).with_data_type(IN_MEMORY))
}

pub(crate) fn encode(array: &dyn Array, field: &Field) -> Result<ArrayRef, ArrowError> {
    let is_signed = Annotation::of(field) == Some(Annotation::Int128);
    let mut bytes = Vec::with_capacity(array.len() * BYTES);
    for value in array.as_primitive::<Decimal256Type>() {
        let value = value.unwrap_or_default();
        let (low, high) = value.to_parts();
        if if is_signed { value.to_i128().is_none() } else { high != 0 } {
            return Err(ArrowError::CastError(format!("{value} does not fit in 128 bits")));
        }
        bytes.extend(low.to_le_bytes());
    }
    Ok(Arc::new(FixedSizeBinaryArray::try_new(BYTES as i32, bytes.into(), array.nulls().cloned())?))
}
