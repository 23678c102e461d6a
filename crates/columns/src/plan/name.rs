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
    /// A field of the URL in this column, as in `referrer:domain`.
    OfColumn(String, Field),
    /// The value in the name of a folder above the file, as in `subset=warc/`.
    Folder,
    AllColumns,
}

pub(crate) const ALL_COLUMNS: &str = "*";

/// The column that has the URL of a link's page.
const PAGE: &str = "page";

impl Name {
    pub fn of_field(typed: String) -> Result<Self, urlslice_parts::Error> {
        Ok(Self { meaning: Meaning::Field(typed.parse()?), typed })
    }

    pub fn of_any(typed: String) -> Self {
        // The first colon that a field follows ends the column's name.
        let of_column = typed.match_indices(':').find_map(|(at, _)| {
            let field = typed[at + 1..]
                .parse::<Field>()
                .ok()
                .filter(|field| field.basis() != Basis::Place)?;
            Some(Meaning::OfColumn(typed[..at].into(), field))
        });
        let other = match of_column {
            Some(meaning) => meaning,
            None if typed == ALL_COLUMNS => Meaning::AllColumns,
            None => Meaning::Column,
        };
        Self { meaning: typed.parse().map_or(other, Meaning::Field), typed }
    }

    /// The field whose rules of comparison hold, of any URL.
    pub fn any_field(&self) -> Option<&Field> {
        let (Meaning::Field(field) | Meaning::OfColumn(_, field)) = &self.meaning else {
            return None;
        };
        Some(field)
    }

    pub fn field(&self) -> Option<&Field> {
        let Meaning::Field(field) = &self.meaning else { return None };
        Some(field)
    }

    /// The input's column that it reads.
    pub fn column(&self) -> Option<&str> {
        match &self.meaning {
            Meaning::Column => Some(&self.typed),
            Meaning::OfColumn(column, _) => Some(column),
            Meaning::Field(_) | Meaning::Folder | Meaning::AllColumns => None,
        }
    }

    pub fn is_of_page(&self) -> bool {
        matches!(&self.meaning, Meaning::OfColumn(column, _) if column == PAGE)
    }

    pub fn is_field_or_of_page(&self) -> bool {
        self.field().is_some() || self.is_of_page()
    }

    /// Whether a column of this very name comes first. Inputs had such columns before these names had
    /// another meaning, and plans that name them must keep working.
    pub fn yields_to_column(&self) -> bool {
        matches!(self.meaning, Meaning::Field(Field::QueryKeys) | Meaning::OfColumn(..))
            && !self.is_of_page()
    }

    /// Whether its cells are brought to lower case where rows are compared.
    pub fn is_folded_in_keys(&self) -> bool {
        matches!(self.any_field(), Some(Field::Scheme | Field::Host))
    }
}

/// The names that the inputs have given another meaning than their spelling suggests.
#[derive(Clone, Debug, Default)]
pub(crate) struct Naming {
    pub columns: Vec<String>,
    pub folders: Vec<String>,
    /// An input with records has been looked at, or no name depends on one.
    pub is_final: bool,
}

impl Naming {
    pub fn is_column(&self, typed: &str) -> bool {
        self.columns.iter().any(|name| name == typed)
    }

    pub fn is_folder(&self, typed: &str) -> bool {
        self.folders.iter().any(|name| name == typed)
    }

    pub fn name(&self, typed: &str) -> Name {
        match typed {
            _ if self.is_column(typed) => Name { typed: typed.into(), meaning: Meaning::Column },
            _ if self.is_folder(typed) => Name { typed: typed.into(), meaning: Meaning::Folder },
            _ => Name::of_any(typed.into()),
        }
    }
}
