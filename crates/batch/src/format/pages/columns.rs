//! Where each kept column of a link's row comes from.

use crate::schema::{ColumnId, LinkColumn, Links, Projection, Schema};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Link(LinkColumn),
    /// The link itself, in a format without records.
    Url,
    /// The record's cell in the same place.
    Own,
}

/// `other` is the role of a column that does not describe the link.
pub(super) fn roles(columns: &Projection, other: Role) -> Vec<Role> {
    let role =
        |id: &ColumnId| if let ColumnId::Link(column) = id { Role::Link(*column) } else { other };
    columns.cells[1..].iter().map(|cell| role(&cell.id)).collect()
}

/// The schema of text, HTML and sitemaps, which have links and nothing else.
pub(super) fn schema_of_document() -> Schema {
    let mut schema = Schema::new(["url"]).with_url("url");
    schema.links = Links::OfDocument;
    schema.number(0..0);
    schema
}
