//! Gathers sites from names and files, and tells whether a host lies within one.

use std::net::Ipv4Addr;
use std::path::Path;

use urlslice_batch::Message;

use super::entry::{Site, site};
use super::file::{self, SiteEntries, Skipped};
use super::ranges::{AddressRange, AddressSet};
use crate::data::{Texts, TextsBuilder};
use crate::error::Error;
use crate::keys::{KeySet, Shards};
use crate::plan::operand::quoted;
use crate::spec::Lists;

/// Only this many names are looked for among files. More than that come from a program.
const TYPED_NAMES: usize = 100;

#[derive(Debug)]
pub(crate) struct Sites {
    names: KeySet,
    longest: usize,
    addresses: AddressSet,
    skipped: Vec<Skipped>,
    /// Names that are also files, so that an `@` may be missing.
    files: Vec<String>,
}

/// The sites so far.
#[derive(Default)]
struct Gathering {
    names: Shards<0>,
    longest: usize,
    ranges: Vec<AddressRange>,
}

impl Gathering {
    fn add(&mut self, SiteEntries { names, ranges }: SiteEntries) {
        self.names.insert_all(&names);
        self.longest = longest(&names).max(self.longest);
        self.ranges.extend(ranges);
    }
}

fn longest(names: &Texts<'_>) -> usize {
    names.spans.iter().map(|span| span.len()).max().unwrap_or(0)
}

fn ask_about_file(name: &str) -> String {
    format!("'{name}' was taken as a host name; to read the file of that name, write '@{name}'")
}

impl Sites {
    /// Each argument is `@FILE`, or names between commas.
    pub fn new(
        arguments: impl IntoIterator<Item: AsRef<str>>,
        lists: &Lists,
    ) -> Result<Self, Error> {
        let (mut all, mut skipped, mut files) = (Gathering::default(), Vec::new(), Vec::new());
        let (mut names, mut ranges) = (TextsBuilder::default(), Vec::new());
        for (index, argument) in arguments.into_iter().enumerate() {
            for piece in pieces(argument.as_ref()) {
                if let Some(path) = piece.strip_prefix('@') {
                    skipped.extend(file::read(&lists.open(path)?, |found| all.add(found))?);
                    continue;
                }
                let is_file = index < TYPED_NAMES && Path::new(piece).is_file();
                match site(piece.as_bytes()) {
                    Some(Site::Name(name)) => names.push(Some(&name)),
                    Some(Site::Addresses(range)) => ranges.push(range),
                    None => {
                        let cause =
                            format!("{} is no host name or range", quoted(piece.as_bytes()));
                        return Err(Error::Usage(match is_file {
                            true => format!("{cause}; to read that file, write '@{piece}'"),
                            false => cause,
                        }));
                    }
                }
                files.extend(is_file.then(|| piece.to_owned()));
            }
        }
        all.add(SiteEntries { names: names.finish()?, ranges });
        let (names, addresses) = (all.names.into(), AddressSet::new(all.ranges));
        Ok(Self { names, longest: all.longest, addresses, skipped, files })
    }

    /// Whether the hostname is a site, or lies below one.
    pub fn cover(&self, hostname: &[u8]) -> bool {
        // Only the end can match, which keeps a name of a million labels linear.
        let end = &hostname[hostname.len().saturating_sub(self.longest + 1)..];
        let is_ipv4 =
            || str::from_utf8(hostname).is_ok_and(|text| text.parse::<Ipv4Addr>().is_ok());
        self.names.contains(hostname)
            || memchr::memchr_iter(b'.', end)
                .any(|dot| self.names.contains(&end[dot + 1..]) && !is_ipv4())
            || self.addresses.has_host(hostname)
    }

    /// Each name and range, as `new` reads it.
    pub fn for_each(&self, mut each: impl FnMut(&str)) {
        self.names.for_each(|name| each(&String::from_utf8_lossy(name)));
        self.addresses.texts().for_each(|range| each(&range));
    }

    /// Fails if a line of any file was skipped.
    pub fn check_complete(&self) -> Result<(), Error> {
        self.skipped.first().map_or(Ok(()), |skipped| Err(Error::BadList(skipped.first.clone())))
    }

    pub fn hints(&self) -> Vec<Message> {
        let skipped = self.skipped.iter().map(|Skipped { lines, first }| {
            let were = if *lines == 1 { "line was" } else { "lines were" };
            Message::new(format!("{first}; {lines} such {were} skipped"))
                .with_advice(" ({strict=true} refuses them)")
        });
        skipped.chain(self.files.iter().map(|name| Message::new(ask_about_file(name)))).collect()
    }
}

/// A file's name may hold commas, and a list of names may end in one.
fn pieces(argument: &str) -> Vec<&str> {
    if argument.starts_with('@') || argument.is_empty() {
        return vec![argument];
    }
    argument.trim_end().split_terminator(',').map(str::trim).collect()
}
