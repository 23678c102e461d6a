//! Plain text, with a row for each URL in it. Its records are its lines.

use std::mem;
use std::sync::Arc;

use urlslice_core::ByteSet;

use super::columns::{Role, roles, schema_of_document};
use super::rows::LinkRows;

use crate::error::{Fault, Unit};
use crate::format::interface::{Ending, FormatEntry, Frame, Framer, Method, Parser, Setup, Syntax};
use crate::format::scanning::{lines, without_line_end};
use crate::io::{Buffer, Spares};
use crate::message::Message;
use crate::records::Records;
use crate::settings::Parsing;
use urlslice_find::text::TextFinder;

/// A longer line is cut into pieces, if possible after a byte that ends any URL.
const MAX_PIECE_BYTES: usize = 1 << 20;

static LINE_END: ByteSet = ByteSet::of(b"\n");

pub(crate) const TEXT: FormatEntry = FormatEntry {
    signs: &[],
    method: Method::Text(|sample, _| {
        let mut setup = Setup::framed(schema_of_document(), |options| PieceFramer {
            syntax: Syntax::Records(Arc::new(Text { roles: roles(options.columns, Role::Url) })),
            held: Buffer::default(),
            offset: options.offset,
            block_bytes: options.block_bytes.min(MAX_PIECE_BYTES / 2),
        });
        setup.hints.extend(lines(sample.text).find_map(transfer_encoding).map(|name| {
            Message::new(format!(
                "this mail is in {name}, which is not decoded, so URLs may be cut, wrong or missing"
            ))
        }));
        Ok(setup)
    }),
};

/// The encoding that this line of a mail's header names, if that changes URLs.
fn transfer_encoding(line: &[u8]) -> Option<&'static str> {
    const HEADER: &[u8] = b"content-transfer-encoding:";
    let (_, value) = line
        .split_at_checked(HEADER.len())
        .filter(|(name, _)| name.eq_ignore_ascii_case(HEADER))?;
    ["quoted-printable", "base64"]
        .into_iter()
        .find(|name| value.trim_ascii().eq_ignore_ascii_case(name.as_bytes()))
}

struct Text {
    roles: Vec<Role>,
}

impl Parser for Text {
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        let count_lines = |text: &[u8]| options.kernel.count(&LINE_END, text) as u64;
        let mut rows = LinkRows::new(records, &self.roles);
        // The end of the last line that had a URL, and whether that is a comment.
        let (mut end, mut is_comment) = (0, false);
        TextFinder::new(options.kernel, options.seeks_defanged).for_each(text, |position, url| {
            if position >= end {
                let start = memchr::memrchr(b'\n', &text[..position]).map_or(0, |at| at + 1);
                rows.records.line_count += count_lines(&text[end..start]);
                end =
                    memchr::memchr(b'\n', &text[position..]).map_or(text.len(), |at| position + at);
                is_comment = options.is_comment(&text[start..end]);
                rows.start_record(start, Some(without_line_end(&text[start..end])), None, |_| None);
            }
            if !is_comment {
                rows.add(Some(url), Some(position as u64));
            }
        });
        records.line_count += count_lines(&text[end..]);
    }
}

/// Cuts between lines, and inside a long one at places that depend on that line alone.
struct PieceFramer {
    syntax: Syntax,
    /// It starts with a line, or with a piece of one.
    held: Buffer,
    offset: Option<u64>,
    block_bytes: usize,
}

impl PieceFramer {
    fn give(&mut self, end: usize, frames: &mut Vec<Frame>) {
        let rest = Buffer::from(&self.held.text()[end..]);
        let mut text = mem::replace(&mut self.held, rest);
        text.truncate(end);
        frames.push(Frame { text, syntax: self.syntax.clone(), offset: self.offset });
        self.offset = self.offset.map(|offset| offset + end as u64);
    }
}

impl Framer for PieceFramer {
    fn take(
        &mut self,
        text: &mut Buffer,
        spares: &mut Spares,
        frames: &mut Vec<Frame>,
    ) -> Result<(), Fault> {
        let mut new = self.held.len();
        self.held.take_from(text, self.block_bytes, spares);
        while let Some(piece) = self.held.text().get(..MAX_PIECE_BYTES)
            && memchr::memchr(b'\n', piece).is_none()
        {
            let last_blank =
                piece.iter().rposition(|byte| matches!(byte, 0..=b' ' | b'<' | b'>' | b'"'));
            self.give(last_blank.map_or(MAX_PIECE_BYTES, |at| at + 1), frames);
            new = 0;
        }
        if let Some(last) = memchr::memrchr(b'\n', &self.held.text()[new..]) {
            self.give(new + last + 1, frames);
        }
        Ok(())
    }

    fn finish(&mut self, ending: Ending, frames: &mut Vec<Frame>) -> Result<(), Fault> {
        self.give(if ending == Ending::Clean { self.held.len() } else { 0 }, frames);
        Ok(())
    }

    fn unit(&self) -> Unit {
        Unit::Line
    }
}
