//! TSV, with backslash escapes.

use urlslice_core::ByteSet;

use super::options::{Options, Sink};
use super::style::Style;
use super::text;
use crate::error::Error;
use crate::report::Report;
use crate::run::Run;

pub(super) fn write(run: Run<'_>, options: &Options, sink: Sink<'_>) -> Result<Report, Error> {
    text::write(run, &Tsv, options, sink)
}

struct Tsv;

impl Style for Tsv {
    const SPECIAL: &'static ByteSet = &ByteSet::of(b"\t\n\r\\");
    const IS_TAB_SEPARATED: bool = true;

    fn escape(&self, cell: &[u8], out: &mut Vec<u8>) {
        for &byte in cell {
            match byte {
                b'\t' => out.extend(b"\\t"),
                b'\n' => out.extend(b"\\n"),
                b'\r' => out.extend(b"\\r"),
                b'\\' => out.extend(b"\\\\"),
                _ => out.push(byte),
            }
        }
    }
}
