//! Removes session identifiers, which would give each visit a key of its own.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

/// The length of the identifier in `jsessionid=`, `phpsessid=` and `sid=`.
const SESSION_ID_LEN: usize = 32;
/// The length of an identifier of ASP or ASP.NET.
const ASP_ID_LEN: usize = 24;
/// The length of such an identifier with its letter and brackets: `s(...)`.
const ASP_TAGGED_LEN: usize = ASP_ID_LEN + "s()".len();
/// The letters between `aspsessionid` and its `=`.
const ASP_KEY_LEN: usize = 8;

/// Removes ASP.NET's session segment, `/(s(...))/` or `/(...)/`, from the path to an `.aspx` page.
pub(super) fn strip_path_session(out: &mut Vec<u8>, path_start: usize) {
    let is_token = |token: &[u8]| match token {
        [b'(', id @ .., b')'] => id.len() == ASP_ID_LEN && id.iter().all(u8::is_ascii_alphanumeric),
        _ => false,
    };
    let is_session = |segment: &[u8]| match segment {
        [b'(', tokens @ .., b')'] if !tokens.is_empty() && tokens.len() % ASP_TAGGED_LEN == 0 => {
            tokens
                .chunks(ASP_TAGGED_LEN)
                .all(|token| token[0].is_ascii_alphabetic() && is_token(&token[1..]))
        }
        _ => is_token(segment),
    };
    let path = &out[path_start..];
    let Some(page) = memchr::memchr(b'(', path).and_then(|_| memchr::memmem::rfind(path, b".aspx"))
    else {
        return;
    };
    let mut end = page;
    for (index, segment) in path[..page].rsplit(|&byte| byte == b'/').enumerate() {
        if index > 0 && is_session(segment) {
            out.drain(path_start + end - segment.len()..=path_start + end);
            return;
        }
        end = end.saturating_sub(segment.len() + 1);
    }
}

/// Whether the query may name a session. All names end in `id`, so one search rules out most.
pub(crate) fn may_have_session(query: &[u8]) -> bool {
    static ID: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("id"));
    ID.find_iter(query).any(|id| {
        let (before, after) = (&query[..id], &query[id + "id".len()..]);
        let is_token = after.starts_with(b"=")
            && after
                .get(1 + SESSION_ID_LEN)
                .map_or(after.len() == 1 + SESSION_ID_LEN, |&next| next == b'&');
        (is_token && before.ends_with(b"s"))
            || before.ends_with(b"session")
            || before.ends_with(b"cf")
    })
}

/// Removes the last session identifier of each known kind, with the `&` after it.
pub(crate) fn strip_query_sessions(query: &mut Vec<u8>) {
    /// Given the text from a name on and the name's length, says where the identifier ends.
    type Measure = fn(&[u8], usize) -> Option<usize>;
    /// The end of `range`, if all its bytes are of the class.
    fn end_if_all(text: &[u8], range: Range<usize>, class: fn(&u8) -> bool) -> Option<usize> {
        text.get(range.clone())?.iter().all(class).then_some(range.end)
    }
    let token: Measure =
        |text, name| end_if_all(text, name..name + SESSION_ID_LEN, u8::is_ascii_alphanumeric);
    let asp: Measure = |text, name| {
        let equals = end_if_all(text, name..name + ASP_KEY_LEN, u8::is_ascii_alphabetic)?;
        end_if_all(text, equals + 1..equals + 1 + ASP_ID_LEN, u8::is_ascii_alphabetic)
            .filter(|_| text[equals] == b'=')
    };
    let cold_fusion: Measure = |text, name| {
        let mut pairs = text.split(|&byte| byte == b'&');
        let (id, token) = (pairs.next()?, pairs.next()?);
        let is_complete = id.len() > name && !token.strip_prefix(b"cftoken=")?.is_empty();
        is_complete.then_some(id.len() + 1 + token.len())
    };

    let kinds = [
        ("jsessionid=", token),
        ("phpsessid=", token),
        ("sid=", token),
        ("aspsessionid", asp),
        ("cfid=", cold_fusion),
    ];
    for (name, measure) in kinds {
        if memchr::memmem::find(query, name.as_bytes()).is_none() {
            continue;
        }
        // An identifier ends with its pair, so only the name's last mention there can start one.
        let mut pair_end = query.len();
        let found = query.rsplit(|&byte| byte == b'&').find_map(|pair| {
            let pair_start = pair_end - pair.len();
            pair_end = pair_start.saturating_sub(1);
            let start = pair_start
                + pair.windows(name.len()).rposition(|window| window == name.as_bytes())?;
            let end = start + measure(&query[start..], name.len())?;
            query.get(end).is_none_or(|&next| next == b'&').then(|| start..query.len().min(end + 1))
        });
        query.drain(found.unwrap_or_default());
    }
}
