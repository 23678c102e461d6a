//! Reads the only file of a zip, or the WARCs of a WACZ.

use std::io::{self, Read};
use std::sync::{Arc, Mutex, PoisonError};

use zip::ZipArchive;

use super::compression::Compression;
use super::decoders::{Explained, decoded};
use super::opened::Opened;
use super::progress::CountingReader;
use super::pump::Pump;
use super::random_access::FileCursor;
use super::stream::Stream;
use crate::monitor::Stop;

/// The content of the opened zip.
pub(super) fn unzipped(opened: &mut Opened) -> io::Result<Stream> {
    content(opened).map_err(|error| Compression::Zip.explain(error))
}

fn content(opened: &mut Opened) -> io::Result<Stream> {
    let file = opened.take_file()?;
    let archive = ZipArchive::new(opened.progress.counting(file.cursor(0)))?;
    let mut entries = Vec::new();
    for (index, name) in archive.file_names().enumerate() {
        let name = name?;
        if !name.ends_with('/') && !name.starts_with("__MACOSX/") {
            entries.push(ZipEntry { name: name.into_owned(), index });
        }
    }
    let zip = Zip { archive: Arc::new(Mutex::new(archive)), stop: opened.stop.clone() };
    if let [only] = &entries[..] {
        opened.name.clone_from(&only.name);
        return zip.open(only);
    }
    if !entries.iter().any(ZipEntry::is_warc_of_wacz) {
        let is_workbook = entries.iter().any(|entry| entry.name.starts_with("xl/"));
        let remedy = if is_workbook { "save the workbook as CSV" } else { "unpack it first" };
        let count = entries.len();
        return Err(io::Error::other(format!("it holds {count} files, not one; {remedy}")));
    }
    entries.retain(ZipEntry::is_warc_of_wacz);
    entries.sort_by(|a, b| b.name.cmp(&a.name));
    Ok(Stream::new(Wacz { zip, unread: entries, current: None }, false))
}

struct ZipEntry {
    name: String,
    index: usize,
}

impl ZipEntry {
    fn is_warc_of_wacz(&self) -> bool {
        self.name.starts_with("archive/") && self.name.contains(".warc")
    }
}

struct Zip {
    archive: Arc<Mutex<ZipArchive<CountingReader<FileCursor>>>>,
    stop: Stop,
}

impl Zip {
    /// An entry's reader borrows its archive, so a separate thread owns both and sends the bytes.
    fn open(&self, entry: &ZipEntry) -> io::Result<Stream> {
        let (archive, index) = (self.archive.clone(), entry.index);
        let pump = Pump::start(&self.stop, move |inlet| {
            inlet.pour(archive.lock().unwrap_or_else(PoisonError::into_inner).by_index(index)?)
        })?;
        Ok(Stream::new(Explained(pump, Compression::Zip), false))
    }
}

/// The text of a WACZ's WARCs, one after another. Each has its own compression, or none.
struct Wacz {
    zip: Zip,
    /// The entries that remain, in reverse order.
    unread: Vec<ZipEntry>,
    /// The decompressed stream of the last entry in `unread`, once it is opened.
    current: Option<Stream>,
}

impl Wacz {
    fn read_entry(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.current.is_none()
            && let Some(entry) = self.unread.last()
        {
            let mut stream = self.zip.open(entry)?;
            if let Some(compression) = Compression::of(&mut stream) {
                stream = decoded(compression, stream)?;
            }
            self.current = Some(stream);
        }
        self.current.as_mut().map_or(Ok(0), |stream| stream.read(out))
    }
}

impl Read for Wacz {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while !self.unread.is_empty() && !out.is_empty() {
            match self.read_entry(out) {
                Ok(0) => {
                    self.unread.pop();
                    self.current = None;
                }
                Ok(count) => return Ok(count),
                Err(error) => {
                    let name = self.unread.last().map_or("", |entry| &entry.name);
                    return Err(io::Error::new(error.kind(), format!("{name}: {error}")));
                }
            }
        }
        Ok(0)
    }
}
