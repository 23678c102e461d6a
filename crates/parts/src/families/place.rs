//! Fields that say where a URL was found.

use urlslice_core::Url;

use crate::Value;
use crate::context::Context;

/// A URL alone has no place. Whoever reads the file fills these fields in.
#[inline]
pub(crate) fn unknown<'a>(_: &Url<'a>, _: &mut Context) -> Value<'a> {
    Value::Null
}
