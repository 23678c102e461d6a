//! The URLs in an attribute's value.

/// Trims spaces and control bytes from both ends, as a browser does.
#[inline]
pub(super) fn trimmed(mut value: &[u8]) -> &[u8] {
    while let [0..=b' ', rest @ ..] | [rest @ .., 0..=b' '] = value {
        value = rest;
    }
    value
}

/// The URLs of `a.png 1x, b,c.png 2x`. A comma ends one only before a blank.
pub(super) fn in_srcset(mut value: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let start = value.iter().position(|&byte| !byte.is_ascii_whitespace() && byte != b',')?;
        value = &value[start..];
        let mut url = value
            .split_off(..value.iter().take_while(|byte| !byte.is_ascii_whitespace()).count())?;
        if !url.ends_with(b",") {
            let mut is_in_brackets = false;
            let is_descriptor = |&&byte: &&u8| {
                is_in_brackets = byte == b'(' || (is_in_brackets && byte != b')');
                is_in_brackets || byte != b','
            };
            value = &value[value.iter().take_while(is_descriptor).count()..];
        }
        while let [rest @ .., b','] = url {
            url = rest;
        }
        Some(url)
    })
}

/// The URL of `5; url='/next'`, where all but the time may be left out.
pub fn in_refresh(value: &[u8]) -> Option<&[u8]> {
    let value = value.trim_ascii_start();
    let time = value.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.')).count();
    let rest = match value[time..].trim_ascii_start() {
        [b';' | b',', rest @ ..] => rest.trim_ascii_start(),
        rest if rest.len() + time < value.len() => rest,
        _ => return None,
    };
    let after_name = rest.split_at_checked(3).filter(|(name, _)| name.eq_ignore_ascii_case(b"url"));
    let assigned = after_name.and_then(|(_, rest)| rest.trim_ascii_start().strip_prefix(b"="));
    let url = match assigned.unwrap_or(rest).trim_ascii_start() {
        [quote @ (b'\'' | b'"'), rest @ ..] => rest.split(|byte| byte == quote).next()?,
        url => url,
    };
    (time > 0).then(|| trimmed(url))
}
