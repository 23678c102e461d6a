//! Parses the names of kernels and readings.

use std::str::FromStr;

use crate::kernel::NAMES;
use crate::{Error, Kernel, Reading};

/// Takes a kernel's name, or `auto` for the best one.
impl FromStr for Kernel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match Self::named(name) {
            Some(kernel) => Ok(kernel),
            None if name == "auto" => Ok(Self::best()),
            None if NAMES.contains(&name) => Err(Error::UnsupportedKernel(name.to_owned())),
            None => Err(Error::UnknownKernel(name.to_owned())),
        }
    }
}

impl FromStr for Reading {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name {
            "web" => Ok(Self::Web),
            "reference" => Ok(Self::Reference),
            "target" => Ok(Self::Target),
            _ => Err(Error::UnknownReading(name.to_owned())),
        }
    }
}
