//! Makes a row of each link.

use std::ops::Range;

use super::columns::Role;
use crate::records::{Cell, LinkPlace, Records};
use crate::schema::LinkColumn;
use urlslice_find::{Link, Links};

/// What the links of one record share.
pub(super) struct LinkRows<'a> {
    pub records: &'a mut Records,
    /// For each kept column.
    roles: &'a [Role],
    /// The row so far, with the record's own cells.
    cells: Vec<Cell>,
    place: LinkPlace,
    raw: Option<Cell>,
    /// Where the last link had its tag, rel and anchor. The links of one `srcset` share those.
    described: [Option<Range<usize>>; 3],
}

impl<'a> LinkRows<'a> {
    pub fn new(records: &'a mut Records, roles: &'a [Role]) -> Self {
        Self {
            cells: vec![Cell::NULL; records.width],
            records,
            roles,
            place: LinkPlace::NONE,
            raw: None,
            described: Default::default(),
        }
    }

    /// `own` gives the record's cell for a place in the row.
    #[inline]
    pub fn start_record<'t>(
        &mut self,
        record: usize,
        raw: Option<&[u8]>,
        page: Option<&[u8]>,
        own: impl Fn(usize) -> Option<&'t [u8]>,
    ) {
        self.described = Default::default();
        self.raw = raw.map(|raw| self.records.cell(Some(raw)));
        self.place =
            LinkPlace { record: record as u32, page: self.records.cell(page), ..LinkPlace::NONE };
        for column in 1..self.cells.len() {
            self.cells[column] = match self.roles.get(column - 1).unwrap_or(&Role::Own) {
                Role::Link(LinkColumn::Page) => self.place.page,
                Role::Own => self.records.cell(own(column)),
                _ => Cell::NULL,
            };
        }
    }

    /// For a file whose links are their own records.
    pub fn set_record(&mut self, record: usize) {
        self.place.record = record as u32;
    }

    /// The links that follow are in a page, which has this `<base>`.
    pub fn start_page(&mut self, base: Option<&[u8]>) {
        (self.place.is_in_page, self.place.base) = (true, self.records.cell(base));
    }

    /// The links that follow are resolved against this base, as in a page, or else taken as they are.
    pub fn set_xml_base(&mut self, base: Option<&[u8]>) {
        (self.place.is_in_page, self.place.base) = (base.is_some(), self.records.cell(base));
    }

    /// `position` counts from the frame's offset. Without a URL, the row is one of nulls.
    #[inline]
    pub fn add(&mut self, url: Option<&[u8]>, position: Option<u64>) {
        self.cells[0] = self.records.cell(url);
        let url = self.cells[0];
        self.set(Role::Url, |_| url);
        self.records.lines.push(self.records.line_count);
        self.records.cells.extend_from_slice(&self.cells);
        self.records.raw.extend(self.raw);
        self.records.links.push(LinkPlace { position, ..self.place });
    }

    /// Adds the one row of a record that has no link.
    pub fn add_placeholder(&mut self) {
        self.place.is_placeholder = true;
        self.add(None, None);
    }

    #[inline]
    pub fn add_described(&mut self, links: &Links, link: &Link, position: Option<u64>) {
        let columns = [
            (LinkColumn::Tag, &link.tag),
            (LinkColumn::Rel, &link.rel),
            (LinkColumn::Anchor, &link.anchor),
        ];
        for (index, (column, range)) in columns.into_iter().enumerate() {
            if self.described[index].replace(range.clone()).as_ref() != Some(range) {
                self.set(Role::Link(column), |records| records.cell(links.get(range)));
            }
        }
        self.add(links.get(&link.url), position);
    }

    #[inline(always)]
    fn set(&mut self, role: Role, cell: impl Fn(&mut Records) -> Cell) {
        for (own, _) in self.cells[1..].iter_mut().zip(self.roles).filter(|(_, own)| **own == role)
        {
            *own = cell(self.records);
        }
    }
}
