//! Squid's native access log.

use urlslice_core::Reading;

use super::fields::{NO_ALIASES, check_complete, is_number, log_schema, or_null, words};

use crate::format::interface::{FormatEntry, Method, Parser, Setup, Sign};
use crate::format::scanning::{is_filled, parse_lines};
use crate::records::{Records, Verdict};
use crate::settings::Parsing;

pub(crate) const SQUID: FormatEntry = FormatEntry {
    signs: &[Sign::Records(|sample| sample.has_records_that(Squid::fits))],
    method: Method::Text(|_, _| {
        let schema = log_schema(&NAMES, NO_ALIASES).with_url("url");
        Ok(Setup::of_lines(schema, |columns| Squid { columns: columns.indices() }))
    }),
};

const NAMES: [&str; 10] =
    ["time", "elapsed", "client", "status", "bytes", "method", "url", "user", "hierarchy", "type"];

struct Squid {
    columns: Vec<usize>,
}

impl Squid {
    fn fits(line: &[u8]) -> bool {
        let mut words = words(line);
        words.next().is_some_and(|time| {
            time.contains(&b'.') && time.split(|&byte| byte == b'.').all(is_number)
        }) && words.nth(2).is_some_and(|status| status.contains(&b'/'))
            && words.next().is_some_and(is_number)
    }

    fn parse_line(&self, line: &[u8], records: &mut Records) -> Verdict {
        if !Self::fits(line) {
            return Err("this does not start with time, duration, client, status and size");
        }
        let (mut fields, mut count) = ([None; NAMES.len()], 0);
        for (field, word) in fields.iter_mut().zip(words(line)) {
            // Squid writes `error:invalid-request` and the like where a request had no URL.
            (*field, count) =
                (or_null(word).filter(|word| !word.starts_with(b"error:")), count + 1);
        }
        for (column, &index) in self.columns.iter().enumerate() {
            records.set(column, fields[index]);
        }
        check_complete(self.columns[0], count, NAMES.len())
    }
}

impl Parser for Squid {
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        parse_lines(text, options, records, is_filled, |line, records| {
            self.parse_line(line, records)
        });
    }

    fn reading(&self) -> Reading {
        Reading::Target
    }
}
