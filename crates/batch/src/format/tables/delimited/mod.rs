//! CSV and TSV.

mod cells;
mod dialect;
mod grid;
mod layout;
mod parser;
mod quick;

use dialect::Quoting;
use layout::{Expected, TableLayout};
pub(crate) use layout::{has_header, has_whole_urls};
use parser::TableParser;

use crate::error::Fault;
use crate::format::interface::{FormatEntry, Method, Sample, Setup, Sign};
use crate::format::scanning::lines;
use crate::message::Message;
use crate::settings::Parsing;

pub(crate) const CSV: FormatEntry = FormatEntry {
    signs: &[Sign::Extension("csv")],
    method: Method::Text(|sample, options| setup(sample, Expected::Csv, options)),
};

pub(crate) const TSV: FormatEntry =
    FormatEntry { signs: &[Sign::Extension("tsv")], method: Method::Text(set_up_tsv) };

pub(crate) fn set_up_tsv(sample: &Sample<'_>, options: &Parsing) -> Result<Setup, Fault> {
    setup(sample, Expected::Tsv, options)
}

/// What a text that shows no format is taken for.
pub(crate) enum Guess<'a> {
    Table {
        setup: Box<Setup>,
        has_tabs: bool,
    },
    /// The rows start after `preamble` bytes.
    List {
        header: Option<&'a [u8]>,
        preamble: usize,
    },
}

pub(crate) fn guess<'a>(sample: &Sample<'a>, options: &Parsing) -> Result<Guess<'a>, Fault> {
    let Some(layout) = TableLayout::find(sample, Expected::TableOrList, options)? else {
        return Ok(Guess::List { header: None, preamble: 0 });
    };
    let TableLayout { dialect, header, data_start, has_quotes, .. } = layout;
    if dialect.delimiter.is_none()
        && !has_quotes
        && !dialect.has_comments
        && options.named.is_empty()
        && !options.links
    {
        if let Some(name) =
            options.column.as_ref().filter(|name| layout.schema.find(name).is_none())
        {
            return Err(layout.schema.missing(name));
        }
        return Ok(Guess::List { header, preamble: data_start });
    }
    let has_tabs = dialect.delimiter == Some(b'\t');
    Ok(Guess::Table { setup: setup_of(layout, sample, Expected::TableOrList).into(), has_tabs })
}

fn setup(sample: &Sample<'_>, expected: Expected, options: &Parsing) -> Result<Setup, Fault> {
    let layout = TableLayout::find(sample, expected, options)?;
    Ok(setup_of(layout.ok_or_else(|| Fault::format("this is no table"))?, sample, expected))
}

fn setup_of(layout: TableLayout<'_>, sample: &Sample<'_>, expected: Expected) -> Setup {
    let null_row = null_row(&layout, sample, expected);
    let TableLayout { dialect, header, data_start, schema, next_table, .. } = layout;
    let (header, width) = (header.map(<[u8]>::to_vec), schema.len());
    let mut setup = Setup::of_lines(schema, move |columns| TableParser {
        dialect,
        header: header.clone(),
        columns: columns.indices(),
        whole_width: columns.wants_all.then_some(width),
        null_row: null_row.clone(),
    });
    setup.preamble = data_start;
    if let Some(header_end) = next_table {
        let line = lines(&sample.text[..header_end]).count();
        let text = format!("another table starts on line {line}, and is read as rows of the first");
        setup.hints.push(Message::new(text));
    }
    // The sample may end inside a character.
    if str::from_utf8(sample.text).is_err_and(|error| error.error_len().is_some()) {
        let advice = "; if it is in another encoding, name that, as in {encoding=windows-1252}";
        setup.hints.push(Message::new("this table is not UTF-8").with_advice(advice));
    }
    setup
}

/// How urlslice writes a row of nulls, if it can have written this table. A spreadsheet writes the
/// same for its empty rows, but with CRLF or semicolons.
fn null_row(layout: &TableLayout<'_>, sample: &Sample<'_>, expected: Expected) -> Option<Vec<u8>> {
    if memchr::memchr(b'\n', sample.text).is_some_and(|end| sample.text[..end].ends_with(b"\r")) {
        return None;
    }
    match (layout.dialect.delimiter, layout.dialect.quoting) {
        (Some(separator @ (b',' | b'\t')), _) => Some(vec![separator; layout.schema.len() - 1]),
        (Some(_), _) => None,
        (None, Quoting::Tsv { .. }) if expected == Expected::Tsv => Some(Vec::new()),
        (None, _) => Some(b"\"\"".to_vec()),
    }
}
