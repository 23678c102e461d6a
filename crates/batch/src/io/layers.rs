//! Undoes an input's compression, as a stream.

use std::io;

use super::compression::Compression;
use super::opened::Opened;

/// A `.csv.gz` in a zip has two layers. The limit stops a file that decompresses to itself.
const MAX_LAYERS: usize = 3;

/// Replaces the opened stream by its content, as often as that is compressed.
pub(crate) fn decompress(opened: &mut Opened) -> io::Result<()> {
    for _ in 0..MAX_LAYERS {
        let Some(compression) = Compression::of(&mut opened.stream) else { break };
        let file = opened.file.clone();
        undo(compression, opened)?;
        opened.packed_file = file.map(|file| (file, compression));
    }
    Ok(())
}

#[cfg(feature = "compression")]
use decoders::undo;

#[cfg(not(feature = "compression"))]
fn undo(compression: Compression, _: &mut Opened) -> io::Result<()> {
    let name = compression.name();
    Err(io::Error::other(format!("reading {name} needs urlslice-batch's compression feature")))
}

#[cfg(feature = "compression")]
mod decoders {
    use std::io::{self, Read};

    use crate::io::compression::{Compression, MAX_WINDOW_LOG};
    use crate::io::opened::Opened;
    use crate::io::pump::Pump;
    use crate::io::stream::Stream;

    /// Replaces the opened stream by its content.
    pub(super) fn undo(compression: Compression, opened: &mut Opened) -> io::Result<()> {
        let is_live = opened.stream.is_live && compression != Compression::Zip;
        let decoder: Box<dyn Read + Send> = match compression {
            Compression::Gzip => {
                Box::new(flate2::bufread::MultiGzDecoder::new(opened.take_stream()))
            }
            Compression::Bzip2 => {
                Box::new(bzip2::bufread::MultiBzDecoder::new(opened.take_stream()))
            }
            Compression::Zstd => {
                let mut decoder = zstd::Decoder::with_buffer(opened.take_stream())?;
                decoder.window_log_max(MAX_WINDOW_LOG)?;
                Box::new(decoder)
            }
            Compression::Xz => {
                use liblzma::stream::{CONCATENATED, Stream};
                let memory = (1 << MAX_WINDOW_LOG) + (1 << 20);
                let state = Stream::new_stream_decoder(memory, CONCATENATED)?;
                Box::new(liblzma::bufread::XzDecoder::new_stream(opened.take_stream(), state))
            }
            Compression::Zip => {
                Box::new(only_member(opened).map_err(|error| compression.explain(error))?)
            }
        };
        opened.stream = Stream::new(Explained(decoder, compression), is_live);
        Ok(())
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
        let mut archive = zip::ZipArchive::new(opened.progress.counting(file.cursor(0)))?;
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
