//! One input, as its start shows it: its columns, their types, and whether they fit another's.

use urlslice_batch::{Description, Format, Input, LINK_COLUMNS, Reader};

use super::name::{ALL_COLUMNS, OF_INPUT};
use crate::data::Type;
use crate::error::Error;

/// A column of the input.
#[derive(Clone)]
pub(super) struct InputColumn {
    pub name: String,
    /// What the reader is asked for. That is a number if an earlier column has the same name.
    pub request: String,
    pub cell_type: Type,
}

impl InputColumn {
    pub fn of_text(name: &str) -> Self {
        Self { name: name.into(), request: name.into(), cell_type: Type::Text }
    }
}

/// The keys and values of a schema's metadata.
pub(super) type Metadata = Vec<(String, String)>;

pub(super) struct Shard<'a> {
    reader: Reader,
    input: &'a mut Input,
    pub description: Description,
    /// There if it is Parquet, once types have been asked for.
    #[cfg(feature = "parquet")]
    pub stored: Option<crate::input::Stored>,
}

pub(super) struct Types {
    pub types: Vec<Type>,
    metadata: Metadata,
}

impl<'a> Shard<'a> {
    /// Asking for the `kept` columns may settle that a text is a table.
    pub fn open(reader: &Reader, input: &'a mut Input, kept: &[String]) -> Result<Self, Error> {
        #[cfg(feature = "arrow")]
        let reader = &crate::input::with_columnar(reader.clone());
        let (reader, kept) =
            (reader.clone().keep([""; 0]), kept.iter().filter(|name| *name != ALL_COLUMNS));
        let description = reader
            .describe(input)
            .or_else(|error| reader.clone().keep(kept).describe(input).or(Err(error)))?;
        Ok(Self {
            reader,
            input,
            description,
            #[cfg(feature = "parquet")]
            stored: None,
        })
    }

    pub fn name(&self) -> &str {
        self.input.name()
    }

    /// Fails if one of them is missing.
    pub fn types_of(&mut self, requests: &[&str]) -> Result<Types, urlslice_batch::Error> {
        let mut found = self.types_in_records(requests)?;
        found.types.truncate(requests.len());
        for (own, _) in
            found.types.iter_mut().zip(requests).filter(|(_, name)| self.is_of_link(name))
        {
            *own = Type::Text;
        }
        Ok(found)
    }

    fn is_of_link(&self, name: &str) -> bool {
        self.description.has_links && LINK_COLUMNS.iter().any(|own| own.eq_ignore_ascii_case(name))
    }

    fn types_in_records(&mut self, requests: &[&str]) -> Result<Types, urlslice_batch::Error> {
        let reader = self.reader.clone().keep(requests.iter().copied());
        #[cfg(feature = "arrow")]
        if let (_, Some(glimpse)) = crate::input::describe(&reader, self.input)? {
            #[cfg(feature = "parquet")]
            self.stored.clone_from(&glimpse.stored);
            let schema = glimpse.kept;
            let types = schema.fields().iter().cloned().map(Type::Arrow).collect();
            return Ok(Types { types, metadata: schema.metadata().clone().into_iter().collect() });
        }
        #[cfg(not(feature = "arrow"))]
        reader.describe(self.input)?;
        let is_json =
            matches!(self.description.format, Format::Jsonl | Format::Json | Format::Cdxj);
        Ok(Types {
            types: vec![if is_json { Type::Json } else { Type::Text }; requests.len()],
            metadata: Vec::new(),
        })
    }

    /// Also gives the metadata of the schema. `with_links` puts a link's own columns first.
    pub fn all_columns(&mut self, with_links: bool) -> Result<(Vec<InputColumn>, Metadata), Error> {
        let mut names = self.description.columns.clone();
        let request = |(index, name): (usize, &String)| match names[..index].contains(name) {
            true => (index + 1).to_string(),
            false if self.is_of_link(name) => format!("{OF_INPUT}{name}"),
            false => name.clone(),
        };
        let mut requests: Vec<String> = names.iter().enumerate().map(request).collect();
        if with_links && self.description.has_links {
            for list in [&mut names, &mut requests] {
                list.splice(..0, LINK_COLUMNS.map(String::from));
            }
        }
        let Types { types, metadata } =
            self.types_of(&Vec::from_iter(requests.iter().map(String::as_str)))?;
        let columns = names.into_iter().zip(requests).zip(types);
        Ok((
            columns
                .map(|((name, request), cell_type)| InputColumn { name, request, cell_type })
                .collect(),
            metadata,
        ))
    }

    /// Checks that the `other` has these columns, and with `is_whole` no more. Their types are
    /// widened to hold its values too.
    pub fn check_against(
        &self,
        other: &mut Shard<'_>,
        columns: Vec<&mut InputColumn>,
        is_whole: bool,
    ) -> Result<(), Error> {
        let (own, theirs) = (&self.description, other.description.clone());
        let lacking = |name: &str, having: &str, without: &str| {
            Err(Error::BadColumn(format!(
                "{having} has the column '{name}', and {without} has not"
            )))
        };
        let has = |columns: &[String], name: &str| {
            columns.iter().any(|known| known.eq_ignore_ascii_case(name))
        };
        if theirs.is_empty || (theirs.has_open_columns && own.has_open_columns) {
            return Ok(());
        }
        if is_whole && let Some(name) = theirs.columns.iter().find(|name| !has(&own.columns, name))
        {
            return lacking(name, other.name(), self.name());
        }
        let requests: Vec<&str> = columns.iter().map(|column| &*column.request).collect();
        let found = match other.types_of(&requests) {
            Ok(found) => found,
            Err(error) => {
                let missing =
                    columns.iter().find(|column| other.types_of(&[&column.request]).is_err());
                return lacking(&missing.ok_or(error)?.name, self.name(), other.name());
            }
        };
        for (column, their_type) in columns.into_iter().zip(found.types) {
            column.cell_type = common_type(&column.cell_type, &their_type).ok_or_else(|| {
                let (name, first, second) = (&column.name, self.name(), other.name());
                let (one, another) = (name_of(&column.cell_type), name_of(&their_type));
                Error::BadColumn(format!(
                    "the column '{name}' is {one} in {first}, but {another} in {second}"
                ))
            })?;
        }
        Ok(())
    }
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
