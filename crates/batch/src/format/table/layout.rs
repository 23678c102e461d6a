//! Learns a table's separator, header and URL column from its first rows.

use std::cmp::Reverse;

use super::dialect::{Cells, Dialect};
use crate::Reader;
use crate::error::Fault;
use crate::format::{Format, column_index, trim};

/// Headers that name the URL's column, the best first.
const KNOWN_NAMES: [&str; 6] = ["url", "uri", "link", "href", "domain", "host"];

const DELIMITERS: [u8; 4] = *b"\t,;|";
const SAMPLE_ROWS: usize = 200;
const MAX_COLUMNS: usize = 1 << 14;

pub(super) struct Layout<'a> {
    pub dialect: Dialect,
    pub header: Option<&'a [u8]>,
    pub data_start: usize,
    /// The URL's column, then the kept ones.
    pub columns: Vec<usize>,
    /// Some record starts and ends with a quote.
    pub has_quotes: bool,
}

/// The sample as one separator cuts it, without its blank rows.
struct Grid<'a> {
    delimiter: Option<u8>,
    rows: Vec<Row<'a>>,
}

struct Row<'a> {
    text: &'a [u8],
    end: usize,
    cells: Vec<String>,
    /// It starts with `#`, which is not part of its first cell.
    is_banner: bool,
}

/// Where the data starts in a grid.
#[derive(Clone, Copy)]
struct Shape {
    header: Option<usize>,
    first_row: usize,
    width: usize,
}

impl<'a> Layout<'a> {
    /// `format` is `None` if the sample may as well be a plain list, for which `None` is returned.
    pub fn find(
        sample: &'a [u8],
        format: Option<Format>,
        options: &Reader,
    ) -> Result<Option<Self>, Fault> {
        // A name that ends in `.tsv` yields to a table that plainly has another separator.
        if format == Some(Format::Tsv)
            && options.format.is_none()
            && !sample.contains(&b'\t')
            && let Ok(Some(layout)) = Self::find(sample, None, options)
            && layout.dialect.delimiter.is_some()
        {
            return Ok(Some(layout));
        }
        let delimiters = if format == Some(Format::Tsv) { &DELIMITERS[..1] } else { &DELIMITERS };
        let grids: Vec<Grid<'_>> = (delimiters.iter().filter(|it| sample.contains(it)))
            .map(|&delimiter| Grid::new(sample, Some(delimiter), options))
            .collect();
        let single = Grid::new(sample, None, options);
        let is_table = format.is_some() || options.column.is_some() || !options.keep.is_empty();

        let widest = |shape_of: &dyn Fn(&Grid<'a>) -> Option<Shape>| {
            let shaped = grids.iter().filter_map(|grid| Some((grid, shape_of(grid)?)));
            shaped.min_by_key(|(grid, shape)| (grid.delimiter != Some(b'\t'), Reverse(shape.width)))
        };
        let found = widest(&|grid| grid.named_header(options))
            .or_else(|| Some((&single, single.named_header(options)?)))
            .or_else(|| widest(&|grid| grid.even_rows(false)))
            .or_else(|| is_table.then(|| widest(&|grid| grid.even_rows(true))).flatten());
        let (grid, shape) = match found {
            Some((grid, shape))
                if !is_table && shape.header.is_none() && grid.fits_list(shape)? =>
            {
                return Ok(None);
            }
            Some(found) => found,
            None if format.is_none()
                && (single.rows.is_empty() || !single.rows.iter().all(Row::is_quoted)) =>
            {
                return Ok(None);
            }
            None => (&single, single.shape_from(0, 1)),
        };
        grid.layout(shape, options).map(Some)
    }
}

impl Row<'_> {
    fn is_quoted(&self) -> bool {
        matches!(trim(self.text), [b'"', .., b'"'])
    }

    fn has_url(&self) -> bool {
        self.cells.iter().any(|cell| is_url_or_host(cell))
    }
}

impl<'a> Grid<'a> {
    fn new(sample: &'a [u8], delimiter: Option<u8>, options: &Reader) -> Self {
        let dialect = Dialect { delimiter, has_comments: true };
        let mut splitter = Cells::new(dialect);
        let records =
            dialect.records(sample, options).filter(|record| !dialect.is_blank(record.text));
        let rows = records.take(SAMPLE_ROWS).map(|record| {
            let (text, mut cells) = (record.text, Vec::new());
            let is_banner = dialect.is_comment(text, options);
            let content = text.strip_prefix(b"#").filter(|rest| rest.first() != delimiter.as_ref());
            splitter.for_each(content.unwrap_or(text), MAX_COLUMNS, |_, cell| {
                cells.push(String::from_utf8_lossy(cell).trim().to_owned());
            });
            Row { text, end: record.end, cells, is_banner }
        });
        Self { delimiter, rows: rows.collect() }
    }

    fn data(&self, first_row: usize) -> impl Iterator<Item = &Row<'a>> + Clone {
        self.rows[first_row..].iter().filter(|row| !row.is_banner)
    }

    /// The commonest number of cells.
    fn usual_width(&self) -> Option<usize> {
        let widths = self.data(0).map(|row| row.cells.len());
        widths
            .clone()
            .max_by_key(|&width| (widths.clone().filter(|&it| it == width).count(), width))
    }

    /// Finds a header by a column's name, under any title.
    fn named_header(&self, options: &Reader) -> Option<Shape> {
        let is_known = |cell: &String| {
            let given = options.column.iter().filter(|name| name.parse::<usize>().is_err());
            given.map(String::as_str).chain(KNOWN_NAMES).any(|name| name.eq_ignore_ascii_case(cell))
        };
        let is_header = |&index: &usize| {
            let row = &self.rows[index];
            let mut above = self.rows[..index].iter().filter(|row| !row.is_banner);
            row.cells.iter().any(is_known)
                && !row.cells.iter().any(|cell| cell.contains("://") || cell.starts_with('/'))
                && match self.delimiter {
                    None => {
                        !row.is_banner
                            && above.all(|title| title.text.contains(&b' ') && !title.has_url())
                    }
                    Some(_) => row.cells.len() > 1 && above.filter(|row| row.has_url()).count() < 3,
                }
        };
        let candidates = (0..self.rows.len()).filter(is_header);
        // A title may mention a name too, but the header stands right above the data.
        let heads_data = |&index: &usize| self.data(index + 1).next().is_none_or(Row::has_url);
        let index = candidates.clone().find(heads_data).or(candidates.clone().next())?;
        Some(Shape {
            header: Some(index),
            first_row: index + 1,
            width: self.rows[index].cells.len(),
        })
    }

    /// Finds a table by its rows having the same number of cells.
    fn even_rows(&self, is_table: bool) -> Option<Shape> {
        let width = self.usual_width().filter(|&width| width > 1)?;
        let first_row =
            self.rows.iter().position(|row| row.cells.len() == width && !row.is_banner)?;
        // A line that is just a URL is no title, so this is a list in which some have commas.
        if self.data(0).any(|row| row.cells.len() == 1 && is_url_or_host(&row.cells[0]))
            && self.starts_with_urls()
        {
            return None;
        }
        let rows = self.data(first_row);
        let even = rows.clone().filter(|row| row.cells.len() == width).count();
        let shape = self.shape_from(first_row, width);
        let is_padding =
            |row: &Row<'_>| row.cells.iter().filter(|cell| !cell.is_empty()).count() < 2;
        let is_even = 10 * even >= 9 * rows.clone().count()
            && !self.url_columns(shape).is_empty()
            && !(self.delimiter == Some(b'\t') && rows.clone().all(is_padding));
        (is_table || is_even).then_some(shape)
    }

    /// Takes rows of mere words above the first URL as title, and the last of them as header.
    fn shape_from(&self, first_row: usize, width: usize) -> Shape {
        let is_words = |row: &&Row<'_>| {
            row.is_banner
                || !(row.has_url() || row.cells.iter().any(|cell| is_path_or_number(cell)))
        };
        let words = self.rows[first_row..].iter().take_while(is_words).count();
        if words == 0 || !self.data(first_row + words).next().is_some_and(Row::has_url) {
            return Shape { header: None, first_row, width };
        }
        let header = Some(first_row + words - 1).filter(|&index| !self.rows[index].is_banner);
        Shape { header, first_row: first_row + words, width }
    }

    fn starts_with_urls(&self) -> bool {
        2 * self.data(0).filter(|row| is_url_or_host(&row.cells[0])).count() > self.data(0).count()
    }

    /// The columns that hold mostly URLs or hosts or, failing that, paths.
    fn url_columns(&self, shape: Shape) -> Vec<usize> {
        let columns_of = |test: fn(&str) -> bool| -> Vec<usize> {
            let passes = |&column: &usize| {
                let cells = self.data(shape.first_row).filter_map(|row| row.cells.get(column));
                let filled = cells.filter(|cell| !cell.is_empty());
                2 * filled.clone().filter(|cell| test(cell)).count() > filled.count()
            };
            (0..shape.width).filter(passes).collect()
        };
        Some(columns_of(is_url_or_host))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| columns_of(|it| it.starts_with('/')))
    }

    /// Judges rows that start with a URL, whose separators might belong to it.
    fn fits_list(&self, shape: Shape) -> Result<bool, Fault> {
        let rows: Vec<_> = self.data(shape.first_row).collect();
        let Some(delimiter) = self.delimiter.filter(|&it| it != b'\t').map(char::from) else {
            return Ok(false);
        };
        if self.url_columns(shape).first() != Some(&0)
            || rows.iter().any(|row| row.text.starts_with(b"\""))
        {
            return Ok(false);
        }
        // One line is no pattern, unless it is plainly a URL and numbers.
        let is_ambiguous = match rows[..] {
            [row] => {
                !row.cells[0].contains(['?', '#', '@'])
                    && row.cells[1..].iter().all(|it| it.parse::<u64>().is_ok())
            }
            _ => rows.iter().all(|row| row.cells.len() == shape.width),
        };
        if !is_ambiguous {
            return Ok(true);
        }
        Err(Fault::format(format!(
            "every line has {} cells between '{delimiter}', which may also be part of a URL; \
             pass --from csv or --from lines",
            shape.width
        )))
    }

    fn layout(&self, shape: Shape, options: &Reader) -> Result<Layout<'a>, Fault> {
        let header = shape.header.map(|index| &self.rows[index]);
        let numbers = || (1..=shape.width).map(|number| number.to_string()).collect();
        let names: Vec<String> = header.map_or_else(numbers, |row| row.cells.clone());
        let url = match &options.column {
            Some(name) => column_index(name, &names)?,
            None => match KNOWN_NAMES.iter().find_map(|name| column_index(name, &names).ok()) {
                Some(known) => known,
                None if shape.width == 1 => 0,
                None => only_column(&self.url_columns(shape), &names)?,
            },
        };
        let kept = options.keep.iter().map(|name| column_index(name, &names));
        let above = &self.rows[..shape.first_row];
        // A first column that is headed `#` is no banner.
        let is_banner = |row: &Row<'_>| row.is_banner && row.cells[0] != "#";
        Ok(Layout {
            dialect: Dialect {
                delimiter: self.delimiter,
                has_comments: above.iter().any(is_banner),
            },
            header: header.map(|row| row.text),
            data_start: above.last().map_or(0, |row| row.end),
            columns: [Ok(url)].into_iter().chain(kept).collect::<Result<_, _>>()?,
            has_quotes: self.rows.iter().any(Row::is_quoted),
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
    Err(Fault::format(format!("{cause}; choose one with --column, or pass --from lines")))
}

fn is_url_or_host(cell: &str) -> bool {
    let url = urlslice_core::split(cell);
    let is_name = |host: &str| {
        let tld = host.rsplit('.').next().unwrap_or_default();
        tld.len() > 1
            && tld.starts_with(char::is_alphabetic)
            && !host.contains([' ', ',', ';', '|', '\t'])
    };
    url.host()
        .is_some_and(|host| url.scheme().is_some() || (url.userinfo().is_none() && is_name(host)))
}

fn is_path_or_number(cell: &str) -> bool {
    cell.contains('/') && !cell.contains(' ') || cell.parse::<u64>().is_ok()
}
