//! Prepared plans, over Arrow's C data interface.

use std::ffi::c_char;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi, to_ffi};
use arrow_array::{Array, ArrayRef, StructArray, make_array};
use arrow_buffer::NullBuffer;
use arrow_schema::DataType;
use urlslice_columns::{Error, Prepared};
use urlslice_native::parse_spec;

use crate::pointers::{is_null, output, slice};
use crate::status::{ErrorMessage, Refusal, Status, report};

/// Fields, rewrites and tests that are ready to be applied. It never changes.
pub struct Plan(Prepared);

/// Prepares a plan from a JSON object of options, such as `{"fields": ["domain"], "where": ["scheme=https"]}`.
/// Any list that it names is read now. After a failure, `*plan` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn urlslice_plan_new(
    json: *const c_char,
    length: usize,
    plan: *mut *mut Plan,
    error: *mut ErrorMessage,
) -> Status {
    let work = || {
        // SAFETY: the caller vouches for both pointers.
        let (plan, json) = unsafe {
            (
                output("plan", plan)?.write(std::ptr::null_mut()),
                slice("json", json.cast::<u8>(), length)?,
            )
        };
        *plan = Box::into_raw(Box::new(Plan(parse_spec(json)?.plan()?.prepare()?)));
        Ok(())
    };
    // SAFETY: the caller vouches for `error`.
    unsafe { report(error, work) }
}

/// Frees a plan that no call is using. NULL is allowed. Its results stay valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn urlslice_plan_free(plan: *mut Plan) {
    if !plan.is_null() {
        // SAFETY: it comes from `urlslice_plan_new`, and the caller gives it up.
        drop(unsafe { Box::from_raw(plan) });
    }
}

/// Gives a struct array with the plan's columns, for the rows that pass its tests.
///
/// `urls` is an array of strings or bytes in any layout, or a struct of two such arrays: links, and a base for each.
/// The call takes it over and releases it, after a failure too. `schema` describes it, and is only read.
/// After a success, you release `result_schema` and `result`; after a failure they are unchanged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn urlslice_plan_apply(
    plan: *const Plan,
    schema: *const FFI_ArrowSchema,
    urls: *mut FFI_ArrowArray,
    result_schema: *mut FFI_ArrowSchema,
    result: *mut FFI_ArrowArray,
    error: *mut ErrorMessage,
) -> Status {
    let apply: Operation = |plan, urls, bases| {
        let batch =
            bases.map_or_else(|| plan.apply(urls), |bases| plan.apply_with_bases(urls, bases))?;
        Ok(Arc::new(StructArray::from(batch)))
    };
    // SAFETY: the caller vouches for all pointers.
    unsafe { report(error, || run(apply, plan, (schema, urls), (result_schema, result))) }
}

/// As `urlslice_plan_apply`, but gives an array of booleans: whether each row passes the plan's tests.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn urlslice_plan_matches(
    plan: *const Plan,
    schema: *const FFI_ArrowSchema,
    urls: *mut FFI_ArrowArray,
    result_schema: *mut FFI_ArrowSchema,
    result: *mut FFI_ArrowArray,
    error: *mut ErrorMessage,
) -> Status {
    let matches: Operation = |plan, urls, bases| Ok(Arc::new(plan.matches(urls, bases)?));
    // SAFETY: the caller vouches for all pointers.
    unsafe { report(error, || run(matches, plan, (schema, urls), (result_schema, result))) }
}

/// From the URLs, and any bases, to the result.
type Operation = fn(&Prepared, &dyn Array, Option<&dyn Array>) -> Result<ArrayRef, Error>;

/// Each pointer is null, or as the header describes it.
unsafe fn run(
    operation: Operation,
    plan: *const Plan,
    (schema, urls): (*const FFI_ArrowSchema, *mut FFI_ArrowArray),
    (result_schema, result): (*mut FFI_ArrowSchema, *mut FFI_ArrowArray),
) -> Result<(), Refusal> {
    // SAFETY: the caller vouches for the pointers. The array is taken first, so that every failure releases it.
    let (input, plan, result_schema, result) = unsafe {
        (
            import(schema, urls)?,
            plan.as_ref(),
            output("result_schema", result_schema)?,
            output("result", result)?,
        )
    };
    let Plan(plan) = plan.ok_or_else(|| is_null("plan"))?;
    let answer = match input.as_struct_opt().map(columns_of).transpose()? {
        None => operation(plan, &input, None)?,
        Some(columns) => match &columns[..] {
            [urls] => operation(plan, urls, None)?,
            [links, bases] => operation(plan, links, Some(bases))?,
            _ => {
                return Err(Refusal::invalid(
                    "a struct must hold the URLs, and at most their bases",
                ));
            }
        },
    };
    let (array, schema) = to_ffi(&answer.to_data()).map_err(Refusal::invalid)?;
    result.write(array);
    result_schema.write(schema);
    Ok(())
}

/// A row that is null is so in each column. Arrow's own `flatten` panics on a column of the type Null.
fn columns_of(rows: &StructArray) -> Result<Vec<ArrayRef>, Refusal> {
    let with_nulls = |column: &ArrayRef| match rows.nulls() {
        Some(nulls) if *column.data_type() != DataType::Null => {
            let data = column
                .to_data()
                .into_builder()
                .nulls(NullBuffer::union(Some(nulls), column.nulls()));
            data.build().map(make_array).map_err(Refusal::invalid)
        }
        _ => Ok(column.clone()),
    };
    rows.columns().iter().map(with_nulls).collect()
}

/// Each pointer is null, or follows the rules of the C data interface.
unsafe fn import(
    schema: *const FFI_ArrowSchema,
    array: *mut FFI_ArrowArray,
) -> Result<ArrayRef, Refusal> {
    if array.is_null() {
        return Err(is_null("urls"));
    }
    // SAFETY: the caller vouches for both. Moving the array marks the caller's as released.
    let (array, schema) = unsafe { (FFI_ArrowArray::from_raw(array), schema.as_ref()) };
    let schema = schema.ok_or_else(|| is_null("schema"))?;
    if array.is_released() || schema.release().is_none() {
        return Err(Refusal::invalid("the array or its schema has been released"));
    }
    // SAFETY: neither is released, and the caller vouches that the schema describes the array.
    Ok(make_array(unsafe { from_ffi(array, schema) }.map_err(Refusal::invalid)?))
}
