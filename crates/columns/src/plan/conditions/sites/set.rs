//! Gathers sites from names and files, and tells whether a host lies within one.

use std::path::Path;

use urlslice_batch::Message;

use super::entry::{Site, site};
use super::file::{self, SiteEntries};
use super::names::{SiteNames, SiteNamesBuilder};
use super::ranges::{AddressRange, AddressSet};
use crate::data::TextsBuilder;
use crate::error::Error;
use crate::plan::conditions::operand::quoted;
use crate::plan::conditions::skipped::Skipped;
use crate::spec::Lists;

/// Only this many names are looked for among files. More than that come from a program.
const TYPED_NAMES: usize = 100;

/// The names that are given directly make one list, which is called by this many of them.
const SHOWN_NAMES: usize = 3;

#[derive(Debug)]
pub(crate) struct Sites {
    names: SiteNames,
    addresses: AddressSet,
    /// The name and the addresses of each list.
    lists: Vec<(String, AddressSet)>,
    pub skipped: Vec<Skipped>,
    /// Names that are also files, so that an `@` may be missing.
    files: Vec<String>,
}

/// The sites so far.
#[derive(Default)]
struct Gathering {
    names: SiteNamesBuilder,
    ranges: Vec<AddressRange>,
    /// Each list's name, and where its ranges end.
    lists: Vec<(String, usize)>,
}

impl Gathering {
    fn add(&mut self, SiteEntries { names, ranges }: SiteEntries) {
        self.names.add(&names);
        self.ranges.extend(ranges);
    }

    fn end_list(&mut self, name: String) {
        self.names.all.end_list();
        self.lists.push((name, self.ranges.len()));
    }

    fn finish(self, skipped: Vec<Skipped>, files: Vec<String>) -> Sites {
        let mut start = 0;
        let with_addresses = |(name, end)| {
            (name, AddressSet::new(self.ranges[std::mem::replace(&mut start, end)..end].into()))
        };
        let lists = self.lists.into_iter().map(with_addresses).collect();
        Sites {
            names: self.names.finish(),
            addresses: AddressSet::new(self.ranges),
            lists,
            skipped,
            files,
        }
    }
}

impl Sites {
    /// Each argument is `@FILE`, `@PATTERN`, or names between commas.
    pub fn new(
        arguments: impl IntoIterator<Item: AsRef<str>>,
        lists: &Lists,
    ) -> Result<Self, Error> {
        let (mut all, mut skipped, mut files) = (Gathering::default(), Vec::new(), Vec::new());
        let (mut names, mut ranges, mut shown) = (TextsBuilder::default(), Vec::new(), Vec::new());
        for (index, argument) in arguments.into_iter().enumerate() {
            for piece in pieces(argument.as_ref()) {
                if let Some(path) = piece.strip_prefix('@') {
                    for list in lists.open_all(path)? {
                        skipped.extend(file::read(&list, |found| all.add(found))?);
                        all.end_list(list.spelling());
                    }
                    continue;
                }
                let is_file = index < TYPED_NAMES && Path::new(piece).is_file();
                match site(piece.as_bytes()).ok_or_else(|| no_site(piece, is_file))? {
                    Site::Name(name) => names.push(Some(&name)),
                    Site::Addresses(range) => ranges.push(range),
                }
                files.extend(is_file.then(|| piece.to_owned()));
                if shown.len() <= SHOWN_NAMES {
                    shown.push(if shown.len() < SHOWN_NAMES { piece } else { "..." }.to_owned());
                }
            }
        }
        if !shown.is_empty() {
            all.add(SiteEntries { names: names.finish()?, ranges });
            all.end_list(shown.join(","));
        }
        Ok(all.finish(skipped, files))
    }

    /// Whether the hostname is a site, or lies below one.
    pub fn cover(&self, hostname: &[u8]) -> bool {
        self.names.covering(hostname).next().is_some() || self.addresses.has_host(hostname)
    }

    /// The number of the first list that covers the hostname.
    pub fn first_list(&self, hostname: &[u8]) -> Option<usize> {
        let by_name = self.names.covering(hostname).filter_map(|name| self.names.all.list_of(name));
        by_name.chain(self.lists.iter().position(|(_, own)| own.has_host(hostname))).min()
    }

    pub fn list_names(&self) -> Vec<&str> {
        self.lists.iter().map(|(name, _)| &**name).collect()
    }

    /// Each name and range, as `new` reads it.
    pub fn for_each(&self, mut each: impl FnMut(&str)) {
        self.names.all.for_each(|name| each(&String::from_utf8_lossy(name)));
        self.addresses.texts().for_each(|range| each(&range));
    }

    pub fn hints(&self) -> impl Iterator<Item = Message> {
        self.files.iter().map(|name| {
            Message::new(format!(
                "'{name}' was taken as a host name; to read the file of that name, write '@{name}'"
            ))
        })
    }
}

fn no_site(piece: &str, is_file: bool) -> Error {
    let cause = format!("{} is no host name or range", quoted(piece.as_bytes()));
    Error::Usage(if is_file {
        format!("{cause}; to read that file, write '@{piece}'")
    } else {
        cause
    })
}

/// A file's name may hold commas, and a list of names may end in one.
fn pieces(argument: &str) -> Vec<&str> {
    if argument.starts_with('@') || argument.is_empty() {
        return vec![argument];
    }
    argument.trim_end().split_terminator(',').map(str::trim).collect()
}
