//! Fields that are percent-decoded.

use urlslice_core::Url;

use crate::context::Context;
use crate::percent::Plus;
use crate::{Error, Value};

#[inline]
pub(crate) fn path<'a>(url: &Url<'a>, context: &'a mut Context) -> Value<'a> {
    decode(Some(url.path()), Plus::Literal, url, context)
}

#[inline]
pub(crate) fn query<'a>(url: &Url<'a>, context: &'a mut Context) -> Value<'a> {
    decode(url.query(), Plus::Space, url, context)
}

#[inline]
pub(crate) fn fragment<'a>(url: &Url<'a>, context: &'a mut Context) -> Value<'a> {
    decode(url.fragment(), Plus::Literal, url, context)
}

#[inline]
pub(crate) fn param<'a>(url: &Url<'a>, context: &'a mut Context, key: &str) -> Value<'a> {
    let value = url.query().and_then(|query| raw_param(key, query, url, context));
    decode(value, Plus::Space, url, context)
}

/// Null if the query has no pair.
pub(crate) fn query_keys<'a>(url: &Url<'a>, context: &'a mut Context) -> Value<'a> {
    let Some(query) = url.query() else { return Value::Null };
    let Context { charset, separators, buffer, spare, keys, .. } = context;
    // Each key is decoded in `buffer`, and gathered in `spare`.
    spare.clear();
    keys.clear();
    for (key, _) in separators.pairs(query) {
        let start = spare.len();
        spare.extend_from_slice(charset.decode_bytes(key, Plus::Space, url.cuts().escaped, buffer));
        keys.push(start..spare.len());
    }
    keys.sort_unstable_by_key(|key| &spare[key.clone()]);
    keys.dedup_by_key(|key| &spare[key.clone()]);
    buffer.clear();
    for key in keys.iter() {
        buffer.push(b'&');
        buffer.extend_from_slice(&spare[key.clone()]);
    }
    buffer.get(1..).into()
}

/// Any text is a key.
pub(crate) fn parse_key(text: &str) -> Result<String, Error> {
    Ok(text.to_owned())
}

#[inline]
fn decode<'a>(
    text: Option<&'a [u8]>,
    plus: Plus,
    url: &Url<'_>,
    context: &'a mut Context,
) -> Value<'a> {
    let escaped = url.cuts().escaped;
    text.map(|text| context.charset.decode_bytes(text, plus, escaped, &mut context.buffer)).into()
}

fn raw_param<'q>(
    wanted: &str,
    query: &'q [u8],
    url: &Url<'_>,
    context: &mut Context,
) -> Option<&'q [u8]> {
    let Context { charset, separators, spare, .. } = context;
    let escaped = url.cuts().escaped;
    let mut is_wanted =
        |key| charset.decode_bytes(key, Plus::Space, escaped, spare) == wanted.as_bytes();
    separators.pairs(query).find(|&(key, _)| is_wanted(key)).map(|(_, value)| value)
}
