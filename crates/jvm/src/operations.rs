//! What Java can ask for. `Operation.java` lists the same, in the same order.

use std::sync::LazyLock;

use urlslice_columns::{Error, Prepared, Spec};
use urlslice_native::sql::{self, Call};
use urlslice_native::{Failure, parse_spec};
use urlslice_parts::{Extractor, Field, Value, ValueType};

use crate::answer::Answer;

/// What a `Plan` of Java holds.
pub struct Plan {
    /// With its lists inside.
    spec: Spec,
    prepared: Prepared,
}

pub struct Request<'a> {
    pub plan: Option<&'a Plan>,
    pub first: Option<&'a [u8]>,
    pub second: Option<&'a [u8]>,
}

pub type Operation = fn(&Request<'_>, &mut Answer<'_>) -> Result<(), Failure>;

pub const OPERATIONS: &[Operation] = &[
    prepare,
    serialize,
    headings,
    |request, answer| apply(request, None, answer),
    |request, answer| apply(request, Some(request.second), answer),
    |request, answer| matches(request, None, answer),
    |request, answer| matches(request, Some(request.second), answer),
    field,
    pairs,
    functions,
];

impl Request<'_> {
    fn plan(&self) -> &Plan {
        self.plan.expect("Java passes a plan to this operation")
    }
}

/// Java calls again if an answer does not fit, which would make a second plan. So this one is only the address.
fn prepare(request: &Request<'_>, answer: &mut Answer<'_>) -> Result<(), Failure> {
    let mut spec = parse_spec(request.first.unwrap_or_default())?;
    let prepared = spec.embed_lists()?.prepare()?;
    answer.long(Box::into_raw(Box::new(Plan { spec, prepared })).expose_provenance() as i64);
    Ok(())
}

fn serialize(request: &Request<'_>, answer: &mut Answer<'_>) -> Result<(), Failure> {
    let json = serde_json::to_vec(&request.plan().spec);
    answer.text(json.map_err(|error| Error::Usage(error.to_string()))?);
    Ok(())
}

fn headings(request: &Request<'_>, answer: &mut Answer<'_>) -> Result<(), Failure> {
    for (name, value_type) in request.plan().prepared.headings() {
        answer.text(name);
        answer.text(sql_name(value_type));
    }
    Ok(())
}

#[inline]
fn apply(
    request: &Request<'_>,
    base: Option<Option<&[u8]>>,
    answer: &mut Answer<'_>,
) -> Result<(), Failure> {
    Ok(request.plan().prepared.values_of_one(request.first, base, |value| answer.value(value))?)
}

fn matches(
    request: &Request<'_>,
    base: Option<Option<&[u8]>>,
    answer: &mut Answer<'_>,
) -> Result<(), Failure> {
    answer.value(Value::Boolean(request.plan().prepared.matches_one(request.first, base)?));
    Ok(())
}

/// The field of the first argument that the second names.
fn field(request: &Request<'_>, answer: &mut Answer<'_>) -> Result<(), Failure> {
    static WITHOUT_OPTIONS: LazyLock<Prepared> =
        LazyLock::new(|| sql::prepare(&sql::plan_of("url")).expect("there is such a field"));

    let field: Field = String::from_utf8_lossy(request.second.unwrap_or_default()).parse()?;
    match request.first {
        Some(url) => WITHOUT_OPTIONS.extract([&field], url, |value| answer.value(value)),
        None => answer.value(Value::Null),
    }
    Ok(())
}

fn pairs(request: &Request<'_>, answer: &mut Answer<'_>) -> Result<(), Failure> {
    let url = urlslice_core::split(request.first.unwrap_or_default());
    Extractor::default().for_each_pair(&url, |key, value| {
        answer.text(key);
        answer.text(value);
    });
    Ok(())
}

/// For each SQL function: its name, its `Call.Kind` in Java, the plan or the start of the field's name, and its type.
fn functions(_: &Request<'_>, answer: &mut Answer<'_>) -> Result<(), Failure> {
    for function in sql::functions() {
        let (kind, detail) = match &function.call {
            Call::OfUrl(plan) => ("COLUMN", &**plan),
            Call::OfLink(plan) => ("LINK", &**plan),
            Call::WithKey(start) => ("KEY", *start),
            Call::WithPosition(start) => ("POSITION", *start),
            Call::Pairs => ("PAIRS", ""),
        };
        for text in [&function.name, kind, detail, sql_name(function.result)] {
            answer.text(text);
        }
    }
    Ok(())
}

fn sql_name(value_type: ValueType) -> &'static str {
    match value_type {
        ValueType::Text => "string",
        ValueType::Int32 => "int",
        ValueType::Int64 => "bigint",
        ValueType::Boolean => "boolean",
    }
}
