//! The eight positions at which a URL's parts meet.

use std::ops::Range;

/// Where a URL's parts meet, in bytes from its first byte. The cuts never decrease.
///
/// ```text
/// https://kim:pw@example.com:8080/a/b?x=1#top
///      │  │      │          │    │   │   │   └ length
///      │  │      │          │    │   │   └ query_end
///      │  │      │          │    │   └ path_end
///      │  │      │          │    └ path_start
///      │  │      │          └ host_end
///      │  │      └ host_start
///      │  └ authority_start
///      └ scheme_end
/// ```
///
/// With no authority, `authority_start`, `host_start` and `host_end` equal `path_start`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Cuts {
    /// The first `:`, if a letter and then only letters, digits and `+-.` precede it; else 0.
    pub scheme_end: usize,
    /// Just after the `//` that follows the scheme or starts the URL.
    pub authority_start: usize,
    /// Just after the authority's last `@`, if it has one.
    pub host_start: usize,
    /// The first `:` after `host_start`, or after the `]` of a host that starts with `[`.
    pub host_end: usize,
    /// The `/`, `?` or `#` that ends the authority.
    pub path_start: usize,
    /// The first `?` or `#`.
    pub path_end: usize,
    /// The first `#`.
    pub query_end: usize,
    /// The URL's length.
    pub length: usize,
    /// Whether the URL holds a `%`.
    pub escaped: bool,
}

/// A part of a URL that the cuts alone locate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Part {
    /// `https`
    Scheme,
    /// `kim:pw@example.com:8080`
    Authority,
    /// `kim:pw`
    Userinfo,
    /// `example.com`, or `[::1]` with its brackets
    Host,
    /// `8080`
    Port,
    /// `/a/b`; always present
    Path,
    /// `x=1`
    Query,
    /// `top`
    Fragment,
}

impl Cuts {
    /// The bytes of `part` without delimiters, or `None` if it is absent. Absent is not empty.
    #[inline]
    pub fn range(&self, part: Part) -> Option<Range<usize>> {
        let has_authority = self.path_start > self.scheme_end + usize::from(self.scheme_end > 0);
        let (present, range) = match part {
            Part::Scheme => (self.scheme_end > 0, 0..self.scheme_end),
            Part::Authority => (has_authority, self.authority_start..self.path_start),
            Part::Userinfo => (
                self.host_start > self.authority_start,
                self.authority_start..self.host_start.wrapping_sub(1),
            ),
            Part::Host => (has_authority, self.host_start..self.host_end),
            Part::Port => (self.path_start > self.host_end, self.host_end + 1..self.path_start),
            Part::Path => (true, self.path_start..self.path_end),
            Part::Query => (self.query_end > self.path_end, self.path_end + 1..self.query_end),
            Part::Fragment => (self.length > self.query_end, self.query_end + 1..self.length),
        };
        present.then_some(range)
    }

    #[inline(always)]
    pub(crate) fn new(head: Head, tail: Tail, length: usize) -> Self {
        let Head { scheme_end, authority_start, host_start, host_end, path_start } = head;
        let Tail { path_end, query_end, escaped } = tail;
        let ordered = [scheme_end, authority_start, host_start, host_end, path_start, path_end];
        debug_assert!(ordered.is_sorted() && [path_end, query_end, length].is_sorted());
        Self {
            scheme_end,
            authority_start,
            host_start,
            host_end,
            path_start,
            path_end,
            query_end,
            length,
            escaped,
        }
    }
}

/// The cuts up to the path. They depend only on the bytes before `path_end`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Head {
    pub scheme_end: usize,
    pub authority_start: usize,
    pub host_start: usize,
    pub host_end: usize,
    pub path_start: usize,
}

/// The cuts after the path. They depend only on where `?`, `#` and `%` are.
#[derive(Clone, Copy)]
pub(crate) struct Tail {
    pub path_end: usize,
    pub query_end: usize,
    pub escaped: bool,
}

impl Tail {
    /// The tail of a URL with no `?`, `#` or `%`.
    #[inline(always)]
    pub fn empty(length: usize) -> Self {
        Self { path_end: length, query_end: length, escaped: false }
    }
}
