//! Why a call was refused.

use std::fmt;
use std::ops::Range;

use crate::Kernel;

/// Why a call was refused. No URL's content is ever an error.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// No kernel has this name.
    UnknownKernel(String),
    /// The kernel exists, but this CPU cannot run it.
    UnsupportedKernel(String),
    /// No reading has this name.
    UnknownReading(String),
    /// The buffer has this many bytes, which is more than 32-bit columns can address.
    BufferTooLarge(usize),
    /// This range runs backwards or leaves the buffer.
    BadRange(Range<usize>),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let usable = || Kernel::available().map(Kernel::name).collect::<Vec<_>>().join(", ");
        match self {
            Self::UnknownKernel(name) => {
                write!(f, "there is no kernel '{name}'; this CPU runs {}", usable())
            }
            Self::UnsupportedKernel(name) => {
                write!(f, "this CPU cannot run the {name} kernel; it runs {}", usable())
            }
            Self::UnknownReading(name) => {
                write!(f, "there is no reading '{name}'; choose web, reference or target")
            }
            Self::BufferTooLarge(bytes) => {
                write!(f, "a buffer of {bytes} bytes is too large; pass pieces under 4 GiB")
            }
            Self::BadRange(range) => write!(f, "the range {range:?} does not lie in the buffer"),
        }
    }
}

impl std::error::Error for Error {}
