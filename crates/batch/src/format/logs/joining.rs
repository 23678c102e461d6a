//! Joins a request's URL from the pieces that a log keeps in separate columns.

use super::fields::{hex_byte, or_null, request_parts};
use crate::format::heuristics::is_absolute;
use crate::format::interface::edit_site::{EditSite, Escaping, UrlPiece};
use crate::records::Records;

/// For each piece, the columns that may hold it, the best first: as names, or as indices.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pieces<C> {
    /// A whole URL, which needs no joining.
    pub whole: C,
    pub scheme: C,
    /// A column that has a value only if the connection was encrypted.
    pub tls: C,
    /// The scheme is `https` if this is 443. The port is not added to the URL.
    pub server_port: C,
    pub host: C,
    pub port: C,
    /// The path, which may include the query.
    pub path: C,
    /// A line such as `GET /a HTTP/1.1`, whose target stands in for the path.
    pub request: C,
    pub query: C,
    /// A query with its `?`.
    pub marked_query: C,
}

pub(crate) type PieceNames = Pieces<&'static [&'static str]>;

impl PieceNames {
    pub const NONE: Self = Self {
        whole: &[],
        scheme: &[],
        tls: &[],
        server_port: &[],
        host: &[],
        port: &[],
        path: &[],
        request: &[],
        query: &[],
        marked_query: &[],
    };

    /// Resolves the names to column indices with `find`, and drops those that the log lacks.
    pub fn locate(
        &self,
        spelling: Spelling,
        mut find: impl FnMut(&str) -> Option<usize>,
    ) -> Joiner {
        let mut all = |names: &[&str]| names.iter().filter_map(|name| find(name)).collect();
        let pieces = Pieces {
            whole: all(self.whole),
            scheme: all(self.scheme),
            tls: all(self.tls),
            server_port: all(self.server_port),
            host: all(self.host),
            port: all(self.port),
            path: all(self.path),
            request: all(self.request),
            query: all(self.query),
            marked_query: all(self.marked_query),
        };
        Joiner { pieces, spelling, fallback: None }
    }

    /// The best name of each main piece that is `present`, as in `cs-host+cs-uri-stem`.
    pub fn describe(&self, present: impl Fn(&str) -> bool) -> String {
        let best = |names: &[&'static str]| names.iter().copied().find(|name| present(name));
        let path = if best(self.path).is_some() { self.path } else { self.request };
        let joined = [self.scheme, self.host, path, self.query, self.marked_query];
        match best(self.whole) {
            Some(whole) if best(self.path).is_none() => whole.into(),
            _ => joined.into_iter().filter_map(best).collect::<Vec<_>>().join("+"),
        }
    }
}

/// How a log's text differs from what was requested.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spelling {
    AsRequested,
    /// The path is percent-decoded, as by IIS.
    PathDecoded,
    /// Every value is percent-encoded once more, as by CloudFront.
    EncodedTwice,
}

impl Spelling {
    /// Sets a cell to a value other than a path.
    pub fn set(self, records: &mut Records, column: usize, value: Option<&[u8]>) {
        match value {
            Some(value) if self == Self::EncodedTwice && value.contains(&b'%') => {
                records.set_with(column, |out| self.append(value, out));
            }
            _ => records.set(column, value),
        }
    }

    /// Adapts the edit site that the format has found to this spelling.
    pub fn site(self, found: EditSite) -> EditSite {
        let mut text = Vec::new();
        self.append(&found.text, &mut text);
        let escaping = if self == Self::EncodedTwice { Escaping::Percent } else { found.escaping };
        EditSite { text, escaping, ..found }
    }

    fn append(self, mut value: &[u8], out: &mut Vec<u8>) {
        while self == Self::EncodedTwice
            && let Some(at) = memchr::memchr(b'%', value)
        {
            out.extend_from_slice(&value[..at]);
            let (byte, length) = hex_byte(&value[at + 1..]).map_or((b'%', 1), |byte| (byte, 3));
            out.push(byte);
            value = &value[at + length..];
        }
        out.extend_from_slice(value);
    }
}

pub(crate) struct Joiner {
    /// For a record that has no path or request in these pieces.
    pub fallback: Option<Box<Joiner>>,
    pub pieces: Pieces<Vec<usize>>,
    spelling: Spelling,
}

impl Joiner {
    /// Whether there is any column to take a URL from.
    pub fn is_possible(&self) -> bool {
        !self.pieces.whole.is_empty() || !self.pieces.path.is_empty()
    }

    /// The index of the last column that a record needs for its URL to be right.
    pub fn last_column(&self) -> usize {
        let Pieces { whole, scheme, host, port, path, query, marked_query, .. } = &self.pieces;
        let all = [whole, scheme, host, port, path, query, marked_query];
        all.into_iter().flatten().copied().max().unwrap_or(0)
    }

    /// The edit sites of all pieces, even unused ones: a log may hold the query twice.
    pub fn edit_sites(&self, of_column: impl Fn(usize) -> Option<EditSite>) -> Vec<EditSite> {
        let Pieces { whole, scheme, host, port, path, request, query, marked_query, .. } =
            &self.pieces;
        let all = [
            (UrlPiece::Whole, whole),
            (UrlPiece::Scheme, scheme),
            (UrlPiece::Host, host),
            (UrlPiece::Port, port),
            (UrlPiece::Path, path),
            (UrlPiece::Request, request),
            (UrlPiece::Query, query),
            (UrlPiece::MarkedQuery, marked_query),
        ];
        let columns =
            all.into_iter().flat_map(|(piece, columns)| columns.iter().map(move |&at| (piece, at)));
        columns
            .filter_map(|(piece, at)| {
                Some(EditSite { piece, ..self.spelling.site(of_column(at)?) })
            })
            .collect()
    }

    /// This one or its fallback.
    pub fn for_record<T: AsRef<[u8]>>(&self, get: impl Fn(usize) -> Option<T>) -> &Self {
        let Some(fallback) = &self.fallback else { return self };
        let has = |&index: &usize| get(index).is_some_and(|text| or_null(text.as_ref()).is_some());
        if self.pieces.path.iter().chain(&self.pieces.request).any(has) { self } else { fallback }
    }

    /// Sets a cell to the URL. Without a host, that is the request's target.
    pub fn set<'t>(
        &self,
        records: &mut Records,
        column: usize,
        get: impl Fn(usize) -> Option<&'t [u8]>,
    ) {
        let Self { pieces, spelling, .. } = self.for_record(&get);
        let first = |columns: &[usize]| columns.iter().find_map(|&index| or_null(get(index)?));
        if let Some(whole) = first(&pieces.whole) {
            return spelling.set(records, column, Some(whole));
        }
        let target = || request_parts(first(&pieces.request)?)[1];
        // Elastic's `url.original` may start with the host, and then `url.path` is the better one.
        let paths = pieces.path.iter().filter_map(|&index| or_null(get(index)?));
        let rooted = paths.into_iter().find(|path| path.starts_with(b"/") || is_absolute(path));
        let Some(path) = rooted.or_else(|| first(&pieces.path)).or_else(target) else { return };
        let after_host = first(&pieces.host).and_then(|host| path.strip_prefix(host));
        let path = after_host.filter(|rest| rest.starts_with(b"/")).unwrap_or(path);
        // A proxy request, a `CONNECT` and an `OPTIONS *` get no host in front.
        let host = first(&pieces.host).filter(|_| path.starts_with(b"/"));
        let must_escape = *spelling == Spelling::PathDecoded
            && !is_absolute(path)
            && path.iter().any(|byte| ENDS_PATH_OR_ESCAPES.contains(byte));
        let marked = first(&pieces.marked_query).and_then(|query| query.strip_prefix(b"?"));
        let query =
            first(&pieces.query).or(marked).filter(|_| must_escape || !path.contains(&b'?'));
        if host.is_none() && query.is_none() && !must_escape {
            return spelling.set(records, column, Some(path));
        }
        records.set_with(column, |out| {
            if let Some(host) = host {
                let is_secure =
                    first(&pieces.tls).is_some() || first(&pieces.server_port) == Some(b"443");
                // Some logs have `HTTP/1.1` under the name that others give the scheme.
                let told =
                    first(&pieces.scheme).filter(|told| told.iter().all(u8::is_ascii_alphabetic));
                let scheme = told.unwrap_or(if is_secure { b"https" } else { b"http" });
                append_origin(scheme, host, first(&pieces.port), out);
            }
            if must_escape {
                append_escaping(path, ENDS_PATH_OR_ESCAPES, out);
            } else {
                spelling.append(path, out);
            }
            if let Some(query) = query {
                out.push(b'?');
                spelling.append(query, out);
            }
        });
    }
}

const ENDS_PATH_OR_ESCAPES: &[u8] = b"?#%";

fn append_origin(scheme: &[u8], host: &[u8], port: Option<&[u8]>, out: &mut Vec<u8>) {
    out.extend_from_slice(scheme);
    out.extend_from_slice(b"://");
    // A client may send anything as its host, which must not spill into other parts.
    append_escaping(host, b"/?#@", out);
    let has_port = host.contains(&b':') && !host.ends_with(b"]");
    match (scheme, port) {
        (b"http", Some(b"80")) | (b"https", Some(b"443")) => {}
        (_, Some(port)) if !has_port && port.iter().all(u8::is_ascii_digit) => {
            out.push(b':');
            out.extend_from_slice(port);
        }
        _ => {}
    }
}

fn append_escaping(mut text: &[u8], special: &[u8], out: &mut Vec<u8>) {
    while let Some(at) = text.iter().position(|byte| special.contains(byte)) {
        out.extend_from_slice(&text[..at]);
        out.extend_from_slice(format!("%{:02X}", text[at]).as_bytes());
        text = &text[at + 1..];
    }
    out.extend_from_slice(text);
}
