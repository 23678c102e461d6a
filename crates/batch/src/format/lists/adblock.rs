//! Adblock's filter lists, with a row for each rule that blocks a whole site.

use super::hosts::{NAME, add_rows, for_each_line};
use crate::block_rules::{HostsLine, adblock_site, is_adblock_header, is_adblock_rule, is_domain};
use crate::format::heuristics::is_absolute;
use crate::format::interface::{FormatEntry, Method, Parser, Sample, Setup, Sign};
use crate::format::scanning::lines;
use crate::records::Records;
use crate::schema::Schema;
use crate::settings::Parsing;

pub(crate) const ADBLOCK: FormatEntry = FormatEntry {
    signs: &[Sign::Declaration(is_declared), Sign::Records(has_rules)],
    method: Method::Text(|_, _| {
        let schema = Schema::new(["name"]).with_url("name");
        Ok(Setup::of_lines(schema, |columns| Adblock { columns: vec![NAME; columns.cells.len()] }))
    }),
};

/// Without a banner of `!` comments, this many lines are judged.
const JUDGED_LINES: usize = 100;

fn is_declared(sample: &Sample<'_>) -> bool {
    let mut filled = lines(sample.text).map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    match filled.next() {
        // The general rules that come first in most lists look like nothing in particular.
        Some([b'!', ..]) => {
            filled.any(|line| is_adblock_header(line) || is_adblock_rule(line))
                && 2 * sample.records().filter(|line| is_absolute(line)).count()
                    <= sample.records().count()
        }
        first => first.is_some_and(is_adblock_header),
    }
}

fn has_rules(sample: &Sample<'_>) -> bool {
    let trimmed = lines(sample.text).map(<[u8]>::trim_ascii);
    let records = trimmed.filter(|line| !matches!(line, [] | [b'!' | b'#', ..]));
    let records: Vec<&[u8]> = records.take(JUDGED_LINES).collect();
    2 * records.iter().filter(|line| is_adblock_rule(line)).count() > records.len()
}

/// Whether a line is blank, a comment or the header.
fn is_remark(line: &[u8]) -> bool {
    match line.trim_ascii() {
        [] | [b'!', ..] => true,
        comment @ [b'#', ..] => !is_adblock_rule(comment),
        other => is_adblock_header(other),
    }
}

struct Adblock {
    /// As those of a hosts file. There is only the name.
    columns: Vec<usize>,
}

impl Parser for Adblock {
    /// Blockers take bare domains and the lines of hosts files as rules too.
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        for_each_line(text, options, records, |line, records| {
            let bare = || Some(line.trim_ascii()).filter(|word| is_domain(word));
            if let Some(name) = adblock_site(line).or_else(bare) {
                records.parse_row(line, |records| {
                    (0..self.columns.len()).for_each(|column| records.set(column, Some(name)));
                    Ok(())
                });
            } else if let Some(entry) = HostsLine::parse(line) {
                add_rows(line, entry, &self.columns, records);
            } else if !is_remark(line) {
                records.partial_rules += 1;
            }
        });
    }
}
