//! What a name in a list of fields, or in a test, stands for.

use urlslice_parts::Field;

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
    AllColumns,
}

pub(super) const ALL_COLUMNS: &str = "*";

/// Stands before the name of an input's column where a field, or another column, has that name.
pub(super) const OF_INPUT: &str = "input_";

impl Name {
    pub fn of_field(typed: String) -> Result<Self, urlslice_parts::Error> {
        Ok(Self { meaning: Meaning::Field(typed.parse()?), typed })
    }

    pub fn of_any(typed: String) -> Self {
        let other = if typed == ALL_COLUMNS { Meaning::AllColumns } else { Meaning::Column };
        Self { meaning: typed.parse().map_or(other, Meaning::Field), typed }
    }

    pub fn field(&self) -> Option<&Field> {
        let Meaning::Field(field) = &self.meaning else { return None };
        Some(field)
    }
}
