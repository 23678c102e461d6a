//! Turns rows that each hold a page or a text into rows of their links.
//!
//! The format reads its records as ever, with the content in the URL's place. It keeps the wanted
//! columns in their places, and then the page's URL.

use super::columns::{Role, roles};
use super::page::Searcher;
use super::rows::LinkRows;
use crate::schema::{Projection, Schema};

use crate::records::{Malformed, Page, Records};
use crate::settings::Parsing;

#[derive(Debug)]
pub(crate) struct Expansion {
    /// The number of cells in the format's own rows.
    pub width: usize,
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
    /// `columns` are those of the links' rows.
    pub fn new(columns: &Projection, schema: &Schema) -> Self {
        let (width, has_page) = (columns.of_records(schema).width(), schema.has_page());
        Self { width, roles: roles(columns, Role::Own), has_page }
    }

    /// `cell_of` gives a cell of the format's rows, where the content's is the first.
    pub fn add_rows<'t>(
        &self,
        sources: impl Iterator<Item = LinkSource<'t>>,
        cell_of: impl Fn(usize, usize) -> Option<&'t [u8]>,
        options: &Parsing,
        records: &mut Records,
    ) {
        let (mut searcher, mut rows) =
            (Searcher::new(options), LinkRows::new(records, &self.roles));
        let page_column = 1 + self.roles.len();
        for (record, source) in sources.enumerate() {
            let page = self.has_page.then(|| cell_of(record, page_column)).flatten();
            let content = source.content.unwrap_or_default();
            let finding = searcher.search(content, source.page, page.map_or(0, <[u8]>::len));
            let (links, first_row) = (&searcher.links, rows.records.len());
            rows.records.line_count = source.lines_before;
            if finding.is_damaged {
                rows.records.damaged_pages.push(Some(source.lines_before));
            }
            let is_linkless = links.all.is_empty() && source.malformed.is_none();
            if is_linkless && !options.request.wants_linkless {
                continue;
            }
            // The members that no column names follow the page's URL.
            let own = |column: usize| {
                cell_of(record, column + usize::from(self.has_page && column == page_column))
            };
            rows.start_record(record, source.raw, page, own);
            if is_linkless {
                rows.add_placeholder();
            }
            if finding.is_page {
                rows.start_page(links.base.as_ref().map(|(base, _)| &base[..]));
            }
            let start =
                source.position.zip(finding.start).map(|(position, start)| position + start as u64);
            for link in &links.all {
                rows.add_described(links, link, start.map(|start| start + link.position as u64));
            }
            if let Some(cause) = source.malformed {
                if links.all.is_empty() {
                    rows.add(None, None);
                }
                rows.records.malformed.push(Malformed { row: first_row, cause });
            }
        }
    }

    /// The same, for the records that a parser has `found` in `text`.
    pub fn add_rows_of(
        &self,
        found: &mut Records,
        text: &[u8],
        options: &Parsing,
        records: &mut Records,
    ) {
        let cell_of =
            |row: usize, column: usize| found.bytes(found.cells[row * found.width + column], text);
        let mut malformed = found.malformed.iter().peekable();
        let source = |row: usize| {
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
        self.add_rows((0..found.len()).map(source), cell_of, options, records);
        (records.surplus_rows, records.first_surplus) = (found.surplus_rows, found.first_surplus);
        (records.line_count, records.fault) = (found.line_count, found.fault.take());
    }
}
