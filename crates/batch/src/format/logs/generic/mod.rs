//! Any log whose lines hold a request: by its server's template, or by a quoted `GET / HTTP/1.1`.

mod known;
mod pasted;
mod reader;
mod request;
mod template;
mod variables;

use std::sync::Arc;

pub(crate) use reader::{LogColumn, LogReader};
pub(crate) use request::has_request;
use urlslice_core::Reading;

use crate::error::Fault;
use crate::format::heuristics::is_absolute;
use crate::format::interface::Escapes;
use crate::format::interface::{EditSite, FormatEntry, Method, Parser, Sample, Setup};
use crate::format::scanning::{is_filled, lines, parse_lines, without_line_end};
use crate::records::Records;
use crate::settings::Parsing;

/// It has no sign, since a table or a JSON string may hold a request too.
pub(crate) const LOG: FormatEntry = FormatEntry { signs: &[], method: Method::Text(setup) };

pub(crate) fn is_like(sample: &Sample<'_>) -> bool {
    sample.has_records_that(|line| has_request(line) || known::is_from_s3(line))
}

/// Whether there are requests among other messages, such as a container writes when it starts.
pub(crate) fn is_among_messages(sample: &Sample<'_>) -> bool {
    let is_message = |line: &&[u8]| line.contains(&b' ') && !is_absolute(line);
    2 * sample.records().filter(is_message).count() > sample.records().count()
        && lines(sample.text).any(|line| !line.starts_with(b"#") && has_request(line))
}

/// Fails if `text` is no template that a log can be read by.
pub(crate) fn check_template(text: &str) -> Result<(), Fault> {
    LogReader::of_template(text).map(drop)
}

pub(crate) fn writes_json(template: &str) -> bool {
    pasted::Tokens::of(template).lead.starts_with('{')
}

pub(crate) fn setup(sample: &Sample<'_>, options: &Parsing) -> Result<Setup, Fault> {
    let lines: Vec<_> = lines(sample.text).map(without_line_end).collect();
    let reader = Arc::new(LogReader::new(&lines, options)?);
    Ok(Setup::of_lines(reader.schema(), move |columns| Log {
        columns: columns.indices().into_iter().map(|index| reader.column(index)).collect(),
        reader: reader.clone(),
    }))
}

struct Log {
    reader: Arc<LogReader>,
    columns: Vec<LogColumn>,
}

impl Parser for Log {
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        let mut fields = self.reader.fields(&self.columns, text);
        parse_lines(text, options, records, is_filled, |line, records| {
            self.reader.read(line, self.columns[0], &mut fields)?;
            for (index, &column) in self.columns.iter().enumerate() {
                self.reader.set(records, index, column, &fields);
            }
            Ok(())
        });
    }

    fn escapes(&self) -> Escapes {
        Escapes::Log
    }

    fn edit_sites(&self, record: &[u8], column: usize, _: &Parsing) -> Option<Vec<EditSite>> {
        Some(self.reader.edit_sites(record, self.columns[column]))
    }

    fn reading(&self) -> Reading {
        self.columns[0].reading()
    }
}
