//! Learns a table's separator, header and URL column from its first rows.

use std::cmp::Reverse;

use super::dialect::Dialect;
use super::grid::{Body, Grid, KNOWN_NAMES, Row};
use crate::error::Fault;
use crate::format::kit::{Sample, column_index};
use crate::settings::Parsing;

const DELIMITERS: [u8; 4] = *b"\t,;|";

/// What the caller or the file's name has said of a text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Expected {
    TableOrList,
    Csv,
    Tsv,
}

pub(super) struct Layout<'a> {
    pub dialect: Dialect,
    pub header: Option<&'a [u8]>,
    pub data_start: usize,
    /// The URL's column, then the kept ones.
    pub columns: Vec<usize>,
    /// Some record starts and ends with a quote.
    pub has_quotes: bool,
}

impl<'a> Layout<'a> {
    /// `None` if the sample is a plain list.
    pub fn find(
        sample: &Sample<'a>,
        expected: Expected,
        options: &Parsing,
    ) -> Result<Option<Self>, Fault> {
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
        let grids: Vec<Grid<'_>> =
            (delimiters.iter().filter(|delimiter| sample.text.contains(delimiter)))
                .map(|&delimiter| Grid::new(sample.text, Some(delimiter), options))
                .collect();
        let single = Grid::new(sample.text, None, options);
        let is_table = expected != Expected::TableOrList
            || options.column.is_some()
            || !options.keep.is_empty();

        let widest = |body_of: &dyn Fn(&Grid<'a>) -> Option<Body>| {
            let with_body = grids.iter().filter_map(|grid| Some((grid, body_of(grid)?)));
            with_body
                .min_by_key(|(grid, body)| (grid.delimiter != Some(b'\t'), Reverse(body.width)))
        };
        let found = widest(&|grid| grid.named_header(options))
            .or_else(|| Some((&single, single.named_header(options)?)))
            .or_else(|| widest(&|grid| grid.even_rows(false)))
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
        Self::of(grid, body, options).map(Some)
    }

    fn of(grid: &Grid<'a>, body: Body, options: &Parsing) -> Result<Layout<'a>, Fault> {
        let header = body.header.map(|index| &grid.rows[index]);
        let numbers = || (1..=body.width).map(|number| number.to_string()).collect();
        let names: Vec<String> = header.map_or_else(numbers, |row| row.cells.clone());
        let url = match &options.column {
            Some(name) => column_index(name, &names)?,
            None => match KNOWN_NAMES.iter().find_map(|name| column_index(name, &names).ok()) {
                Some(known) => known,
                None if body.width == 1 => 0,
                None => only_column(&grid.url_columns(body), &names)?,
            },
        };
        let kept = options.keep.iter().map(|name| column_index(name, &names));
        let above = &grid.rows[..body.first_row];
        // A first column that is headed `#` is no banner.
        let is_banner = |row: &Row<'_>| row.is_banner && row.cells[0] != "#";
        Ok(Layout {
            dialect: Dialect {
                delimiter: grid.delimiter,
                has_comments: above.iter().any(is_banner),
            },
            header: header.map(|row| row.text),
            data_start: above.last().map_or(0, |row| row.end),
            columns: [Ok(url)].into_iter().chain(kept).collect::<Result<_, _>>()?,
            has_quotes: grid.rows.iter().any(Row::is_quoted),
        })
    }
}

fn only_column(candidates: &[usize], names: &[String]) -> Result<usize, Fault> {
    let cause = match candidates {
        [only] => return Ok(*only),
        [] => format!("no column holds URLs (there are: {})", names.join(", ")),
        _ => {
            let names: Vec<_> =
                candidates.iter().filter_map(|&index| names.get(index)).cloned().collect();
            format!("several columns hold URLs or hosts ({})", names.join(", "))
        }
    };
    Err(Fault::format(cause).with_advice("; choose one with {column}, or pass {format=lines}"))
}
