//! Writes a run as text: header, rows and compression.

use std::io;

use super::compression::packing;
use super::options::{Options, Sink};
use super::packing::{Checksum, Packed, Packing};
use super::rows::RowEncoder;
use super::style::Style;
use super::terminal;
use crate::error::Error;
use crate::report::Report;
use crate::run::Run;

pub(super) fn write(
    run: Run<'_>,
    style: &impl Style,
    options: &Options,
    sink: Sink<'_>,
) -> Result<Report, Error> {
    let encoder = RowEncoder::new(run.plan, style, options);
    let packer =
        Packer { packing: packing(options.compression)?, is_terminal: options.is_terminal };
    let header = Some(encoder.header.clone());
    let mut writer = TextWriter { sink, packer, header, input_header: None, checksum: None };
    let report = run.drive(
        &|mut table, _| {
            let input_header = table.header.take().filter(|_| options.header != Some(false));
            Ok(Piece { input_header, rows: packer.pack(encoder.encode(table))? })
        },
        &mut |piece| Ok(writer.write(piece)?),
    )?;
    writer.finish()?;
    Ok(report)
}

struct Piece {
    /// If the rows are the input's own records, the header that they stand under.
    input_header: Option<Vec<u8>>,
    rows: Option<Packed>,
}

#[derive(Clone, Copy)]
struct Packer {
    packing: &'static dyn Packing,
    is_terminal: bool,
}

impl Packer {
    /// `None` for no text.
    fn pack(self, text: Vec<u8>) -> io::Result<Option<Packed>> {
        let text = if self.is_terminal { terminal::for_terminal(&text)? } else { text };
        (!text.is_empty()).then(|| self.packing.pack(text)).transpose()
    }
}

struct TextWriter<'a> {
    sink: Sink<'a>,
    packer: Packer,
    /// It waits for the first rows, so that an input that cannot be read leaves no output.
    header: Option<Vec<u8>>,
    /// The last one that was written.
    input_header: Option<Vec<u8>>,
    /// Of all that was written, once there is any.
    checksum: Option<Checksum>,
}

impl TextWriter<'_> {
    fn write(&mut self, Piece { input_header, rows }: Piece) -> io::Result<()> {
        self.start()?;
        if let Some(header) =
            input_header.filter(|header| Some(header) != self.input_header.as_ref())
        {
            self.append(self.packer.pack([&header[..], b"\n"].concat())?)?;
            self.input_header = Some(header);
        }
        self.append(rows)?;
        self.sink.flush()
    }

    fn finish(mut self) -> io::Result<()> {
        self.start()?;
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
        self.sink.write_all(&bytes)
    }
}
