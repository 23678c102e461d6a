//! CDX: a web archive index with plain fields.

use super::cdxj::{self, key_and_timestamp};
use super::zipnum;
use crate::error::Fault;
use crate::format::heuristics::is_absolute;
use crate::format::interface::{FormatEntry, Method, Parser, Sample, Setup, Sign};
use crate::format::interface::{NewParser, new_parser};
use crate::format::logs::fields::{check_complete, is_number, or_null, words};
use crate::format::scanning::{is_filled, parse_lines, trim};
use crate::format::tables::delimited;
use crate::records::Records;
use crate::schema::{Projection, Schema};
use crate::settings::Parsing;

pub(crate) const CDX: FormatEntry = FormatEntry {
    signs: &[
        Sign::Declaration(|sample| Cdx::is_legend(sample.first_line())),
        Sign::Records(zipnum::is_tabbed),
        // A CDXJ record starts in the same way.
        Sign::Records(|sample| sample.has_records_that(Cdx::fits) && !cdxj::is_like(sample)),
    ],
    method: Method::Text(set_up),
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

/// The fields of a line without a legend, by their letters. `#` is a counter that a CDX server adds
/// on request, and `?` a field that pywb adds for a revisit's original. Neither has a name.
const LAYOUTS: [&str; 10] = [
    "NbamskS",
    "NbamskS#",
    "NbamskS##",
    "NbamskS###",
    "NbamskrVg",
    "NbamskrMVg",
    "NbamskrMSVg",
    "NbamskrVg???",
    "NbamskrMVg???",
    "NbamskrMSVg???",
];

/// What the layouts start with, for a line that has none of them, and what is taken for granted.
const COMMON_START: &str = "Nbamsk";
const LEAST_START: &str = "Nba";

/// As many fields as the longest layout has, and one to tell that a line has more.
const MAX_FIELDS: usize = 15;

/// Layouts of one width differ in where they have numbers. A space inside a field moves those too.
fn layout_of(fields: &[&[u8]]) -> &'static str {
    let whole = LAYOUTS.into_iter().filter(|layout| layout.len() == fields.len());
    whole.chain([COMMON_START]).find(|layout| starts_with(fields, layout)).unwrap_or(LEAST_START)
}

fn starts_with(fields: &[&[u8]], layout: &str) -> bool {
    let fits = |(letter, &field): (u8, &&[u8])| match letter {
        _ if field == b"-" => true,
        b's' => field.len() <= 3 && is_number(field.strip_prefix(b"-").unwrap_or(field)),
        b'S' | b'V' | b'#' => is_number(field.strip_prefix(b"-").unwrap_or(field)),
        b'm' | b'r' | b'M' | b'g' => !is_number(field),
        _ => true,
    };
    layout.len() <= fields.len() && layout.bytes().zip(fields).all(fits)
}

/// How many fields keep their place if the URL, or any field after it, holds a space.
fn fixed_fields(layout: &str) -> usize {
    layout.rfind('a').map_or(layout.len(), |url| url + 1)
}

fn set_up(sample: &Sample<'_>, options: &Parsing) -> Result<Setup, Fault> {
    if Cdx::is_legend(sample.first_line()) {
        Ok(Cdx::with_legend(sample.first_line()).into())
    } else if !zipnum::is_tabbed(sample) {
        Ok(Cdx::without_legend(sample))
    } else if options.column.is_some() {
        delimited::set_up_tsv(sample, options)
    } else {
        Err(zipnum::refusal())
    }
}

fn name_of(letter: &str) -> &str {
    NAMES.iter().find(|(known, _)| *known == letter).map_or(letter, |&(_, name)| name)
}

struct Cdx {
    legend: Option<Vec<u8>>,
    /// The legend's letters, if a wanted column is one that a space in an earlier field would move.
    movable: Option<String>,
    delimiter: u8,
    width: usize,
    columns: Vec<Column>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    At(usize),
    /// Its place depends on the line's layout, since indexes of several layouts get merged.
    Lettered(char),
}

impl Cdx {
    fn is_legend(line: &[u8]) -> bool {
        matches!(line, [a, b'C', b'D', b'X', b, ..] if a == b && !a.is_ascii_alphanumeric())
            || line.starts_with(b"CDX ")
    }

    fn fits(line: &[u8]) -> bool {
        key_and_timestamp(line).is_some_and(|(key, timestamp, rest)| {
            // A URL and its time, as a CDX server gives them on request, start alike.
            let third = words(rest).next().unwrap_or_default();
            let has_url = if is_absolute(key) { is_absolute(third) } else { rest.contains(&b'.') };
            (12..=17).contains(&timestamp.len()) && is_number(timestamp) && has_url
        })
    }

    fn with_legend(legend: &[u8]) -> (Schema, NewParser) {
        let delimiter = if legend[0] == b'C' { b' ' } else { legend[0] };
        let letters = String::from_utf8_lossy(legend).replace(char::from(delimiter), " ");
        let letters: Vec<&str> = letters.split_whitespace().skip(1).collect();
        let mut schema = Schema::new(letters.iter().copied().map(name_of));
        // wget lists `a` twice, and its first stands in for the key.
        for (index, letter) in letters.iter().enumerate().rev() {
            schema.prefer(letter, index);
            schema.prefer(name_of(letter), index);
        }
        let layout: String = letters
            .iter()
            .map(|letter| letter.parse().ok().filter(char::is_ascii).unwrap_or('?'))
            .collect();
        let legend = legend.to_vec();
        let new = move |columns: &Projection| {
            let indices = columns.indices();
            let may_move = indices.iter().any(|&index| index >= fixed_fields(&layout));
            Self {
                legend: Some(legend.clone()),
                movable: may_move.then(|| layout.clone()),
                delimiter,
                width: layout.len(),
                columns: indices.into_iter().map(Column::At).collect(),
            }
        };
        (schema.with_url("url"), new_parser(new))
    }

    /// Offers the columns that any line of the sample has.
    fn without_legend(sample: &Sample<'_>) -> Setup {
        let split = |line| trim(line).split(|&byte| byte == b' ').collect::<Vec<_>>();
        let lines: Vec<Vec<&[u8]>> = sample.telling.iter().copied().map(split).collect();
        let layouts: Vec<&str> = lines.iter().map(|fields| layout_of(fields)).collect();
        let is_offered = |letter: &str| layouts.iter().any(|layout| layout.contains(letter));
        let (letters, names): (Vec<&str>, Vec<&str>) = NAMES
            .into_iter()
            .filter(|(letter, _)| LEAST_START.contains(letter) || is_offered(letter))
            .unzip();
        let widest = lines.iter().map(Vec::len).max().unwrap_or_default().max(LEAST_START.len());
        let width = lines.first().map_or(0, Vec::len).max(LEAST_START.len());
        let mut schema = Schema::new(names).with_url("url");
        letters.iter().enumerate().for_each(|(index, letter)| schema.prefer(letter, index));
        // A number is a place in the line, whatever the layout. Those indices follow the letters'.
        schema.number(letters.len()..letters.len() + widest.min(MAX_FIELDS));
        Setup::of_lines(schema, move |columns| {
            let column = |index: usize| match letters.get(index) {
                Some(letter) => LEAST_START
                    .find(letter)
                    .map_or(Column::Lettered(letter.as_bytes()[0].into()), Column::At),
                None => Column::At(index - letters.len()),
            };
            let columns = columns.indices().into_iter().map(column).collect();
            Self { legend: None, movable: None, delimiter: b' ', width, columns }
        })
    }

    /// How many fields of a line must be looked at.
    fn needed_fields(&self) -> usize {
        let needed = |column: &Column| match column {
            Column::At(index) => index.saturating_add(2),
            Column::Lettered(_) => MAX_FIELDS,
        };
        let all = self.movable.as_ref().map(|layout| layout.len() + 1);
        self.columns.iter().map(needed).chain(all).max().unwrap_or_default()
    }
}

impl Parser for Cdx {
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        let is_record = |line: &[u8]| is_filled(line) && !Self::is_legend(line);
        let (needed, mut fields) = (self.needed_fields(), Vec::new());
        parse_lines(text, options, records, is_record, |line, records| {
            fields.clear();
            fields.extend(trim(line).split(|&byte| byte == self.delimiter).take(needed));
            let found = fields.len();
            if let Some(layout) = &self.movable
                && found > layout.len()
                && !starts_with(&fields, layout)
            {
                fields.truncate(fixed_fields(layout));
            }
            let mut layout = None;
            for (column, &place) in self.columns.iter().enumerate() {
                let index = match place {
                    Column::At(index) => Some(index),
                    Column::Lettered(letter) => {
                        layout.get_or_insert_with(|| layout_of(&fields)).find(letter)
                    }
                };
                records.set(column, index.and_then(|index| or_null(fields.get(index)?)));
            }
            match self.columns[0] {
                Column::At(index) => check_complete(index, found, self.width),
                Column::Lettered(_) => check_complete(LEAST_START.len() - 1, found, self.width),
            }
        });
    }

    fn header(&self) -> Option<&[u8]> {
        self.legend.as_deref()
    }

    fn header_prefix(&self) -> Option<&[u8]> {
        self.legend.as_ref().map(|legend| &legend[..4])
    }

    fn with_header(&self, header: &[u8]) -> Result<(Schema, NewParser), Fault> {
        if !Self::is_legend(header) {
            return Err(Fault::format("this CDX legend names no fields"));
        }
        Ok(Self::with_legend(header))
    }
}
