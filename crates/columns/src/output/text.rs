//! Writes a run as text: header, rows and compression.

use std::{io, mem};

use urlslice_batch::Format;

use super::alignment::Aligner;
use super::compression::packing;
use super::headers::Headers;
use super::options::{Options, Sink};
use super::packing::{Checksum, Packed, Packing};
use super::rows::RowEncoder;
use super::style::Style;
use super::terminal;
use crate::data::RecordSource;
use crate::error::Error;
use crate::report::Report;
use crate::run::Run;

pub(super) fn write<S: Style>(
    run: Run<'_>,
    style: &S,
    options: &Options,
    sink: Sink<'_>,
) -> Result<Report, Error> {
    let encoder = RowEncoder::new(run.plan, style, options);
    let packer =
        Packer { packing: packing(options.compression)?, is_terminal: options.is_terminal };
    let mut header = encoder.header.clone();
    let has_columns = S::IS_TAB_SEPARATED && run.plan.headings.len() > 1;
    let is_shown = options.is_terminal && options.compression.is_none();
    let aligner = (options.is_aligned && is_shown && has_columns)
        .then(|| Aligner::new(terminal::for_terminal(&mem::take(&mut header)), &options.null));
    let input_headers = (options.header != Some(false)).then(Headers::default);
    let mut writer = TextWriter {
        sink,
        packer,
        aligner,
        header: Some(header),
        input_headers,
        records: None,
        checksum: None,
    };
    let report = run.drive(
        &|mut table, _| {
            Ok(TextBlock {
                origin: table.origin.take(),
                rows: packer.pack(encoder.encode(table)?)?,
            })
        },
        &mut |block| Ok(writer.write(block)?),
    )?;
    let records = writer.records;
    writer.finish()?;
    Ok(Report { records, ..report })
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
    sink: Sink<'a>,
    packer: Packer,
    /// If set, the aligner owns the header, and the blocks are uncompressed UTF-8.
    aligner: Option<Aligner>,
    /// Held back until the first rows, so that an unreadable input leaves no output.
    header: Option<Vec<u8>>,
    /// Decides when an input's own header line is written. `None` if headers are turned off.
    input_headers: Option<Headers>,
    /// The format of the first records that were written as they came.
    records: Option<Format>,
    /// The checksum of all text written so far. `None` until there is some.
    checksum: Option<Checksum>,
}

impl TextWriter<'_> {
    fn write(&mut self, TextBlock { origin, rows }: TextBlock) -> Result<(), Error> {
        self.start()?;
        if let Some(origin) = origin {
            if rows.is_some() || origin.header.is_some() {
                self.records.get_or_insert(origin.format);
            }
            if let Some(headers) = &mut self.input_headers
                && let Some(header) = headers.before(origin, rows.is_some())?
            {
                self.append(self.packer.pack([&header[..], b"\n"].concat())?)?;
            }
        }
        self.append(rows)?;
        Ok(self.sink.flush()?)
    }

    fn finish(mut self) -> io::Result<()> {
        self.start()?;
        if let Some(aligner) = &mut self.aligner {
            // The header of a table without rows.
            self.sink.write_all(aligner.align("").as_bytes())?;
        }
        self.sink.write_all(&self.packer.packing.end(self.checksum.as_ref())?)?;
        self.sink.flush()
    }

    fn start(&mut self) -> io::Result<()> {
        let Some(header) = self.header.take() else { return Ok(()) };
        self.sink.write_all(self.packer.packing.start())?;
        self.append(self.packer.pack(header)?)
    }

    fn append(&mut self, packed: Option<Packed>) -> io::Result<()> {
        let Some(Packed { bytes, checksum }) = packed else { return Ok(()) };
        self.checksum.get_or_insert_default().append(&checksum);
        match &mut self.aligner {
            Some(aligner) => {
                self.sink.write_all(aligner.align(&String::from_utf8_lossy(&bytes)).as_bytes())
            }
            None => self.sink.write_all(&bytes),
        }
    }
}
