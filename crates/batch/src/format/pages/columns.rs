//! The columns that describe a link, and where each kept column of a link's row comes from.

/// They hide an input's own columns of these names, which then get `input_` in front.
pub const LINK_COLUMNS: [&str; 4] = ["page", "tag", "rel", "anchor"];

pub(super) const OF_INPUT: &str = "input_";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Page,
    Tag,
    Rel,
    Anchor,
    /// The link itself, in a format without records.
    Url,
    /// The record's cell in the same place.
    Own,
}

impl Role {
    pub fn of(name: &str) -> Self {
        let roles = [Self::Page, Self::Tag, Self::Rel, Self::Anchor];
        LINK_COLUMNS
            .iter()
            .position(|known| known.eq_ignore_ascii_case(name))
            .map_or(Self::Own, |at| roles[at])
    }
}

/// The name of an input's own column, for one that is asked for.
pub(super) fn own_name(name: &str) -> &str {
    name.strip_prefix(OF_INPUT).filter(|own| Role::of(own) != Role::Own).unwrap_or(name)
}
