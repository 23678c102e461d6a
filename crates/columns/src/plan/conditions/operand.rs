//! Brings the text of a test to the form that its field's cells have.

use std::borrow::Cow;

use urlslice_core::{ByteSet, Kernel};
use urlslice_parts::{Basis, Extractor, Field, ValueType};

pub(super) fn ignores_case(field: &Field) -> bool {
    matches!(field, Field::Scheme | Field::Host | Field::Extension)
}

/// Whether a field is the hostname, or some of its labels.
pub(super) fn is_name(field: &Field) -> bool {
    field.basis() == Basis::Hostname && !matches!(field, Field::HostType | Field::TldType)
}

/// The error says why no cell could be `text`.
pub(super) fn operand<'t>(field: &Field, text: &'t [u8]) -> Result<Cow<'t, [u8]>, String> {
    if is_name(field) && *field != Field::HostnameUnicode && is_plain_name(text) {
        return Ok(text.into());
    }
    let normal = match (field.info().value_type, text) {
        (ValueType::Boolean, b"true" | b"1") => Ok(b"1".to_vec()),
        (ValueType::Boolean, b"false" | b"0") => Ok(b"0".to_vec()),
        (ValueType::Boolean, _) => Err("neither true nor false"),
        (ValueType::Int32 | ValueType::Int64, _) => String::from_utf8_lossy(text)
            .parse::<u64>()
            .map(|number| number.to_string().into_bytes())
            .map_err(|_| "no number"),
        _ if is_name(field) => name(text, *field == Field::HostnameUnicode).ok_or("no host name"),
        _ if ignores_case(field) => Ok(text.to_ascii_lowercase()),
        _ => Ok(text.to_vec()),
    };
    normal.map(Cow::Owned).map_err(|what| format!("{} is {what}", quoted(text)))
}

/// The start of a text, for a message.
pub(super) fn quoted(text: &[u8]) -> String {
    quoted_start(text, 200)
}

pub(crate) fn quoted_start(text: &[u8], bytes: usize) -> String {
    let start = String::from_utf8_lossy(&text[..text.len().min(bytes)]);
    format!("'{}{}'", start.escape_debug(), if text.len() > bytes { "..." } else { "" })
}

/// Whether a name is its own hostname at a glance, as nearly all in a block list are.
#[inline]
pub(super) fn is_plain_name(text: &[u8]) -> bool {
    static UNUSUAL: ByteSet = ByteSet::of(b"abcdefghijklmnopqrstuvwxyz0123456789-_.").complement();
    !matches!(text, [] | [.., b'.']) && Kernel::best().find(&UNUSUAL, text).is_none()
}

fn name(text: &[u8], in_unicode: bool) -> Option<Vec<u8>> {
    let address = || urlslice_parts::hostname(&[b"[", text, b"]"].concat());
    let ascii = urlslice_parts::hostname(text).or_else(address)?.into_bytes();
    if !in_unicode || ascii.contains(&b':') {
        return Some(ascii);
    }
    let url = [b"//", &ascii[..]].concat();
    let mut extractor = Extractor::default();
    extractor
        .get(&Field::HostnameUnicode, &urlslice_core::split(&url))
        .as_bytes()
        .map(<[u8]>::to_vec)
}
