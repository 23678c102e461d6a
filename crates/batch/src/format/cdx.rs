//! Web archive indexes: CDX and CDXJ.

use std::sync::Arc;

use super::json::Members;
use super::log::{is_number, or_null, words};
use super::{Parser, column_index, is_filled, parse_lines, trim, wanted};
use crate::Reader;
use crate::error::Fault;
use crate::records::{Parsed, Records};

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

/// A line's key, its timestamp, and the rest.
fn key_and_timestamp(line: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    let (key, rest) = line.split_at(memchr::memchr(b' ', line)?);
    let rest = trim(rest);
    let (timestamp, rest) = rest.split_at(rest.iter().position(|byte| b" {".contains(byte))?);
    Some((key, timestamp, trim(rest)))
}

pub(super) struct Cdx {
    legend: Option<Vec<u8>>,
    delimiter: u8,
    width: usize,
    columns: Vec<usize>,
}

impl Cdx {
    pub fn is_legend(line: &[u8]) -> bool {
        matches!(line, [a, b'C', b'D', b'X', b, ..] if a == b && !a.is_ascii_alphanumeric())
            || line.starts_with(b"CDX ")
    }

    pub fn fits(line: &[u8]) -> bool {
        key_and_timestamp(line).is_some_and(|(_, timestamp, rest)| {
            (12..=17).contains(&timestamp.len()) && is_number(timestamp) && rest.contains(&b'.')
        })
    }

    /// `first_line` is the legend, or else a record.
    pub fn new(first_line: &[u8], options: &Reader) -> Result<Self, Fault> {
        let legend = Self::is_legend(first_line).then(|| first_line.to_vec());
        let delimiter = legend.as_ref().map_or(b' ', |it| if it[0] == b'C' { b' ' } else { it[0] });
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
        let name_of =
            |&letter| NAMES.iter().find(|(it, _)| *it == letter).map_or(letter, |it| it.1);
        let names: Vec<&str> = letters.iter().map(name_of).collect();
        let find = |name| {
            // wget lists `a` twice, and its first stands in for the key.
            let is_it = |&index: &usize| letters[index] == name || names[index] == name;
            (0..letters.len()).rfind(is_it).map_or_else(|| column_index(name, &names), Ok)
        };
        let columns = wanted(options, "url").map(find).collect::<Result<_, _>>()?;
        Ok(Self { legend, delimiter, width: letters.len(), columns })
    }
}

impl Parser for Cdx {
    fn parse(&self, text: &[u8], options: &Reader, records: &mut Records) {
        let is_record = |line: &[u8]| is_filled(line) && !Self::is_legend(line);
        let needed = self.columns.iter().max().map_or(0, |last| last + 2);
        parse_lines(text, options, records, is_record, |line, records| {
            let mut count = 0;
            for field in trim(line).split(|&byte| byte == self.delimiter).take(needed) {
                for (column, _) in self.columns.iter().enumerate().filter(|&(_, &it)| it == count) {
                    records.set(column, or_null(field));
                }
                count += 1;
            }
            super::log::check_complete(self.columns[0], count, self.width)
        });
    }

    fn header(&self) -> Option<&[u8]> {
        self.legend.as_deref()
    }

    fn header_prefix(&self) -> Option<&[u8]> {
        self.legend.as_ref().map(|legend| &legend[..4])
    }

    fn with_header(&self, header: &[u8], options: &Reader) -> Result<Arc<dyn Parser>, Fault> {
        if !Self::is_legend(header) {
            return Err(Fault::format("this CDX legend names no fields"));
        }
        Ok(Arc::new(Self::new(header, options)?))
    }
}

pub(super) struct Cdxj {
    members: Members,
    key_column: Option<usize>,
    timestamp_column: Option<usize>,
}

impl Cdxj {
    pub fn new(options: &Reader) -> Self {
        let column = |name| wanted(options, "url").position(|wanted| wanted == name);
        let members = Members::new(wanted(options, "url"));
        Self { members, key_column: column("urlkey"), timestamp_column: column("timestamp") }
    }

    pub fn fits(line: &[u8]) -> bool {
        key_and_timestamp(line).is_some_and(|(_, timestamp, json)| {
            timestamp.first().is_some_and(u8::is_ascii_digit) && json.starts_with(b"{")
        })
    }

    fn parse_line(&self, line: &[u8], records: &mut Records) -> Parsed {
        const NO_JSON: &str = "no JSON object follows key and timestamp";
        let (key, timestamp, rest) = key_and_timestamp(trim(line)).ok_or(NO_JSON)?;
        for (column, value) in [(self.key_column, key), (self.timestamp_column, timestamp)] {
            column.inspect(|&column| records.set(column, Some(value)));
        }
        // OpenWayback puts the record's type before the object.
        self.members.read(&rest[memchr::memchr(b'{', rest).ok_or(NO_JSON)?..], records)
    }
}

impl Parser for Cdxj {
    fn parse(&self, text: &[u8], options: &Reader, records: &mut Records) {
        let is_record = |line: &[u8]| is_filled(line) && !matches!(line, [b'!' | b'@', ..]);
        parse_lines(text, options, records, is_record, |line, records| {
            self.parse_line(line, records)
        });
    }
}
