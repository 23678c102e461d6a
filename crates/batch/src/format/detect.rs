//! Tells an input's format: by the signs that each format lists, by its name, or else by a guess.

use super::catalog::Format;
use super::heuristics::is_link;
use super::interface::{Method, Sample, Setup, Sign};
use super::lists::plain::{self, Trimming};
use super::logs::generic;
use super::scanning::is_filled;
use super::tables::delimited::{self, Guess};
use super::tables::words;
use super::{json, pages, refusals};
use crate::error::Fault;
use crate::message::Message;
use crate::schema::{Schema, Shape};
use crate::settings::Parsing;

const COMPRESSION_EXTENSIONS: [&str; 6] = ["gz", "zst", "zstd", "bz2", "xz", "zip"];

/// A slow pipe is judged after this many lines, even if none of them has shown a URL by itself.
const PATIENT_LINES: usize = 8;

fn first_format_with(shows: impl Fn(&Sign) -> bool) -> Option<Format> {
    Format::ALL
        .iter()
        .map(|&(_, format)| format)
        .find(|format| format.entry().signs.iter().any(&shows))
}

/// A format whose bytes must not be read as text.
pub(crate) fn binary_format(head: &[u8]) -> Option<Format> {
    first_format_with(|sign| matches!(sign, Sign::Magic(fits) if fits(head)))
}

/// Whether a slow pipe has sent enough to judge. A title or a header alone is not.
pub(crate) fn is_enough(head: &[u8], given: Option<Format>, options: &Parsing) -> bool {
    let Some(last_end) = memchr::memrchr(b'\n', head) else { return false };
    let sample = Sample::new(&head[..=last_end], false, "", given.is_some(), options);
    let shows_url = |line: &[u8]| {
        let cells = line.split(|byte| b"\t,;|".contains(byte)).map(|cell| cell.trim_ascii());
        let is_url = |cell: &[u8]| {
            is_link(cell)
                || urlslice_core::split(cell).scheme().is_some_and(|_| !cell.ends_with(b":"))
        };
        cells
            .map(|cell| cell.strip_prefix(b"\"").unwrap_or(cell))
            .any(|cell| !cell.contains(&b' ') && is_url(cell))
    };
    match given.or_else(|| by_signs(&sample)) {
        Some(Format::Lines | Format::Text) => true,
        // Its columns are learnt from whole records, whose ends no line tells.
        Some(Format::Json) => false,
        Some(Format::Csv | Format::Tsv) | None if options.log_format.is_none() => {
            sample.records().any(shows_url)
                || generic::is_like(&sample)
                || words::is_like(&sample) && sample.records().count() > 1
                || sample.records().count() >= PATIENT_LINES
        }
        _ => sample.records().any(is_filled),
    }
}

/// Sets a text input up, in the `given` format or else in the one that it shows.
pub(crate) fn set_up_text(
    sample: &Sample<'_>,
    given: Option<Format>,
    options: &Parsing,
) -> Result<(Format, Setup), Fault> {
    // One column of TSV has a blank line for null.
    if sample.is_empty()
        && given
            .or_else(|| by_name(sample.name))
            .is_none_or(|format| format != Format::Tsv || sample.text.is_empty())
    {
        let format = given.or_else(|| by_name(sample.name)).unwrap_or(Format::Lines);
        let schema = Schema::without_columns(Shape::Empty);
        return Ok((format, Setup { schema, ..plain::setup(None, Trimming::Blanks, options) }));
    }
    let format = match given {
        Some(Format::Json | Format::Jsonl) => given,
        _ if options.log_format.is_some() => Some(of_template(sample, options)),
        Some(_) => given,
        None if sample.telling.is_empty() => by_name(sample.name),
        None if options.unescape => by_name(sample.name).or_else(|| by_signs(sample)),
        // A line inside a document may look like a sign of another format.
        None if pages::is_sitemap(sample) => Some(Format::Sitemap),
        None if pages::is_html(sample) => Some(Format::Html),
        None => {
            refusals::check(sample)?;
            let is_in_cells = |format: &Format| {
                *format == Format::Combined && is_table_of_requests(sample, options)
            };
            match by_signs(sample).filter(|format| !is_in_cells(format)) {
                Some(Format::Jsonl) if json::key_of_records(sample, options).is_some() => {
                    Some(Format::Json)
                }
                found => found.or_else(|| by_name(sample.name)),
            }
        }
    };
    let (format, mut setup) = match format.map(|format| (format, format.entry().method)) {
        Some((format, Method::Text(set_up))) => (format, set_up(sample, options)?),
        _ => guess(sample, options)?,
    };
    if let Some(given) = given
        .filter(|&given| given != format && options.log_format.is_some() && given != Format::Log)
    {
        let hint = Message::new(format!("this is read as a log, and not as {given}"));
        setup.hints.push(hint.with_advice("; {log_format} outweighs {format}"));
    }
    Ok((format, setup))
}

/// A template tells the format, unless its lines are wrapped in JSON.
fn of_template(sample: &Sample<'_>, options: &Parsing) -> Format {
    let writes_json = options.log_format.as_deref().is_some_and(generic::writes_json);
    if json::is_like_lines(sample) && !writes_json { Format::Jsonl } else { Format::Log }
}

fn by_signs(sample: &Sample<'_>) -> Option<Format> {
    first_format_with(|sign| matches!(sign, Sign::Declaration(fits) if fits(sample)))
        .or_else(|| first_format_with(|sign| matches!(sign, Sign::Records(fit) if fit(sample))))
}

/// The format that a name gives, under any compression's extension.
fn by_name(name: &str) -> Option<Format> {
    let name = name.to_ascii_lowercase();
    let extension = name.rsplit('.').find(|word| !COMPRESSION_EXTENSIONS.contains(word))?;
    first_format_with(|sign| matches!(sign, Sign::Extension(known) if *known == extension))
}

/// For a text without a sign. A table may hold requests and blanks too, so its header goes first.
fn guess(sample: &Sample<'_>, options: &Parsing) -> Result<(Format, Setup), Fault> {
    if options.unescape {
        return table_or_list(sample, options);
    }
    let is_log = generic::is_like(sample)
        || (generic::is_among_messages(sample) && !delimited::has_whole_urls(sample, options));
    if is_log && !is_table_of_requests(sample, options) {
        let log = generic::setup(sample, options)?;
        // A number that the log does not offer may be a column of a table.
        let names = || options.column.iter().chain(&options.named);
        let lacks_number = names().all(|name| name.parse::<usize>().is_ok())
            && names().any(|name| log.schema.find(name).is_none());
        let table = lacks_number.then(|| table_or_list(sample, options).ok()).flatten();
        return Ok(table.unwrap_or((Format::Log, log)));
    }
    if words::is_like(sample)
        && !delimited::has_header(sample, options)
        && !delimited::has_whole_urls(sample, options)
    {
        return Ok((Format::Words, words::setup(sample, options)));
    }
    table_or_list(sample, options)
}

fn is_table_of_requests(sample: &Sample<'_>, options: &Parsing) -> bool {
    !generic::has_request(sample.first_line()) && delimited::has_header(sample, options)
}

fn table_or_list(sample: &Sample<'_>, options: &Parsing) -> Result<(Format, Setup), Fault> {
    Ok(match delimited::guess(sample, options)? {
        Guess::Table { setup, has_tabs } => {
            (if has_tabs { Format::Tsv } else { Format::Csv }, *setup)
        }
        Guess::List { header, preamble } => {
            (Format::Lines, Setup { preamble, ..plain::guessed(sample, header, options)? })
        }
    })
}
