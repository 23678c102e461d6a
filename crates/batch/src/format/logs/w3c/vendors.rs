//! What the writers of W3C logs call the pieces of a URL, and how each spells them.

use crate::format::logs::joining::{PieceNames, Spelling};
use crate::format::scanning::lines;

pub(crate) const PIECES: PieceNames = PieceNames {
    scheme: &["cs-protocol", "cs-uri-scheme"],
    server_port: &["s-port"],
    host: &["x-host-header", "cs(Host)", "cs-host"],
    port: &["cs-uri-port"],
    path: &["cs-uri-stem", "cs-uri-path"],
    query: &["cs-uri-query"],
    ..PieceNames::NONE
};

/// ProxySG, which calls the stem `cs-uri-path`, keeps the query's `?`.
pub(super) const PROXY_PIECES: PieceNames =
    PieceNames { query: &[], marked_query: PIECES.query, ..PIECES };

/// Fields with the whole target, for logs without a stem.
const TARGETS: [&str; 3] = ["cs-uri", "c-uri", "cs-url"];

/// Imperva leaves the query out of such a field.
pub(super) const TARGET_PIECES: PieceNames =
    PieceNames { path: &TARGETS, query: PIECES.query, ..PieceNames::NONE };

/// Only HTTPERR has this field. Its target is as the client sent it, whereas a proxy's has a host.
pub(super) const HTTPERR_ONLY: &str = "s-reason";

pub(super) const ALIASES: [(&str, &str); 11] = [
    ("referrer", "cs(Referer)"),
    ("referrer", "cs(Referrer)"),
    ("referer", "cs(Referer)"),
    ("referer", "cs(Referrer)"),
    ("status", "sc-status"),
    ("client", "c-ip"),
    ("user", "cs-username"),
    ("method", "cs-method"),
    ("bytes", "sc-bytes"),
    ("agent", "cs(User-Agent)"),
    ("agent", "cs(User_Agent)"),
];

const IIS_ONLY: [&str; 3] = ["s-sitename", "sc-substatus", "sc-win32-status"];

/// Beside those that start with `x-edge-`.
const CLOUDFRONT_ONLY: [&str; 9] = [
    "x-host-header",
    "cs-protocol-version",
    "time-to-first-byte",
    "fle-status",
    "fle-encrypted-fields",
    "sc-content-len",
    "timestamp(ms)",
    "DistributionId",
    "cache-behavior-path-pattern",
];

/// The fields that CloudFront shares with others.
const CLOUDFRONT_TOO: [&str; 23] = [
    "date",
    "time",
    "timestamp",
    "sc-bytes",
    "c-ip",
    "c-port",
    "c-country",
    "asn",
    "cs-method",
    "cs(Host)",
    "cs-uri-stem",
    "sc-status",
    "cs(Referer)",
    "cs(User-Agent)",
    "cs-uri-query",
    "cs(Cookie)",
    "cs-protocol",
    "cs-bytes",
    "time-taken",
    "x-forwarded-for",
    "ssl-protocol",
    "ssl-cipher",
    "sc-content-type",
];

/// What a log's first lines say of its writer, whatever its fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Writer {
    Iis,
    /// It has a version but no name, and parts its fields by tabs, as CloudFront does.
    Nameless,
    Other,
}

impl Writer {
    pub fn of(sample: &[u8]) -> Self {
        let directive = |name: &[u8]| lines(sample).find(|line| line.starts_with(name));
        let is_iis = |line| memchr::memmem::find(line, b"Internet Information S").is_some();
        let has_tabs = lines(sample).any(|line| !line.starts_with(b"#") && line.contains(&b'\t'));
        match directive(b"#Software") {
            Some(line) if is_iis(line) => Self::Iis,
            None if has_tabs && directive(b"#Version").is_some() => Self::Nameless,
            _ => Self::Other,
        }
    }

    pub fn spelling(self, fields: &[String]) -> Spelling {
        let any_of = |names: &[&str]| fields.iter().any(|field| names.contains(&&**field));
        if self == Self::Iis || any_of(&IIS_ONLY) {
            Spelling::PathDecoded
        } else if any_of(&CLOUDFRONT_ONLY)
            || fields.iter().any(|field| field.starts_with("x-edge-"))
            || (self == Self::Nameless
                && fields.iter().all(|field| CLOUDFRONT_TOO.contains(&&**field)))
        {
            Spelling::EncodedTwice
        } else {
            Spelling::AsRequested
        }
    }
}
