//! How a parser is told which columns to read.

/// Stands before the name of an input's column where a field, or another column, has that name.
pub const INPUT_PREFIX: &str = "input_";

/// A column of one input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ColumnId {
    /// Its place in the input's schema.
    Index(usize),
    /// In records that name their own columns: the member with exactly this key.
    Key(String),
    /// A value that may lie inside others, such as `request.url`. Keys match in any case.
    Path(String),
    /// It describes a link, and is no part of the record.
    Link(LinkColumn),
    /// The input has no such column, so every cell is null.
    Absent,
}

/// The columns that describe a link. They hide an input's own columns of the same names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkColumn {
    /// The URL of the page that holds the link.
    Page,
    /// The HTML element.
    Tag,
    /// Its `rel` attribute.
    Rel,
    /// Its text.
    Anchor,
}

impl LinkColumn {
    /// Each with its name.
    pub const ALL: [(&str, Self); 4] =
        [("page", Self::Page), ("tag", Self::Tag), ("rel", Self::Rel), ("anchor", Self::Anchor)];

    pub(super) fn named(name: &str) -> Option<Self> {
        let found = Self::ALL.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, column)| column)
    }
}
