//! Recognises compression by its first bytes, and undoes it.

use std::io;

use super::opened::Opened;
use super::stream::Stream;

/// A `.csv.gz` in a zip has two layers. The limit stops a file that decompresses to itself.
const MAX_LAYERS: usize = 3;

/// Replaces the opened stream by its content, as often as that is compressed.
pub(crate) fn decompress(opened: &mut Opened) -> io::Result<()> {
    for _ in 0..MAX_LAYERS {
        let Some(compression) = Compression::of(&mut opened.stream) else { break };
        compression.undo(opened)?;
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Compression {
    Gzip,
    Zstd,
    Bzip2,
    Xz,
    Zip,
}

/// Enough for any signature. None holds an LF, so a short first line settles the matter too.
const SIGNATURE_BYTES: usize = 8;

impl Compression {
    pub fn of(stream: &mut Stream) -> Option<Self> {
        match stream.head(|head| head.len() >= SIGNATURE_BYTES || head.contains(&b'\n')) {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            // The second is a skippable frame, with which pzstd starts.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            [b'B', b'Z', b'h', b'1'..=b'9', rest @ ..]
                if rest.starts_with(b"1AY&") || rest.starts_with(b"\x17rE8") =>
            {
                Some(Self::Bzip2)
            }
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Some(Self::Xz),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Self::Zip),
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Zstd => "zstd",
            Self::Bzip2 => "bzip2",
            Self::Xz => "xz",
            Self::Zip => "zip",
        }
    }

    #[cfg(not(feature = "compression"))]
    pub fn undo(self, _: &mut Opened) -> io::Result<()> {
        let cause = format!("reading {} needs urlslice-batch's compression feature", self.name());
        Err(io::Error::other(cause))
    }
}

#[cfg(feature = "compression")]
mod decoders {
    use std::io::{self, Read};

    use super::Compression;
    use crate::io::opened::{Counted, Opened};
    use crate::io::pump::Pump;
    use crate::io::stream::Stream;

    /// The largest window that a zstd or xz file may ask for: 128 MiB.
    const MAX_WINDOW_LOG: u32 = 27;

    impl Compression {
        /// Replaces the opened stream by its content.
        pub(super) fn undo(self, opened: &mut Opened) -> io::Result<()> {
            let is_live = opened.stream.is_live && self != Self::Zip;
            let decoder: Box<dyn Read + Send> = match self {
                Self::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(opened.take_stream())),
                Self::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(opened.take_stream())),
                Self::Zstd => {
                    let mut decoder = zstd::Decoder::with_buffer(opened.take_stream())?;
                    decoder.window_log_max(MAX_WINDOW_LOG)?;
                    Box::new(decoder)
                }
                Self::Xz => {
                    use liblzma::stream::{CONCATENATED, Stream};
                    let memory = (1 << MAX_WINDOW_LOG) + (1 << 20);
                    let state = Stream::new_stream_decoder(memory, CONCATENATED)?;
                    Box::new(liblzma::bufread::XzDecoder::new_stream(opened.take_stream(), state))
                }
                Self::Zip => Box::new(only_member(opened).map_err(|error| self.explain(error))?),
            };
            opened.stream = Stream::new(Explained(decoder, self), is_live);
            Ok(())
        }

        fn explain(self, error: io::Error) -> io::Error {
            let (name, detail) = (self.name(), error.to_string());
            let cause = match error.kind() {
                io::ErrorKind::UnexpectedEof => format!("the {name} data is cut short"),
                _ if detail.contains("memory") => {
                    format!("the {name} window is over the limit of 128 MiB")
                }
                _ => format!("cannot decompress {name}: {detail}"),
            };
            io::Error::new(error.kind(), cause)
        }
    }

    struct Explained(Box<dyn Read + Send>, Compression);

    impl Read for Explained {
        fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
            self.0.read(out).map_err(|error| self.1.explain(error))
        }
    }

    /// A member borrows its archive, so a thread holds both.
    fn only_member(opened: &mut Opened) -> io::Result<Pump> {
        let file = opened.take_file()?;
        let mut archive = zip::ZipArchive::new(Counted::new(file.cursor(0), &opened.monitor))?;
        let mut members = Vec::new();
        for (index, name) in archive.file_names().enumerate() {
            let name = name?;
            if !name.ends_with('/') && !name.starts_with("__MACOSX/") {
                members.push((index, name.into_owned()));
            }
        }
        let [(index, name)] = &members[..] else {
            let is_workbook = members.iter().any(|(_, name)| name.starts_with("xl/"));
            let remedy = if is_workbook { "save the workbook as CSV" } else { "unpack it first" };
            return Err(io::Error::other(format!(
                "it holds {} files, not one; {remedy}",
                members.len()
            )));
        };
        opened.name.clone_from(name);
        let index = *index;
        Pump::start(&opened.stop, move |inlet| inlet.pour(archive.by_index(index)?))
    }
}
