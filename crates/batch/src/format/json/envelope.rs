//! Finds the array of records in a document such as `{"count": 2, "items": [...]}`.

use super::scanner::{Place, Scanner, records_in};
use super::selection::RecordShape;
use crate::format::heuristics::is_absolute;
use crate::format::interface::Sample;
use crate::schema::CONTENT_COLUMNS;
use crate::settings::Parsing;

/// The key of that array. There is none unless the sample shows one object, which has no URL of its
/// own, no member that the caller has named, and just one array with URLs.
pub(crate) fn key_of_records(sample: &Sample<'_>, options: &Parsing) -> Option<Vec<u8>> {
    let (mut scanner, mut tokens) = (Scanner::new(Place::InOnlyObject), Vec::new());
    if is_named_as_lines(sample.name) || scanner.scan(sample.head, &mut tokens).is_err() {
        return None;
    }
    tokens.extend(scanner.start.map(|start| start..sample.head.len()));
    let tokens: Vec<&[u8]> = tokens.into_iter().map(|token| &sample.head[token]).collect();

    let names = options.column.iter().chain(&options.named).map(String::as_str).chain(["url"]);
    let names = names.chain(CONTENT_COLUMNS.into_iter().filter(|_| options.links));
    let mut arrays = Vec::new();
    // A colon is a token too, and takes in a number that follows it without a blank.
    for (index, pair) in tokens.windows(2).enumerate().filter(|(_, pair)| pair[1].starts_with(b":"))
    {
        let key = pair[0].strip_prefix(b"\"")?.strip_suffix(b"\"")?;
        let is_named = |name: &str| {
            [name, name.split('.').next().unwrap_or(name)]
                .iter()
                .any(|name| name.as_bytes().eq_ignore_ascii_case(key))
        };
        if names.clone().any(is_named) {
            return None;
        }
        let value = tokens.get(index + 2).filter(|value| value.starts_with(b"["));
        arrays.extend(value.filter(|array| has_urls(array, options)).map(|_| key));
    }
    let [key] = arrays[..] else { return None };
    let is_log = RecordShape::of_objects(&[sample.head.trim_ascii()], options)
        .is_ok_and(|shape| shape.schema.is_log);
    (!is_log).then(|| key.into())
}

/// A shard of JSON Lines may well have a single record.
fn is_named_as_lines(name: &str) -> bool {
    name.split('.')
        .skip(1)
        .any(|ending| ["jsonl", "ndjson"].iter().any(|own| ending.eq_ignore_ascii_case(own)))
}

fn has_urls(array: &[u8], options: &Parsing) -> bool {
    let records = records_in(array, Place::InArray);
    match records.first() {
        Some([b'"', text @ ..]) => {
            is_absolute(text) || text.windows(3).take(8).any(|three| three == b":\\/")
        }
        Some([b'{', ..]) => RecordShape::of_objects(&records, options).is_ok_and(
            |RecordShape { schema, .. }| {
                schema.is_log || schema.has_member(options.column.as_deref().unwrap_or("url"))
            },
        ),
        _ => false,
    }
}
