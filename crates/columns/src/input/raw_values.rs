//! Decodes the values that the libraries hand over as raw bytes: intervals and 128-bit integers.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, FixedSizeBinaryArray, IntervalMonthDayNanoArray};
use arrow_buffer::IntervalMonthDayNano;
use arrow_schema::{ArrowError, DataType, Field, IntervalUnit};

use crate::data::annotation::Annotation;
use crate::data::{nested, wide_integers};

const NANOS_PER_MILLI: i64 = 1_000_000;

fn is_interval(leaf: &Field) -> bool {
    Annotation::of(leaf) == Some(Annotation::Interval)
        && *leaf.data_type() == DataType::Interval(IntervalUnit::MonthDayNano)
}

pub(super) fn has_raw_values(field: &Field) -> bool {
    nested::leaves(field).any(|leaf| is_interval(leaf) || wide_integers::is_wide(leaf))
}

pub(super) fn decode(array: ArrayRef, field: &Field) -> Result<ArrayRef, ArrowError> {
    nested::map_arrays(array, field, &mut |array, leaf| {
        Ok(match array.as_fixed_size_binary_opt() {
            Some(raw) if is_interval(leaf) => intervals(raw),
            Some(raw) if wide_integers::is_wide(leaf) => wide_integers::decode(raw, leaf),
            _ => array,
        })
    })
}

/// Parquet stores months, days and milliseconds, each in four bytes and little-endian.
fn intervals(raw: &FixedSizeBinaryArray) -> ArrayRef {
    let parts = raw.value_data().as_chunks::<4>().0.as_chunks::<3>().0;
    let values = parts.iter().take(raw.len()).map(|&[months, days, millis]| {
        let nanos = i64::from(u32::from_le_bytes(millis)) * NANOS_PER_MILLI;
        IntervalMonthDayNano::new(i32::from_le_bytes(months), i32::from_le_bytes(days), nanos)
    });
    Arc::new(IntervalMonthDayNanoArray::new(values.collect(), raw.nulls().cloned()))
}
