//! The types of an input's columns, and whether a later input's fit those of the first.

use urlslice_batch::InputProfile;
use urlslice_batch::schema::{ColumnId, Selector};

use crate::data::Type;
use crate::error::Error;

/// A column of the input.
#[derive(Clone)]
pub(super) struct InputColumn {
    /// As the first input has it. For a value inside a column, it is a path.
    pub name: String,
    pub selector: Selector,
    pub cell_type: Type,
    /// Those of all inputs, where they go to one file.
    #[cfg(feature = "arrays")]
    categories: crate::input::Categories,
}

/// How much of a column's type the output keeps.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Typing {
    Text,
    /// Record batches, each with its own dictionaries.
    #[default]
    Batches,
    /// An Arrow or Parquet file, which merges the dictionaries.
    File,
}

impl InputColumn {
    pub fn new(input: &InputProfile, selector: Selector, id: &ColumnId) -> Self {
        let name = match (&selector, id) {
            (Selector::Name(name), ColumnId::Link(_)) => name.clone(),
            _ => input.schema.name_of(id).into(),
        };
        Self { selector, cell_type: type_of(input, id), ..Self::of_text(&name) }
    }

    /// For a column that no schema has shown.
    pub fn of_text(name: &str) -> Self {
        Self {
            name: name.into(),
            selector: Selector::Name(name.into()),
            cell_type: Type::Text,
            #[cfg(feature = "arrays")]
            categories: crate::input::Categories::default(),
        }
    }

    /// Widens the keys of the column's dictionaries until they can number the categories of
    /// `input` too. This reads the column if its keys are narrow.
    #[cfg_attr(not(feature = "arrays"), expect(unused_variables))]
    fn fit_categories(&mut self, input: &InputProfile, id: &ColumnId) {
        #[cfg(feature = "arrays")]
        if let (Type::Arrow(field), Some(file)) =
            (&self.cell_type, crate::input::ArrowFile::of(input))
        {
            self.categories.add(file, id);
            self.cell_type = Type::Arrow(self.categories.widen(field).into());
        }
    }

    /// The type to encode the column in. Later inputs are [checked](check_against) already.
    pub fn written_type(&self, first: Option<&InputProfile>, typing: Typing) -> Type {
        let mut column = self.clone();
        if let Some(first) = first.filter(|_| typing == Typing::File && self.has_narrow_keys())
            && let Ok([id]) = first.schema.resolve(&[&self.selector]).as_deref()
        {
            column.fit_categories(first, id);
        }
        column.cell_type
    }

    fn has_narrow_keys(&self) -> bool {
        match &self.cell_type {
            #[cfg(feature = "arrays")]
            Type::Arrow(field) => crate::input::Categories::may_overflow(field),
            _ => false,
        }
    }
}

fn type_of(input: &InputProfile, id: &ColumnId) -> Type {
    if let ColumnId::Link(_) = id {
        return Type::Text;
    }
    #[cfg(feature = "arrays")]
    if let Some(file) = crate::input::ArrowFile::of(input) {
        return Type::Arrow(file.field(id));
    }
    if input.description.format.abilities().has_json_cells { Type::Json } else { Type::Text }
}

/// Checks that `other` has these columns of `first`, and with `is_whole` no more. Their types are
/// widened to hold its values too.
pub(super) fn check_against(
    first: &InputProfile,
    other: &InputProfile,
    columns: Vec<&mut InputColumn>,
    is_whole: bool,
    typing: Typing,
) -> Result<(), Error> {
    let (own, theirs) = (&first.description, &other.description);
    if theirs.is_empty || (theirs.has_open_columns && own.has_open_columns) {
        return Ok(());
    }
    let lacking = |name: &str, having: &InputProfile, without: &InputProfile| {
        let (having, without) = (&having.name, &without.name);
        Error::BadColumn(format!("{having} has the column '{name}', and {without} has not"))
    };
    let selectors: Vec<&Selector> = columns.iter().map(|column| &column.selector).collect();
    let ids = other.schema.resolve(&selectors).map_err(|missing| {
        // A column that was renamed is best told by its new name.
        let mut extra =
            other.schema.listed().filter(|(_, name)| is_whole && first.schema.find(name).is_none());
        extra.next().map_or(lacking(missing, first, other), |(_, name)| lacking(name, other, first))
    })?;
    if let Some(name) = other.schema.first_unlisted(&selectors, &ids).filter(|_| is_whole) {
        return Err(lacking(name, other, first));
    }
    for (column, id) in columns.into_iter().zip(ids) {
        let their_type = type_of(other, &id);
        column.cell_type =
            common_type(&column.cell_type, &their_type, typing).ok_or_else(|| {
                let (name, first, second) = (&column.name, &first.name, &other.name);
                let (one, another) = (name_of(&column.cell_type), name_of(&their_type));
                Error::BadColumn(format!(
                    "the column '{name}' is {one} in {first}, but {another} in {second}"
                ))
            })?;
        if typing == Typing::File && column.has_narrow_keys() {
            column.fit_categories(other, &id);
        }
    }
    Ok(())
}

fn name_of(cell_type: &Type) -> String {
    match cell_type {
        #[cfg(feature = "arrays")]
        Type::Arrow(field) => crate::input::type_name(field),
        Type::Json => "JSON".into(),
        _ => "text".into(),
    }
}

/// The type that holds the values of both. JSON holds any.
#[cfg_attr(not(feature = "arrays"), expect(unused_variables))]
fn common_type(own: &Type, other: &Type, typing: Typing) -> Option<Type> {
    match (own, other) {
        (Type::Json, _) => Some(Type::Json),
        #[cfg(feature = "arrays")]
        (Type::Arrow(_), _) | (_, Type::Arrow(_)) => {
            let field_of = |cell_type: &Type| match cell_type {
                Type::Arrow(field) => field.clone(),
                _ => arrow_schema::Field::new("", arrow_schema::DataType::Utf8, true).into(),
            };
            crate::input::common_field(&field_of(own), &field_of(other), typing != Typing::Text)
                .map(Type::Arrow)
        }
        _ => Some(own.clone()),
    }
}
