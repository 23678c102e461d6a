//! Fields that are slices of the URL as written.

use urlslice_core::Url;

use crate::Value;
use crate::context::Context;

#[inline]
pub(crate) fn url<'a>(url: &Url<'a>, _: &mut Context) -> Value<'a> {
    Value::Text(url.text())
}

#[inline]
pub(crate) fn scheme<'a>(url: &Url<'a>, _: &mut Context) -> Value<'a> {
    url.scheme().into()
}

#[inline]
pub(crate) fn authority<'a>(url: &Url<'a>, _: &mut Context) -> Value<'a> {
    url.authority().into()
}

#[inline]
pub(crate) fn userinfo<'a>(url: &Url<'a>, _: &mut Context) -> Value<'a> {
    url.userinfo().into()
}

#[inline]
pub(crate) fn user<'a>(url: &Url<'a>, _: &mut Context) -> Value<'a> {
    url.user().into()
}

#[inline]
pub(crate) fn password<'a>(url: &Url<'a>, _: &mut Context) -> Value<'a> {
    url.password().into()
}

#[inline]
pub(crate) fn host<'a>(url: &Url<'a>, _: &mut Context) -> Value<'a> {
    url.host().into()
}

#[inline]
pub(crate) fn port<'a>(url: &Url<'a>, _: &mut Context) -> Value<'a> {
    url.port().into()
}

#[inline]
pub(crate) fn path<'a>(url: &Url<'a>, _: &mut Context) -> Value<'a> {
    Value::Text(url.path())
}

#[inline]
pub(crate) fn query<'a>(url: &Url<'a>, _: &mut Context) -> Value<'a> {
    url.query().into()
}

#[inline]
pub(crate) fn fragment<'a>(url: &Url<'a>, _: &mut Context) -> Value<'a> {
    url.fragment().into()
}
