//! Finds the operands that no cell of their field can equal, and says why.

use regex::bytes::Regex;
use urlslice_parts::{Extractor, Field};

use super::operand::{is_name, quoted};

/// All values of a field that has only a few.
fn choices(field: &Field) -> Option<&'static [&'static str]> {
    Some(match field {
        Field::HostType => &["name", "ipv4", "ipv6"],
        Field::TldType => &["country", "generic", "unlisted"],
        Field::IpScope => &["loopback", "private", "link-local", "public", "reserved"],
        Field::Kind => &["absolute", "bare-host", "network-path", "absolute-path", "relative-path"],
        Field::Problem => {
            &["illegal-byte", "bad-escape", "bad-ip-literal", "bad-port", "colon-in-first-segment"]
        }
        _ => return None,
    })
}

fn one_of(choices: &[&str]) -> String {
    format!("its values are: {}", choices.join(", "))
}

const NO_DOT: &str = "an extension is what follows the last dot";

/// Why `field` is not going to match the pattern, if that is plain.
pub(super) fn of_pattern(field: &Field, pattern: &Regex) -> Option<String> {
    if *field == Field::Extension && pattern.as_str().trim_start_matches('^').starts_with(r"\.") {
        return (!pattern.as_str().contains(['|', '?', '*', '{'])).then(|| NO_DOT.to_owned());
    }
    let choices = choices(field)?;
    (!choices.iter().any(|choice| pattern.is_match(choice.as_bytes()))).then(|| one_of(choices))
}

/// Why `field` is not going to equal `text`, if that is plain.
pub(super) fn of_text(field: &Field, text: &[u8], extractor: &Extractor) -> Option<String> {
    if let Some(choices) = choices(field) {
        return (!choices.iter().any(|choice| choice.as_bytes() == text)).then(|| one_of(choices));
    }
    let has_any = |bytes: &[u8]| text.iter().any(|byte| bytes.contains(byte));
    let is_word = is_name(field) || matches!(field, Field::Scheme | Field::Host | Field::Extension);
    let is_port = || str::from_utf8(text).is_ok_and(|text| text.parse::<u16>().is_ok());
    let reason = match field {
        Field::Extension if has_any(b".") => NO_DOT,
        _ if is_word && has_any(b",|*") => "= takes one exact value, and ~ takes a regex",
        Field::Scheme if has_any(b":/") => "a scheme ends before the ':'",
        Field::Host | Field::Authority if has_any(b"/?#") => "it holds no scheme or path",
        Field::Host if has_any(b":") && !text.ends_with(b"]") => {
            "a host holds no port, and an IPv6 address is in brackets"
        }
        Field::Port if text.starts_with(b":") => "a port is what follows the ':'",
        Field::PortNumber | Field::EffectivePort if !is_port() => "a port is at most 65535",
        Field::Path | Field::Directory | Field::File | Field::Segment(_) if has_any(b"?#") => {
            "a path ends before any '?' or '#'"
        }
        Field::File | Field::Extension | Field::Segment(_) if has_any(b"/") => "it holds no slash",
        Field::Directory if !text.ends_with(b"/") => "a directory ends in a slash",
        Field::File | Field::Extension | Field::Segment(_) | Field::Scheme if text.is_empty() => {
            "it is null where it would be empty, which !FIELD tests"
        }
        Field::Query if text.starts_with(b"?") => "a query is what follows the '?'",
        Field::Fragment if text.starts_with(b"#") => "a fragment is what follows the '#'",
        _ if is_name(field) && text.starts_with(b".") => "it starts with no dot",
        Field::Tld
        | Field::Suffix
        | Field::Domain
        | Field::PrivateSuffix
        | Field::PrivateDomain => {
            return of_ending(field, text, extractor);
        }
        _ => return None,
    };
    Some(reason.to_owned())
}

/// A domain is its own domain, and a suffix is its own suffix.
fn of_ending(field: &Field, name: &[u8], extractor: &Extractor) -> Option<String> {
    let (url, mut extractor) = ([b"//", name].concat(), extractor.clone());
    match extractor.get(field, &urlslice_core::split(&url)).as_bytes() {
        Some(own) if own == name => None,
        Some(own) => Some(format!("the {field} of that name is {}", quoted(own))),
        None => Some(format!("that name has no {field}")),
    }
}
