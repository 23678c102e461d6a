//! JSON Lines: one object on each line.

use std::sync::Arc;

use super::members::{Members, QuickMembers, string_site};
use super::selection::RecordShape;
use crate::error::Fault;
use crate::format::interface::Escapes;
use crate::format::interface::{
    Cutting, EditSite, FormatEntry, Method, Parser, Sample, Setup, Sign,
};
use crate::format::logs::prefix::without_prefix;
use crate::format::scanning::{is_filled, lines, parse_lines, parse_lines_quickly};
use crate::records::Records;
use crate::schema::Projection;
use crate::settings::Parsing;

pub(crate) const JSONL: FormatEntry =
    FormatEntry { signs: &[Sign::Records(is_like)], method: Method::Text(set_up) };

pub(crate) fn is_like(sample: &Sample<'_>) -> bool {
    sample.has_records_that(|line| is_object(line) || is_prefixed_object(line))
}

fn is_prefixed_object(line: &[u8]) -> bool {
    is_object(without_prefix(line)) && line.trim_ascii_end().ends_with(b"}")
}

fn is_object(line: &[u8]) -> bool {
    line.strip_prefix(b"{").is_some_and(|rest| matches!(rest.trim_ascii_start(), [b'"' | b'}', ..]))
}

fn set_up(sample: &Sample<'_>, options: &Parsing) -> Result<Setup, Fault> {
    // A server may log much else before its first request, so all of the sample is looked at.
    let mut records: Vec<_> = lines(sample.text).collect();
    let behind: Vec<_> = records
        .iter()
        .filter(|line| !is_object(line))
        .map(|line| without_prefix(line))
        .filter(|line| is_object(line))
        .collect();
    let has_prefix = behind.len() > records.iter().filter(|line| is_object(line)).count();
    if has_prefix {
        records = behind;
    }
    let shape = RecordShape::of_objects(&records, options)?;
    let (mut schema, kernel) = (shape.schema.clone(), options.kernel);
    schema.has_prefix = has_prefix;
    let new_parser = move |columns: &Projection| {
        let selection = shape.select(columns);
        let quick = QuickMembers::new(&selection.wanted, kernel).filter(|_| !has_prefix);
        let members = Members::new(selection.wanted.clone());
        Ok(selection.around(Arc::new(JsonLines { members, quick, has_prefix })))
    };
    Ok(Setup::new(schema, Cutting::Lines(Box::new(new_parser))))
}

struct JsonLines {
    members: Members,
    quick: Option<QuickMembers>,
    /// Each object stands behind the prefix of a container or of syslog.
    has_prefix: bool,
}

impl JsonLines {
    /// A container logs more than JSON, so another line counts as an empty object.
    fn object<'t>(&self, line: &'t [u8]) -> &'t [u8] {
        match self.has_prefix && !is_object(line) {
            true => {
                Some(without_prefix(line)).filter(|rest| rest.starts_with(b"{")).unwrap_or(b"{}")
            }
            false => line,
        }
    }
}

impl Parser for JsonLines {
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        let reference = |text: &[u8], records: &mut Records| {
            parse_lines(text, options, records, is_filled, |line, records| {
                self.members.read(self.object(line), records)
            });
        };
        let Some(members) = &self.quick else { return reference(text, records) };
        parse_lines_quickly(text, options, records, members.reader(text), &reference);
    }

    fn escapes(&self) -> Escapes {
        Escapes::Json
    }

    fn edit_sites(&self, record: &[u8], column: usize, _: &Parsing) -> Option<Vec<EditSite>> {
        let mut site = None;
        // An object that breaks off after the member is good.
        let _ = self.members.for_each(self.object(record), &mut |index, value| {
            if index == column {
                site = string_site(record, value);
            }
        });
        Some(Vec::from_iter(site))
    }
}
