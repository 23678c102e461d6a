//! Cuts a line of a W3C log into its fields.

use crate::format::scanning::trim;

/// Finds up to `count` fields, with their quotes. Tabs part them if the line has any, else spaces.
pub(super) fn split<'t>(line: &'t [u8], count: usize, fields: &mut Vec<&'t [u8]>) {
    fields.clear();
    if memchr::memchr(b'\t', line.trim_ascii()).is_some() {
        let line = line.trim_ascii_end();
        return fields.extend(line.split(|&byte| byte == b'\t').map(trim).take(count));
    }
    let mut rest = trim(line);
    while !rest.is_empty() && fields.len() < count {
        let word_length = || rest.iter().position(|&byte| byte == b' ').unwrap_or(rest.len());
        let (field, after) = rest.split_at(quoted_length(rest).unwrap_or_else(word_length));
        fields.push(field);
        rest = trim(after);
    }
}

/// The length of the quoted string that `text` starts with. A quote inside it is doubled.
fn quoted_length(text: &[u8]) -> Option<usize> {
    let mut rest = text.strip_prefix(b"\"")?;
    loop {
        rest = &rest[memchr::memchr(b'"', rest)? + 1..];
        match rest {
            [b'"', after_pair @ ..] => rest = after_pair,
            [] | [b' ', ..] => return Some(text.len() - rest.len()),
            // A client may start a header with a quote, which a writer without strings leaves.
            _ => return None,
        }
    }
}
