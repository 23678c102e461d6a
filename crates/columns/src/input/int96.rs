//! Parquet's old INT96 times, which have both nanoseconds and any year.
//!
//! Arrow's nanoseconds wrap outside the years 1677 to 2262. Such a column is therefore read a second
//! time in microseconds, and those stand in where they must.

use arrow_array::cast::AsArray;
use arrow_array::types::TimestampMicrosecondType;
use arrow_array::{ArrayRef, BooleanArray};
use arrow_schema::ArrowError;

use super::strings::as_text;

const NANOS_PER_MICRO: i64 = 1000;

/// The times as text, from two readings of one column.
pub(super) fn merge(in_nanos: &ArrayRef, in_micros: &ArrayRef) -> Result<ArrayRef, ArrowError> {
    let coarse = as_text(in_micros)?;
    // A whole list of times is not looked into.
    let Some(micros) = in_micros.as_primitive_opt::<TimestampMicrosecondType>() else {
        return Ok(coarse);
    };
    let fits = |time: i64| time.unsigned_abs() < (i64::MAX / NANOS_PER_MICRO) as u64;
    arrow_select::zip::zip(&BooleanArray::from_unary(micros, fits), &as_text(in_nanos)?, &coarse)
}
