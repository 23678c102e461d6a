//! CDXJ: a web archive index with a JSON object after each key and timestamp.

use urlslice_core::{ByteSet, Vectors};

use super::kit::chunks::{Chunks, URL_CHUNKS};
use super::kit::json::{Members, QuickMembers, QuickReader};
use super::kit::{
    Method, Parser, QuickLines, Sample, Setup, Sign, Spec, is_filled, parse_lines,
    parse_lines_quickly, trim,
};
use crate::records::{Records, Verdict};
use crate::settings::Parsing;

pub(super) const CDXJ: Spec = Spec {
    signs: &[Sign::Records(is_like)],
    method: Method::Text(|_, options| Ok(Setup::of(Cdxj::new(options)))),
};

pub(super) fn is_like(sample: &Sample<'_>) -> bool {
    sample.has_records_that(Cdxj::fits)
}

/// A line's key, its timestamp, and the rest.
pub(super) fn key_and_timestamp(line: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    let (key, rest) = line.split_at(memchr::memchr(b' ', line)?);
    let rest = trim(rest);
    let (timestamp, rest) = rest.split_at(rest.iter().position(|byte| b" {".contains(byte))?);
    Some((key, timestamp, trim(rest)))
}

struct Cdxj {
    members: Members,
    quick: Option<QuickMembers>,
    key_column: Option<usize>,
    timestamp_column: Option<usize>,
}

impl Cdxj {
    fn new(options: &Parsing) -> Self {
        let column = |name| options.wanted("url").position(|wanted| wanted == name);
        let members = Members::new(options.wanted("url"));
        let quick = QuickMembers::new(options.wanted("url"), options.kernel);
        Self { members, quick, key_column: column("urlkey"), timestamp_column: column("timestamp") }
    }

    fn fits(line: &[u8]) -> bool {
        key_and_timestamp(line).is_some_and(|(_, timestamp, json)| {
            timestamp.first().is_some_and(u8::is_ascii_digit) && json.starts_with(b"{")
        })
    }

    fn set_key_and_timestamp(&self, key: &[u8], timestamp: &[u8], records: &mut Records) {
        for (column, value) in [(self.key_column, key), (self.timestamp_column, timestamp)] {
            if let Some(column) = column {
                records.set(column, Some(value));
            }
        }
    }

    fn parse_line(&self, line: &[u8], records: &mut Records) -> Verdict {
        const NO_JSON: &str = "no JSON object follows key and timestamp";
        let (key, timestamp, rest) = key_and_timestamp(trim(line)).ok_or(NO_JSON)?;
        self.set_key_and_timestamp(key, timestamp, records);
        // OpenWayback puts the record's type before the object.
        self.members.read(&rest[memchr::memchr(b'{', rest).ok_or(NO_JSON)?..], records)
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
        if self.parser.key_column.is_some() || self.parser.timestamp_column.is_some() {
            let (key, timestamp, _) = key_and_timestamp(before)?;
            self.parser.set_key_and_timestamp(key, timestamp, records);
        }
        self.objects.read(chunks, brace, records)
    }
}

impl Parser for Cdxj {
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        let is_record = |line: &[u8]| is_filled(line) && !matches!(line, [b'!' | b'@', ..]);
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
