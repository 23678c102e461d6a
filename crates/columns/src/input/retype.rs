//! Has the leaves of a Parquet file decoded as other types than their usual ones.

use arrow_schema::{DataType, Field, FieldRef, Schema, TimeUnit};
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions};
use parquet::basic::Type as PhysicalType;
use parquet::errors::Result as ParquetResult;

/// Has text decoded as views into its pages. Nothing is copied then, and a long cell that a
/// dictionary repeats takes its memory once.
pub(super) fn as_view(data_type: &DataType, _: PhysicalType) -> Option<DataType> {
    match data_type {
        DataType::Utf8 | DataType::LargeUtf8 => Some(DataType::Utf8View),
        DataType::Binary | DataType::LargeBinary => Some(DataType::BinaryView),
        DataType::Dictionary(_, values) => as_view(values, PhysicalType::BYTE_ARRAY),
        _ => None,
    }
}

pub(super) fn int96_in_micros(data_type: &DataType, stored: PhysicalType) -> Option<DataType> {
    match (data_type, stored) {
        (DataType::Timestamp(_, zone), PhysicalType::INT96) => {
            Some(DataType::Timestamp(TimeUnit::Microsecond, zone.clone()))
        }
        _ => None,
    }
}

/// Gives the type to decode a leaf as, if that is not its usual one.
type Retype = fn(&DataType, PhysicalType) -> Option<DataType>;

pub(super) fn retyped(
    metadata: &ArrowReaderMetadata,
    retype: Retype,
) -> ParquetResult<ArrowReaderMetadata> {
    let mut leaves = metadata.parquet_schema().columns().iter().map(|leaf| leaf.physical_type());
    let fields = metadata.schema().fields().iter();
    let fields: Vec<_> = fields.map(|field| retyped_field(field, &mut leaves, retype)).collect();
    let schema = Schema::new_with_metadata(fields, metadata.schema().metadata().clone());
    let options = ArrowReaderOptions::new().with_schema(schema.into());
    ArrowReaderMetadata::try_new(metadata.metadata().clone(), options)
}

/// Takes the field's own from `leaves`.
fn retyped_field(
    field: &Field,
    leaves: &mut dyn Iterator<Item = PhysicalType>,
    retype: Retype,
) -> FieldRef {
    let mut inner = |field: &FieldRef| retyped_field(field, leaves, retype);
    let data_type = match field.data_type() {
        DataType::Struct(members) => DataType::Struct(members.iter().map(inner).collect()),
        DataType::List(item) => DataType::List(inner(item)),
        DataType::LargeList(item) => DataType::LargeList(inner(item)),
        DataType::ListView(item) => DataType::ListView(inner(item)),
        DataType::LargeListView(item) => DataType::LargeListView(inner(item)),
        DataType::FixedSizeList(item, length) => DataType::FixedSizeList(inner(item), *length),
        DataType::Map(entry, is_sorted) => DataType::Map(inner(entry), *is_sorted),
        leaf => {
            leaves.next().and_then(|stored| retype(leaf, stored)).unwrap_or_else(|| leaf.clone())
        }
    };
    field.clone().with_data_type(data_type).into()
}
