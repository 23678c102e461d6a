//! Undoes an input's compression, as a stream.

use std::io;

use super::compression::Compression;
use super::opened::Opened;

/// A `.csv.gz` in a zip has two layers. The limit stops a file that decompresses to itself.
const MAX_LAYERS: usize = 3;

/// Replaces the opened stream by its decompressed content, through every layer.
pub(crate) fn decompress(opened: &mut Opened) -> io::Result<()> {
    let mut layers = Vec::new();
    while let Some(compression) = Compression::of(&mut opened.stream) {
        layers.push(compression.name());
        if layers.len() > MAX_LAYERS {
            let layers = layers.join(", ");
            return Err(io::Error::new(
                io::ErrorKind::InvalidData,
                format!("over {MAX_LAYERS} layers of compression ({layers}); unpack it first"),
            ));
        }
        opened.compression.get_or_insert(compression);
        let file = opened.file.clone();
        undo(compression, opened)?;
        opened.packed_file = file.map(|file| (file, compression));
    }
    // A format's signature may be as long as a line.
    opened.stream.head(|head| head.contains(&b'\n'));
    Ok(())
}

/// Removes one layer of compression.
#[cfg(feature = "compression")]
fn undo(compression: Compression, opened: &mut Opened) -> io::Result<()> {
    opened.stream = match compression {
        Compression::Zip => super::zip::unzipped(opened)?,
        _ => super::decoders::decoded(compression, opened.take_stream())?,
    };
    Ok(())
}

#[cfg(not(feature = "compression"))]
fn undo(compression: Compression, _: &mut Opened) -> io::Result<()> {
    let name = compression.name();
    Err(io::Error::other(format!(
        "this build has no compression feature, so decompress this {name} file first"
    )))
}
