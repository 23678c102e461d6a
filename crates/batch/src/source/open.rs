//! Opens an input: undoes its compression and encoding, and learns its format.

use std::fs::File;
use std::io::{self, BufRead, Cursor, Read, Seek, SeekFrom};

use super::compression::Compression;
use super::pump::Pump;
use super::{Context, Framer, Regions, State, Stream, encoding};
use crate::error::Fault;
use crate::format::{self, Format, Sample, Warc};
use crate::input::{Input, Origin};
use crate::{Monitor, Reader};

/// A `.csv.gz` in a zip has two layers. The limit stops a file that decompresses to itself.
const MAX_LAYERS: usize = 3;

pub(super) struct Opened {
    /// The name whose extension may tell the format.
    pub name: String,
    pub stream: Stream,
    /// Present as long as the stream is exactly this file's bytes.
    file: Option<File>,
}

/// Returns the source, and how many lines precede its first block.
pub(super) fn open(input: Input, context: &Context<'_>) -> Result<(State, u64), Fault> {
    let options = context.options;
    let mut opened = Opened::new(input, context)?;
    for _ in 0..MAX_LAYERS {
        let Some(compression) = Compression::of(&mut opened.stream) else { break };
        compression.undo(&mut opened, context)?;
    }

    match options.format.or_else(|| format::binary_format(opened.stream.ahead())) {
        Some(Format::Parquet | Format::Arrow) => {
            let Some(open) = options.columnar else {
                return Err(Fault::format("Parquet and Arrow are read by urlslice-columns"));
            };
            let columns: Vec<_> = format::wanted(options, "url").collect();
            Ok((State::Records(open(opened.take_file()?, &columns, options.monitor.clone())?), 0))
        }
        Some(Format::Warc) => Ok((State::Records(Box::new(Warc::new(opened.stream, options))), 0)),
        _ => open_text(opened, options),
    }
}

fn open_text(mut opened: Opened, options: &Reader) -> Result<(State, u64), Fault> {
    let has_offsets = encoding::normalize(&mut opened)?;
    let stream = &mut opened.stream;
    let mut skipped = 0;
    while skipped < options.skip && stream.skip_until(b'\n')? > 0 {
        skipped += 1;
    }

    stream.head(|head| options.format == Some(Format::Lines) || format::has_telling_line(head));
    let sample = Sample::new(stream.ahead(), stream.has_ended(), &opened.name);
    let (syntax, preamble) = match format::syntax_of(&sample, options) {
        Ok(found) => found,
        // Text that a failed read has cut off may look like anything.
        Err(fault) => return Err(stream.error.take().map_or(fault, Fault::from)),
    };
    skipped += format::lines(&stream.ahead()[..preamble]).count() as u64;
    stream.consume(preamble);

    if let Some(file) = opened.file.filter(|_| syntax.is_context_free() && !stream.has_ended()) {
        let read = stream.position + stream.ahead().len() as u64;
        let length = file.metadata()?.len();
        // Files under /proc claim to be empty.
        if length > read {
            return Ok((
                State::Regions(Regions::new(file, stream.position..length, read, syntax)),
                skipped,
            ));
        }
    }
    Ok((State::Framer(Framer::new(opened.stream, syntax, has_offsets)), skipped))
}

impl Opened {
    fn new(Input { name, origin }: Input, context: &Context<'_>) -> io::Result<Self> {
        let live = |pump| Stream::new(Self::counted(pump, context), true);
        let (stream, file) = match origin {
            Origin::Bytes(bytes) => {
                (Stream::new(Self::counted(Cursor::new(bytes), context), false), None)
            }
            Origin::Stream(reader) => {
                (live(Pump::start(context, |inlet| inlet.pour(reader))?), None)
            }
            Origin::Path(path) => match path.metadata()? {
                metadata if metadata.is_dir() => {
                    return Err(io::Error::new(io::ErrorKind::IsADirectory, "this is a directory"));
                }
                metadata if metadata.is_file() => {
                    let file = File::open(path)?;
                    (Stream::new(Self::counted(file.try_clone()?, context), false), Some(file))
                }
                // Even opening a FIFO blocks.
                _ => (live(Pump::start(context, |inlet| inlet.pour(File::open(path)?))?), None),
            },
        };
        Ok(Self { name, stream, file })
    }

    pub fn counted<R>(reader: R, context: &Context<'_>) -> Counted<R> {
        Counted(reader, context.options.monitor.clone())
    }

    /// Takes the stream, to wrap it in a decoder.
    pub fn take_stream(&mut self) -> Stream {
        self.file = None;
        std::mem::replace(&mut self.stream, Stream::new(io::empty(), false))
    }

    /// Takes the content as a file, for formats that seek. A stream is copied to a temporary one.
    pub fn take_file(&mut self) -> io::Result<File> {
        let mut file = match self.file.take() {
            Some(file) => file,
            None => {
                let mut copy = tempfile::tempfile()?;
                io::copy(&mut self.stream, &mut copy)?;
                copy
            }
        };
        file.rewind()?;
        Ok(file)
    }
}

/// Reports what is read to a monitor.
pub(super) struct Counted<R>(R, Monitor);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.0.read(out).inspect(|&count| self.1.add_bytes(count as u64))
    }
}

impl<R: Seek> Seek for Counted<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}
