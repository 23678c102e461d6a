//! Splits a table's record into cells. This is the reference for the fast path in `quick.rs`.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, ReaderBuilder, Terminator};

use super::dialect::{Dialect, Quoting, Record, Strays, count_tabs};
use crate::format::scanning::{trim, unquote_whole};

pub(super) struct CellSplitter {
    dialect: Dialect,
    /// Built lazily at the first quote, since building it takes longer than parsing a small block.
    csv: Option<Box<csv_core::Reader>>,
    unquoted: Vec<u8>,
}

impl CellSplitter {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, csv: None, unquoted: Vec::new() }
    }

    /// Calls `each` with up to `count` cells. A cell is a slice of `record` whenever possible.
    pub fn for_each(
        &mut self,
        record: &Record<'_>,
        count: usize,
        mut each: impl FnMut(usize, &[u8]),
    ) {
        self.for_each_as_written(record, count, |index, _, content| each(index, content));
    }

    /// Like `for_each`, but passes both the raw cell and its unquoted content.
    pub fn for_each_as_written(
        &mut self,
        record: &Record<'_>,
        count: usize,
        mut each: impl FnMut(usize, &[u8], &[u8]),
    ) {
        let Dialect { delimiter, quoting, .. } = self.dialect;
        let may_enclose_separators = match quoting {
            Quoting::Csv => true,
            Quoting::Tsv { tabs } => {
                record.strays == Strays::None
                    && (record.lines > 1 || count_tabs(record.text) != tabs)
            }
            Quoting::None => false,
        };
        let mut rest = Some(record.text);
        for index in 0..count {
            let Some(text) = rest else { return };
            let spaces = text.iter().take_while(|&&byte| byte == b' ').count();
            let is_quoted = may_enclose_separators && text[spaces..].starts_with(b"\"");
            rest = match delimiter {
                _ if is_quoted => self.take_quoted(&text[spaces..]),
                Some(delimiter) => memchr::memchr(delimiter, text).map(|end| &text[end + 1..]),
                None => None,
            };
            let cell = &text[..text.len() - rest.map_or(0, |rest| rest.len() + 1)];
            if is_quoted && quoting == Quoting::Csv {
                let inside = text[spaces..].get(1..=self.unquoted.len());
                let in_place = inside.filter(|inside| *inside == self.unquoted);
                each(index, cell, in_place.unwrap_or(&self.unquoted));
            } else {
                each(index, cell, &tsv_content(cell, quoting));
            }
        }
    }

    /// Puts the first cell's content in `unquoted`, and returns what follows its separator.
    fn take_quoted<'t>(&mut self, text: &'t [u8]) -> Option<&'t [u8]> {
        let csv = self.csv.get_or_insert_with(|| {
            // Outside quotes a record holds no LF, so it can stand for "no separator".
            let mut builder = ReaderBuilder::new();
            builder
                .delimiter(self.dialect.delimiter.unwrap_or(b'\n'))
                .terminator(Terminator::Any(b'\n'));
            Box::new(builder.build())
        });
        csv.reset();
        let (mut read, mut chunk) = (0, [0; 256]);
        self.unquoted.clear();
        loop {
            let (result, consumed, written) = csv.read_field(&text[read..], &mut chunk);
            read += consumed;
            self.unquoted.extend_from_slice(&chunk[..written]);
            match result {
                ReadFieldResult::OutputFull => {}
                ReadFieldResult::Field { record_end: false } => break Some(&text[read..]),
                _ => break None,
            }
        }
    }
}

/// Unquotes a TSV cell. Most TSV writers never quote, so quotes count only around a whole cell.
#[inline]
pub(super) fn tsv_content(cell: &[u8], quoting: Quoting) -> Cow<'_, [u8]> {
    match quoting {
        Quoting::Tsv { .. } => unquote_whole(trim(cell)),
        Quoting::Csv | Quoting::None => cell.into(),
    }
}

/// Undoes urlslice's own output escaping: TSV's backslashes, or CSV's `'` before a formula.
pub(super) fn as_before_writing(cell: &[u8], quoting: Quoting) -> Cow<'_, [u8]> {
    if quoting == Quoting::Csv {
        let is_guarded = matches!(cell, [b'\'', b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r', ..]);
        return if is_guarded { &cell[1..] } else { cell }.into();
    }
    let (mut rest, mut plain) = (cell, Vec::new());
    while let Some(at) = memchr::memchr(b'\\', rest) {
        let (byte, length) = match rest.get(at + 1) {
            Some(b't') => (b'\t', 2),
            Some(b'n') => (b'\n', 2),
            Some(b'r') => (b'\r', 2),
            Some(b'\\') => (b'\\', 2),
            _ => (b'\\', 1),
        };
        plain.extend_from_slice(&rest[..at]);
        plain.push(byte);
        rest = &rest[at + length..];
    }
    if plain.is_empty() { cell.into() } else { [&plain, rest].concat().into() }
}
