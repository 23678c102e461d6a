//! The SQL functions of every engine, made from the table of fields.

use serde_json::json;
use urlslice_columns::{Error, Prepared};
use urlslice_parts::{Basis, Field, FieldInfo, ValueType};

use crate::border::parse_spec;

/// One function.
pub struct Function {
    /// Such as `url_host`.
    pub name: String,
    /// What it takes and does.
    pub call: Call,
    /// The type of its value, or of a pair's key and value.
    pub result: ValueType,
}

/// What a function takes and does. A plan is in its serialised form, and gives one column.
pub enum Call {
    /// Applies a plan to a URL.
    OfUrl(String),
    /// Applies a plan to a base and a link.
    OfLink(String),
    /// Gives a field of a URL whose name ends in the second argument, a text. This is the name's start, such as `param:`.
    WithKey(&'static str),
    /// The same, with a number.
    WithPosition(&'static str),
    /// Gives the list of a URL's query pairs.
    Pairs,
}

/// One function for each field but the places in a file, and three more.
pub fn functions() -> Vec<Function> {
    let function = |name, call, result| Function { name: format!("url_{name}"), call, result };
    let is_place = |info: &FieldInfo| {
        info.name.parse().is_ok_and(|field: Field| field.basis() == Basis::Place)
    };
    let of_fields = Field::TABLE.iter().filter(|info| !is_place(info)).map(|info| {
        match info.name.split_once(':') {
            None => function(info.name, Call::OfUrl(plan_of(info.name)), info.value_type),
            Some((name, placeholder)) => {
                let call = if placeholder == "N" { Call::WithPosition } else { Call::WithKey };
                function(name, call(&info.name[..=name.len()]), info.value_type)
            }
        }
    });
    let as_browser = json!({"fields": ["rewritten"], "reading": "browser"}).to_string();
    let others = [
        function("params", Call::Pairs, ValueType::Text),
        function("resolve", Call::OfLink(plan_of("resolved")), ValueType::Text),
        function("as_browser", Call::OfUrl(as_browser), ValueType::Text),
    ];
    of_fields.chain(others).collect()
}

/// The serialised plan of one field.
pub fn plan_of(field: &str) -> String {
    json!({"fields": [field]}).to_string()
}

/// Prepares a serialised plan.
///
/// # Errors
/// If it is wrong.
pub fn prepare(plan: &str) -> Result<Prepared, Error> {
    parse_spec(plan.as_bytes())?.plan()?.prepare()
}

/// The field with a position as its argument. There is none at 0, which `url_depth` gives for an empty path.
///
/// # Errors
/// If the position is too large for the field.
pub fn field_at(start: &str, position: i64) -> Result<Option<Field>, Error> {
    Ok((position != 0).then(|| format!("{start}{position}").parse()).transpose()?)
}
