//! Learns a table's separator, header and URL column from its first rows.

use std::cmp::Reverse;

use super::dialect::{Dialect, Quoting};
use super::grid::{Body, Grid, KNOWN_NAMES, Row};
use crate::error::Fault;
use crate::format::interface::Sample;
use crate::format::scanning::{lines, without_line_end};
use crate::message::Message;
use crate::schema::{Schema, UrlNeed, numbered};
use crate::settings::Parsing;

const DELIMITERS: [u8; 4] = *b"\t,;|";

/// What the caller or the file's name has said of a text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Expected {
    TableOrList,
    Csv,
    Tsv,
}

pub(super) struct TableLayout<'a> {
    pub dialect: Dialect,
    pub header: Option<&'a [u8]>,
    pub data_start: usize,
    pub schema: Schema,
    /// Some record starts and ends with a quote.
    pub has_quotes: bool,
    /// Where the sample goes on with another table.
    pub next_table: Option<usize>,
}

impl<'a> TableLayout<'a> {
    /// `None` if the sample is a plain list.
    pub fn find(
        sample: &Sample<'a>,
        expected: Expected,
        options: &Parsing,
    ) -> Result<Option<Self>, Fault> {
        if options.unescape {
            return Ok(Some(Self::as_written(sample, expected, options)));
        }
        // A name that ends in `.tsv` yields to a table that plainly has another separator.
        if expected == Expected::Tsv
            && !sample.is_format_given
            && !sample.text.contains(&b'\t')
            && let Ok(Some(layout)) = Self::find(sample, Expected::TableOrList, options)
            && layout.dialect.delimiter.is_some()
        {
            return Ok(Some(layout));
        }
        let delimiters = if expected == Expected::Tsv { &DELIMITERS[..1] } else { &DELIMITERS };
        let grids = grids(sample, delimiters, options);
        let single = Grid::new(sample.text, None, options);
        let is_table = expected != Expected::TableOrList
            || options.column.is_some()
            || options.links
            || !options.named.is_empty();
        let need = options.request.url;
        // Commas and semicolons are common in a list of URLs, whereas tabs are not.
        let may_lack_urls = |grid: &Grid<'_>| match is_table {
            true => need != UrlNeed::Always,
            false => {
                need == UrlNeed::Never && options.request.wants_all && grid.delimiter == Some(b'\t')
            }
        };
        // Where semicolons part the cells, a decimal comma in each row would make even rows too.
        let without_urls = || {
            let found = grids.iter().filter(|grid| may_lack_urls(grid));
            let found = found.filter_map(|grid| Some((grid, grid.even_rows_without_urls()?)));
            found.min_by_key(|(grid, _)| (grid.cuts_quoted_cells(), grid.delimiter == Some(b',')))
        };

        let widest = |body_of: &dyn Fn(&Grid<'a>) -> Option<Body>| {
            let with_body = grids.iter().filter_map(|grid| Some((grid, body_of(grid)?)));
            with_body.min_by_key(|(grid, body)| {
                (grid.delimiter != Some(b'\t'), grid.cuts_quoted_cells(), Reverse(body.width))
            })
        };
        let found = widest(&|grid| grid.named_header(options))
            .or_else(|| Some((&single, single.named_header(options)?)))
            .or_else(|| widest(&|grid| grid.even_rows(false)))
            .or_else(|| widest(&Grid::under_banner))
            .or_else(without_urls)
            .or_else(|| is_table.then(|| widest(&|grid| grid.even_rows(true))).flatten());
        let (grid, body) = match found {
            Some((grid, body)) if !is_table && body.header.is_none() && grid.fits_list(body)? => {
                return Ok(None);
            }
            Some(found) => found,
            None if expected == Expected::TableOrList
                && (single.rows.is_empty() || !single.rows.iter().all(Row::is_quoted)) =>
            {
                return Ok(None);
            }
            None => (&single, single.body_from(0, 1)),
        };
        let body =
            if options.column.is_none() { grid.with_header_of_words(body, need) } else { body };
        Ok(Some(Self::of(grid, body, sample, expected)))
    }

    /// urlslice writes no title and no comment, and parts cells by commas or tabs only.
    fn as_written(sample: &Sample<'a>, expected: Expected, options: &Parsing) -> Self {
        let first_line = lines(sample.text).next().map(without_line_end).unwrap_or_default();
        let is_csv = match expected {
            Expected::TableOrList => {
                !first_line.contains(&b'\t')
                    && has_named_header(sample, options)
                    && first_line.contains(&b',')
            }
            named => named == Expected::Csv,
        };
        let grid = Grid::new(sample.text, Some(if is_csv { b',' } else { b'\t' }), options);
        let starts_blank = grid.rows.first().is_none_or(|row| row.text != first_line);
        let mut layout =
            Self::of(&grid, grid.written_body(starts_blank, options), sample, expected);
        layout.dialect.quoting = if is_csv { Quoting::Csv } else { Quoting::None };
        layout
    }

    fn of(grid: &Grid<'a>, body: Body, sample: &Sample<'_>, expected: Expected) -> Self {
        let header = body.header.map(|index| &grid.rows[index]);
        let names = header.map_or_else(|| numbered(body.width), |row| row.cells.clone());
        let mut schema = Schema::new(&names);
        let url = match KNOWN_NAMES.iter().find_map(|name| schema.index_of(name)) {
            Some(known) => Ok(known),
            None if body.width == 1 => Ok(0),
            None => only_column(&grid.url_columns(body), &names),
        };
        if url.as_ref().is_ok_and(|&url| url >= names.len()) {
            // Words that end before the URL's column are a mere title.
            return Self::of(grid, Body { header: None, ..body }, sample, expected);
        }
        schema.has_records = !sample.is_whole_input || body.first_row < grid.rows.len();
        let above = &grid.rows[..body.first_row];
        // A first column that is headed `#` is no banner.
        let is_banner = |row: &Row<'_>| row.is_banner && row.cells[0] != "#";
        Self {
            dialect: Dialect {
                delimiter: grid.delimiter,
                has_comments: above.iter().any(is_banner),
                has_urls: url.is_ok() || !grid.url_columns(body).is_empty(),
                quoting: match (grid.delimiter, expected) {
                    (Some(b'\t'), _) => Quoting::Tsv { tabs: body.width - 1 },
                    (Some(_), _) | (None, Expected::Csv) => Quoting::Csv,
                    (None, _) => Quoting::Tsv { tabs: 0 },
                },
            },
            header: header.map(|row| row.text),
            data_start: above.last().map_or(0, |row| row.end),
            schema: schema.with_url_at(url),
            has_quotes: grid.rows.iter().any(Row::is_quoted),
            next_table: grid.next_table(body),
        }
    }
}

/// Whether some separator gives a header with the name of a URL's column.
fn has_named_header(sample: &Sample<'_>, options: &Parsing) -> bool {
    grids(sample, &DELIMITERS, options).iter().any(|grid| grid.named_header(options).is_some())
}

/// Whether some separator gives a header above URLs, whatever its names.
pub(crate) fn has_header(sample: &Sample<'_>, options: &Parsing) -> bool {
    grids(sample, &DELIMITERS, options).iter().any(|grid| {
        grid.named_header(options).is_some()
            || grid.even_rows(false).is_some_and(|body| body.header.is_some())
    })
}

/// Whether some separator gives even rows, with a column of URLs that hold no blank.
pub(crate) fn has_whole_urls(sample: &Sample<'_>, options: &Parsing) -> bool {
    grids(sample, &DELIMITERS, options)
        .iter()
        .any(|grid| grid.even_rows(false).is_some_and(|body| grid.has_whole_urls(body)))
}

fn grids<'a>(sample: &Sample<'a>, delimiters: &[u8], options: &Parsing) -> Vec<Grid<'a>> {
    let present = delimiters.iter().filter(|delimiter| sample.text.contains(delimiter));
    present.map(|&delimiter| Grid::new(sample.text, Some(delimiter), options)).collect()
}

fn only_column(candidates: &[usize], names: &[String]) -> Result<usize, Message> {
    let cause = match candidates {
        [only] => return Ok(*only),
        [] => format!("no column holds URLs (there are: {})", names.join(", ")),
        _ => {
            let names: Vec<_> =
                candidates.iter().filter_map(|&index| names.get(index)).cloned().collect();
            format!("several columns hold URLs or hosts ({})", names.join(", "))
        }
    };
    Err(Message::new(cause).with_advice("; choose one with {column}, or pass {format=lines}"))
}
