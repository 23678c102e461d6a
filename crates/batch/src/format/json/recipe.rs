//! Makes columns of the members of JSON records, where a column is not just one of them.

use std::sync::Arc;

use urlslice_core::Reading;

use super::members::{Members, site_within, string_site, text_of};
use crate::format::interface::Escapes;
use crate::format::interface::{EditSite, Parser};
use crate::format::logs::fields::or_null;
use crate::format::logs::generic::{LogColumn, LogReader};
use crate::format::logs::joining::{Joiner, Spelling};
use crate::records::Records;
use crate::settings::Parsing;

pub(super) struct Recipe {
    /// How many members are read.
    pub width: usize,
    pub columns: Vec<ColumnSource>,
    /// The member that holds a log's line, and the reader of those lines.
    pub wrapped: Option<(usize, Arc<LogReader>)>,
    pub inner: Option<InnerRecord>,
    pub reading: Reading,
}

/// A JSON record that a `member` holds as a string, and what is read of it.
pub(super) struct InnerRecord {
    pub member: usize,
    pub members: Members,
    pub width: usize,
}

impl InnerRecord {
    /// Each wanted member, as `of_value` gives it. A container logs more than JSON, so a flaw is no fault.
    fn read<T: Clone>(&self, json: &[u8], of_value: impl Fn(&str) -> Option<T>) -> Vec<Option<T>> {
        let mut values = vec![None; self.width];
        if self.width > 0 {
            let _ = self.members.for_each(json.trim_ascii_end(), &mut |index, value| {
                values[index] = of_value(value)
            });
        }
        values
    }
}

/// Numbers are places among the members.
pub(super) enum ColumnSource {
    Member(usize),
    /// The first that is not null or `-`.
    FirstOf(Vec<usize>, Spelling),
    /// A string in `url`, or else the joined pieces.
    Request {
        url: usize,
        joiner: Box<Joiner>,
    },
    Logged(LogColumn),
    /// Its numbers are places in the [`InnerRecord`].
    Inner(Box<ColumnSource>),
}

/// Has the members of a block read, and then follows the recipe.
pub(super) struct SecondPass {
    pub members: Arc<dyn Parser>,
    pub recipe: Arc<Recipe>,
}

impl Parser for SecondPass {
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        let mut found = Records::default();
        found.reset(text, self.recipe.width);
        self.members.parse(text, options, &mut found);

        let mut malformed = found.malformed.iter().peekable();
        for (row, cells) in found.cells.chunks(found.width).enumerate() {
            records.line_count = found.lines[row];
            records.start_row();
            records.raw.extend(found.raw.get(row));
            match malformed.next_if(|malformed| malformed.row == row) {
                Some(malformed) => records.reject_row(malformed.cause),
                None => self.recipe.make_row(|member| found.bytes(cells[member], text), records),
            }
        }
        (records.line_count, records.fault) = (found.line_count, found.fault);
    }

    fn escapes(&self) -> Escapes {
        Escapes::Json
    }

    fn edit_sites(&self, record: &[u8], column: usize, options: &Parsing) -> Option<Vec<EditSite>> {
        let of_member = |member: usize| self.members.edit_sites(record, member, options)?.pop();
        Some(match &self.recipe.columns[column] {
            ColumnSource::Inner(source) => {
                let Some((inner, line)) = self
                    .recipe
                    .inner
                    .as_ref()
                    .and_then(|inner| Some((inner, of_member(inner.member)?)))
                else {
                    return Some(Vec::new());
                };
                let sites = inner.read(&line.text, |value| string_site(&line.text, value));
                let sites = source.edit_sites(|member| sites[member].clone());
                sites.into_iter().map(|site| site_within(&line, site, record)).collect()
            }
            ColumnSource::Logged(column) => {
                let wrapped = self.recipe.wrapped.as_ref();
                let line = wrapped.and_then(|(member, reader)| Some((of_member(*member)?, reader)));
                let Some((line, reader)) = line else { return Some(Vec::new()) };
                let inner = reader.edit_sites(line.text.trim_ascii_end(), *column);
                inner.into_iter().map(|site| site_within(&line, site, record)).collect()
            }
            source => source.edit_sites(of_member),
        })
    }

    fn reading(&self) -> Reading {
        self.recipe.reading
    }
}

impl ColumnSource {
    /// For a source that is made of members alone.
    fn set<'t>(
        &self,
        records: &mut Records,
        column: usize,
        get: &impl Fn(usize) -> Option<&'t [u8]>,
    ) {
        match self {
            Self::Member(member) => records.set(column, get(*member)),
            Self::FirstOf(members, spelling) => {
                spelling.set(
                    records,
                    column,
                    members.iter().find_map(|&member| or_null(get(member)?)),
                );
            }
            Self::Request { url, joiner } => match get(*url) {
                Some(url) if !url.starts_with(b"{") => records.set(column, Some(url)),
                _ => joiner.set(records, column, get),
            },
            Self::Logged(_) | Self::Inner(_) => {}
        }
    }

    fn edit_sites(&self, of_member: impl Fn(usize) -> Option<EditSite>) -> Vec<EditSite> {
        match self {
            Self::Member(member) => Vec::from_iter(of_member(*member)),
            Self::FirstOf(members, spelling) => members
                .iter()
                .filter_map(|&member| Some(spelling.site(of_member(member)?)))
                .collect(),
            Self::Request { url, joiner } => {
                let joiner = joiner.for_record(|member| Some(of_member(member)?.text));
                of_member(*url).into_iter().chain(joiner.edit_sites(&of_member)).collect()
            }
            Self::Logged(_) | Self::Inner(_) => Vec::new(),
        }
    }
}

impl Recipe {
    fn make_row<'t>(&self, get: impl Fn(usize) -> Option<&'t [u8]>, records: &mut Records) {
        let inner = self.inner.as_ref().map_or(Vec::new(), |inner| {
            inner.read(get(inner.member).unwrap_or_default(), |value| text_of(value).map(Vec::from))
        });
        for (column, source) in self.columns.iter().enumerate() {
            match source {
                ColumnSource::Inner(source) => {
                    source.set(records, column, &|member| inner[member].as_deref())
                }
                source => source.set(records, column, &get),
            }
        }
        if let Some((member, reader)) = &self.wrapped
            && let Some(line) = get(*member)
        {
            self.add_logged(reader, line.trim_ascii_end(), records);
        }
    }

    /// A container logs more than requests, so a line without one is not malformed.
    fn add_logged(&self, reader: &LogReader, line: &[u8], records: &mut Records) {
        let logged = self.columns.iter().enumerate().filter_map(|(cell, source)| match source {
            ColumnSource::Logged(column) => Some((cell, *column)),
            _ => None,
        });
        let columns: Vec<LogColumn> = logged.clone().map(|(_, column)| column).collect();
        let mut fields = reader.fields(&columns, line);
        if columns.first().is_some_and(|&first| reader.read(line, first, &mut fields).is_ok()) {
            logged.for_each(|(cell, column)| reader.set(records, cell, column, &fields));
        }
    }
}
