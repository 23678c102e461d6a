//! JSON Lines: one object on each line.

use super::kit::json::{Members, QuickMembers};
use super::kit::{Method, Parser, Setup, Sign, Spec, is_filled, parse_lines, parse_lines_quickly};
use crate::records::Records;
use crate::settings::Parsing;

pub(super) const JSONL: Spec = Spec {
    signs: &[Sign::Records(|sample| sample.has_records_that(JsonLines::fits))],
    method: Method::Text(|_, options| Ok(Setup::of(JsonLines::new(options)))),
};

struct JsonLines {
    members: Members,
    quick: Option<QuickMembers>,
}

impl JsonLines {
    fn new(options: &Parsing) -> Self {
        Self {
            members: Members::new(options.wanted("url")),
            quick: QuickMembers::new(options.wanted("url"), options.kernel),
        }
    }

    fn fits(line: &[u8]) -> bool {
        line.strip_prefix(b"{")
            .is_some_and(|rest| matches!(rest.trim_ascii_start(), [b'"' | b'}', ..]))
    }
}

impl Parser for JsonLines {
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        let reference = |text: &[u8], records: &mut Records| {
            parse_lines(text, options, records, is_filled, |line, records| {
                self.members.read(line, records)
            });
        };
        let Some(members) = &self.quick else { return reference(text, records) };
        parse_lines_quickly(text, options, records, members.reader(text), &reference);
    }
}
