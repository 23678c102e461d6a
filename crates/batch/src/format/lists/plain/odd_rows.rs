//! Checks on a text that is only taken for a list. They run on every block, so they must be quick.

use urlslice_core::Columns;

use crate::format::scanning::trim;

/// No-break spaces, zero-width spaces and joiners, marks of direction, and the byte order mark.
const INVISIBLE: [&str; 10] = [
    "\u{a0}", "\u{2007}", "\u{202f}", "\u{200b}", "\u{200c}", "\u{200d}", "\u{200e}", "\u{200f}",
    "\u{2060}", "\u{feff}",
];

/// Drops blanks and invisible characters at both ends.
pub(super) fn trim_invisible(mut line: &[u8]) -> &[u8] {
    loop {
        line = trim(line);
        if line.first().is_none_or(u8::is_ascii) && line.last().is_none_or(u8::is_ascii) {
            return line;
        }
        let mut all = INVISIBLE.iter().map(|text| text.as_bytes());
        match all.find_map(|text| line.strip_prefix(text).or_else(|| line.strip_suffix(text))) {
            Some(shorter) => line = shorter,
            None => return line,
        }
    }
}

/// Whether any row starts or ends with an invisible character.
pub(crate) fn has_invisible_edges(text: &[u8], rows: &Columns) -> bool {
    let ranges = rows.offset().iter().zip(rows.length());
    ranges.map(|(&start, &length)| (start as usize, length as usize)).any(|(start, length)| {
        let row = &text[start..start + length];
        let [first, .., last] = row else { return false };
        !(first | last).is_ascii() && trim_invisible(row).len() < length
    })
}

/// The rows that are plainly no URLs: they hold white space or `<`, and have no host without it.
pub(crate) fn rows_without_url<'a>(
    text: &'a [u8],
    rows: &'a Columns,
) -> impl Iterator<Item = usize> + 'a {
    let is_odd = |bytes: &[u8]| memchr::memchr3(b' ', b'\t', b'<', bytes).is_some();
    let heads = rows.scheme_end().iter().zip(rows.host_start()).zip(rows.host_end());
    let is_doubtful = |((&scheme_end, host_start), host_end): ((&u32, _), _)| {
        (scheme_end == 0) | (host_start == host_end)
    };
    // A fold has no branch, and so runs on vectors.
    let may_have_any = heads.fold(false, |any, head| any | is_doubtful(head)) && is_odd(text);
    let candidates = rows.rows(text).enumerate().take(if may_have_any { rows.len() } else { 0 });
    candidates.filter_map(move |(row, url)| {
        let lacks_host = url
            .host()
            .is_none_or(|host| host.is_empty() || (url.scheme().is_none() && is_odd(host)));
        (lacks_host && is_odd(url.text())).then_some(row)
    })
}
