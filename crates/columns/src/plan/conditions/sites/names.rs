//! A set of host names, each of which also stands for the names below it.

use std::net::Ipv4Addr;

use crate::data::Texts;
use crate::keys::{KeySet, KeySetBuilder};

#[derive(Debug)]
pub(crate) struct SiteNames {
    pub all: KeySet,
    longest: usize,
}

#[derive(Default)]
pub(crate) struct SiteNamesBuilder {
    pub all: KeySetBuilder,
    longest: usize,
}

impl SiteNamesBuilder {
    pub fn add(&mut self, names: &Texts<'_>) {
        self.all.add(names);
        self.longest = names.spans.iter().map(|span| span.len()).fold(self.longest, usize::max);
    }

    pub fn finish(self) -> SiteNames {
        SiteNames { all: self.all.finish(), longest: self.longest }
    }
}

impl SiteNames {
    /// Those in the set that the hostname is, or lies below.
    #[inline]
    pub fn covering<'a>(&self, hostname: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
        covering_names(hostname, self.longest, |name| self.all.contains(name))
    }
}

/// The hostname and the names above it, as far as they are listed. For `a.b.c`, it asks about `a.b.c`, `b.c` and `c`.
/// An IPv4 address has no names above it. No listed name is longer than `longest`.
#[inline]
pub(crate) fn covering_names(
    hostname: &[u8],
    longest: usize,
    is_listed: impl Fn(&[u8]) -> bool,
) -> impl Iterator<Item = &[u8]> {
    // Only the end can match, which keeps a name of a million labels linear.
    let end = &hostname[hostname.len().saturating_sub(longest + 1)..];
    let is_ipv4 = || {
        hostname.last().is_some_and(u8::is_ascii_digit)
            && str::from_utf8(hostname).is_ok_and(|text| text.parse::<Ipv4Addr>().is_ok())
    };
    let above = memchr::memchr_iter(b'.', end).map(|dot| &end[dot + 1..]);
    let own = is_listed(hostname).then_some(hostname);
    own.into_iter().chain(above.filter(move |name| is_listed(name) && !is_ipv4()))
}
