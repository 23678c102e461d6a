//! Adds the SQL functions to a database, and leads DuckDB's calls to their work.

use std::ffi::{CStr, CString, c_void};

use libduckdb_sys as api;
use urlslice_columns::{Error, Prepared};
use urlslice_native::sql::{self, Call};
use urlslice_native::{Failure, without_panic};
use urlslice_parts::ValueType;

use crate::input::Argument;
use crate::output::Results;
use crate::work;

/// What DuckDB keeps for a function, and hands to each call.
struct Registered {
    call: Call,
    /// The call's plan, if it has one.
    plan: Option<Prepared>,
    /// `None` for a list of pairs.
    result: Option<ValueType>,
}

/// `database` must be open.
pub unsafe fn all(database: api::duckdb_database) -> Result<(), Failure> {
    let mut connection = std::ptr::null_mut();
    // SAFETY: the connection is used only after it is made, and closed once.
    unsafe {
        if api::duckdb_connect(database, &mut connection) != api::DuckDBSuccess {
            return Err(Error::Usage("the database has refused a connection".into()).into());
        }
        let functions = sql::functions();
        let outcome = check_names(connection, &functions).and_then(|()| {
            functions.into_iter().try_for_each(|function| add(connection, function))
        });
        api::duckdb_disconnect(&mut connection);
        outcome
    }
}

/// DuckDB would replace a function without a word, though that may be one that redacts. `connection` must be open.
unsafe fn check_names(
    connection: api::duckdb_connection,
    functions: &[sql::Function],
) -> Result<(), Failure> {
    let names =
        Vec::from_iter(functions.iter().map(|function| format!("'{}'", function.name))).join(", ");
    let query = c_string(format!(
        "SELECT error('this database has ' || function_name || ' already; register it with another prefix')
        FROM duckdb_functions() WHERE function_type = 'scalar' AND lower(function_name) IN ({names})"
    ));
    // SAFETY: a result may start as zeros, and is destroyed once, after its message is copied.
    let refusal = unsafe {
        let mut result = std::mem::zeroed();
        api::duckdb_query(connection, query.as_ptr(), &mut result);
        let message = api::duckdb_result_error(&mut result);
        let message =
            (!message.is_null()).then(|| CStr::from_ptr(message).to_string_lossy().into_owned());
        api::duckdb_destroy_result(&mut result);
        message
    };
    refusal.map_or(Ok(()), |message| Err(Error::Usage(message).into()))
}

/// `connection` must be open.
unsafe fn add(
    connection: api::duckdb_connection,
    sql::Function { name, call, result }: sql::Function,
) -> Result<(), Failure> {
    let (second, plan) = match &call {
        Call::OfUrl(plan) => (None, Some(sql::prepare(plan)?)),
        Call::OfLink(plan) => (Some(ValueType::Text), Some(sql::prepare(plan)?)),
        Call::WithKey(_) => (Some(ValueType::Text), None),
        Call::WithPosition(_) => (Some(ValueType::Int64), None),
        Call::Pairs => (None, None),
    };
    let result = (!matches!(call, Call::Pairs)).then_some(result);
    let registered = Box::into_raw(Box::new(Registered { call, plan, result }));
    // SAFETY: DuckDB copies names and types, and frees `registered` through `free`. The types given here are those that `run` reads and writes.
    let state = unsafe {
        let mut function = api::duckdb_create_scalar_function();
        api::duckdb_scalar_function_set_name(function, c_string(&name).as_ptr());
        for parameter in [ValueType::Text].into_iter().chain(second) {
            api::duckdb_scalar_function_add_parameter(function, SqlType::of(parameter).0);
        }
        api::duckdb_scalar_function_set_return_type(
            function,
            result.map_or_else(SqlType::of_pairs, SqlType::of).0,
        );
        // A link is resolved though its base is null, and most fields can be null though their URL is not.
        api::duckdb_scalar_function_set_special_handling(function);
        api::duckdb_scalar_function_set_extra_info(function, registered.cast(), Some(free));
        api::duckdb_scalar_function_set_function(function, Some(run));
        let state = api::duckdb_register_scalar_function(connection, function);
        api::duckdb_destroy_scalar_function(&mut function);
        state
    };
    match state {
        api::DuckDBSuccess => Ok(()),
        _ => Err(Error::Usage(format!("the function {name} cannot be added")).into()),
    }
}

unsafe extern "C" fn run(
    info: api::duckdb_function_info,
    chunk: api::duckdb_data_chunk,
    output: api::duckdb_vector,
) {
    // SAFETY: DuckDB passes the `Registered` of `add`, and flat vectors of the types that `add` has declared. All last for this call.
    let outcome = without_panic(|| unsafe {
        let Registered { call, plan, result } =
            &*api::duckdb_scalar_function_get_extra_info(info).cast();
        let rows = api::duckdb_data_chunk_get_size(chunk) as usize;
        if rows == 0 {
            return Ok(());
        }
        let (first, results) =
            (&Argument::new(chunk, 0), &mut Results::new(output, *result, 0..rows));
        let plan = || plan.as_ref().expect("`add` has prepared it");
        match call {
            Call::OfUrl(_) => work::apply(plan(), first, None, results),
            Call::OfLink(_) => work::apply(plan(), &Argument::new(chunk, 1), Some(first), results),
            Call::WithKey(start) => work::with_key(start, first, &Argument::new(chunk, 1), results),
            Call::WithPosition(start) => {
                work::with_position(start, first, &Argument::new(chunk, 1), results)
            }
            Call::Pairs => work::pairs(first, results),
        }
    });
    if let Err(failure) = outcome {
        // SAFETY: `info` is valid, and DuckDB copies the message.
        unsafe { api::duckdb_scalar_function_set_error(info, c_string(failure).as_ptr()) };
    }
}

unsafe extern "C" fn free(registered: *mut c_void) {
    // SAFETY: it is the box of `add`, and DuckDB calls this once, after the last use.
    drop(unsafe { Box::from_raw(registered.cast::<Registered>()) });
}

pub fn c_string(text: impl ToString) -> CString {
    CString::new(text.to_string().replace('\0', "\\0")).unwrap_or_default()
}

struct SqlType(api::duckdb_logical_type);

impl SqlType {
    fn of(value_type: ValueType) -> Self {
        let id = match value_type {
            ValueType::Text => api::DUCKDB_TYPE_DUCKDB_TYPE_VARCHAR,
            ValueType::Int32 => api::DUCKDB_TYPE_DUCKDB_TYPE_INTEGER,
            ValueType::Int64 => api::DUCKDB_TYPE_DUCKDB_TYPE_BIGINT,
            ValueType::Boolean => api::DUCKDB_TYPE_DUCKDB_TYPE_BOOLEAN,
        };
        // SAFETY: it takes any simple type.
        Self(unsafe { api::duckdb_create_logical_type(id) })
    }

    /// `STRUCT(key VARCHAR, value VARCHAR)[]`
    fn of_pairs() -> Self {
        let text = Self::of(ValueType::Text);
        let (mut types, mut names) = ([text.0; 2], [c"key".as_ptr(), c"value".as_ptr()]);
        // SAFETY: both arrays have two items, and DuckDB copies them.
        unsafe {
            let pair =
                Self(api::duckdb_create_struct_type(types.as_mut_ptr(), names.as_mut_ptr(), 2));
            Self(api::duckdb_create_list_type(pair.0))
        }
    }
}

impl Drop for SqlType {
    fn drop(&mut self) {
        // SAFETY: this value owns the type.
        unsafe { api::duckdb_destroy_logical_type(&mut self.0) };
    }
}
