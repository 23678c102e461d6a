//! TSV, with backslash escapes.

use urlslice_core::ByteSet;

use super::options::{Content, Files};
use super::style::Style;
use super::text;
use crate::error::Error;
use crate::run::Outlet;

pub(super) fn open<'a>(
    content: Content<'a>,
    files: Files<'a>,
) -> Result<Box<dyn Outlet + 'a>, Error> {
    text::open(content, Tsv, files)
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
