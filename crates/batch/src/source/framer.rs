//! Cuts a stream into blocks of whole records.

use std::io::{self, Read};

use super::{Buffer, Job, Stream};
use crate::Reader;
use crate::error::Fault;
use crate::format::{Boundaries, Syntax};

pub(super) struct Framer {
    stream: Stream,
    syntax: Syntax,
    has_offsets: bool,
    /// What was read after the last block's end.
    rest: Vec<u8>,
    /// How the stream ended, once it has.
    ending: Option<io::Result<()>>,
}

impl Framer {
    pub fn new(stream: Stream, syntax: Syntax, has_offsets: bool) -> Self {
        Self { stream, syntax, has_offsets, rest: Vec::new(), ending: None }
    }

    /// Fills `buffer`, and also says whether more jobs follow.
    pub fn next_job(
        &mut self,
        buffer: &mut Buffer,
        options: &Reader,
    ) -> Result<(Job, bool), Fault> {
        let offset = self.has_offsets.then(|| self.stream.position - self.rest.len() as u64);
        buffer.extend(&self.rest);
        let mut end = self.read_records(buffer, options);

        // A block has one header. A new one ends the block, and starts the next.
        if let Syntax::Text(parser) = &mut self.syntax {
            let text = &buffer.text()[..end];
            if let Some((0, header)) = parser.next_header(text) {
                *parser = parser.with_header(header, options).map_err(|fault| fault.at(0))?;
            }
            end = parser.next_header(text).map_or(end, |(start, _)| start);
        }
        self.rest.clear();
        self.rest.extend_from_slice(&buffer.text()[end..]);
        buffer.truncate(end);

        let mut job = Job { offset, ..Job::new(self.syntax.clone()) };
        let has_more = match self.ending.take() {
            Some(Ok(())) if self.rest.is_empty() => false,
            Some(Err(error)) if end == 0 => {
                job.read_error = Some(error);
                false
            }
            ending => {
                self.ending = ending;
                true
            }
        };
        Ok((job, has_more))
    }

    /// Reads until `buffer` holds a block, and returns where its last whole record ends.
    fn read_records(&mut self, buffer: &mut Buffer, options: &Reader) -> usize {
        let mut boundaries = Boundaries::default();
        loop {
            let text = buffer.text();
            let end = boundaries.last(text, &self.syntax, options);
            match self.ending {
                Some(Ok(())) => return text.len(),
                Some(Err(_)) => return end,
                None if end > 0 && (self.stream.is_live || text.len() >= options.block_bytes) => {
                    return end;
                }
                // The parser refuses this record, which ends the run.
                None if text.len() - end > options.max_line_bytes + 1 => return text.len(),
                None => {}
            }
            let missing = options.block_bytes.saturating_sub(text.len());
            let count = if missing > 0 { missing } else { options.block_bytes };
            match buffer.read_with(count, |room| self.stream.read(room)) {
                Ok(1..) => {}
                ending => self.ending = Some(ending.map(drop)),
            }
        }
    }
}
