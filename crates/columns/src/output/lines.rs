//! One cell on each line, or the input's own records.

use urlslice_core::ByteSet;

use super::options::{Content, Files};
use super::style::Style;
use super::text;
use crate::data::escape;
use crate::error::Error;
use crate::run::Outlet;

pub(super) fn open<'a>(
    content: Content<'a>,
    files: Files<'a>,
) -> Result<Box<dyn Outlet + 'a>, Error> {
    match content.plan.headings.len() {
        1 => text::open(content, Lines, files),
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
