//! The Parquet type of each column, and its values as that type stores them.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, Date64Type, IntervalMonthDayNanoType};
use arrow_array::{Array, ArrayRef, FixedSizeBinaryArray, new_empty_array};
use arrow_schema::{ArrowError, DataType, Field, IntervalUnit, Schema, TimeUnit};
use parquet::arrow::ArrowSchemaConverter;
use parquet::basic::{ConvertedType, EdgeInterpolationAlgorithm, LogicalType};
use parquet::errors::Result as ParquetResult;
use parquet::schema::types::{Type, TypePtr};

use crate::data::annotation::{Annotation, CRS_KEY, EDGES_KEY};
use crate::data::{arrays, nested, wide_integers};
use crate::error::Error;
use crate::input::{EDGE_ALGORITHMS, rebuilt};
use crate::output::record_batch::in_column;
use crate::output::stored_types::{in_utc, is_instant, own_items, refusal};

const MILLIS_PER_DAY: i64 = 86_400_000;
const NANOS_PER_MILLI: i64 = 1_000_000;

/// Refuses a column that Parquet cannot hold.
fn check(column: &Field, field: &Field) -> Result<(), Error> {
    use DataType::{Decimal32, Decimal64, Decimal128, Decimal256};
    let holds = match field.data_type() {
        DataType::Union(..) => "a union",
        DataType::Struct(members) if members.is_empty() => "a struct without members",
        DataType::FixedSizeBinary(0) => "binary values of no length",
        DataType::Interval(IntervalUnit::MonthDayNano)
            if Annotation::of(field) != Some(Annotation::Interval) =>
        {
            "intervals of months, days and nanoseconds"
        }
        Decimal32(_, ..0) | Decimal64(_, ..0) | Decimal128(_, ..0) | Decimal256(_, ..0) => {
            "decimals with a negative scale"
        }
        DataType::Dictionary(_, values) => {
            return check(column, &field.clone().with_data_type(DataType::clone(values)));
        }
        other => return nested::children(other).iter().try_for_each(|child| check(column, child)),
    };
    Err(refusal(column, holds, "Parquet"))
}

/// The column's field as the library is to write it, and its type in the file.
pub(super) fn stored_type(column: &Field) -> Result<(Field, TypePtr), Error> {
    check(column, column)?;
    let empty = stored_values(new_empty_array(column.data_type()), column)?;
    let field = column.clone().with_data_type(empty.data_type().clone());
    let converted = ArrowSchemaConverter::new().convert(&Schema::new(vec![field.clone()]));
    let node =
        converted.and_then(|schema| annotated(&schema.root_schema().get_fields()[0], &field));
    Ok((field, node.map_err(|error| in_column(column, error))?))
}

/// Adds the annotations of `field` to the `node` that the library has made of it.
fn annotated(node: &TypePtr, field: &Field) -> ParquetResult<TypePtr> {
    let crs = || field.metadata().get(CRS_KEY).cloned();
    let edges = || -> Option<EdgeInterpolationAlgorithm> {
        let name = field.metadata().get(EDGES_KEY)?;
        EDGE_ALGORITHMS.iter().find(|(_, own)| own == name).map(|&(edges, _)| edges)
    };
    let logical = match (Annotation::of(field), field.data_type()) {
        (Some(Annotation::Interval), DataType::FixedSizeBinary(12)) => {
            return rebuilt(node, None, ConvertedType::INTERVAL, Vec::new());
        }
        (Some(Annotation::Uuid), DataType::FixedSizeBinary(16)) => Some(LogicalType::Uuid),
        (Some(Annotation::Variant), DataType::Struct(_)) => Some(LogicalType::variant(Some(1))),
        (Some(Annotation::File), DataType::Struct(_)) => Some(LogicalType::File),
        (Some(annotation), data_type) if arrays::is_bytes(data_type) => match annotation {
            Annotation::Json => Some(LogicalType::Json),
            Annotation::Bson => Some(LogicalType::Bson),
            Annotation::Enum => Some(LogicalType::Enum),
            Annotation::Geometry => Some(LogicalType::geometry(crs())),
            Annotation::Geography => Some(LogicalType::geography(crs(), edges())),
            _ => None,
        },
        _ => None,
    };
    if node.is_primitive() {
        let annotate = |logical| rebuilt(node, Some(logical), ConvertedType::NONE, Vec::new());
        return logical.map_or_else(|| Ok(node.clone()), annotate);
    }
    let (info, mut members) = (node.get_basic_info(), Vec::new());
    for (member, child) in node.get_fields().iter().zip(nested::children(field.data_type())) {
        members.push(match field.data_type() {
            DataType::Struct(_) | DataType::Map(..) => annotated(member, child)?,
            // A repeated group stands between a list and its item.
            _ => {
                let item = annotated(&member.get_fields()[0], child)?;
                rebuilt(member, None, ConvertedType::NONE, vec![item])?
            }
        });
    }
    rebuilt(node, logical.or(info.logical_type_ref().cloned()), info.converted_type(), members)
}

pub(super) fn root(columns: Vec<TypePtr>) -> ParquetResult<TypePtr> {
    Ok(Type::group_type_builder("arrow_schema").with_fields(columns).build()?.into())
}

/// The values of a column, in the type that [`stored_type`] gives.
pub(super) fn stored_values(array: ArrayRef, column: &Field) -> Result<ArrayRef, Error> {
    let changes = |field| plain_field(field).is_some() || conversion(field).is_some();
    if !nested::descendants(column).into_iter().any(changes) {
        return Ok(array);
    }
    convert(own_items(array), column).map_err(|error| in_column(column, error))
}

/// The field without an encoding that Parquet's readers would not restore.
fn plain_field(field: &Field) -> Option<Field> {
    let values = match field.data_type() {
        DataType::Dictionary(_, values) if !arrays::is_bytes(values) => values,
        DataType::RunEndEncoded(_, values) => values.data_type(),
        _ => return None,
    };
    Some(field.clone().with_data_type(values.clone()))
}

fn convert(array: ArrayRef, field: &Field) -> Result<ArrayRef, ArrowError> {
    if let Some(plain) = plain_field(field) {
        return convert(arrays::strict_cast(&array, plain.data_type())?, &plain);
    }
    match conversion(field) {
        Some(conversion) => conversion(&array, field),
        None => nested::map_child_arrays(array, field, &mut convert),
    }
}

type Conversion = fn(&dyn Array, &Field) -> Result<ArrayRef, ArrowError>;

/// Parquet has no unit of seconds, and counts dates in days. The library would write such columns
/// as bare integers.
fn conversion(leaf: &Field) -> Option<Conversion> {
    Some(match leaf.data_type() {
        DataType::Timestamp(TimeUnit::Second, _) | DataType::Time32(TimeUnit::Second) => in_millis,
        DataType::Date64 => in_days,
        DataType::Interval(IntervalUnit::MonthDayNano) => interval_bytes,
        _ if is_instant(leaf) => |array, _| Ok(in_utc(array)),
        _ if wide_integers::is_wide(leaf) => wide_integers::encode,
        _ => return None,
    })
}

fn in_millis(array: &dyn Array, _: &Field) -> Result<ArrayRef, ArrowError> {
    let data_type = match array.data_type() {
        DataType::Timestamp(_, zone) => DataType::Timestamp(TimeUnit::Millisecond, zone.clone()),
        _ => DataType::Time32(TimeUnit::Millisecond),
    };
    arrays::strict_cast(array, &data_type)
}

fn in_days(array: &dyn Array, _: &Field) -> Result<ArrayRef, ArrowError> {
    let days = array.as_primitive::<Date64Type>().try_unary::<_, Date32Type, _>(|millis| {
        let days = i32::try_from(millis / MILLIS_PER_DAY).ok();
        days.filter(|_| millis % MILLIS_PER_DAY == 0)
            .ok_or_else(|| ArrowError::CastError(format!("{millis} ms is no date in whole days")))
    })?;
    Ok(Arc::new(days))
}

fn interval_bytes(array: &dyn Array, _: &Field) -> Result<ArrayRef, ArrowError> {
    let mut bytes = Vec::new();
    for interval in array.as_primitive::<IntervalMonthDayNanoType>() {
        let interval = interval.unwrap_or_default();
        let millis = u32::try_from(interval.nanoseconds / NANOS_PER_MILLI).ok();
        let millis =
            millis.filter(|_| interval.nanoseconds % NANOS_PER_MILLI == 0).ok_or_else(|| {
                ArrowError::CastError("an interval does not fit in Parquet's milliseconds".into())
            })?;
        bytes.extend(interval.months.to_le_bytes());
        bytes.extend(interval.days.to_le_bytes());
        bytes.extend(millis.to_le_bytes());
    }
    Ok(Arc::new(FixedSizeBinaryArray::try_new(12, bytes.into(), array.nulls().cloned())?))
}
