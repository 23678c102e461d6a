//! Writes a partition as text. A block has only a few rows for each part, so each part gathers its
//! text until that is worth compressing and writing.

use std::io::Write;
use std::mem;

use urlslice_batch::Workers;

use super::compression::packing;
use super::headers::Headers;
use super::options::Options;
use super::packing::Sink;
use super::packing::{Packed, PackedFile, Packing};
use super::rows::RowEncoder;
use super::style::Style;
use crate::data::{Buckets, RecordSource, Table};
use crate::error::Error;
use crate::report::Report;
use crate::run::{Halt, Outlet, Task, Writer, outlet};

/// How much text a part gathers. That makes 128 MiB for the most parts that there can be.
const GATHERED_BYTES: usize = 128 << 10;

pub(super) fn open<'a, S: Style + 'a>(
    encoder: RowEncoder<S>,
    options: &Options,
    sinks: Vec<Sink<'a>>,
) -> Result<Box<dyn Outlet + 'a>, Error> {
    let (packing, count) = (packing(options.compression)?, sinks.len());
    let part = |sink| Part {
        file: PackedFile::new(sink, packing),
        gathered: encoder.header.clone(),
        input_headers: (options.header != Some(false)).then(Headers::default),
    };
    let writer = PartsWriter { parts: sinks.into_iter().map(part).collect(), packing };
    let encode = move |mut table: Table<'_>| {
        let parts = mem::take(&mut table.parts);
        let by_part =
            Buckets::new(count, parts.iter().zip(0..).map(|(&part, row)| (part.into(), row)));
        table.select(by_part.items());
        let origin = table.origin.take();
        let (text, ends) = encoder.encode_runs(table, by_part.ends())?;
        Ok(Arrival::Rows { origin, text, ends })
    };
    Ok(outlet(encode, writer))
}

enum Arrival {
    /// The rows of one block, sorted by part, and where the text of each part ends.
    Rows {
        origin: Option<RecordSource>,
        text: Vec<u8>,
        ends: Vec<usize>,
    },
    Packed {
        part: usize,
        packed: Packed,
    },
}

struct PartsWriter<'a> {
    parts: Vec<Part<'a>>,
    packing: &'static dyn Packing,
}

struct Part<'a> {
    file: PackedFile<'a>,
    gathered: Vec<u8>,
    input_headers: Option<Headers>,
}

impl Part<'_> {
    /// The task that compresses what has been gathered, if there is anything.
    fn hand_over(&mut self, part: usize, packing: &'static dyn Packing) -> Option<Task<Arrival>> {
        let text = Some(mem::take(&mut self.gathered)).filter(|text| !text.is_empty())?;
        Some(Box::new(move || Ok(Arrival::Packed { part, packed: packing.pack(text)? })))
    }
}

impl Writer for PartsWriter<'_> {
    type Piece = Arrival;

    fn write(&mut self, arrival: Arrival) -> Result<Vec<Task<Arrival>>, Halt> {
        let (origin, text, ends) = match arrival {
            Arrival::Rows { origin, text, ends } => (origin, text, ends),
            Arrival::Packed { part, packed } => {
                self.parts[part].file.append(packed)?;
                self.parts[part].file.sink.flush()?;
                return Ok(Vec::new());
            }
        };
        let (mut tasks, mut start) = (Vec::new(), 0);
        for (number, (part, end)) in self.parts.iter_mut().zip(ends).enumerate() {
            let rows = &text[mem::replace(&mut start, end)..end];
            if let Some((headers, origin)) = part.input_headers.as_mut().zip(origin.as_ref())
                && let Some(header) = headers.before(origin, !rows.is_empty())?
            {
                part.gathered.extend([header, b"\n"].concat());
            }
            if part.gathered.len() + rows.len() > GATHERED_BYTES {
                tasks.extend(part.hand_over(number, self.packing));
            }
            part.gathered.reserve_exact(GATHERED_BYTES.saturating_sub(part.gathered.len()));
            part.gathered.extend_from_slice(rows);
        }
        Ok(tasks)
    }

    fn last_tasks(&mut self) -> Vec<Task<Arrival>> {
        let parts = self.parts.iter_mut().enumerate();
        parts.filter_map(|(number, part)| part.hand_over(number, self.packing)).collect()
    }

    fn finish(self, _: &Workers, _: &mut Report) -> Result<(), Error> {
        Ok(self.parts.into_iter().try_for_each(|part| part.file.finish())?)
    }
}
