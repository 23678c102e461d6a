//! Fields that are slices of the URL as written.

use urlslice_core::Url;

use crate::Value;
use crate::context::Context;

#[inline]
pub(crate) fn url<'a>(url: &Url<'a>, _: &mut Context) -> Value<'a> {
    Value::Text(url.text())
}

#[inline]
pub(crate) fn path<'a>(url: &Url<'a>, _: &mut Context) -> Value<'a> {
    Value::Text(url.path())
}

/// Defines a field for each of these methods of [`Url`]. It is null where the part is absent.
macro_rules! optional_parts {
    ($($part:ident),*) => {$(
        #[inline]
        pub(crate) fn $part<'a>(url: &Url<'a>, _: &mut Context) -> Value<'a> {
            url.$part().into()
        }
    )*};
}

optional_parts!(scheme, authority, userinfo, user, password, host, port, query, fragment);
