//! Has the leaves of a Parquet file decoded as other types than their usual ones.

use arrow_schema::{DataType, Field, Schema, TimeUnit};
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions};
use parquet::basic::Type as PhysicalType;
use parquet::errors::Result as ParquetResult;

use crate::data::{arrays, nested};

/// Has text decoded as views into its pages. Nothing is copied then, and a long cell that a
/// dictionary repeats takes its memory once.
pub(super) fn as_view(data_type: &DataType) -> Option<DataType> {
    match data_type {
        DataType::Utf8 | DataType::LargeUtf8 => Some(DataType::Utf8View),
        DataType::Binary | DataType::LargeBinary => Some(DataType::BinaryView),
        DataType::Dictionary(_, values) => as_view(values),
        _ => None,
    }
}

/// As [`as_view`], but a dictionary stays one, with its unused values and their order. A row group
/// may have more values than the declared keys can number, so narrow keys are widened.
pub(super) fn as_view_or_dictionary(data_type: &DataType) -> Option<DataType> {
    let DataType::Dictionary(keys, values) = data_type else { return as_view(data_type) };
    arrays::is_narrow(keys).then(|| DataType::Dictionary(DataType::Int32.into(), values.clone()))
}

pub(super) fn int96_in_micros(data_type: &DataType, stored: PhysicalType) -> Option<DataType> {
    match (data_type, stored) {
        (DataType::Timestamp(_, zone), PhysicalType::INT96) => {
            Some(DataType::Timestamp(TimeUnit::Microsecond, zone.clone()))
        }
        _ => None,
    }
}

/// The type that pyarrow reads, where the library takes another from the writer's `hint`.
pub(super) fn as_pyarrow_reads(
    data_type: &DataType,
    stored: PhysicalType,
    hint: Option<&Field>,
) -> Option<DataType> {
    match (data_type, hint.map(Field::data_type)) {
        (DataType::Date64, _) if stored == PhysicalType::INT32 => Some(DataType::Date32),
        (DataType::Dictionary(_, values), _) if !arrays::is_bytes(values) => {
            as_pyarrow_reads(values, stored, None).or_else(|| Some(DataType::clone(values)))
        }
        // The library drops the zone if the writer has changed the unit.
        (DataType::Timestamp(unit, Some(own)), Some(DataType::Timestamp(_, Some(zone)))) => {
            (own != zone).then(|| DataType::Timestamp(*unit, Some(zone.clone())))
        }
        _ => None,
    }
}

/// `retype` gets a leaf's index and its usual type, and gives the type to decode it as, if that
/// is another.
pub(super) fn retyped(
    metadata: &ArrowReaderMetadata,
    retype: impl Fn(usize, &DataType) -> Option<DataType>,
) -> ParquetResult<ArrowReaderMetadata> {
    let (mut next_leaf, mut is_changed) = (0, false);
    let mut change = |leaf: &Field| {
        let data_type = retype(next_leaf, leaf.data_type());
        next_leaf += 1;
        is_changed |= data_type.is_some();
        leaf.clone().with_data_type(data_type.unwrap_or_else(|| leaf.data_type().clone()))
    };
    let fields = metadata.schema().fields().iter();
    let fields: Vec<_> = fields.map(|field| nested::map_leaves(field, &mut change)).collect();
    if !is_changed {
        return Ok(metadata.clone());
    }
    let schema = Schema::new_with_metadata(fields, metadata.schema().metadata().clone());
    let options = ArrowReaderOptions::new().with_schema(schema.into());
    ArrowReaderMetadata::try_new(metadata.metadata().clone(), options)
}
