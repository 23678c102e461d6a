//! A sample as one separator cuts it, and the tests of whether that makes a table.

use super::cells::CellSplitter;
use super::dialect::{Dialect, Quoting, Strays, count_tabs};
use crate::error::Fault;
use crate::format::heuristics;
use crate::format::scanning::{lines, trim};
use crate::schema::{CONTENT_COLUMNS, INPUT_PREFIX, UrlNeed};
use crate::settings::Parsing;

/// Headers that name the URL's column, the best first.
pub(super) const KNOWN_NAMES: [&str; 6] = ["url", "uri", "link", "href", "domain", "host"];

const SAMPLE_ROWS: usize = 200;
const MAX_COLUMNS: usize = 1 << 14;

/// A title above the header may have URLs in this many rows. With more, they are data.
const MAX_TITLE_URLS: usize = 2;

/// Without a known header, this share of the rows must have the same number of cells.
const EVEN_PERCENT: usize = 90;

/// The sample as one separator cuts it, without its blank rows.
pub(super) struct Grid<'a> {
    pub delimiter: Option<u8>,
    pub rows: Vec<Row<'a>>,
}

pub(super) struct Row<'a> {
    pub text: &'a [u8],
    pub end: usize,
    pub cells: Vec<String>,
    /// It starts with `#`, which is not part of its first cell.
    pub is_banner: bool,
}

/// Where the data starts in a grid.
#[derive(Clone, Copy)]
pub(super) struct Body {
    pub header: Option<usize>,
    pub first_row: usize,
    pub width: usize,
}

impl Row<'_> {
    pub fn is_quoted(&self) -> bool {
        matches!(trim(self.text), [b'"', .., b'"'])
    }

    fn has_url(&self) -> bool {
        self.cells.iter().any(|cell| is_url_or_host(cell))
    }

    fn has_link(&self) -> bool {
        self.cells.iter().any(|cell| heuristics::is_link(cell.as_bytes()))
    }

    fn filled_cells(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    fn is_full_of_words(&self) -> bool {
        self.is_words() && self.cells.iter().all(|cell| !cell.is_empty())
    }

    fn is_words(&self) -> bool {
        !self.has_url() && !self.cells.iter().any(|cell| is_path_or_number(cell))
    }
}

impl<'a> Grid<'a> {
    pub fn new(sample: &'a [u8], delimiter: Option<u8>, options: &Parsing) -> Self {
        let quoting = match delimiter {
            Some(b'\t') if options.unescape => Quoting::None,
            Some(b'\t') => Quoting::Tsv { tabs: usual_tabs(sample) },
            Some(_) => Quoting::Csv,
            None => Quoting::Tsv { tabs: 0 },
        };
        let dialect = Dialect { delimiter, has_comments: true, has_urls: true, quoting };
        let mut splitter = CellSplitter::new(dialect);
        let records = dialect.records(sample, options).flat_map(|record| match record.strays {
            Strays::Inside => dialect.untangle(record, options),
            Strays::None | Strays::Open => vec![record],
        });
        let filled = records.filter(|record| !dialect.is_blank(record.text));
        let rows = filled.take(SAMPLE_ROWS).map(|mut record| {
            let (text, mut cells) = (record.text, Vec::new());
            let is_banner = dialect.is_comment(text, options);
            let content = text.strip_prefix(b"#").filter(|rest| rest.first() != delimiter.as_ref());
            record.text = content.unwrap_or(text);
            splitter.for_each(&record, MAX_COLUMNS, |_, cell| {
                cells.push(String::from_utf8_lossy(cell).trim().to_owned());
            });
            let text_end = text.as_ptr().addr() - sample.as_ptr().addr() + text.len();
            let end = text_end + lines(&sample[text_end..]).next().map_or(0, <[u8]>::len);
            Row { text, end, cells, is_banner }
        });
        Self { delimiter, rows: rows.collect() }
    }

    fn data(&self, first_row: usize) -> impl Iterator<Item = &Row<'a>> + Clone {
        self.rows[first_row..].iter().filter(|row| !row.is_banner)
    }

    /// Finds a header by the names in it, under any title. The best has the name of a URL's column
    /// and all that the caller has named; one of the two is enough.
    pub fn named_header(&self, options: &Parsing) -> Option<Body> {
        let is_name = |name: &&String| name.parse::<usize>().is_err();
        let has = |row: &Row<'_>, name: &str| {
            row.cells.iter().any(|cell| name.eq_ignore_ascii_case(cell))
        };
        let has_url = |row: &Row<'_>| {
            let given = options.column.iter().filter(is_name).map(String::as_str);
            let content = CONTENT_COLUMNS.into_iter().filter(|_| options.links);
            let others = options.header_names.iter().copied().chain(content);
            given.chain(KNOWN_NAMES).chain(others).any(|name| has(row, name))
        };
        let mut named = options.named.iter().filter(is_name).peekable();
        if named.peek().is_none() {
            return self.header_where(options, has_url);
        }
        let has_named = |row: &Row<'_>| {
            named
                .clone()
                .all(|name| has(row, name) || has(row, name.trim_start_matches(INPUT_PREFIX)))
        };
        (self.header_where(options, |row| has_url(row) && has_named(row)))
            .or_else(|| self.header_where(options, has_named))
            .or_else(|| self.header_where(options, has_url))
    }

    fn header_where(
        &self,
        options: &Parsing,
        has_names: impl Fn(&Row<'_>) -> bool,
    ) -> Option<Body> {
        let is_header = |&index: &usize| {
            let row = &self.rows[index];
            let mut above = self.rows[..index].iter().filter(|row| !row.is_banner);
            // The row `1,url,x` is data under the header `line,key,value`.
            let is_under_header = row.cells[0].parse::<u64>().is_ok()
                && above
                    .clone()
                    .any(|other| other.cells.len() == row.cells.len() && other.is_full_of_words());
            // A title has fewer cells than the header. Below a row that is as full, only URLs further
            // down show that `kim,admin` or `url,string` is a header and not data.
            let is_data = || {
                let may_lack_urls = options.request.url != UrlNeed::Always;
                row.cells.len() > 1
                    && above.clone().any(|other| other.filled_cells() >= row.filled_cells())
                    && (row.has_url()
                        || (may_lack_urls && !self.data(index + 1).any(Row::has_link)))
            };
            has_names(row)
                && !is_under_header
                && !is_data()
                && !row.cells.iter().any(|cell| cell.contains("://") || cell.starts_with('/'))
                && match self.delimiter {
                    None => {
                        !row.is_banner
                            && above.all(|title| title.text.contains(&b' ') && !title.has_url())
                    }
                    Some(_) => {
                        row.cells.len() > 1
                            && above.filter(|row| row.has_url()).count() <= MAX_TITLE_URLS
                    }
                }
        };
        let candidates = (0..self.rows.len()).filter(is_header);
        // A title may mention a name too, but the header stands right above the data.
        let heads_data = |&index: &usize| self.data(index + 1).next().is_none_or(Row::has_url);
        let index = candidates.clone().find(heads_data).or(candidates.clone().next())?;
        Some(Body {
            header: Some(index),
            first_row: index + 1,
            width: self.rows[index].cells.len(),
        })
    }

    /// Finds the body of a table as urlslice writes it, where only the first line can be a header.
    pub fn written_body(&self, starts_blank: bool, options: &Parsing) -> Body {
        let width = self.rows.first().map_or(1, |row| row.cells.len());
        let is_name = |cell: &String| {
            cell.starts_with(char::is_alphabetic) && !is_url_or_host(cell) && !cell.contains('/')
        };
        // One column of TSV has a header only on request.
        let usually_has_one = width > 1 || self.delimiter == Some(b',');
        let has_header = !starts_blank
            && (self.named_header(options).is_some_and(|body| body.header == Some(0))
                || self.rows.first().is_some_and(|row| match &row.cells[..] {
                    [only] if KNOWN_NAMES.contains(&&**only) => true,
                    cells => usually_has_one && cells.iter().all(is_name),
                }));
        Body { header: has_header.then_some(0), first_row: usize::from(has_header), width }
    }

    /// Finds a table by its rows having the same number of cells.
    pub fn even_rows(&self, is_table: bool) -> Option<Body> {
        let width =
            commonest(self.data(0).map(|row| row.cells.len())).filter(|&width| width > 1)?;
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
        let body = self.body_from(first_row, width);
        let is_padding = |row: &Row<'_>| row.filled_cells() < 2;
        let is_even = 100 * even >= EVEN_PERCENT * rows.clone().count()
            && !self.url_columns(body).is_empty()
            && !(self.delimiter == Some(b'\t') && rows.clone().all(is_padding));
        (is_table || is_even).then_some(body)
    }

    /// Finds a table that has no URLs by its header, under which all rows have the same width.
    pub fn even_rows_without_urls(&self) -> Option<Body> {
        let body = self.with_header_of_words(self.even_rows(true)?, UrlNeed::Never);
        let is_even =
            self.data(0).all(|row| row.cells.len() == body.width || row.filled_cells() == 1);
        (is_even && body.header.is_some() && self.url_columns(body).is_empty()).then_some(body)
    }

    /// Where no column holds URLs, nothing shows a header by contrast. A first row without a number is
    /// one. If URLs are needed it must be plain words, since `evil[.]example,malware` is meant as data.
    pub fn with_header_of_words(&self, body: Body, need: UrlNeed) -> Body {
        if body.header.is_some() || body.width == 1 || !self.url_columns(body).is_empty() {
            return body;
        }
        let is_name = |cell: &String| match need {
            UrlNeed::Always => !cell.contains(['.', ':', '/', '%']) && !is_number(cell),
            _ => !cell.starts_with('/') && !is_number(cell),
        };
        // A spreadsheet pads a title with empty cells.
        let is_title = |row: &&Row<'_>| row.filled_cells() == 1 && !row.cells[0].is_empty();
        let titles = self.rows[body.first_row..].iter().take_while(is_title).count();
        let is_header =
            |&index: &usize| self.rows.get(index).is_some_and(|row| row.cells.iter().all(is_name));
        match [body.first_row + titles, body.first_row].into_iter().find(is_header) {
            Some(index) => Body { header: Some(index), first_row: index + 1, ..body },
            None => body,
        }
    }

    /// Finds a header right under a `#` banner. An analytics export has other tables below, so its
    /// rows are not even.
    pub fn under_banner(&self) -> Option<Body> {
        let index = self.rows.iter().position(|row| !row.is_banner).filter(|&index| index > 0)?;
        let [header, first, ..] = &self.rows[index..] else { return None };
        let width = header.cells.len();
        let is_link = |cell: &String| heuristics::is_link(cell.as_bytes());
        (width > 1
            && header.is_words()
            && first.cells.len() == width
            && first.cells.iter().any(is_link))
        .then_some(Body { header: Some(index), first_row: index + 1, width })
    }

    /// The first row below the body's start that heads a table of another width.
    fn next_header(&self, body: Body) -> Option<usize> {
        let has_banner = self.rows[..body.first_row].iter().any(|row| row.is_banner);
        let is_header = |row: &Row<'_>| {
            !row.is_banner && ![1, body.width].contains(&row.cells.len()) && row.is_words()
        };
        (body.first_row..self.rows.len()).find(|&index| has_banner && is_header(&self.rows[index]))
    }

    /// Where the header of that next table ends in the sample.
    pub fn next_table(&self, body: Body) -> Option<usize> {
        self.next_header(body).map(|index| self.rows[index].end)
    }

    /// Whether most rows have a cell with half a pair of quotes, as when this separator is mere text
    /// inside the quoted cells of another.
    pub fn cuts_quoted_cells(&self) -> bool {
        let is_cut = |cell: &String| cell.matches('"').count() % 2 == 1;
        let cut =
            self.data(0).filter(|row| row.cells.iter().filter(|cell| is_cut(cell)).count() > 1);
        2 * cut.count() >= self.data(0).count()
    }

    /// Beside a column of requests, such URLs are mere referrers.
    pub fn has_whole_urls(&self, body: Body) -> bool {
        let is_whole = |cell: &str| heuristics::is_absolute(cell.as_bytes()) && !cell.contains(' ');
        !self.columns_of(body, is_whole).is_empty()
            && self.columns_of(body, |cell| cell.contains(" HTTP/")).is_empty()
    }

    /// Takes rows of mere words above the data as title, and the last of them as header.
    pub fn body_from(&self, first_row: usize, width: usize) -> Body {
        let is_words = |row: &&Row<'_>| row.is_banner || row.is_words();
        let words = self.rows[first_row..].iter().take_while(is_words).count();
        let below = Body { header: None, first_row: first_row + words, width };
        let heads_urls = self.data(below.first_row).next().is_some_and(Row::has_url)
            || (width > 1 && !self.url_columns(below).is_empty());
        if words == 0 || !heads_urls {
            return Body { header: None, first_row, width };
        }
        let header = Some(first_row + words - 1).filter(|&index| !self.rows[index].is_banner);
        Body { header, first_row: first_row + words, width }
    }

    fn starts_with_urls(&self) -> bool {
        2 * self.data(0).filter(|row| is_url_or_host(&row.cells[0])).count() > self.data(0).count()
    }

    /// The columns that hold mostly URLs or hosts or, failing that, paths.
    pub fn url_columns(&self, body: Body) -> Vec<usize> {
        Some(self.columns_of(body, is_url_or_host))
            .filter(|columns| !columns.is_empty())
            .unwrap_or_else(|| self.columns_of(body, |cell| cell.starts_with('/')))
    }

    /// The columns in which most filled cells pass the test.
    fn columns_of(&self, body: Body, test: fn(&str) -> bool) -> Vec<usize> {
        let end = self.next_header(body).unwrap_or(self.rows.len());
        let rows = self.rows[body.first_row..end].iter().filter(|row| !row.is_banner);
        let passes = |&column: &usize| {
            let cells = rows.clone().filter_map(|row| row.cells.get(column));
            let filled = cells.filter(|cell| !cell.is_empty());
            2 * filled.clone().filter(|cell| test(cell)).count() > filled.count()
        };
        (0..body.width).filter(passes).collect()
    }

    /// Judges rows that start with a URL, whose separators might belong to it.
    pub fn fits_list(&self, body: Body) -> Result<bool, Fault> {
        let rows: Vec<_> = self.data(body.first_row).collect();
        let Some(delimiter) = self.delimiter.filter(|&byte| byte != b'\t').map(char::from) else {
            return Ok(false);
        };
        if self.url_columns(body).first() != Some(&0)
            || rows.iter().any(|row| row.text.starts_with(b"\""))
        {
            return Ok(false);
        }
        // One line is no pattern, unless it is plainly a URL and numbers.
        let is_ambiguous = match rows[..] {
            [row] => {
                !row.cells[0].contains(['?', '#', '@'])
                    && row.cells[1..].iter().all(|cell| cell.parse::<u64>().is_ok())
            }
            _ => rows.iter().all(|row| row.cells.len() == body.width),
        };
        if !is_ambiguous {
            return Ok(true);
        }
        let width = body.width;
        let cause = format!(
            "every line has {width} cells between '{delimiter}', which may also be part of a URL"
        );
        Err(Fault::format(cause).with_advice("; pass {format=csv} or {format=lines}"))
    }
}

/// The commonest number of tabs in the lines that have any.
fn usual_tabs(sample: &[u8]) -> usize {
    let counts: Vec<usize> =
        lines(sample).map(count_tabs).filter(|&tabs| tabs > 0).take(SAMPLE_ROWS).collect();
    commonest(counts.iter().copied()).unwrap_or(0)
}

/// Of two that are equally common, the larger.
fn commonest(numbers: impl Iterator<Item = usize> + Clone) -> Option<usize> {
    let count = |number| numbers.clone().filter(|&other| other == number).count();
    numbers.clone().max_by_key(|&number| (count(number), number))
}

fn is_url_or_host(cell: &str) -> bool {
    heuristics::is_url_or_host(cell.as_bytes())
}

fn is_path_or_number(cell: &str) -> bool {
    cell.contains('/') && !cell.contains(' ') || cell.parse::<u64>().is_ok()
}

/// Also a date, a time or an IP address.
fn is_number(cell: &str) -> bool {
    cell.contains(|letter: char| letter.is_ascii_digit()) && !cell.contains(char::is_alphabetic)
}
