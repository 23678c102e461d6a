//! Finds the input's columns that a plan names, by a look at the inputs' starts before the run.

use std::collections::HashMap;

use urlslice_batch::{Description, ErrorKind, Format, Input, LINK_COLUMNS, Message, Reader};
use urlslice_parts::Field;

use super::builder::Plan;
use super::name::{ALL_COLUMNS, Meaning, Name, OF_INPUT, PAGE};
use super::shard::{InputColumn, Metadata, Shard};
use crate::data::Type;
use crate::error::Error;

#[derive(Default)]
pub(crate) struct InputColumns {
    /// By the names in the plan. One that is missing stands for a field.
    pub(super) named: HashMap<String, InputColumn>,
    /// What `*` stands for. A list has nothing but its URLs.
    pub(super) all: Vec<InputColumn>,
    /// With `*`, that of the first input's schema.
    pub(super) metadata: Metadata,
    /// Of the first input that has records.
    description: Option<Description>,
    /// The only input, if that is Parquet.
    #[cfg(feature = "parquet")]
    pub(super) stored: Option<crate::input::Stored>,
    /// An input with records has had all the names.
    pub is_proven: bool,
}

/// What becomes of a name that the first records lack.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unknown {
    Refused,
    /// More inputs are to come, so an empty one proves nothing.
    RefusedUnlessEmpty,
    /// An earlier input has had it.
    Read,
}

impl InputColumns {
    /// Opens no input unless the plan needs it.
    pub fn find(
        plan: &Plan,
        reader: &Reader,
        inputs: &mut [Input],
        unknown: Unknown,
    ) -> Result<Self, Error> {
        let columns = plan
            .names()
            .filter(|name| matches!(name.meaning, Meaning::Column | Meaning::OfPage(_)));
        let of_page = |name: &Name| matches!(name.meaning, Meaning::OfPage(_));
        let names: Vec<_> = columns
            .map(|name| (&name.typed, of_page(name)))
            .chain(plan.sums.iter().map(|name| (name, false)))
            .collect();
        let wants_all = wants_all(plan);
        let mut found = Self::default();
        if names.is_empty() && !wants_all {
            return Ok(found);
        }
        #[cfg(feature = "parquet")]
        let input_count = inputs.len();
        let mut inputs = inputs.iter_mut();
        let mut first = None;
        while first.is_none()
            && let Some(input) = inputs.next()
        {
            first = Some(Shard::open(reader, input, &plan.keep)?)
                .filter(|shard| !shard.description.is_empty);
        }
        for (name, is_of_page) in names {
            let mut find = |name| {
                first
                    .as_mut()
                    .map(|shard| find_column(shard, name))
                    .transpose()
                    .map(Option::flatten)
            };
            if let Some(page) = is_of_page.then(|| find(PAGE)).transpose()?.flatten() {
                found.named.insert(PAGE.into(), page);
                continue;
            }
            let column = find(name)?;
            let is_excused = unknown == Unknown::Read
                || (unknown == Unknown::RefusedUnlessEmpty && first.is_none());
            let column = match (column, name.parse::<Field>()) {
                (Some(column), _) => column,
                (None, Ok(_)) => continue,
                (None, Err(_)) if is_of_page && is_excused => {
                    found.named.insert(PAGE.into(), InputColumn::of_text(PAGE));
                    continue;
                }
                (None, Err(_)) if is_of_page => {
                    let cause = format!(
                        "'{name}' is a field of a link's page, but these rows are no links and have no column '{PAGE}'"
                    );
                    return Err(Error::Usage(cause));
                }
                (None, Err(_)) if is_excused => InputColumn::of_text(name),
                (None, Err(error)) => return Err(no_such_name(&error, first.as_ref())),
            };
            found.named.insert(name.clone(), column);
        }
        let Some(mut first) = first else { return Ok(found) };
        if wants_all {
            (found.all, found.metadata) = first.all_columns(plan.records.is_none())?;
        }
        (found.is_proven, found.description) = (true, Some(first.description.clone()));
        #[cfg(feature = "parquet")]
        if input_count == 1 && !first.description.has_links {
            found.stored = first.stored.clone();
        }

        // A later pipe may not be written to before the first is read.
        let is_typed = |column: &InputColumn| !matches!(column.cell_type, Type::Text | Type::Json);
        let written = plan.fields.iter().filter_map(|name| found.named.get(&name.typed));
        if wants_all || written.clone().any(is_typed) {
            let names: Vec<String> = plan.fields.iter().map(|name| name.typed.clone()).collect();
            for input in inputs.filter(|input| !input.is_stream()) {
                let mut other = Shard::open(reader, input, &plan.keep)?;
                let named = found.named.iter_mut().filter(|(name, _)| names.contains(name));
                let columns = found.all.iter_mut().chain(named.map(|(_, column)| column));
                first.check_against(&mut other, columns.collect(), wants_all)?;
            }
        }
        Ok(found)
    }

    /// Which of all columns is the URL, so that rows can be edited.
    pub(super) fn place_of_url(&self) -> Result<usize, Error> {
        let is_log = |input: &Description| {
            matches!(input.format, Format::Combined | Format::Log | Format::W3c | Format::Zeek)
        };
        let (url, names) = (self.url_column(), || self.all.iter().map(|column| &column.name));
        let place = (names().position(|name| name == url))
            .or_else(|| names().position(|name| name.eq_ignore_ascii_case(url)))
            .or_else(|| url.parse::<usize>().ok()?.checked_sub(1));
        let cause = match place {
            _ if self.description.as_ref().is_some_and(is_log) => {
                "a log is edited only as a log".into()
            }
            Some(place) => return Ok(place),
            None => format!("'{url}' is no column of its own, so rows cannot be edited"),
        };
        Err(Error::Usage(format!("{cause}; ask for the field 'rewritten'")))
    }

    /// Whether the URL is nested in this column.
    pub(super) fn has_url_in(&self, column: &InputColumn) -> bool {
        self.url_column().split_at_checked(column.request.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(&column.request) && rest.starts_with('.')
        })
    }

    fn url_column(&self) -> &str {
        self.description.as_ref().and_then(|input| input.url_column.as_deref()).unwrap_or_default()
    }
}

fn wants_all(plan: &Plan) -> bool {
    plan.fields.iter().any(|name| name.meaning == Meaning::AllColumns)
        || plan.keep.iter().any(|name| name == ALL_COLUMNS)
}

fn find_column(shard: &mut Shard<'_>, name: &str) -> Result<Option<InputColumn>, Error> {
    for request in [Some(name), name.strip_prefix(OF_INPUT)].into_iter().flatten() {
        match shard.types_of(&[request]) {
            Ok(mut found) => {
                return Ok(Some(InputColumn {
                    cell_type: found.types.remove(0),
                    ..InputColumn::of_text(request)
                }));
            }
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::Format | ErrorKind::Io(std::io::ErrorKind::InvalidInput)
                ) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(None)
}

fn no_such_name(error: &urlslice_parts::Error, shard: Option<&Shard<'_>>) -> Error {
    Error::Usage(match shard.map(|shard| (shard.name(), &shard.description)) {
        Some((input, Description { columns, has_links, .. })) if !columns.is_empty() => {
            let of_links = LINK_COLUMNS.iter().filter(|_| *has_links).copied();
            let columns = Vec::from_iter(of_links.chain(columns.iter().map(String::as_str)));
            format!("{error}\nnor has {input} such a column; it has: {}", columns.join(", "))
        }
        _ => error.to_string(),
    })
}

/// Names the columns that a user may have meant, where a field has the same name.
pub(super) fn hidden_columns(plan: &Plan, inputs: &[Description]) -> Option<Message> {
    let is_hidden = |name: &str| {
        inputs.iter().any(|input| {
            let mut in_url = input.url_column.iter().flat_map(|pieces| pieces.split('+'));
            input.columns.iter().any(|column| column == name)
                && !in_url.any(|piece| piece.eq_ignore_ascii_case(name))
        })
    };
    let is_asked_for = |name: &str| {
        wants_all(plan)
            || plan.keep.iter().any(|kept| kept == name)
            || plan.names().any(|other| other.typed == format!("{OF_INPUT}{name}"))
    };
    let is_default = plan.fields.iter().map(|name| &name.typed).eq(Plan::DEFAULT_FIELDS);
    let chosen =
        plan.names().skip(if is_default || !plan.takes_columns { plan.fields.len() } else { 0 });
    let mut fields = chosen
        .filter(|name| name.field().is_some_and(|field| *field != Field::Url))
        .map(|name| &name.typed);
    let name = fields.find(|name| is_hidden(name) && !is_asked_for(name))?;
    Some(Message::new(format!(
        "'{name}' is the URL's field; the input's column of that name is '{OF_INPUT}{name}'"
    )))
}
