//! What a cell looks like. These are guesses, for telling a format or finding its URL's column.

/// Whether a cell starts with `scheme://`.
pub(crate) fn is_absolute(cell: &[u8]) -> bool {
    let in_scheme = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
    let length = cell.iter().take_while(in_scheme).count();
    cell[length..].starts_with(b"://") && cell[0].is_ascii_alphabetic()
}

pub(crate) fn is_url_or_host(cell: &[u8]) -> bool {
    let url = urlslice_core::split(cell);
    let is_name = |host: &[u8]| {
        let tld = host.rsplit(|&byte| byte == b'.').next().unwrap_or_default();
        tld.len() > 1
            && String::from_utf8_lossy(tld).starts_with(char::is_alphabetic)
            && !host.iter().any(|byte| b" ,;|\t".contains(byte))
    };
    url.host()
        .is_some_and(|host| url.scheme().is_some() || (url.userinfo().is_none() && is_name(host)))
}

/// A URL, a host or a path.
pub(crate) fn is_link(cell: &[u8]) -> bool {
    cell.starts_with(b"/") || is_url_or_host(cell)
}
