//! One URL on each line.

mod odd_hosts;
mod odd_rows;

use std::sync::Arc;

pub(crate) use odd_hosts::OddHost;
use odd_rows::trim_invisible;
pub(crate) use odd_rows::{has_invisible_edges, rows_without_url};

use crate::error::Fault;
use crate::format::interface::{Cutting, FormatEntry, Method, Parser, Sample, Setup};
use crate::format::scanning::{is_filled, parse_lines, trim};
use crate::message::Message;
use crate::records::Records;
use crate::schema::{Schema, Shape};
use crate::settings::Parsing;

pub(crate) const LINES: FormatEntry = FormatEntry {
    signs: &[],
    method: Method::Text(|_, options| checked(None, Trimming::Blanks, options)),
};

/// What is dropped around a URL.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trimming {
    Blanks,
    /// Also byte order marks, and no-break and zero-width spaces.
    Invisible,
}

pub(crate) fn setup(header: Option<&[u8]>, trimming: Trimming, options: &Parsing) -> Setup {
    let (schema, header) = (Schema::without_columns(Shape::List), header.map(Arc::from));
    if options.comment.is_none() && !options.links {
        return Setup::new(schema, Cutting::List { header });
    }
    Setup::of_lines(schema, move |_| LineByLine { header: header.clone(), trimming })
}

/// Fails if the caller has named a column, and the list has no header that could have that name.
fn checked(header: Option<&[u8]>, trimming: Trimming, options: &Parsing) -> Result<Setup, Fault> {
    let setup = setup(header, trimming, options);
    match options.column.as_ref().filter(|name| header.is_none() && *name != "1") {
        Some(name) => Err(setup.schema.missing(name)),
        None => Ok(setup),
    }
}

/// Sets up a text that has shown no other format.
pub(crate) fn guessed(
    sample: &Sample<'_>,
    header: Option<&[u8]>,
    options: &Parsing,
) -> Result<Setup, Fault> {
    let mut setup = checked(header, Trimming::Invisible, options)?;
    let advice = match trim(sample.first_line()) {
        _ if header.is_some() => None,
        [b'#', ..] => Some("; {comment='#'} skips them"),
        [b'!', ..] => Some("; {comment='!'} skips them"),
        _ => None,
    };
    let hint = |advice| {
        Message::new("this list starts with comments, which are read as rows").with_advice(advice)
    };
    setup.hints.extend(advice.map(hint));
    Ok(setup)
}

/// For the rare block of a guessed list that [`has_invisible_edges`].
pub(crate) fn trimming_invisible(header: Option<Arc<[u8]>>) -> Arc<dyn Parser> {
    Arc::new(LineByLine { header, trimming: Trimming::Invisible })
}

/// The kernels know neither comments nor invisible spaces, so this cuts the lines first.
struct LineByLine {
    header: Option<Arc<[u8]>>,
    trimming: Trimming,
}

impl LineByLine {
    fn url<'t>(&self, line: &'t [u8]) -> &'t [u8] {
        if self.trimming == Trimming::Invisible { trim_invisible(line) } else { trim(line) }
    }
}

impl Parser for LineByLine {
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        let is_record = |line: &[u8]| options.keep_blank || is_filled(self.url(line));
        parse_lines(text, options, records, is_record, |line, records| {
            records.set(0, Some(self.url(line)));
            Ok(())
        });
    }

    fn header(&self) -> Option<&[u8]> {
        self.header.as_deref()
    }
}
