//! What Arrow and Parquet files share in storing a column whose type in memory is another.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::TimestampMicrosecondType;
use arrow_array::{Array, ArrayRef};
use arrow_schema::{DataType, Field, Schema, TimeUnit};

use crate::data::annotation::{Annotation, TYPE_KEY};
use crate::data::{arrays, nested, wide_integers};
use crate::error::Error;

pub(super) fn refusal(column: &Field, holds: &str, format: &str) -> Error {
    let name = column.name();
    Error::BadColumn(format!(
        "the column '{name}' has {holds}, which {format} cannot hold; leave it out, or write another format"
    ))
}

pub(super) fn is_instant(field: &Field) -> bool {
    Annotation::of(field) == Some(Annotation::Instant)
        && matches!(field.data_type(), DataType::Timestamp(TimeUnit::Microsecond, _))
}

/// The array of a field that [`is_instant`], with its zone.
#[cfg_attr(not(feature = "parquet"), expect(dead_code))]
pub(super) fn in_utc(array: &dyn Array) -> ArrayRef {
    Arc::new(array.as_primitive::<TimestampMicrosecondType>().clone().with_timezone("UTC"))
}

/// The schema to serialize. It then needs [`wide_integers::patches_to_write`].
pub(super) fn declared(schema: &Schema) -> Schema {
    let mut declare = |leaf: &Field| match Annotation::of(leaf) {
        _ if is_instant(leaf) => {
            let mut leaf = leaf.clone();
            leaf.metadata_mut().remove(TYPE_KEY);
            leaf.with_data_type(DataType::Timestamp(TimeUnit::Microsecond, Some("UTC".into())))
        }
        Some(Annotation::Int128 | Annotation::UInt128) => match leaf.data_type() {
            DataType::FixedSizeBinary(16) | &wide_integers::IN_MEMORY => {
                wide_integers::placeholder(leaf)
            }
            // Another program has changed the type and kept the metadata.
            _ => {
                let mut leaf = leaf.clone();
                leaf.metadata_mut().remove(TYPE_KEY);
                leaf
            }
        },
        _ => leaf.clone(),
    };
    let fields = schema.fields().iter().map(|field| nested::map_leaves(field, &mut declare));
    Schema::new_with_metadata(fields.collect::<Vec<_>>(), schema.metadata().clone())
}

/// Drops the items of other rows, which a slice of a list still has among its children.
pub(super) fn own_items(array: ArrayRef) -> ArrayRef {
    match nested::children(array.data_type()).is_empty() {
        true => array,
        false => arrays::select(&array, &Vec::from_iter(0..array.len() as u32)),
    }
}
