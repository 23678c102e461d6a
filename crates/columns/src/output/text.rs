//! Writes a run as text: header, rows and compression.

use std::io::{self, Write};
use std::mem;

use urlslice_batch::{Format, Workers};

use super::alignment::Aligner;
use super::compression::packing;
use super::headers::Headers;
use super::options::{Content, Files};
use super::packing::{Packed, PackedFile, Packing};
use super::rows::RowEncoder;
use super::style::Style;
use super::{terminal, text_parts};
use crate::data::{RecordSource, Table};
use crate::error::Error;
use crate::report::Report;
use crate::run::{Halt, Outlet, Task, Writer, outlet};

pub(super) fn open<'a, S: Style + 'a>(
    content: Content<'a>,
    style: S,
    files: Files<'a>,
) -> Result<Box<dyn Outlet + 'a>, Error> {
    let Content { plan, options, .. } = content;
    let encoder = RowEncoder::new(plan, style, options);
    let sink = match files {
        Files::One(sink) => sink,
        Files::Parts(sinks, _) => return text_parts::open(encoder, options, sinks),
    };
    let packer =
        Packer { packing: packing(options.compression)?, is_terminal: options.is_terminal };
    let mut header = encoder.header.clone();
    let has_columns = S::IS_TAB_SEPARATED && plan.headings.len() > 1;
    let is_shown = options.is_terminal && options.compression.is_none();
    let aligner = (options.is_aligned && is_shown && has_columns).then(|| {
        Aligner::new(terminal::for_terminal(&mem::take(&mut header)), &options.null)
            .within(options.width, plan.has_chart)
    });
    let input_headers = (options.header != Some(false)).then(Headers::default);
    let file = PackedFile::new(sink, packer.packing);
    let encode = move |mut table: Table<'_>| {
        Ok(TextBlock { origin: table.origin.take(), rows: packer.pack(encoder.encode(table)?)? })
    };
    Ok(outlet(encode, TextWriter { file, packer, aligner, header, input_headers, records: None }))
}

struct TextBlock {
    /// Set if the rows are an input's own records.
    origin: Option<RecordSource>,
    rows: Option<Packed>,
}

#[derive(Clone, Copy)]
struct Packer {
    packing: &'static dyn Packing,
    is_terminal: bool,
}

impl Packer {
    /// Escapes for a terminal if needed, and compresses. Returns `None` for empty text.
    fn pack(self, text: Vec<u8>) -> io::Result<Option<Packed>> {
        let text = if self.is_terminal { terminal::for_terminal(&text).into_bytes() } else { text };
        (!text.is_empty()).then(|| self.packing.pack(text)).transpose()
    }
}

struct TextWriter<'a> {
    file: PackedFile<'a>,
    packer: Packer,
    /// If set, the aligner owns the header, and the blocks are uncompressed UTF-8.
    aligner: Option<Aligner>,
    /// Held back until the first block, so that an unreadable input leaves no output.
    header: Vec<u8>,
    /// Decides when an input's own header line is written. `None` if headers are turned off.
    input_headers: Option<Headers>,
    /// The format of the first records that were written as they came.
    records: Option<Format>,
}

impl Writer for TextWriter<'_> {
    type Piece = TextBlock;

    fn write(
        &mut self,
        TextBlock { origin, rows }: TextBlock,
    ) -> Result<Vec<Task<TextBlock>>, Halt> {
        self.write_header()?;
        if let Some(origin) = origin {
            if rows.is_some() || origin.header.is_some() {
                self.records.get_or_insert(origin.format);
            }
            if let Some(headers) = &mut self.input_headers
                && let Some(header) = headers.before(&origin, rows.is_some())?
            {
                self.append(self.packer.pack([header, b"\n"].concat())?)?;
            }
        }
        self.append(rows)?;
        self.file.sink.flush()?;
        Ok(Vec::new())
    }

    fn finish(mut self, _: &Workers, report: &mut Report) -> Result<(), Error> {
        self.write_header()?;
        if let Some(aligner) = &mut self.aligner {
            // The header of a table without rows.
            self.file.sink.write_all(aligner.align("").as_bytes())?;
        }
        report.records = report.records.or(self.records);
        Ok(self.file.finish()?)
    }
}

impl TextWriter<'_> {
    fn write_header(&mut self) -> io::Result<()> {
        let header = mem::take(&mut self.header);
        self.append(self.packer.pack(header)?)
    }

    fn append(&mut self, packed: Option<Packed>) -> io::Result<()> {
        let Some(packed) = packed else { return Ok(()) };
        match &mut self.aligner {
            Some(aligner) => self
                .file
                .sink
                .write_all(aligner.align(&String::from_utf8_lossy(&packed.bytes)).as_bytes()),
            None => self.file.append(packed),
        }
    }
}
