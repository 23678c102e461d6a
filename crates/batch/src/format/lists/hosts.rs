//! Hosts files, with a row for each name.

use crate::block_rules::{HostsLine, is_domain};
use crate::error::Fault;
use crate::format::interface::{FormatEntry, Method, Parser, Sample, Setup, Sign};
use crate::format::scanning::{lines, without_line_end};
use crate::records::Records;
use crate::schema::Schema;
use crate::settings::Parsing;

pub(crate) const HOSTS: FormatEntry = FormatEntry {
    signs: &[Sign::Records(is_hosts_file)],
    method: Method::Text(|_, _| {
        let schema = Schema::new(NAMES).with_url(NAMES[NAME]);
        Ok(Setup::of_lines(schema, |columns| Hosts { columns: columns.indices() }))
    }),
};

const NAMES: [&str; 2] = ["address", "name"];
pub(crate) const NAME: usize = 1;

/// How many lines are judged, after any number of comments.
const JUDGED_LINES: usize = 100;

fn is_record(line: &[u8]) -> bool {
    !matches!(line.trim_ascii_start(), [] | [b'#', ..])
}

/// A table may also have addresses beside names, so some lines must be such as only a hosts file has.
fn is_hosts_file(sample: &Sample<'_>) -> bool {
    let records = lines(sample.text).filter(|line| is_record(line)).take(JUDGED_LINES);
    let records: Vec<&[u8]> = records.collect();
    let Some(&first) = records.first() else { return false };
    let is_most = |count: usize| 2 * count > records.len();
    let entries = records.iter().filter_map(|line| HostsLine::parse(line));
    let leads_nowhere =
        |entry: HostsLine<'_>| entry.ip().is_some_and(|ip| ip.is_unspecified() || ip.is_loopback());
    let has_tab = first.contains(&b'\t');
    match HostsLine::parse(first) {
        Some(entry) if leads_nowhere(entry) => is_most(entries.count() + 1),
        Some(entry) if entry.ip().is_some() && !has_tab => {
            is_most(entries.filter(|entry| entry.names().take(1).all(is_domain)).count())
        }
        // A title, unless it heads the columns of a table.
        _ => !has_tab && is_most(entries.filter(|&entry| leads_nowhere(entry)).count()),
    }
}

struct Hosts {
    columns: Vec<usize>,
}

impl Parser for Hosts {
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        for_each_line(text, options, records, |line, records| match HostsLine::parse(line) {
            Some(entry) => add_rows(line, entry, &self.columns, records),
            None if is_record(line) => {
                records.parse_row(line, |_| Err("this is not an address followed by host names"));
            }
            None => {}
        });
    }
}

/// The loop of the formats in which a line gives any number of rows.
pub(crate) fn for_each_line(
    text: &[u8],
    options: &Parsing,
    records: &mut Records,
    mut parse: impl FnMut(&[u8], &mut Records),
) {
    for line in lines(text).map(without_line_end) {
        if line.len() > options.max_line_bytes {
            let fault = Fault::too_long("the line", options.max_line_bytes);
            records.fault = Some(fault.at(records.line_count));
            return;
        }
        if !options.is_comment(line) {
            // Lists that were joined keep the byte order mark of each.
            parse(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line), records);
        }
        records.line_count += 1;
    }
}

/// Where a line has several names, each one's record is a line of its own. A filter can then keep
/// one without the others.
pub(crate) fn add_rows(
    line: &[u8],
    entry: HostsLine<'_>,
    columns: &[usize],
    records: &mut Records,
) {
    let has_several = entry.names().nth(1).is_some();
    for name in entry.names() {
        let own_line = has_several.then(|| [entry.address, b" ", name].concat());
        records.parse_row(own_line.as_deref().unwrap_or(line), |records| {
            for (column, &index) in columns.iter().enumerate() {
                records.set(column, Some(if index == NAME { name } else { entry.address }));
            }
            Ok(())
        });
    }
}
