//! Finds the input's columns that a plan names, in the schema of the first input that has records.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;

use urlslice_batch::schema::{ColumnId, INPUT_PREFIX, LinkColumn, Selector};
use urlslice_batch::{Description, Input, InputProfile, Message, Reader};
use urlslice_parts::Field;

use super::goal::Goal;
use super::shards::{InputColumn, Typing, check_against};
use crate::data::Type;
use crate::error::Error;
use crate::plan::{Meaning, Name, Plan};

#[derive(Default)]
pub(crate) struct InputColumns {
    /// By the names in the plan. One that is missing stands for a field.
    pub(super) named: HashMap<String, InputColumn>,
    /// What `*` stands for. A list has nothing but its URLs.
    pub(super) all: Vec<InputColumn>,
    /// The first input that has records.
    pub first: Option<Arc<InputProfile>>,
    pub(super) is_only_input: bool,
    pub(super) typing: Typing,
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

/// Whether the first input stays open once its schema is known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Opening {
    ForRun,
    ForSchema,
}

impl InputColumns {
    /// Opens no input unless the plan names a column. `reader` is the [goal's](Goal::reader).
    pub fn of_inputs(
        goal: &Goal,
        reader: &Reader,
        inputs: Vec<&mut Input>,
        unknown: Unknown,
        opening: Opening,
        typing: Typing,
    ) -> Result<Self, Error> {
        if goal.names().all(|name| name.column().is_none())
            && goal.plan.spec.sum.is_empty()
            && !goal.wants_all()
        {
            return Ok(Self::default());
        }
        let is_only_input = inputs.len() == 1;
        let (mut inputs, mut first) = (inputs.into_iter().enumerate(), None);
        while first.is_none()
            && let Some((index, input)) = inputs.next()
        {
            // Thousands of shards may be empty, so only the very first is held open.
            let stays_open = index == 0 && opening == Opening::ForRun;
            let profile = if stays_open { reader.open(input) } else { reader.peek(input) }?;
            first = Some(profile).filter(|profile| !profile.description.is_empty);
        }
        let mut found = Self { is_only_input, typing, ..Self::of_schema(goal, first, unknown)? };

        let is_written = |typed: &String| goal.fields.iter().any(|name| name.typed == *typed);
        let has_type = |column: &InputColumn| !matches!(column.cell_type, Type::Text | Type::Json);
        let writes_types =
            found.named.iter().any(|(name, column)| is_written(name) && has_type(column));
        let Some(first) = found.first.as_ref().filter(|_| goal.wants_all() || writes_types) else {
            return Ok(found);
        };
        // A later pipe may not be written to before the first is read.
        for (_, input) in inputs.filter(|(_, input)| !input.is_stream()) {
            let named = found.named.iter_mut().filter(|(name, _)| is_written(name));
            let columns = found.all.iter_mut().chain(named.map(|(_, column)| column));
            let other = reader.peek(input)?;
            check_against(first, &other, columns.collect(), goal.wants_all(), typing)?;
        }
        Ok(found)
    }

    /// `first` is `None` if no input has a record.
    pub fn of_schema(
        goal: &Goal,
        first: Option<Arc<InputProfile>>,
        unknown: Unknown,
    ) -> Result<Self, Error> {
        let find = |name: &str| {
            let input = first.as_deref()?;
            input.schema.find(name).map(|(selector, id)| InputColumn::new(input, selector, &id))
        };
        let is_excused =
            unknown == Unknown::Read || (unknown == Unknown::RefusedUnlessEmpty && first.is_none());
        let summed = goal.plan.spec.sum.iter().filter(|name| !goal.plan.naming.is_folder(name));
        let summed = Vec::from_iter(
            summed.map(|name| Name { typed: name.clone(), meaning: Meaning::Column }),
        );
        let mut named = HashMap::new();
        for name in goal.names().chain(&summed) {
            let (Some(wanted), typed) = (name.column(), &*name.typed) else { continue };
            // Without a column `page`, one that is called `page:domain` will do.
            let sought = [wanted].into_iter().chain(name.is_of_page().then_some(typed));
            let found = sought.into_iter().find_map(|name| Some((name, find(name)?)));
            let (name, column) = match (found, typed.parse::<Field>()) {
                (Some(found), _) => found,
                (None, Ok(_)) if goal.plan.spec.sum.contains(&name.typed) => continue,
                (None, Ok(_)) => (wanted, InputColumn::of_text(wanted)),
                (None, Err(_)) if is_excused => (wanted, InputColumn::of_text(wanted)),
                (None, Err(_)) if name.is_of_page() => {
                    return Err(Error::Usage(format!(
                        "'{typed}' is a field of a link's page, but these rows are no links and have no column '{wanted}'"
                    )));
                }
                (None, Err(_)) if wanted != typed => {
                    let cause = format!(
                        "'{typed}' would be a field of the URL in a column, but there is no column '{wanted}'"
                    );
                    return Err(no_such_name(&cause, first.as_deref()));
                }
                (None, Err(error)) => return Err(no_such_name(&error, first.as_deref())),
            };
            named.insert(name.to_owned(), column);
        }
        let all =
            first.as_deref().filter(|_| goal.wants_all()).map(|input| all_columns(goal, input));
        Ok(Self { named, all: all.unwrap_or_default(), first, ..Self::default() })
    }

    /// Which of all columns is the URL, so that rows can be edited.
    pub(super) fn place_of_url(&self, input: &InputProfile) -> Result<usize, Error> {
        let names = || self.all.iter().map(|column| &column.name);
        let place = match input.schema.url() {
            Some(ColumnId::Index(url)) => {
                input.schema.listed().position(|(index, _)| index == *url)
            }
            Some(ColumnId::Path(url)) => (names().position(|name| name == url))
                .or_else(|| names().position(|name| name.eq_ignore_ascii_case(url))),
            _ => None,
        };
        let url = input.description.url_column.as_deref().unwrap_or("url");
        let cause = match place {
            _ if input.description.format.abilities().has_referrers => {
                "a log is edited only as a log".into()
            }
            Some(place) => return Ok(place),
            None => format!("'{url}' is no column of its own, so rows cannot be edited"),
        };
        Err(Error::Usage(format!("{cause}; ask for the field 'rewritten'")))
    }

    /// Whether the URL is nested in this column.
    pub(super) fn has_url_in(&self, column: &InputColumn) -> bool {
        let url = self.first.as_ref().and_then(|input| input.schema.url());
        let Some(ColumnId::Path(path)) = url else { return false };
        path.split_at_checked(column.name.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(&column.name) && rest.starts_with('.')
        })
    }
}

/// A link's own columns come first, unless the rows stand for their records.
fn all_columns(goal: &Goal, input: &InputProfile) -> Vec<InputColumn> {
    let has_links = input.description.has_links && goal.records.is_none();
    let of_links = LinkColumn::ALL.into_iter().filter(|_| has_links);
    let of_links =
        of_links.map(|(name, column)| (Selector::Name(name.into()), ColumnId::Link(column)));
    let own =
        input.schema.listed_selectors().map(|(index, selector)| (selector, ColumnId::Index(index)));
    of_links.chain(own).map(|(selector, id)| InputColumn::new(input, selector, &id)).collect()
}

fn no_such_name(error: &dyn Display, input: Option<&InputProfile>) -> Error {
    Error::Usage(match input.map(|input| (&input.name, &input.description)) {
        Some((input, Description { columns, has_links, .. })) if !columns.is_empty() => {
            let of_links = LinkColumn::ALL.iter().filter(|_| *has_links).map(|&(name, _)| name);
            let columns = Vec::from_iter(of_links.chain(columns.iter().map(String::as_str)));
            format!("{error}\n{input} has no such column either; it has: {}", columns.join(", "))
        }
        _ => error.to_string(),
    })
}

/// Names the columns that a user may have meant, where a field has the same name.
pub(super) fn hidden_columns(goal: &Goal, inputs: &[Description]) -> Option<Message> {
    let is_hidden = |name: &str| {
        inputs.iter().any(|input| {
            let mut in_url = input.url_column.iter().flat_map(|pieces| pieces.split('+'));
            input.columns.iter().any(|column| column == name)
                && !in_url.any(|piece| piece.eq_ignore_ascii_case(name))
        })
    };
    let is_asked_for = |name: &str| {
        goal.wants_all()
            || goal.keep.iter().any(|kept| kept == name)
            || goal.names().any(|other| other.typed == format!("{INPUT_PREFIX}{name}"))
    };
    let is_default = goal.fields.iter().map(|name| &name.typed).eq(Plan::DEFAULT_FIELDS);
    let chosen = goal.names().skip(if is_default || !goal.plan.takes_columns {
        goal.fields.len()
    } else {
        0
    });
    let mut fields = chosen
        .filter(|name| name.field().is_some_and(|field| *field != Field::Url))
        .map(|name| &name.typed);
    let name = fields.find(|name| is_hidden(name) && !is_asked_for(name))?;
    Some(Message::new(format!(
        "'{name}' is the URL's field; the input's column of that name is '{INPUT_PREFIX}{name}'"
    )))
}
