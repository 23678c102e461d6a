//! Fields that give the port as a number.

use urlslice_core::Url;

use crate::context::Context;
use crate::{Value, scheme};

#[inline]
pub(crate) fn number<'a>(url: &Url<'a>, _: &mut Context) -> Value<'a> {
    url.port().and_then(scheme::port_number).map(i64::from).into()
}

#[inline]
pub(crate) fn effective<'a>(url: &Url<'a>, _: &mut Context) -> Value<'a> {
    scheme::effective_port(url).map(i64::from).into()
}
