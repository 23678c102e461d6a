//! Which compression text output gets.

use std::path::Path;

use super::packing::{Packing, Plain};
#[cfg(feature = "compression")]
use super::packing::{gzip, streams};
use crate::error::Error;

/// How text output is compressed. Needs the `compression` feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Compression {
    /// One gzip member.
    Gzip,
    /// A series of zstd frames.
    Zstd,
    /// A series of bzip2 streams.
    Bzip2,
    /// A series of xz streams.
    Xz,
}

impl Compression {
    /// The compression that a file's extension names: `.gz`, `.zst` or `.zstd`, and no other.
    pub fn of_path(path: &Path) -> Option<Self> {
        match extension(path)?.as_str() {
            "gz" => Some(Self::Gzip),
            "zst" | "zstd" => Some(Self::Zstd),
            _ => None,
        }
    }
}

/// The extension that names a file's format: `csv` for both `a.csv` and `a.CSV.gz`.
pub(super) fn format_extension(path: &Path) -> Option<String> {
    extension(if Compression::of_path(path).is_some() { path.file_stem()?.as_ref() } else { path })
}

fn extension(path: &Path) -> Option<String> {
    Some(path.extension()?.to_str()?.to_ascii_lowercase())
}

pub(super) fn packing(compression: Option<Compression>) -> Result<&'static dyn Packing, Error> {
    match compression {
        None => Ok(&Plain),
        #[cfg(feature = "compression")]
        Some(Compression::Gzip) => Ok(&gzip::Gzip),
        #[cfg(feature = "compression")]
        Some(Compression::Zstd) => Ok(&streams::ZSTD),
        #[cfg(feature = "compression")]
        Some(Compression::Bzip2) => Ok(&streams::BZIP2),
        #[cfg(feature = "compression")]
        Some(Compression::Xz) => Ok(&streams::XZ),
        #[cfg(not(feature = "compression"))]
        Some(_) => Err(Error::lacking("compression")),
    }
}
