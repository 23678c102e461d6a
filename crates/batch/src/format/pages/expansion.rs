//! Turns rows that each hold a page or a text into rows of their links.
//!
//! The format reads its records as ever, with the content in the URL's place. It keeps the wanted
//! columns in their places, and then the page's URL.

use super::columns::{LINK_COLUMNS, OF_INPUT, Role, own_name};
use super::page::Searcher;
use super::rows::LinkRows;
use crate::error::Fault;
use crate::format::interface::Names;
use crate::records::{Malformed, Page, Records};
use crate::settings::Parsing;

/// Where a table has its text, unless a column is named, and where its pages' URLs.
pub(crate) const CONTENT_COLUMNS: [&str; 4] = ["text", "html", "content", "body"];
const PAGE_COLUMNS: [&str; 3] = ["url", "uri", "page"];

#[derive(Debug)]
pub(crate) struct Expansion {
    /// What the format is to read.
    pub inner: Parsing,
    roles: Vec<Role>,
    has_page: bool,
}

/// One record, as its format has read it.
pub(crate) struct LinkSource<'a> {
    pub lines_before: u64,
    pub content: Option<&'a [u8]>,
    /// Where the content starts, from the frame's offset, if it stands there as it is.
    pub position: Option<u64>,
    /// There in an archive.
    pub page: Option<Page>,
    pub raw: Option<&'a [u8]>,
    pub malformed: Option<&'static str>,
}

impl Expansion {
    /// `columns` are those that the input's start has shown.
    pub fn new(options: &Parsing, columns: &[String], is_archive: bool) -> Result<Self, Fault> {
        let first_of = |names: &[&str], other: &str| {
            let own = |name: &&str| columns.iter().find(|own| own.eq_ignore_ascii_case(name));
            names.iter().filter_map(own).find(|own| !own.eq_ignore_ascii_case(other)).cloned()
        };
        let content = match (&options.column, is_archive) {
            (Some(_), true) => {
                return Err(Fault::format("an archive's links are in its pages, not in a column"));
            }
            (None, true) => None,
            (Some(name), false) => Some(name.clone()),
            (None, false) => Some(first_of(&CONTENT_COLUMNS, "").ok_or_else(|| {
                Fault::format("there is no text to search for links").with_advice(
                    "; {column} names a table's column, and {format=text} reads the whole file so",
                )
            })?),
        };
        let page = options
            .page_column
            .clone()
            .or_else(|| first_of(&PAGE_COLUMNS, content.as_deref().unwrap_or_default()));
        // A link's own column has no cell in the record, so another fills its place.
        let filler = page.clone().or(content.clone()).unwrap_or_default();
        let roles: Vec<Role> = options.keep.iter().map(|name| Role::of(name)).collect();
        let asked = |(name, role): (&String, &Role)| {
            if *role == Role::Own { own_name(name).into() } else { filler.clone() }
        };
        let keep = options.keep.iter().zip(&roles).map(asked).chain(page.clone()).collect();
        let inner = Parsing {
            column: content,
            keep,
            links: false,
            wants_content: is_archive,
            ..options.clone()
        };
        Ok(Self { inner, roles, has_page: page.is_some() })
    }

    /// Makes the format's names those of the links' rows.
    pub fn rename(&self, names: &mut Names) {
        names.has_links = true;
        let hidden = names.keys.iter().flatten().filter(|key| Role::of(key) != Role::Own);
        names.aliases.extend(
            hidden
                .map(|key| format!("{OF_INPUT}{key}"))
                .chain(LINK_COLUMNS.map(String::from))
                .collect::<Vec<_>>(),
        );
        names.json_cells.retain(|&cell| {
            cell.checked_sub(1).and_then(|index| self.roles.get(index)) == Some(&Role::Own)
        });
    }

    /// `cell_of` gives a cell of the format's rows, where the content's is the first.
    pub fn add_rows<'t>(
        &self,
        holders: impl Iterator<Item = LinkSource<'t>>,
        cell_of: impl Fn(usize, usize) -> Option<&'t [u8]>,
        records: &mut Records,
    ) {
        let (mut searcher, mut rows) =
            (Searcher::new(&self.inner), LinkRows::new(records, &self.roles));
        let page_column = 1 + self.roles.len();
        for (record, holder) in holders.enumerate() {
            let page = self.has_page.then(|| cell_of(record, page_column)).flatten();
            let content = holder.content.unwrap_or_default();
            let finding = searcher.search(content, holder.page, page.map_or(0, <[u8]>::len));
            let (links, first_row) = (&searcher.links, rows.records.len());
            rows.records.line_count = holder.lines_before;
            if finding.is_damaged {
                rows.records.damaged_pages.push(Some(holder.lines_before));
            }
            if links.all.is_empty() && holder.malformed.is_none() {
                continue;
            }
            // The members that no column names follow the page's URL.
            let own = |column: usize| {
                cell_of(record, column + usize::from(self.has_page && column == page_column))
            };
            rows.start_record(record, holder.raw, page, own);
            if finding.is_page {
                rows.start_page(links.base.as_ref().map(|(base, _)| &base[..]));
            }
            let start =
                holder.position.zip(finding.start).map(|(position, start)| position + start as u64);
            for link in &links.all {
                rows.add_described(links, link, start.map(|start| start + link.position as u64));
            }
            if let Some(cause) = holder.malformed {
                if links.all.is_empty() {
                    rows.add(None, None);
                }
                rows.records.malformed.push(Malformed { row: first_row, cause });
            }
        }
    }

    /// The same, for the records that a parser has `found` in `text`.
    pub fn add_rows_of(&self, found: &mut Records, text: &[u8], records: &mut Records) {
        let cell_of =
            |row: usize, column: usize| found.bytes(found.cells[row * found.width + column], text);
        let mut malformed = found.malformed.iter().peekable();
        let holder = |row: usize| {
            let in_text =
                found.cells[row * found.width].range().filter(|range| range.start < text.len());
            LinkSource {
                lines_before: found.lines[row],
                content: cell_of(row, 0),
                position: found
                    .offsets
                    .get(row)
                    .copied()
                    .unwrap_or(in_text.map(|range| range.start as u64)),
                page: found.pages.get(row).copied().flatten(),
                raw: found.raw.get(row).and_then(|&raw| found.bytes(raw, text)),
                malformed: malformed
                    .next_if(|malformed| malformed.row == row)
                    .map(|malformed| malformed.cause),
            }
        };
        self.add_rows((0..found.len()).map(holder), cell_of, records);
        (records.line_count, records.fault) = (found.line_count, found.fault.take());
    }
}
