//! The prefixes of `under`: each is a site, and the start of a path and query.
//!
//! A prefix is stored as its hostname and its *tail*, in lower case: `example.com/games`. Filters rule out
//! most URLs by their host and first segment. The others are looked up once for each place where a
//! prefix could end. So the time for a row does not grow with the list.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;
use urlslice_batch::{Block, Message, Reader};
use urlslice_parts::Field;

use super::operand::{is_plain_name, operand};
use super::sites::covering_names;
use super::skipped::{Skipped, Skipping, read_skipping};
use super::values::way_to_read;
use crate::data::{Texts, TextsBuilder};
use crate::error::Error;
use crate::keys::{HashFilter, KeySet, KeySetBuilder};
use crate::spec::ListFile;

/// So many possible prefixes are looked up together.
const BATCH_KEYS: usize = 512;

pub(crate) struct Prefixes {
    /// The sites of the prefixes that have no tail.
    whole_sites: HashFilter,
    /// The site and the [`Segment`] of each other prefix.
    starts: HashFilter,
    seed: RandomState,
    entries: KeySet,
    longest: usize,
    pub skipped: Vec<Skipped>,
    /// About the kinds of file.
    pub doubts: Vec<Message>,
}

#[derive(Default)]
struct Gathering {
    whole_sites: Vec<u64>,
    starts: Vec<u64>,
    seed: RandomState,
    entries: KeySetBuilder,
    longest: usize,
}

/// The prefixes of some lines: their hostnames, and those with their tails.
#[derive(Default)]
struct Entries {
    hosts: TextsBuilder,
    whole: TextsBuilder,
}

impl Entries {
    /// Returns `None` if the line is no prefix.
    fn add(&mut self, line: &[u8]) -> Option<()> {
        // Lists leave the scheme out, and then even a host without a dot comes first.
        let with_slashes;
        let mut url = urlslice_core::split(line);
        if url.host().is_none() && !line.starts_with(b"/") {
            with_slashes = [b"//", line].concat();
            url = urlslice_core::split(&with_slashes[..]);
        }
        let host = url.host()?;
        let host = host.strip_prefix(b"*.").or(host.strip_prefix(b".")).unwrap_or(host);
        let host = operand(&Field::Hostname, host)
            .ok()
            .filter(|name| is_plain_name(name) || name.contains(&b':'))?;
        let cuts = url.cuts();
        let tail = &url.text()[cuts.path_start as usize..cuts.query_end as usize];
        let tail = tail.strip_suffix(b"/").unwrap_or(tail);
        // Fragments are not compared, so `example.com/#/user` would stand for the whole site.
        if tail.is_empty() && url.fragment().is_some_and(|fragment| !fragment.is_empty()) {
            return None;
        }
        self.hosts.push(Some(&host));
        self.whole.push_with(|out| {
            append_entry(&host, tail, out);
            true
        });
        Some(())
    }

    fn finish(self) -> Result<[Texts<'static>; 2], Error> {
        Ok([self.hosts.finish()?, self.whole.finish()?])
    }
}

/// `example.com?q` is the same as `example.com/?q`.
fn append_entry(hostname: &[u8], tail: &[u8], out: &mut Vec<u8>) {
    out.extend_from_slice(hostname);
    out.extend(tail.starts_with(b"?").then_some(b'/'));
    out.extend(tail.iter().map(u8::to_ascii_lowercase));
}

/// The last 16 bytes of a tail's first segment, in lower case. Those of `/Games/x`, `/games?p=2` and `/games` are equal.
type Segment = u128;

#[inline]
fn first_segment(tail: &[u8]) -> Segment {
    let bytes = tail.strip_prefix(b"/").unwrap_or(tail).iter();
    let segment = bytes.take_while(|byte| !matches!(byte, b'/' | b'?' | b'&'));
    segment.fold(0, |all, byte| all << 8 | Segment::from(byte.to_ascii_lowercase()))
}

impl Gathering {
    /// Returns whether there was any prefix.
    fn add(&mut self, [hosts, whole]: [Texts<'_>; 2]) -> bool {
        for (host, entry) in hosts.iter().flatten().zip(whole.iter().flatten()) {
            let site = self.seed.hash_one(host);
            match &entry[host.len()..] {
                [] => self.whole_sites.push(site),
                tail => self.starts.push(self.seed.hash_one((site, first_segment(tail)))),
            }
        }
        self.entries.add(&whole);
        self.longest = whole.spans.iter().map(|span| span.len()).fold(self.longest, usize::max);
        !whole.spans.is_empty()
    }

    fn finish(self, skipped: Vec<Skipped>, doubts: Vec<Message>) -> Prefixes {
        let Self { whole_sites, starts, seed, entries, longest } = self;
        let [whole_sites, starts] =
            [whole_sites, starts].map(|hashes| HashFilter::new(hashes.len(), hashes.into_iter()));
        Prefixes { whole_sites, starts, seed, entries: entries.finish(), longest, skipped, doubts }
    }
}

impl Prefixes {
    /// `None` if the text is no prefix.
    pub fn of_text(text: &str) -> Result<Option<Self>, Error> {
        let (mut entries, mut all) = (Entries::default(), Gathering::default());
        entries.add(text.as_bytes());
        Ok(all.add(entries.finish()?).then(|| all.finish(Vec::new(), Vec::new())))
    }

    pub fn read(files: &[ListFile]) -> Result<Self, Error> {
        let of_block = |block: &Block<'_>, skipping: &mut Skipping| {
            let mut entries = Entries::default();
            for (row, line) in
                block.urls().enumerate().filter_map(|(row, url)| Some((row, url?.text())))
            {
                if entries.add(line).is_none() {
                    skipping.add(block, row, line, "prefix of URLs");
                }
            }
            entries.finish()
        };
        let (mut all, mut skipped, mut doubts) = (Gathering::default(), Vec::new(), Vec::new());
        for file in files {
            let (reader, doubt) = way_to_read(file, "url", Reader::new().comment("#"))?;
            skipped.extend(read_skipping(file, &reader, of_block, |entries| all.add(entries))?);
            all.entries.end_list();
            doubts.extend(doubt);
        }
        Ok(all.finish(skipped, doubts))
    }

    /// For each URL, the number of the first list with a prefix that it is under. A URL is its
    /// hostname, and its path and query.
    #[inline]
    pub fn first_lists<'u>(
        &self,
        urls: impl ExactSizeIterator<Item = (Option<&'u [u8]>, &'u [u8])>,
    ) -> Vec<Option<usize>> {
        let (mut lists, mut candidates) = (vec![None; urls.len()], Candidates::default());
        for (row, (hostname, tail)) in urls.enumerate() {
            let Some(hostname) = hostname else { continue };
            // A tail that is cut short is still longer than any prefix, and so equals none.
            let tail = &tail[..tail.len().min(self.longest + 1)];
            self.for_each_site(hostname, first_segment(tail), |site| {
                candidates.add(row, site, tail)
            });
            if candidates.keys.len() >= BATCH_KEYS {
                candidates.look_up(&self.entries, &mut lists);
            }
        }
        candidates.look_up(&self.entries, &mut lists);
        lists
    }

    /// Calls `each` with the hostname and the names above it, leaving out most that have no prefix with this segment.
    #[inline]
    fn for_each_site(&self, hostname: &[u8], segment: Segment, each: impl FnMut(&[u8])) {
        let may_be_listed = |name: &[u8]| {
            let site = self.seed.hash_one(name);
            self.whole_sites.may_hold(site)
                || self.starts.may_hold(self.seed.hash_one((site, segment)))
        };
        covering_names(hostname, self.longest, may_be_listed).for_each(each);
    }
}

impl std::fmt::Debug for Prefixes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Prefixes").field(&self.entries).finish()
    }
}

/// The prefixes that some URLs would be under, if they were listed.
#[derive(Default)]
struct Candidates {
    text: Vec<u8>,
    /// The row of each, and where it lies in the text.
    keys: Vec<(usize, Range<usize>)>,
}

impl Candidates {
    #[inline]
    fn add(&mut self, row: usize, site: &[u8], tail: &[u8]) {
        let start = self.text.len();
        append_entry(site, tail, &mut self.text);
        let entry = &self.text[start..];
        for length in memchr::memchr3_iter(b'/', b'?', b'&', entry) {
            self.keys.push((row, start..start + length));
        }
        self.keys.push((row, start..self.text.len()));
    }

    /// Notes the first list of each row, and forgets the candidates.
    fn look_up(&mut self, entries: &KeySet, lists: &mut [Option<usize>]) {
        let key_at = |index: usize| &self.text[self.keys[index].1.clone()];
        entries.find_all(self.keys.len(), key_at, |index, list| {
            let first = &mut lists[self.keys[index].0];
            *first = Some(first.map_or(list, |earlier| earlier.min(list)));
        });
        self.text.clear();
        self.keys.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_filters_change_no_answer() {
        let mut random = fastrand::Rng::with_seed(25);
        let mut tail = || {
            let pieces = ["/", "/", "?", "&", "a", "A", "0123456789abcdef"];
            let rest = String::from_iter((0..random.usize(..5)).map(|_| pieces[random.usize(..7)]));
            ["", &format!("/{rest}"), &format!("?{rest}")]
                [random.usize(..8).min(2 - random.usize(..2))]
            .to_owned()
        };
        let spelled = |tail: &str| {
            if tail.starts_with('?') { format!("/{tail}") } else { tail.into() }.to_lowercase()
        };
        for _ in 0..500 {
            let (listed, tails) = (tail(), Vec::from_iter((0..100).map(|_| tail())));
            let prefixes = Prefixes::of_text(&format!("a.example{listed}")).unwrap().unwrap();
            let prefix = spelled(listed.strip_suffix('/').unwrap_or(&listed));
            let found = prefixes
                .first_lists(tails.iter().map(|tail| (Some(&b"w.a.example"[..]), tail.as_bytes())));
            for (tail, list) in tails.iter().zip(found) {
                let goes_on = |rest: &str| rest.is_empty() || rest.starts_with(['/', '?', '&']);
                assert_eq!(
                    list.is_some(),
                    spelled(tail).strip_prefix(&prefix).is_some_and(goes_on),
                    "{tail} under {listed}"
                );
            }
        }
    }
}
