//! CDX: a web archive index with plain fields.

use std::sync::Arc;

use super::cdxj::{self, key_and_timestamp};
use super::kit::log::{check_complete, is_number, or_null, words};
use super::kit::{Method, Parser, Setup, Sign, Spec, column_index, is_filled, parse_lines, trim};
use crate::error::Fault;
use crate::records::Records;
use crate::settings::Parsing;

pub(super) const CDX: Spec = Spec {
    signs: &[
        Sign::Declaration(|sample| Cdx::is_legend(sample.first_line())),
        // A CDXJ record starts in the same way.
        Sign::Records(|sample| sample.has_records_that(Cdx::fits) && !cdxj::is_like(sample)),
    ],
    method: Method::Text(|sample, options| Cdx::new(sample.first_line(), options).map(Setup::of)),
};

/// Names for the legend's letters, as CDXJ and the CDX servers call those fields.
const NAMES: [(&str, &str); 11] = [
    ("N", "urlkey"),
    ("b", "timestamp"),
    ("a", "url"),
    ("m", "mime"),
    ("s", "status"),
    ("k", "digest"),
    ("r", "redirect"),
    ("M", "robotflags"),
    ("S", "length"),
    ("V", "offset"),
    ("g", "filename"),
];

struct Cdx {
    legend: Option<Vec<u8>>,
    delimiter: u8,
    width: usize,
    columns: Vec<usize>,
}

impl Cdx {
    fn is_legend(line: &[u8]) -> bool {
        matches!(line, [a, b'C', b'D', b'X', b, ..] if a == b && !a.is_ascii_alphanumeric())
            || line.starts_with(b"CDX ")
    }

    fn fits(line: &[u8]) -> bool {
        key_and_timestamp(line).is_some_and(|(_, timestamp, rest)| {
            (12..=17).contains(&timestamp.len()) && is_number(timestamp) && rest.contains(&b'.')
        })
    }

    /// `first_line` is the legend, or else a record.
    fn new(first_line: &[u8], options: &Parsing) -> Result<Self, Fault> {
        let legend = Self::is_legend(first_line).then(|| first_line.to_vec());
        let delimiter =
            legend.as_ref().map_or(b' ', |line| if line[0] == b'C' { b' ' } else { line[0] });
        let letters = match (&legend, words(first_line).count()) {
            (Some(legend), _) => {
                String::from_utf8_lossy(legend).replace(char::from(delimiter), " ")
            }
            (None, 7) => "CDX N b a m s k S".into(),
            (None, 9) => "CDX N b a m s k r V g".into(),
            (None, 11) => "CDX N b a m s k r M S V g".into(),
            (None, _) => "CDX N b a".into(),
        };
        let letters: Vec<&str> = letters.split_whitespace().skip(1).collect();
        let name_of = |&letter| {
            NAMES.iter().find(|(known, _)| *known == letter).map_or(letter, |&(_, name)| name)
        };
        let names: Vec<&str> = letters.iter().map(name_of).collect();
        let find = |name| {
            // wget lists `a` twice, and its first stands in for the key.
            let is_named = |&index: &usize| letters[index] == name || names[index] == name;
            (0..letters.len()).rfind(is_named).map_or_else(|| column_index(name, &names), Ok)
        };
        let columns = options.wanted("url").map(find).collect::<Result<_, _>>()?;
        Ok(Self { legend, delimiter, width: letters.len(), columns })
    }
}

impl Parser for Cdx {
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        let is_record = |line: &[u8]| is_filled(line) && !Self::is_legend(line);
        let needed = self.columns.iter().max().map_or(0, |last| last + 2);
        parse_lines(text, options, records, is_record, |line, records| {
            let mut count = 0;
            for field in trim(line).split(|&byte| byte == self.delimiter).take(needed) {
                for (column, _) in
                    self.columns.iter().enumerate().filter(|&(_, &index)| index == count)
                {
                    records.set(column, or_null(field));
                }
                count += 1;
            }
            check_complete(self.columns[0], count, self.width)
        });
    }

    fn header(&self) -> Option<&[u8]> {
        self.legend.as_deref()
    }

    fn header_prefix(&self) -> Option<&[u8]> {
        self.legend.as_ref().map(|legend| &legend[..4])
    }

    fn with_header(&self, header: &[u8], options: &Parsing) -> Result<Arc<dyn Parser>, Fault> {
        if !Self::is_legend(header) {
            return Err(Fault::format("this CDX legend names no fields"));
        }
        Ok(Arc::new(Self::new(header, options)?))
    }
}
