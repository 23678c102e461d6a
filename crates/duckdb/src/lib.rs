//! urlslice as a loadable extension of DuckDB, on its stable C API.

#![allow(unsafe_code, reason = "DuckDB's API is in C")]

// Each module uses only those above it.
mod input;
mod output;

mod work;

mod register;

use libduckdb_sys as api;
use urlslice_native::{Failure, without_panic};

/// The oldest with a stable C API. scripts/build-native writes it into the file's footer too.
const API_VERSION: &str = "v1.2.0";

/// DuckDB calls this on `LOAD`. It finds it by the file's name.
///
/// # Safety
/// The arguments are DuckDB's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn urlslice_init_c_api(
    info: api::duckdb_extension_info,
    access: *const api::duckdb_extension_access,
) -> bool {
    // SAFETY: DuckDB's pointers are valid during this call, and its functions can be called once
    // the first line has found them.
    let outcome = without_panic::<_, Failure>(|| unsafe {
        let is_ready = api::duckdb_rs_extension_api_init(info, access, API_VERSION) == Ok(true);
        let database =
            (*access).get_database.filter(|_| is_ready).and_then(|get| get(info).as_ref());
        // Without a database, DuckDB has noted the cause itself.
        database.map_or(Ok(false), |&database| register::all(database).map(|()| true))
    });
    outcome.unwrap_or_else(|failure| {
        // SAFETY: as above. DuckDB copies the message.
        unsafe {
            (*access).set_error.inspect(|set| set(info, register::c_string(failure).as_ptr()))
        };
        false
    })
}
