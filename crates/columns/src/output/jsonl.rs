//! JSON Lines.

use urlslice_core::ByteSet;

use super::options::{Content, Files};
use super::style::{Style, unprintable_or};
use super::text;
use crate::bind::Heading;
use crate::data::json;
use crate::error::Error;
use crate::run::Outlet;

pub(super) fn open<'a>(
    content: Content<'a>,
    files: Files<'a>,
) -> Result<Box<dyn Outlet + 'a>, Error> {
    Heading::check_distinct(&content.plan.headings)?;
    text::open(content, JsonLines, files)
}

struct JsonLines;

impl Style for JsonLines {
    const SPECIAL: &'static ByteSet = &unprintable_or(*b"\"\\");
    const QUOTE: Option<u8> = Some(b'"');
    const HAS_JSON_VALUES: bool = true;
    const BOOLEANS: [&'static [u8]; 2] = [b"false", b"true"];

    fn separator(&self, column: usize, name: &str) -> Vec<u8> {
        let mut key = vec![if column == 0 { b'{' } else { b',' }];
        self.escape(name.as_bytes(), &mut key);
        key.push(b':');
        key
    }

    fn has_header(&self, _wanted: Option<bool>, _columns: usize) -> bool {
        false
    }

    fn null(&self, _wanted: &str) -> Vec<u8> {
        b"null".to_vec()
    }

    fn escape(&self, cell: &[u8], out: &mut Vec<u8>) {
        json::append_string(cell, out);
    }

    #[inline]
    fn row_end(&self, _is_empty: bool) -> &'static [u8] {
        b"}\n"
    }
}
