//! The fast path of the browser's reading: finds the URLs that need no full WHATWG parser.

use urlslice_core::{ByteSet, Columns, Scan, Url, Vectors};

const CHUNK: usize = 64;

macro_rules! all_but {
    ($($more:literal)*) => {
        ByteSet::of(
            concat!(
                "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789",
                "!$%&()*+,-./:;=?@[]_|~",
                $($more),*
            )
            .as_bytes(),
        )
        .complement()
    };
}

// The bytes that a browser escapes, drops or replaces in each part, and those in any of them.
static CHANGED_IN_PATH: ByteSet = all_but!("'");
static CHANGED_IN_QUERY: ByteSet = all_but!("\\^`{}");
static CHANGED_IN_FRAGMENT: ByteSet = all_but!("#'\\^{}");
static CHANGED_SOMEWHERE: ByteSet = all_but!("#");

static NOT_IN_PLAIN_HOST: ByteSet =
    ByteSet::of(b"abcdefghijklmnopqrstuvwxyz0123456789-_.").complement();

/// What starts a dot segment, also one that is escaped.
static DOT_OR_PERCENT: ByteSet = ByteSet::of(b".%");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// A browser would leave the URL unchanged.
    Settled,
    /// No byte needs escaping, but the URL may be relative, lack a path or have dot segments.
    Plain,
    Declined,
}

/// Appends the form of each row.
pub(super) struct Forms<'a> {
    pub text: &'a [u8],
    pub columns: &'a Columns,
    pub out: &'a mut Vec<Form>,
}

impl Scan for Forms<'_> {
    type Output = ();

    fn scalar(self) {
        self.out.extend(self.columns.rows(self.text).map(|url| form_of(&url)));
    }

    #[inline(always)]
    fn vector(self, vectors: impl Vectors) {
        let Self { text, columns, out } = self;
        out.reserve(columns.len());
        for url in columns.rows(text) {
            let offset = url.text().as_ptr().addr() - text.as_ptr().addr();
            let form = form_from_masks(vectors, &url, &text[offset..]);
            out.push(form.unwrap_or_else(|| form_of(&url)));
        }
    }
}

/// The reference, a byte at a time.
#[inline(never)]
fn form_of(url: &Url<'_>) -> Form {
    let lacks = |part: Option<&[u8]>, set: &ByteSet| {
        !part.unwrap_or_default().iter().any(|&byte| set.contains(byte))
    };
    let (host, path) = (url.host(), url.path());
    let last_label = host.and_then(|host| host.rsplit(|&byte| byte == b'.').next());
    let is_plain = has_plain_head(url, last_label.unwrap_or_default())
        && lacks(host, &NOT_IN_PLAIN_HOST)
        && lacks(Some(path), &CHANGED_IN_PATH)
        && lacks(url.query(), &CHANGED_IN_QUERY)
        && lacks(url.fragment(), &CHANGED_IN_FRAGMENT)
        && !path.windows(3).any(|escape| escape.eq_ignore_ascii_case(b"%2e"));
    let has_dot_segment =
        || path.split(|&byte| byte == b'/').any(|segment| matches!(segment, b"." | b".."));
    if !is_plain {
        Form::Declined
    } else if is_whole(url) && !has_dot_segment() {
        Form::Settled
    } else {
        Form::Plain
    }
}

/// The fast path. `None` falls back to [`form_of`]. `from_start` is the URL and what follows.
///
/// ```text
/// URL         https://a.example/b/../c?d={}
/// changed     ...........................11    may be at home in their part, as these are
/// segments    ....................1........    a dot or % after a slash, in the path
/// ```
#[inline(always)]
fn form_from_masks(vectors: impl Vectors, url: &Url<'_>, from_start: &[u8]) -> Option<Form> {
    let (cuts, text) = (url.cuts(), url.text());
    if cuts.host_end >= CHUNK {
        return None;
    }
    let first = load(vectors, from_start);
    let in_host = below(cuts.host_end) & !below(cuts.host_start);
    let dots = vectors.equal(first, b'.') & in_host;
    let last_label = (CHUNK - dots.leading_zeros() as usize).max(cuts.host_start)..cuts.host_end;
    let mut suspects = vectors.members(first, &NOT_IN_PLAIN_HOST) & in_host;

    // A relative path starts a segment without a slash.
    let (mut at, mut after_slash) = (0, 1);
    // Two chunks hold most URLs, so this loop's end is easier to predict than if it took one.
    while at < text.len() {
        for _ in 0..2 {
            let chunk = load(vectors, from_start.get(at..).unwrap_or_default());
            let slashes = vectors.equal(chunk, b'/');
            let segments = (slashes << 1 | after_slash) & vectors.members(chunk, &DOT_OR_PERCENT);
            suspects |= segments & below(cuts.path_end.saturating_sub(at));
            suspects |=
                vectors.members(chunk, &CHANGED_SOMEWHERE) & below(text.len().saturating_sub(at));
            (at, after_slash) = (at + CHUNK, slashes >> (CHUNK - 1));
        }
    }
    let form = if is_whole(url) { Form::Settled } else { Form::Plain };
    (suspects == 0 && has_plain_head(url, &text[last_label])).then_some(form)
}

#[inline(always)]
fn load<V: Vectors>(vectors: V, bytes: &[u8]) -> V::Chunk {
    if let Some(chunk) = bytes.first_chunk() {
        return vectors.load(chunk);
    }
    let mut padded = [0; CHUNK];
    padded[..bytes.len()].copy_from_slice(bytes);
    vectors.load(&padded)
}

/// The mask of the first `count` bytes.
#[inline(always)]
fn below(count: usize) -> u64 {
    !u64::MAX.unbounded_shl(count.min(CHUNK) as u32)
}

/// Whether the URL starts with its path, or with `http://`, `https://` or `//` and then a name
/// alone. A host whose last label starts with a letter is no address.
#[inline(always)]
fn has_plain_head(url: &Url<'_>, last_label: &[u8]) -> bool {
    /// The longest name in DNS.
    const MAX_HOST_BYTES: usize = 253;
    let cuts = url.cuts();
    // There is no branch on the scheme, since that would often be mispredicted.
    let start = url.text().first_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes));
    let is_start = |known: &[u8; 8], length: usize| {
        (cuts.host_start == length)
            & ((start ^ u64::from_le_bytes(*known)) << (8 * (8 - length)) == 0)
    };
    let has_plain_start =
        is_start(b"https://", 8) | is_start(b"http://_", 7) | is_start(b"//______", 2);
    cuts.path_start == 0
        || (has_plain_start
            & (cuts.host_end == cuts.path_start)
            & (cuts.host_end - cuts.host_start <= MAX_HOST_BYTES)
            & last_label.first().is_some_and(u8::is_ascii_lowercase))
}

#[inline(always)]
fn is_whole(url: &Url<'_>) -> bool {
    let cuts = url.cuts();
    (cuts.scheme_end > 0) & (cuts.path_start < cuts.path_end)
}

#[cfg(test)]
mod tests {
    use urlslice_core::{Kernel, Tokenizer};

    use super::*;

    #[test]
    fn ordinary_urls_need_no_parser() {
        let text =
            b"https://a.example/b's/.c?d={}#e\nhttp://a.example\n../a?b\nhttp://a.example:1/\n/a b";
        let mut columns = Columns::new();
        Tokenizer::new().split_lines(text, &mut columns).unwrap();
        for kernel in Kernel::variants() {
            let mut forms = Vec::new();
            kernel.scan(Forms { text, columns: &columns, out: &mut forms });
            assert_eq!(
                forms,
                [Form::Settled, Form::Plain, Form::Plain, Form::Declined, Form::Declined]
            );
        }
    }
}
