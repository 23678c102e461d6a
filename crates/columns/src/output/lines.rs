//! One cell on each line, or the input's own records.

use urlslice_core::ByteSet;

use super::options::{Options, Sink};
use super::style::Style;
use super::text;
use crate::data::escape;
use crate::error::Error;
use crate::report::Report;
use crate::run::Run;

pub(super) fn write(run: Run<'_>, options: &Options, sink: Sink<'_>) -> Result<Report, Error> {
    match run.plan.headings.len() {
        1 => text::write(run, &Lines, options, sink),
        columns => Err(Error::Usage(format!("lines hold one column, not {columns}; choose tsv"))),
    }
}

struct Lines;

impl Style for Lines {
    const SPECIAL: &'static ByteSet = &ByteSet::of(b"\n\r");
    const IS_TAB_SEPARATED: bool = true;

    fn escape(&self, cell: &[u8], out: &mut Vec<u8>) {
        escape::line(cell, out);
    }
}
