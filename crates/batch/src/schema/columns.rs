//! The columns that an input has, and finding one by what a user has typed.

use std::collections::HashMap;
use std::fmt::Debug;
use std::ops::Range;
use std::sync::Arc;

use super::id::{ColumnId, INPUT_PREFIX, LinkColumn};
use crate::error::Fault;
use crate::message::Message;
use crate::request::Selector;

/// What an input's start has shown of its columns.
#[derive(Clone, Debug)]
pub struct Schema {
    /// A column's place here is its [`ColumnId::Index`].
    columns: Vec<Column>,
    /// Other names for columns. They outweigh the columns' own names.
    aliases: Vec<(String, usize)>,
    /// The indices that the numbers from 1 stand for.
    numbers: Range<usize>,
    /// The column of the URLs, or why there is none.
    pub(crate) url: Result<ColumnId, Message>,
    /// That column's name for a user, or the names that the URL is joined from.
    pub(crate) url_name: Option<String>,
    /// With `--links`, the column that holds each page's URL.
    pub(super) page: Option<ColumnId>,
    pub(crate) shape: Shape,
    pub(crate) links: Links,
    /// It is a log, so editing a record covers its referrer too.
    pub(crate) is_log: bool,
    /// Its JSON records stand behind the prefix of a container or of syslog.
    pub(crate) has_prefix: bool,
    /// A table with only a header has none, and so needs no column of URLs.
    pub(crate) has_records: bool,
    /// Ends the message about a column that is missing.
    pub(crate) advice: &'static str,
}

#[derive(Clone, Debug)]
struct Column {
    name: String,
    /// `*` includes it. The others, such as a URL that is joined from pieces, must be named.
    is_listed: bool,
    /// In a format of JSON: it stands outside the object, as a CDXJ key does, and so is plain text.
    is_outside: bool,
}

/// Which names an input knows beside those of its columns.
#[derive(Clone, Debug)]
pub(crate) enum Shape {
    /// None.
    Flat,
    /// None, since it has nothing but its URLs.
    List,
    /// Any, since it is empty, as a log is that was just rotated.
    Empty,
    /// Each record names its own columns. These are the keys in the first ones, with their paths.
    Open(Vec<String>),
    /// The paths into its structs, lists and maps.
    Nested(Arc<dyn NestedColumns>),
}

/// Whether an input's rows are links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Links {
    No,
    /// The format itself finds them: it is text, HTML or a sitemap.
    OfDocument,
    /// The format reads a page or a text in the URL's place, and that is searched afterwards.
    InRecords,
}

/// The values inside the columns of a Parquet or Arrow file.
pub trait NestedColumns: Debug + Send + Sync {
    /// Whether a path such as `request.headers.0` leads to a value.
    fn has_path(&self, path: &str) -> bool;

    /// A path to each value, for a message.
    fn paths(&self) -> Vec<String>;
}

impl Schema {
    /// These columns, none of which holds the URL yet.
    pub(crate) fn new(names: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let listed = |name: &str| Column { name: name.into(), is_listed: true, is_outside: false };
        let columns: Vec<_> = names.into_iter().map(|name| listed(name.as_ref())).collect();
        Self {
            numbers: 0..columns.len(),
            columns,
            aliases: Vec::new(),
            url: Ok(ColumnId::Absent),
            url_name: None,
            page: None,
            shape: Shape::Flat,
            links: Links::No,
            is_log: false,
            has_prefix: false,
            has_records: true,
            advice: "",
        }
    }

    /// For a [`Shape::List`] or a [`Shape::Empty`].
    pub(crate) fn without_columns(shape: Shape) -> Self {
        Self { shape, ..Self::new([""; 0]) }
    }

    /// For records that name their own columns. `paths` also has those of inner members.
    pub(crate) fn of_members(keys: Vec<String>, paths: Vec<String>) -> Self {
        Self { shape: Shape::Open(paths), numbers: 0..0, ..Self::new(keys) }
    }

    /// Takes the URLs from the column of this name, unless the caller names another.
    pub(crate) fn with_url(mut self, name: &str) -> Self {
        self.url = self.resolve_own(name).map_err(Fault::into_cause);
        Self { url_name: Some(name.into()), ..self }
    }

    /// As `with_url`, for a column that is known by its place, or else the reason why none is.
    pub(crate) fn with_url_at(mut self, index: Result<usize, Message>) -> Self {
        let column = index.as_ref().ok().and_then(|&index| self.columns.get(index));
        self.url_name = column.map(|column| column.name.clone());
        Self { url: index.map(ColumnId::Index), ..self }
    }

    /// Adds a column that `*` leaves out, and returns its index.
    pub(crate) fn add_unlisted(&mut self, name: &str) -> usize {
        self.columns.push(Column { name: name.into(), is_listed: false, is_outside: true });
        self.columns.len() - 1
    }

    /// Says that these columns are no members of a record's JSON object.
    pub(crate) fn set_outside(&mut self, indices: Range<usize>) {
        self.columns[indices].iter_mut().for_each(|column| column.is_outside = true);
    }

    /// In a format of JSON, whether a column is a member or an item of the record.
    pub(crate) fn is_member(&self, id: &ColumnId) -> bool {
        match id {
            ColumnId::Index(index) => self.columns.get(*index).is_some_and(|own| !own.is_outside),
            ColumnId::Key(_) | ColumnId::Path(_) => true,
            ColumnId::Link(_) | ColumnId::Absent => false,
        }
    }

    /// Takes these columns out of `*`.
    pub(crate) fn unlist(&mut self, indices: Range<usize>) {
        self.columns[indices].iter_mut().for_each(|column| column.is_listed = false);
    }

    /// Makes the numbers from 1 stand for these indices, which may lie beyond the columns.
    pub(crate) fn number(&mut self, indices: Range<usize>) {
        self.numbers = indices;
    }

    /// Gives a column another name, unless that has a meaning already.
    pub(crate) fn add_alias(&mut self, name: &str, index: usize) {
        if self.find_own(name).is_none() {
            self.prefer(name, index);
        }
    }

    /// Adds a member that the first records need not have. `*` leaves it out.
    pub(crate) fn add_member(&mut self, key: &str) -> usize {
        self.columns.push(Column { name: key.into(), is_listed: false, is_outside: false });
        self.columns.len() - 1
    }

    /// Makes a name stand for this column, whatever else has that name.
    pub(crate) fn prefer(&mut self, name: &str, index: usize) {
        self.aliases.push((name.into(), index));
    }

    /// Every name and alias, with its column's index.
    pub(crate) fn names(&self) -> impl Iterator<Item = (&str, usize)> {
        let own = self.columns.iter().enumerate().map(|(index, column)| (&*column.name, index));
        own.chain(self.aliases.iter().map(|(name, index)| (&**name, *index)))
    }

    /// The number of columns, listed or not.
    pub(crate) fn len(&self) -> usize {
        self.columns.len()
    }

    /// The columns that `*` stands for, each with its index.
    pub fn listed(&self) -> impl Iterator<Item = (usize, &str)> {
        let listed = self.columns.iter().enumerate().filter(|(_, column)| column.is_listed);
        listed.map(|(index, column)| (index, &*column.name))
    }

    /// The same columns, each with the selector that finds it in other inputs too.
    pub fn listed_selectors(&self) -> impl Iterator<Item = (usize, Selector)> {
        let mut counts = HashMap::<&str, usize>::new();
        self.listed().map(move |(index, name)| {
            let count = counts.entry(name).or_default();
            *count += 1;
            (index, Selector::Listed { name: name.into(), occurrence: *count - 1 })
        })
    }

    /// The column that the URLs are taken from.
    pub fn url(&self) -> Option<&ColumnId> {
        self.url.as_ref().ok()
    }

    /// The name of a column, or its path.
    pub fn name_of<'a>(&'a self, id: &'a ColumnId) -> &'a str {
        match id {
            ColumnId::Index(index) => self.columns.get(*index).map_or("", |column| &column.name),
            ColumnId::Key(name) | ColumnId::Path(name) => name,
            ColumnId::Link(_) | ColumnId::Absent => "",
        }
    }

    /// Finds the column that a user means by `name`, if the input's start has shown one.
    /// `input_NAME` is the column `NAME`, even where a link's column hides that.
    pub fn find(&self, name: &str) -> Option<(Selector, ColumnId)> {
        let of_link = LinkColumn::named(name).filter(|_| self.links != Links::No);
        if let Some(id) = of_link.map(ColumnId::Link).or_else(|| self.find_own(name)) {
            return Some((Selector::Name(name.into()), id));
        }
        let own = name.strip_prefix(INPUT_PREFIX)?;
        Some((Selector::OwnName(own.into()), self.find_own(own)?))
    }

    /// Whether [`find`](Self::find) gives a column that has been seen, and not just a path that a
    /// later record might have inside one.
    pub fn has_column(&self, name: &str) -> bool {
        match self.find(name) {
            Some((_, ColumnId::Path(path))) if self.keys().is_some() => self.has_member(&path),
            found => found.is_some(),
        }
    }

    /// The index of one of the input's own columns.
    pub(crate) fn index_of(&self, name: &str) -> Option<usize> {
        let ColumnId::Index(index) = self.find_own(name)? else { return None };
        Some(index)
    }

    pub(super) fn find_own(&self, name: &str) -> Option<ColumnId> {
        if let Some(alias) = position_of(name, self.aliases.iter().map(|(alias, _)| &**alias)) {
            return Some(ColumnId::Index(self.aliases[alias].1));
        }
        let by_number = || self.numbers.clone().nth(name.parse::<usize>().ok()?.checked_sub(1)?);
        let by_name = || position_of(name, self.columns.iter().map(|column| &*column.name));
        let path = || ColumnId::Path(name.into());
        match &self.shape {
            Shape::Empty => Some(ColumnId::Absent),
            Shape::Open(_) => self.has_key(name).then(path).or(by_number().map(ColumnId::Index)),
            shape => by_name().or_else(by_number).map(ColumnId::Index).or_else(|| {
                matches!(shape, Shape::Nested(inner) if inner.has_path(name)).then(path)
            }),
        }
    }

    /// As `find_own`, but a record that names its own columns may yet have one that the first lack.
    pub(super) fn resolve_own(&self, name: &str) -> Result<ColumnId, Fault> {
        let later = || self.keys().map(|_| ColumnId::Path(name.into()));
        self.find_own(name).or_else(later).ok_or_else(|| self.missing(name))
    }

    /// Where each record names its own columns: the paths in the first records.
    pub(crate) fn keys(&self) -> Option<&[String]> {
        let Shape::Open(keys) = &self.shape else { return None };
        Some(keys)
    }

    /// Whether one of those keys is on this path, above it or below it.
    fn has_key(&self, path: &str) -> bool {
        self.has_member(path) || self.keys().into_iter().flatten().any(|key| leads_to(key, path))
    }

    /// Whether the first records have a member at this path, or below it.
    pub(crate) fn has_member(&self, path: &str) -> bool {
        self.keys().into_iter().flatten().any(|key| leads_to(path, key))
    }

    /// Whether records name their own columns, and the first ones lack that of the URL.
    pub(crate) fn lacks_url_member(&self) -> bool {
        self.keys().is_some()
            && !self.is_log
            && self.url_name.as_ref().is_some_and(|name| self.find(name).is_none())
    }

    /// The error for a name that is none of the columns.
    pub(crate) fn missing(&self, name: &str) -> Fault {
        let known = match &self.shape {
            Shape::List => {
                let cause = format!("there is no column '{name}': this is a plain list of URLs");
                return Fault::format(cause).with_advice(", or {format} must name its format");
            }
            _ if self.links == Links::OfDocument => {
                LinkColumn::ALL.map(|(name, _)| name).join(", ")
            }
            Shape::Open(keys) => keys.join(", "),
            Shape::Nested(inner) => inner.paths().join(", "),
            Shape::Flat | Shape::Empty => {
                Vec::from_iter(self.listed().map(|(_, name)| name)).join(", ")
            }
        };
        Fault::format(format!("there is no column '{name}'; there are: {known}"))
            .with_advice(self.advice)
    }
}

/// Whether the path `whole` is `start` or goes on from it, in any case.
fn leads_to(start: &str, whole: &str) -> bool {
    whole.split_at_checked(start.len()).is_some_and(|(own, rest)| {
        own.eq_ignore_ascii_case(start) && (rest.is_empty() || rest.starts_with('.'))
    })
}

/// Finds a name as it is spelled, or else in another case.
pub(crate) fn position_of<'a>(
    name: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Option<usize> {
    (names.clone().position(|known| known == name))
        .or_else(|| names.clone().position(|known| known.eq_ignore_ascii_case(name)))
}

/// The names of columns that have none: their numbers, from 1.
pub(crate) fn numbered(width: usize) -> Vec<String> {
    (1..=width).map(|number| number.to_string()).collect()
}
