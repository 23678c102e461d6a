//! Fields that say where a URL was found.

use urlslice_core::Url;

use crate::Value;
use crate::context::Context;

/// Always null: a URL alone has no place. The code that reads the file fills these fields in.
#[inline]
pub(crate) fn unknown<'a>(_: &Url<'a>, _: &mut Context) -> Value<'a> {
    Value::Null
}
