//! CDXJ: a web archive index with a JSON object after each key and timestamp.

use urlslice_core::{ByteSet, Kernel, Vectors};

use super::zipnum;
use crate::error::Fault;
use crate::format::interface::{FormatEntry, Method, Parser, Sample, Setup, Sign};
use crate::format::json::members::{Members, QuickMembers, QuickReader};
use crate::format::json::members::{WantedMembers, keys_in};
use crate::format::scanning::chunks::{Chunks, URL_CHUNKS};
use crate::format::scanning::{QuickLines, is_filled, parse_lines, parse_lines_quickly, trim};
use crate::records::{Records, Verdict};
use crate::schema::{ColumnId, Projection, Schema};
use crate::settings::Parsing;

pub(crate) const CDXJ: FormatEntry = FormatEntry {
    signs: &[
        Sign::Declaration(|sample| sample.first_line().starts_with(OPENWAYBACK_HEADER)),
        Sign::Declaration(zipnum::is_json),
        Sign::Records(is_like),
    ],
    method: Method::Text(set_up),
};

const OPENWAYBACK_HEADER: &[u8] = b"!OpenWayback-CDXJ";

/// The usual names of some members, and OpenWayback's.
const OPENWAYBACK_NAMES: [(&str, &str); 5] =
    [("url", "uri"), ("status", "hsc"), ("mime", "mct"), ("digest", "sha"), ("length", "rle")];

/// The first columns, which stand before the object.
const LEADING_NAMES: [&str; 2] = ["urlkey", "timestamp"];

fn set_up(sample: &Sample<'_>, options: &Parsing) -> Result<Setup, Fault> {
    if zipnum::is_json(sample) && options.column.is_none() {
        return Err(zipnum::refusal());
    }
    let lines = sample.telling.iter().filter(|line| is_record(line));
    let objects = lines.filter_map(|line| type_and_object(key_and_timestamp(line)?.2));
    let (mut keys, mut paths) = keys_in(objects.map(|(_, object)| object));
    let members = keys.clone();
    let has_member = |name: &str| members.iter().any(|key| key.eq_ignore_ascii_case(name));
    // The header alone does not tell, since some writers put it over the usual names.
    let is_openwayback = !has_member("url")
        && (sample.first_line().starts_with(OPENWAYBACK_HEADER) || has_member("uri"));
    for names in [&mut keys, &mut paths] {
        names.splice(..0, LEADING_NAMES.map(String::from));
    }
    let mut schema = Schema::of_members(keys, paths);
    schema.set_outside(0..LEADING_NAMES.len());
    LEADING_NAMES.iter().enumerate().for_each(|(index, name)| schema.prefer(name, index));
    let record_type = schema.add_unlisted("record_type");
    if is_openwayback {
        schema.add_alias("record_type", record_type);
        for (usual, theirs) in OPENWAYBACK_NAMES {
            let index = schema.add_member(theirs);
            schema.add_alias(usual, index);
        }
    }
    schema = schema.with_url(if is_openwayback { "uri" } else { "url" });
    let (own, kernel) = (schema.clone(), options.kernel);
    Ok(Setup::of_lines(schema, move |columns| Cdxj::new(&own, columns, kernel)))
}

fn is_record(line: &[u8]) -> bool {
    is_filled(line) && !matches!(line, [b'!' | b'@', ..])
}

/// What follows key and timestamp: the record's type, which only OpenWayback has, and the object.
fn type_and_object(rest: &[u8]) -> Option<(&[u8], &[u8])> {
    let (words, object) = rest.split_at(memchr::memchr(b'{', rest)?);
    Some((trim(words).rsplit(|&byte| byte == b' ').next()?, object))
}

pub(crate) fn is_like(sample: &Sample<'_>) -> bool {
    sample.has_records_that(Cdxj::fits)
}

/// A line's key, its timestamp, and the rest.
pub(crate) fn key_and_timestamp(line: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    let (key, rest) = line.split_at(memchr::memchr(b' ', line)?);
    let rest = trim(rest);
    let (timestamp, rest) = rest.split_at(rest.iter().position(|byte| b" {".contains(byte))?);
    Some((key, timestamp, trim(rest)))
}

struct Cdxj {
    members: Members,
    quick: Option<QuickMembers>,
    /// The columns that come from before the object, each with its place there.
    leading: Vec<(usize, usize)>,
}

impl Cdxj {
    fn new(schema: &Schema, columns: &Projection, kernel: Kernel) -> Self {
        let place = |id: &ColumnId| match id {
            ColumnId::Index(index) if !schema.is_member(id) => {
                Some(LEADING_NAMES.len().min(*index))
            }
            _ => None,
        };
        let places = columns.cells.iter().map(|cell| place(&cell.id)).enumerate();
        let wanted = WantedMembers::of_columns(schema, columns);
        Self {
            leading: places.filter_map(|(column, place)| Some((column, place?))).collect(),
            quick: QuickMembers::new(&wanted, kernel),
            members: Members::new(wanted),
        }
    }

    fn fits(line: &[u8]) -> bool {
        key_and_timestamp(line).is_some_and(|(key, timestamp, rest)| {
            // Only OpenWayback's keys, such as `(com,example,)/`, are followed by a type.
            let has_type = key.starts_with(b"(") && type_and_object(rest).is_some();
            timestamp.first().is_some_and(u8::is_ascii_digit)
                && (rest.starts_with(b"{") || has_type)
        })
    }

    /// Sets the cells that precede the object, and returns that.
    fn read_fields<'t>(&self, line: &'t [u8], records: &mut Records) -> Option<&'t [u8]> {
        let (key, timestamp, rest) = key_and_timestamp(line)?;
        let (record_type, object) = type_and_object(rest)?;
        for &(column, place) in &self.leading {
            let value = [key, timestamp, record_type][place];
            records.set(column, (!value.is_empty()).then_some(value));
        }
        Some(object)
    }

    fn parse_line(&self, line: &[u8], records: &mut Records) -> Verdict {
        const NO_JSON: &str = "no JSON object follows key and timestamp";
        let object = self.read_fields(trim(line), records).ok_or(NO_JSON)?;
        self.members.read(object, records)
    }
}

struct QuickCdxj<'a> {
    parser: &'a Cdxj,
    objects: QuickReader<'a>,
}

impl QuickLines for QuickCdxj<'_> {
    /// Declines unless the line starts with a key, and its first brace follows a space.
    #[inline(always)]
    fn read(
        &mut self,
        chunks: Chunks<'_, impl Vectors>,
        start: usize,
        records: &mut Records,
    ) -> Option<usize> {
        const BRACE_OR_LINE_END: ByteSet = ByteSet::of(b"{\n");
        let brace = chunks.find_in_steps::<URL_CHUNKS>(&BRACE_OR_LINE_END, start);
        let before = chunks.text.get(start..=brace)?;
        if !before.ends_with(b" {") || matches!(before[0], b' ' | b'\t' | b'!' | b'@') {
            return None;
        }
        if !self.parser.leading.is_empty() {
            self.parser.read_fields(before, records)?;
        }
        self.objects.read(chunks, brace, records)
    }
}

impl Parser for Cdxj {
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        let reference = |text: &[u8], records: &mut Records| {
            parse_lines(text, options, records, is_record, |line, records| {
                self.parse_line(line, records)
            });
        };
        let Some(members) = &self.quick else { return reference(text, records) };
        let quick = QuickCdxj { parser: self, objects: members.reader(text) };
        parse_lines_quickly(text, options, records, quick, &reference);
    }
}
