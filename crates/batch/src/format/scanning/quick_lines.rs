//! The loop of the line formats that have a quick parser beside their reference.

use urlslice_core::{Scan, Vectors};

use super::chunks::Chunks;
use super::lines::{lines, without_line_end};
use crate::records::Records;
use crate::settings::Parsing;

/// Reads lines with vectors, or declines them.
pub(crate) trait QuickLines {
    /// Sets the last row's cells from the line at `start`, and gives the line's end: the position
    /// of its LF, or the text's length. It must be `#[inline(always)]`, as all code with vectors.
    fn read(
        &mut self,
        chunks: Chunks<'_, impl Vectors>,
        start: usize,
        records: &mut Records,
    ) -> Option<usize>;
}

/// Offers each line to `quick`. One that it declines goes to `reference`, and so does the whole
/// text on the scalar kernel.
pub(crate) fn parse_lines_quickly(
    text: &[u8],
    options: &Parsing,
    records: &mut Records,
    quick: impl QuickLines,
    reference: &dyn Fn(&[u8], &mut Records),
) {
    options.kernel.scan(Loop { text, options, records, quick, reference });
}

struct Loop<'a, Q> {
    text: &'a [u8],
    options: &'a Parsing,
    records: &'a mut Records,
    quick: Q,
    reference: &'a dyn Fn(&[u8], &mut Records),
}

impl<Q: QuickLines> Scan for Loop<'_, Q> {
    type Output = ();

    fn scalar(self) {
        (self.reference)(self.text, self.records);
    }

    #[inline(always)]
    fn vector(self, vectors: impl Vectors) {
        let Self { text, options, records, mut quick, reference } = self;
        let mut start = 0;
        while start < text.len() && records.fault.is_none() {
            let attempt = records.attempt_row();
            if let Some(end) = quick.read(Chunks { vectors, text }, start, records)
                && let line = without_line_end(&text[start..end])
                && line.len() <= options.max_line_bytes
                && !options.is_comment(line)
            {
                records.set_record(line);
                records.line_count += 1;
                start = end + 1;
            } else {
                records.take_back(attempt);
                let line = lines(&text[start..]).next().unwrap_or_default();
                reference(line, records);
                start += line.len();
            }
        }
    }
}
