//! Fields that are pieces of the path.

use urlslice_core::Url;

use crate::context::Context;
use crate::{Error, Value, segments};

#[inline]
pub(crate) fn directory<'a>(url: &Url<'a>, _: &mut Context) -> Value<'a> {
    non_empty(directory_and_file(url).0).into()
}

#[inline]
pub(crate) fn file<'a>(url: &Url<'a>, _: &mut Context) -> Value<'a> {
    non_empty(directory_and_file(url).1).into()
}

#[inline]
pub(crate) fn extension<'a>(url: &Url<'a>, _: &mut Context) -> Value<'a> {
    let path = path_with_files(url);
    // The end is seldom more than a few bytes away, so a plain loop beats a vector search.
    let Some(last) = path.iter().rposition(|byte| matches!(byte, b'.' | b'/')) else {
        return Value::Null;
    };
    match path[..=last] {
        // A leading dot, as in `.profile`, starts no extension.
        [.., before, b'.'] if before != b'/' => non_empty(&path[last + 1..]).into(),
        _ => Value::Null,
    }
}

#[inline]
pub(crate) fn depth<'a>(url: &Url<'a>, _: &mut Context) -> Value<'a> {
    Value::Integer(segments(url.path()).count() as i64)
}

#[inline]
pub(crate) fn segment<'a>(url: &Url<'a>, _: &mut Context, position: &i32) -> Value<'a> {
    let Some(skipped) = position.unsigned_abs().checked_sub(1) else { return Value::Null };
    let (mut all, skipped) = (segments(url.path()), skipped as usize);
    Value::from(if *position > 0 { all.nth(skipped) } else { all.nth_back(skipped) })
}

pub(crate) fn route<'a>(url: &Url<'a>, context: &'a mut Context) -> Value<'a> {
    let route = &mut context.buffer;
    route.clear();
    for segment in url.path().split(|&byte| byte == b'/') {
        // The whole path of `tel:911` is no segment.
        let is_id = is_identifier(segment) && !path_with_files(url).is_empty();
        route.extend_from_slice(if is_id { b":id" } else { segment });
        route.push(b'/');
    }
    route.pop();
    Value::Text(route)
}

/// A shorter segment is an identifier only if it is a decimal number.
pub(crate) const MIN_HEX_DIGITS: usize = 16;

pub(crate) fn is_identifier(segment: &[u8]) -> bool {
    const UUID_GROUPS: [usize; 5] = [8, 4, 4, 4, 12];
    let is_hex = |text: &[u8]| text.iter().all(u8::is_ascii_hexdigit);
    let groups =
        segment.split(|&byte| byte == b'-').map(|group| is_hex(group).then_some(group.len()));
    match segment.len() {
        0 => false,
        1..MIN_HEX_DIGITS => segment.iter().all(u8::is_ascii_digit),
        _ => is_hex(segment) || groups.eq(UUID_GROUPS.map(Some)),
    }
}

pub(crate) fn parse_position(text: &str) -> Result<i32, Error> {
    match text.parse() {
        Ok(0) | Err(_) => Err(Error::BadSegment(text.to_owned())),
        Ok(position) => Ok(position),
    }
}

/// The path, unless it is opaque: `mailto:kim@example.org` has no directory or file.
#[inline]
fn path_with_files<'a>(url: &Url<'a>) -> &'a [u8] {
    let path = url.path();
    if url.scheme().is_some() && !path.starts_with(b"/") { &[] } else { path }
}

/// The path before and after its last slash.
fn directory_and_file<'a>(url: &Url<'a>) -> (&'a [u8], &'a [u8]) {
    let path = path_with_files(url);
    path.split_at(memchr::memrchr(b'/', path).map_or(0, |slash| slash + 1))
}

fn non_empty(bytes: &[u8]) -> Option<&[u8]> {
    (!bytes.is_empty()).then_some(bytes)
}
