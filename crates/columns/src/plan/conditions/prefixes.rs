//! The prefixes of `under`: each is a site, and the start of a path and query.
//!
//! A prefix is stored as its hostname and its *tail*, in lower case: `example.com/games`. A URL is
//! looked up only if its host is listed, and then once for each place where a prefix could end. So
//! the time for a row does not grow with the list.

use urlslice_batch::{Block, Message, Reader};
use urlslice_parts::Field;

use super::operand::{is_plain_name, operand};
use super::sites::{SiteNames, SiteNamesBuilder};
use super::skipped::{Skipped, Skipping, read_skipping};
use super::values::way_to_read;
use crate::data::{Texts, TextsBuilder};
use crate::error::Error;
use crate::keys::{KeySet, KeySetBuilder};
use crate::spec::ListFile;

#[derive(Debug)]
pub(crate) struct Prefixes {
    hosts: SiteNames,
    entries: KeySet,
    longest: usize,
    pub skipped: Vec<Skipped>,
    /// About the kinds of file.
    pub doubts: Vec<Message>,
}

#[derive(Default)]
struct Gathering {
    hosts: SiteNamesBuilder,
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

impl Gathering {
    /// Returns whether there was any prefix.
    fn add(&mut self, [hosts, whole]: [Texts<'_>; 2]) -> bool {
        self.hosts.add(&hosts);
        self.entries.add(&whole);
        self.longest = whole.spans.iter().map(|span| span.len()).fold(self.longest, usize::max);
        !whole.spans.is_empty()
    }

    fn finish(self, skipped: Vec<Skipped>, doubts: Vec<Message>) -> Prefixes {
        let Self { hosts, entries, longest } = self;
        Prefixes { hosts: hosts.finish(), entries: entries.finish(), longest, skipped, doubts }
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

    /// The number of the first list with a prefix that the URL is under. `tail` is its path and query.
    #[inline]
    pub fn first_list(&self, hostname: &[u8], tail: &[u8], buffer: &mut Vec<u8>) -> Option<usize> {
        self.hosts
            .covering(hostname)
            .filter_map(|site| self.first_on_site(site, tail, buffer))
            .min()
    }

    fn first_on_site(&self, site: &[u8], tail: &[u8], buffer: &mut Vec<u8>) -> Option<usize> {
        // A tail that is cut short is still longer than any prefix, and so equals none.
        buffer.clear();
        append_entry(site, &tail[..tail.len().min(self.longest + 1)], buffer);
        let inner_ends = memchr::memchr3_iter(b'/', b'?', b'&', buffer);
        let prefixes = inner_ends.chain([buffer.len()]).map(|end| &buffer[..end]);
        prefixes
            .filter(|prefix| self.entries.contains(prefix))
            .filter_map(|prefix| self.entries.list_of(prefix))
            .min()
    }
}
