//! One JSON document: an array of objects, strings or arrays, a HAR file, or indented objects.

use std::ops::Range;
use std::sync::Arc;

use serde::de::IgnoredAny;
use serde_json::Value;

use super::envelope::key_of_records;
use super::framer::DocumentFramer;
use super::members::{Members, text_of};
use super::scanner::{Place, Scanner, records_in};
use super::selection::RecordShape;
use crate::error::Fault;
use crate::format::heuristics::is_link;
use crate::format::interface::{FormatEntry, Method, Parser, Sample, Setup, Sign};
use crate::format::scanning::trim;
use crate::io::Buffer;
use crate::records::{Records, Verdict};
use crate::schema::{Schema, numbered};
use crate::settings::Parsing;

pub(crate) const JSON: FormatEntry = FormatEntry {
    // It outweighs the look of JSON Lines, which its first line may have.
    signs: &[Sign::Declaration(is_like)],
    method: Method::Text(set_up),
};

/// The keys that a HAR file's `log` may start with.
const HAR_KEYS: [&str; 6] = ["version", "creator", "browser", "pages", "entries", "comment"];

/// This much of a document's start, without its white space, shows its kind.
const START_BYTES: usize = 32;

/// Headers of an array of arrays that name the URL's column. Wayback's is `original`.
const URL_NAMES: [&str; 3] = ["url", "original", "uri"];

fn start_of(sample: &Sample<'_>) -> Vec<u8> {
    sample
        .head
        .iter()
        .copied()
        .filter(|byte| !byte.is_ascii_whitespace())
        .take(START_BYTES)
        .collect()
}

fn is_har(start: &[u8]) -> bool {
    let key = start.strip_prefix(br#"{"log":{""#).unwrap_or_default();
    // A tool's own keys start with an underscore.
    key.starts_with(b"_")
        || HAR_KEYS.iter().any(|known| key.starts_with(format!("{known}\"").as_bytes()))
}

fn is_like(sample: &Sample<'_>) -> bool {
    let start = start_of(sample);
    match start[..] {
        [b'[', b'{' | b'"', ..] | [b'[', b'[', b'"', ..] => true,
        [b'[', ..] => matches!(trim(sample.first_line()), b"[" | b"[]" | b"[[]]"),
        [b'{', ..] => {
            let is_indented = |record: &&[u8]| {
                record.contains(&b'\n') && serde_json::from_slice::<IgnoredAny>(record).is_ok()
            };
            trim(sample.first_line()) == b"{"
                || is_har(&start)
                || records_in(sample.head, Place::TopLevel).first().is_some_and(is_indented)
        }
        _ => false,
    }
}

fn place_of_records(sample: &Sample<'_>, options: &Parsing) -> Place {
    let start = start_of(sample);
    // Each line is an array, and so a row.
    let is_row = |line: &&[u8]| line.starts_with(b"[") && cells_of(line).is_some();
    match start[..] {
        [b'[', b'"' | b'0'..=b'9', ..]
            if sample.telling.iter().take(2).filter(|line| is_row(line)).count() == 2 =>
        {
            Place::TopLevel
        }
        [b'[', ..] => Place::InArray,
        _ if is_har(&start) => Place::InMember { key: b"entries".into(), depth: 2 },
        _ => {
            key_of_records(sample, options).map_or(Place::TopLevel, |key| Place::InEnvelope { key })
        }
    }
}

fn cells_of(array: &[u8]) -> Option<Vec<Value>> {
    serde_json::from_slice(array).ok()
}

fn set_up(sample: &Sample<'_>, options: &Parsing) -> Result<Setup, Fault> {
    let place = place_of_records(sample, options);
    let records = records_in(sample.head, place.clone());
    let (shape, header) = match records.first().and_then(|first| cells_of(first)) {
        Some(first) if !first.is_empty() => shape_of_arrays(&first, &records),
        // Its pages fill the sample.
        _ if is_har(&start_of(sample)) && records.is_empty() => {
            (RecordShape::of_objects(&[br#"{"request": {"url": "/"}}"#], options)?, None)
        }
        _ => (RecordShape::of_objects(&records, options)?, None),
    };
    // Among objects that have no `url`, a few strings are remarks.
    let count = |start: &[u8]| records.iter().filter(|record| record.starts_with(start)).count();
    let has_url =
        shape.schema.keys().into_iter().flatten().any(|key| key.eq_ignore_ascii_case("url"));
    let are_remarks = !has_url && count(b"{") > count(b"\"");
    Ok(Setup::framed(shape.schema.clone(), move |options| {
        let selection = shape.select(options.columns);
        let reader = Arc::new(RecordReader {
            members: Members::new(selection.wanted.clone()),
            takes_strings: selection.wanted.paths[0].0 == "url" && !are_remarks,
            header,
        });
        let new_parser = move |places| {
            selection.around(Arc::new(DocumentFrame { reader: reader.clone(), places }))
        };
        DocumentFramer {
            scanner: Scanner::new(place),
            new_parser: Box::new(new_parser),
            options: options.parsing.clone(),
            block_bytes: options.block_bytes,
            held: Buffer::default(),
            offset: options.offset,
        }
    }))
}

/// For records that are arrays. The first is a header if it has only names.
fn shape_of_arrays(first: &[Value], records: &[&[u8]]) -> (RecordShape, Option<Vec<u8>>) {
    let is_url = |cell: &Value| cell.as_str().is_some_and(|text| is_link(text.as_bytes()));
    let name_of = |cell: &Value| cell.as_str().filter(|_| !is_url(cell)).map(String::from);
    let header: Option<Vec<String>> = first.iter().map(name_of).collect();
    let row = records.get(usize::from(header.is_some())).and_then(|row| cells_of(row));
    let mut schema = Schema::new(header.clone().unwrap_or_else(|| numbered(first.len())));
    schema.has_records = records.len() > usize::from(header.is_some());
    let url = (URL_NAMES.iter().find_map(|name| schema.index_of(name)))
        .or_else(|| row?.iter().take(first.len()).position(is_url))
        .ok_or_else(|| {
            schema.missing("url").with_advice("; choose one with {column}").into_cause()
        });
    (RecordShape::of_arrays(schema.with_url_at(url)), header.map(|_| records[0].to_vec()))
}

struct RecordReader {
    members: Members,
    /// No member is asked for, so a record that is a string is the URL.
    takes_strings: bool,
    header: Option<Vec<u8>>,
}

impl RecordReader {
    fn read(&self, json: &[u8], records: &mut Records) -> Verdict {
        match json {
            b"null" => {}
            [b'"', ..] => {
                let text = str::from_utf8(json)
                    .ok()
                    .and_then(text_of)
                    .ok_or("this is no valid JSON string")?;
                records.set(0, self.takes_strings.then_some(&text));
            }
            _ => self.members.read_whole(json, records)?,
        }
        Ok(())
    }
}

/// The records of one frame.
struct DocumentFrame {
    reader: Arc<RecordReader>,
    places: Vec<Range<usize>>,
}

impl Parser for DocumentFrame {
    fn parse(&self, text: &[u8], _: &Parsing, records: &mut Records) {
        let line_ends = |text| memchr::memchr_iter(b'\n', text).count() as u64;
        let mut counted = 0;
        for place in &self.places {
            records.line_count += line_ends(&text[counted..place.start]);
            counted = place.start;
            let json = &text[place.clone()];
            if json != b"[]" && Some(json) != self.reader.header.as_deref() {
                records.start_row();
                if let Err(cause) = self.reader.read(json, records) {
                    records.reject_row(cause);
                }
            }
        }
        records.line_count += line_ends(&text[counted..]);
    }
}
