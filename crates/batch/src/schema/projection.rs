//! Turns what a run asks for into the ids of one input's columns.

use std::collections::HashMap;

use super::columns::{Links, Schema, Shape};
use super::id::ColumnId;
use crate::error::Fault;
use crate::request::{Request, Selector, UrlNeed};
use crate::settings::Parsing;

/// Where a table has the text to search for links, unless a column is named.
pub(crate) const CONTENT_COLUMNS: [&str; 4] = ["text", "html", "content", "body"];

/// Where it has the URL of each page.
const PAGE_COLUMNS: [&str; 3] = ["url", "uri", "page"];

/// The cells that a parser gives for each record of one input.
#[derive(Clone, Debug)]
pub struct Projection {
    /// The URL, and then each kept column.
    pub cells: Vec<ProjectedCell>,
    /// See [`Request::wants_all`].
    pub wants_all: bool,
}

/// One cell of each row.
#[derive(Clone, Debug)]
pub struct ProjectedCell {
    /// The column that fills it.
    pub id: ColumnId,
    /// See [`KeptColumn::is_typed`](super::KeptColumn::is_typed).
    pub is_typed: bool,
}

impl ProjectedCell {
    pub(crate) fn as_text(id: ColumnId) -> Self {
        Self { id, is_typed: false }
    }
}

impl Projection {
    /// The index of an [absent](ColumnId::Absent) column, which lies beyond any record's end.
    pub(crate) const ABSENT: usize = usize::MAX;

    /// For a format whose columns all have a place in the schema.
    pub(crate) fn indices(&self) -> Vec<usize> {
        let index = |cell: &ProjectedCell| match cell.id {
            ColumnId::Index(index) => index,
            _ => Self::ABSENT,
        };
        self.cells.iter().map(index).collect()
    }

    /// The number of cells in a row.
    pub(crate) fn width(&self) -> usize {
        self.cells.len() + usize::from(self.wants_all)
    }

    /// What the format must read so that the links in its records can get these cells.
    ///
    /// A link's own columns are no part of a record, so the text is read again in their places. The
    /// page's URL, if there is one, comes last.
    pub(crate) fn of_records(&self, schema: &Schema) -> Self {
        let mut cells = self.cells.clone();
        let filler = schema.page.clone().unwrap_or_else(|| cells[0].id.clone());
        for cell in cells.iter_mut().filter(|cell| matches!(cell.id, ColumnId::Link(_))) {
            *cell = ProjectedCell::as_text(filler.clone());
        }
        cells.extend(schema.page.clone().map(ProjectedCell::as_text));
        Self { cells, wants_all: self.wants_all }
    }
}

impl Schema {
    /// Applies the caller's choices: the column of the URLs, or the one to search for links.
    pub(crate) fn configure(&mut self, options: &Parsing, has_pages: bool) -> Result<(), Fault> {
        let searches =
            options.links && self.links == Links::No && !matches!(self.shape, Shape::Empty);
        let content = match &options.column {
            Some(_) if searches && has_pages => {
                return Err(Fault::format("an archive's links are in its pages, not in a column"));
            }
            None if searches && !has_pages => Some(self.content_column()?),
            named => named.clone(),
        };
        if let Some(name) = &content {
            self.choose_url(name)?;
        }
        if searches {
            let is_other =
                |name: &String| !content.iter().any(|own| own.eq_ignore_ascii_case(name));
            let usual =
                PAGE_COLUMNS.iter().filter_map(|name| self.listed_name(name)).find(is_other);
            let page = options.page_column.clone().or(usual);
            self.page = page.map(|name| self.resolve_own(&name)).transpose()?;
            self.links = Links::InRecords;
        }
        Ok(())
    }

    fn choose_url(&mut self, name: &str) -> Result<(), Fault> {
        match self.shape {
            // A list has checked the name against its header.
            Shape::List | Shape::Empty => return Ok(()),
            _ if self.links == Links::OfDocument && !name.eq_ignore_ascii_case("url") => {
                let cause = format!("there is no column '{name}' to search: this is one document");
                return Err(Fault::format(cause));
            }
            // A log's URL may be joined from pieces, even if it has an object of this name.
            Shape::Open(_) if name == "url" => {}
            _ => self.url = Ok(self.resolve_own(name)?),
        }
        self.url_name = Some(name.into());
        Ok(())
    }

    fn content_column(&self) -> Result<String, Fault> {
        CONTENT_COLUMNS.iter().find_map(|name| self.listed_name(name)).ok_or_else(|| {
            Fault::format("there is no text to search for links").with_advice(
                "; {column} names a table's column, and {format=text} reads the whole file so",
            )
        })
    }

    fn listed_name(&self, name: &str) -> Option<String> {
        self.listed().find(|(_, own)| own.eq_ignore_ascii_case(name)).map(|(_, own)| own.into())
    }

    /// Whether the records that are searched for links have a URL of their own.
    pub(crate) fn has_page(&self) -> bool {
        self.page.is_some()
    }

    /// The cells to read for `request`.
    pub(crate) fn project(
        &self,
        request: &Request,
        has_text_records: bool,
    ) -> Result<Projection, Fault> {
        let needs_url = self.has_records && request.url.holds(has_text_records);
        let url = match &self.url {
            Ok(id) => id.clone(),
            Err(cause) if needs_url => return Err(Fault::of_format(cause.clone())),
            Err(_) => ColumnId::Absent,
        };
        let selectors: Vec<_> = request.columns.iter().map(|column| &column.selector).collect();
        let ids = self.resolve(&selectors).map_err(|name| self.missing(name))?;
        if let Some(name) = self.first_unlisted(&selectors, &ids).filter(|_| request.wants_all) {
            let cause = format!(
                "the column '{name}' is not in the first header, which set the columns; name them in place of *"
            );
            return Err(Fault::format(cause));
        }
        let kept = ids.into_iter().zip(&request.columns);
        let kept = kept.map(|(id, column)| ProjectedCell { id, is_typed: column.is_typed });
        // This holds the referrer's place, so that the last cell is in the same place with or without one.
        let spare = (request.is_for_editing && request.wants_all)
            .then(|| ProjectedCell::as_text(url.clone()));
        let cells = [ProjectedCell::as_text(url)].into_iter().chain(kept).chain(spare).collect();
        Ok(Projection { cells, wants_all: request.wants_all })
    }

    /// The id of each selector's column.
    ///
    /// # Errors
    /// With the name of the first column that is missing.
    pub fn resolve<'s>(&self, selectors: &[&'s Selector]) -> Result<Vec<ColumnId>, &'s str> {
        // Each column serves one listed selector at most. Those that match exactly come first, and
        // only what is left may match in another case, so `Name` is never filled from `name` too.
        let mut free: HashMap<Selector, usize> = HashMap::new();
        if selectors.iter().any(|selector| matches!(selector, Selector::Listed { .. })) {
            free.extend(self.listed_selectors().map(|(index, selector)| (selector, index)));
        }
        // A selector comes twice if its column is read both as text and with its type.
        let exact =
            selectors.iter().filter_map(|&selector| Some((selector, free.remove(selector)?)));
        let mut taken: HashMap<&Selector, usize> = exact.collect();
        let mut free: Vec<usize> = free.into_values().collect();
        free.sort_unstable();

        let resolve_one = |&selector: &&'s Selector| match selector {
            Selector::Name(name) => self
                .find(name)
                .map(|(_, id)| id)
                .or_else(|| self.resolve_own(name).ok())
                .ok_or(&**name),
            Selector::OwnName(name) => self.resolve_own(name).or(Err(&**name)),
            Selector::Listed { name, .. } => match (taken.get(selector), &self.shape) {
                (Some(&index), _) => Ok(ColumnId::Index(index)),
                (None, Shape::Open(_)) => Ok(ColumnId::Key(name.clone())),
                (None, Shape::Empty) => Ok(ColumnId::Absent),
                (None, _) => {
                    let is_alike = |&index: &usize| {
                        self.name_of(&ColumnId::Index(index)).eq_ignore_ascii_case(name)
                    };
                    let place = free.iter().position(is_alike).ok_or(&**name)?;
                    Ok(ColumnId::Index(*taken.entry(selector).or_insert(free.remove(place))))
                }
            },
        };
        selectors.iter().map(resolve_one).collect()
    }

    /// The first column that none of the listed selectors has found, given their `ids`. Records that
    /// name their own columns have none, since their other members are read in any case.
    pub fn first_unlisted(&self, selectors: &[&Selector], ids: &[ColumnId]) -> Option<&str> {
        let mut is_read = vec![self.keys().is_some(); self.len()];
        for pair in selectors.iter().zip(ids) {
            if let (Selector::Listed { .. }, &ColumnId::Index(index)) = pair {
                is_read[index] = true;
            }
        }
        self.listed().find(|&(index, _)| !is_read[index]).map(|(_, name)| name)
    }
}

impl UrlNeed {
    pub(crate) fn holds(self, has_text_records: bool) -> bool {
        self == Self::Always || (self == Self::WithoutRecords && !has_text_records)
    }
}
