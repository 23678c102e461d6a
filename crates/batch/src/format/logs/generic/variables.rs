//! What the variables of Apache's and nginx's templates mean.

/// What a variable's values are like, as far as that helps to find their end or to check them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    /// It may hold spaces anywhere.
    Text,
    /// An address, perhaps IPv6, or several with commas between.
    Addresses,
    Status,
    Protocol,
    /// A whole request line.
    Request,
    /// A path as requested, with its query.
    Target,
    /// A decoded path.
    Path,
    /// A query with its `?`, or nothing.
    MarkedQuery,
}

#[derive(Clone, Debug)]
pub(super) struct Variable {
    /// As the template has it, without `$`, `%` or braces. It is empty if there is no such column.
    pub own_name: String,
    /// The name in the combined format, if it has the same field.
    pub common_name: Option<&'static str>,
    /// Of two variables with one common name, the one of the lower rank gets it.
    pub rank: usize,
    pub kind: Kind,
    /// A typical value, if values hold what could be a separator.
    pub example: String,
    /// Where it has no value, a `-` stands for it even without a separator.
    pub has_dash: bool,
}

struct Meaning {
    /// nginx's names, then Apache's, with a header's as nginx spells it.
    variables: &'static [&'static str],
    name: &'static str,
    kind: Kind,
}

const fn means(variables: &'static [&'static str], name: &'static str, kind: Kind) -> Meaning {
    Meaning { variables, name, kind }
}

/// In the order of their ranks. A name is a variable too, as in `$status`.
const MEANINGS: [Meaning; 18] = [
    means(&["remote_addr", "%h", "%a"], "client", Kind::Addresses),
    means(&["http_x_forwarded_for", "proxy_add_x_forwarded_for"], "client", Kind::Addresses),
    means(&["%l"], "ident", Kind::Word),
    means(&["remote_user", "%u"], "user", Kind::Word),
    means(&["time_local", "time_iso8601", "%t"], "time", Kind::Word),
    means(&["%r"], "request", Kind::Request),
    means(&["request_method", "%m"], "method", Kind::Word),
    means(&["request_uri"], "target", Kind::Target),
    means(&["document_uri", "%U"], "uri", Kind::Path),
    means(&["query_string"], "args", Kind::Word),
    means(&["%q"], "q", Kind::MarkedQuery),
    means(&["server_protocol", "%H"], "protocol", Kind::Protocol),
    means(&["%>s", "%s"], "status", Kind::Status),
    means(&["body_bytes_sent", "%b", "%B", "bytes_sent", "%O"], "bytes", Kind::Word),
    means(&["http_referer"], "referrer", Kind::Word),
    means(&["http_user_agent"], "agent", Kind::Text),
    means(&["host", "http_host", "%V", "%v", "server_name"], "vhost", Kind::Word),
    means(&[], "http_cookie", Kind::Text),
];

const LOCAL_TIME: &str = "02/Jan/2026:03:04:05 +0000";

impl Variable {
    pub fn unnamed() -> Self {
        Self::new("", "")
    }

    /// `name` is without its `$`.
    pub fn of_nginx(name: &str) -> Self {
        if name == "_" { Self::unnamed() } else { Self::new(name, name) }
    }

    /// `%>s`, the status after any internal redirect.
    pub fn final_status() -> Self {
        Self::new("s", "%>s")
    }

    /// `%{argument}letter`
    pub fn of_apache(letter: char, argument: Option<&str>) -> Self {
        let directive = format!("%{letter}");
        match (letter, argument) {
            ('i', Some(header)) => {
                Self::new(header, &format!("http_{}", header.to_lowercase().replace('-', "_")))
            }
            ('t', Some(format)) => Self { example: time_in(format), ..Self::new("t", "%t") },
            ('a' | 'h' | 'p' | 'P' | 'T', _) | (_, None) => Self::new(&directive[1..], &directive),
            (_, Some(argument)) => Self::new(argument, ""),
        }
    }

    fn new(own_name: &str, key: &str) -> Self {
        let all = MEANINGS.iter().flat_map(|meaning| {
            meaning.variables.iter().chain([&meaning.name]).map(move |known| (*known, meaning))
        });
        let found = all.enumerate().find(|(_, (known, _))| *known == key);
        let example = match key {
            "time_local" | "%t" => LOCAL_TIME,
            "time_iso8601" => "2026-01-02T03:04:05+00:00",
            "request" | "%r" => "GET / HTTP/1.1",
            "server_protocol" | "%H" => "HTTP/1.1",
            _ => "",
        };
        let other = match key {
            // As in `text/html; charset=utf-8`.
            _ if key.ends_with("content_type") => Kind::Text,
            _ if key.starts_with("upstream_") => Kind::Addresses,
            _ => Kind::Word,
        };
        Self {
            own_name: own_name.into(),
            common_name: found.map(|(_, (_, meaning))| meaning.name),
            rank: found.map_or(0, |(rank, _)| rank),
            kind: found.map_or(other, |(_, (_, meaning))| meaning.kind),
            example: example.into(),
            has_dash: false,
        }
    }
}

/// The separators of a time in `strftime`'s format, with a digit for all else.
fn time_in(format: &str) -> String {
    let format = format.trim_start_matches("begin:").trim_start_matches("end:");
    let (mut example, mut letters) = (String::new(), format.chars());
    while let Some(letter) = letters.next() {
        match (letter == '%').then(|| letters.next()).flatten() {
            None => example.push(letter),
            Some('T' | 'X') => example.push_str("0:0:0"),
            Some('r') => example.push_str("0:0:0 0"),
            Some('c') => example.push_str("0 0 0 0:0:0 0"),
            Some('+') => example.push_str("0 0 0 0:0:0 0 0"),
            Some('R') => example.push_str("0:0"),
            Some('F') => example.push_str("0-0-0"),
            Some('D' | 'x') => example.push_str("0/0/0"),
            Some(_) => example.push('0'),
        }
    }
    example
}
