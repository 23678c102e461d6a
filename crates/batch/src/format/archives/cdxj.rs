//! CDXJ: a web archive index with a JSON object after each key and timestamp.

use urlslice_core::{ByteSet, Vectors};

use super::zipnum;
use crate::error::Fault;
use crate::format::interface::{FormatEntry, Method, Names, Parser, Sample, Setup, Sign};
use crate::format::json::members::{Form, Members, Paths, QuickMembers, QuickReader, names_in};
use crate::format::scanning::chunks::{Chunks, URL_CHUNKS};
use crate::format::scanning::{QuickLines, is_filled, parse_lines, parse_lines_quickly, trim};
use crate::records::{Records, Verdict};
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

const LEADING_NAMES: [&str; 3] = ["urlkey", "timestamp", "record_type"];

fn set_up(sample: &Sample<'_>, options: &Parsing) -> Result<Setup, Fault> {
    if zipnum::is_json(sample) && options.column.is_none() {
        return Err(zipnum::refusal());
    }
    let lines = sample.telling.iter().filter(|line| is_record(line));
    let objects = lines.filter_map(|line| type_and_object(key_and_timestamp(line)?.2));
    let mut names = names_in(objects.map(|(_, object)| object));
    let parser = Cdxj::new(sample, &mut names, options);
    for list in [&mut names.columns, names.keys.get_or_insert_default()] {
        list.splice(..0, ["urlkey".into(), "timestamp".into()]);
    }
    names.url = has_openwayback_names(sample, &names).then(|| "uri".into()).or(names.url);
    Ok(Setup { names, ..Setup::of(parser) })
}

fn has_member(names: &Names, name: &str) -> bool {
    names.columns.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// The header alone does not tell, since some writers put it over the usual names.
fn has_openwayback_names(sample: &Sample<'_>, names: &Names) -> bool {
    !has_member(names, "url")
        && (sample.first_line().starts_with(OPENWAYBACK_HEADER) || has_member(names, "uri"))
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
    /// The columns that come from before the object, each with its place in [`LEADING_NAMES`].
    leading: Vec<(usize, usize)>,
}

impl Cdxj {
    fn new(sample: &Sample<'_>, members: &mut Names, options: &Parsing) -> Self {
        let mut names: Vec<&str> = options.wanted("url").collect();
        if has_openwayback_names(sample, members) {
            members.aliases.push("record_type".into());
            for (usual, theirs) in OPENWAYBACK_NAMES {
                members.aliases.push(usual.into());
                if !has_member(members, usual) {
                    let wanted = names.iter_mut().filter(|name| name.eq_ignore_ascii_case(usual));
                    wanted.for_each(|name| *name = theirs);
                }
            }
        }
        let mut paths = Paths::of_columns(names.iter().copied(), options);
        let is_leading = |&(_, name): &(usize, &&str)| LEADING_NAMES.contains(name);
        let leading: Vec<_> = names.iter().enumerate().filter(is_leading).collect();
        leading.iter().for_each(|&(column, _)| paths.forms[column] = Form::Text);
        let place = |name| LEADING_NAMES.iter().position(|known| known == name);
        members.json_cells = paths.json_cells().collect();
        Self {
            leading: leading
                .iter()
                .filter_map(|&(column, name)| Some((column, place(name)?)))
                .collect(),
            quick: QuickMembers::new(&paths, options.kernel),
            members: Members::new(paths),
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
