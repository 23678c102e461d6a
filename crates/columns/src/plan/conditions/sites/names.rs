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
        // Only the end can match, which keeps a name of a million labels linear.
        let end = &hostname[hostname.len().saturating_sub(self.longest + 1)..];
        let is_ipv4 =
            || str::from_utf8(hostname).is_ok_and(|text| text.parse::<Ipv4Addr>().is_ok());
        let above = memchr::memchr_iter(b'.', end).map(|dot| &end[dot + 1..]);
        let own = self.all.contains(hostname).then_some(hostname);
        own.into_iter().chain(above.filter(move |name| self.all.contains(name) && !is_ipv4()))
    }
}
