//! Tells Parquet from Arrow IPC, for a reader.

use std::io::{self, Read};

use urlslice_batch::Reader;
use urlslice_batch::decode::{Decoder, RandomAccess, Request, Section};

use super::batches::guarded;
use super::ipc;

/// Lets a reader read Parquet and Arrow files. A [`Plan`](crate::Plan) does this by itself.
#[must_use]
pub fn with_columnar(reader: Reader) -> Reader {
    reader.decoder(Columnar)
}

#[derive(Debug)]
struct Columnar;

impl Decoder for Columnar {
    fn open(&self, file: RandomAccess, request: &Request<'_>) -> io::Result<Vec<Box<dyn Section>>> {
        let mut magic = Vec::new();
        file.cursor(0).take(4).read_to_end(&mut magic)?;
        guarded(|| match &magic[..] {
            #[cfg(feature = "parquet")]
            b"PAR1" => super::parquet::open(file, request),
            #[cfg(not(feature = "parquet"))]
            b"PAR1" => {
                Err(io::Error::other("reading Parquet needs urlslice-columns' parquet feature"))
            }
            b"ARRO" => ipc::open_file(&file, request),
            [0xff, 0xff, 0xff, 0xff] => ipc::open_stream(&file, request),
            _ => Err(io::Error::other("this is neither Parquet nor Arrow")),
        })
    }
}
