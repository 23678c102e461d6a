//! What a name in a list of fields, or in a test, stands for.

use urlslice_parts::{Basis, Field};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Name {
    pub typed: String,
    pub meaning: Meaning,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Meaning {
    Field(Field),
    /// It is no field, so it must be a column of the input.
    Column,
    /// A field of the URL in the column `page`, unless the input has only a column of this very name.
    OfPage(Field),
    AllColumns,
}

pub(crate) const ALL_COLUMNS: &str = "*";

/// The column that has the URL of a link's page.
pub(crate) const PAGE: &str = "page";

impl Name {
    pub fn of_field(typed: String) -> Result<Self, urlslice_parts::Error> {
        Ok(Self { meaning: Meaning::Field(typed.parse()?), typed })
    }

    pub fn of_any(typed: String) -> Self {
        let of_page = typed.strip_prefix("page:").and_then(|name| name.parse::<Field>().ok());
        let other = match of_page.filter(|field| field.basis() != Basis::Place) {
            Some(field) => Meaning::OfPage(field),
            None if typed == ALL_COLUMNS => Meaning::AllColumns,
            None => Meaning::Column,
        };
        Self { meaning: typed.parse().map_or(other, Meaning::Field), typed }
    }

    /// The field whose rules of comparison hold, of any URL.
    pub fn any_field(&self) -> Option<&Field> {
        let (Meaning::Field(field) | Meaning::OfPage(field)) = &self.meaning else { return None };
        Some(field)
    }

    pub fn field(&self) -> Option<&Field> {
        let Meaning::Field(field) = &self.meaning else { return None };
        Some(field)
    }
}
