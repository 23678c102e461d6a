//! Tells Parquet from Arrow IPC, for a reader.

use std::io::{self, Read};
use std::sync::{Arc, Mutex, PoisonError};

use urlslice_batch::decode::{Decoder, RandomAccess, Request, Section};
use urlslice_batch::{Description, Input, Reader};

use super::batches::guarded;
use super::ipc;
use super::projection::{Glimpse, Opened};

/// Lets a reader read Parquet and Arrow files. A [`Plan`](crate::Plan) does this by itself.
#[must_use]
pub fn with_columnar(reader: Reader) -> Reader {
    reader.decoder(Columnar::default())
}

/// Describes an input and, if it is Parquet or Arrow, the reader's kept columns in it.
pub(crate) fn describe(
    reader: &Reader,
    input: &mut Input,
) -> Result<(Description, Option<Glimpse>), urlslice_batch::Error> {
    let last = Arc::<Mutex<Option<Glimpse>>>::default();
    let description =
        reader.clone().decoder(Columnar { last: Some(last.clone()) }).describe(input)?;
    let glimpse = last.lock().unwrap_or_else(PoisonError::into_inner).take();
    Ok((description, glimpse))
}

#[derive(Debug, Default)]
struct Columnar {
    /// Gets what the last opening has shown.
    last: Option<Arc<Mutex<Option<Glimpse>>>>,
}

impl Decoder for Columnar {
    fn open(&self, file: RandomAccess, request: &Request<'_>) -> io::Result<Vec<Box<dyn Section>>> {
        let mut magic = Vec::new();
        file.cursor(0).take(4).read_to_end(&mut magic)?;
        let Opened { sections, glimpse } = guarded(|| match &magic[..] {
            #[cfg(feature = "parquet")]
            b"PAR1" => super::parquet::open(file, request),
            #[cfg(not(feature = "parquet"))]
            b"PAR1" => {
                Err(io::Error::other("reading Parquet needs urlslice-columns' parquet feature"))
            }
            b"ARRO" => ipc::open_file(&file, request),
            [0xff, 0xff, 0xff, 0xff] => ipc::open_stream(&file, request),
            _ => Err(io::Error::other("this is neither Parquet nor Arrow")),
        })?;
        if let Some(last) = &self.last {
            *last.lock().unwrap_or_else(PoisonError::into_inner) = Some(glimpse);
        }
        Ok(sections)
    }
}
