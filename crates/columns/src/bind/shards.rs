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
}

impl InputColumn {
    pub fn new(input: &InputProfile, selector: Selector, id: &ColumnId) -> Self {
        let name = match (&selector, id) {
            (Selector::Name(name), ColumnId::Link(_)) => name.clone(),
            _ => input.schema.name_of(id).into(),
        };
        Self { name, selector, cell_type: type_of(input, id) }
    }

    /// For a column that no schema has shown.
    pub fn of_text(name: &str) -> Self {
        Self { name: name.into(), selector: Selector::Name(name.into()), cell_type: Type::Text }
    }
}

fn type_of(input: &InputProfile, id: &ColumnId) -> Type {
    if let ColumnId::Link(_) = id {
        return Type::Text;
    }
    #[cfg(feature = "arrow")]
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
        column.cell_type = common_type(&column.cell_type, &their_type).ok_or_else(|| {
            let (name, first, second) = (&column.name, &first.name, &other.name);
            let (one, another) = (name_of(&column.cell_type), name_of(&their_type));
            Error::BadColumn(format!(
                "the column '{name}' is {one} in {first}, but {another} in {second}"
            ))
        })?;
    }
    Ok(())
}

fn name_of(cell_type: &Type) -> String {
    match cell_type {
        #[cfg(feature = "arrow")]
        Type::Arrow(field) => field.data_type().to_string(),
        Type::Json => "JSON".into(),
        _ => "text".into(),
    }
}

/// The type that holds the values of both. JSON holds any.
fn common_type(own: &Type, other: &Type) -> Option<Type> {
    match (own, other) {
        (Type::Json, _) => Some(Type::Json),
        #[cfg(feature = "arrow")]
        (Type::Arrow(_), _) | (_, Type::Arrow(_)) => {
            let field_of = |cell_type: &Type| match cell_type {
                Type::Arrow(field) => field.clone(),
                _ => arrow_schema::Field::new("", arrow_schema::DataType::Utf8, true).into(),
            };
            crate::input::common_field(&field_of(own), &field_of(other)).map(Type::Arrow)
        }
        _ => Some(own.clone()),
    }
}
