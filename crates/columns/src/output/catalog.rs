//! The one table of output formats.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use super::compression::format_extension;
use super::options::{Content, Files};
use crate::error::Error;
use crate::run::Outlet;

macro_rules! outputs {
    ($($variant:ident $name:literal $extensions:tt $kind:ident $file:ident $(needs $feature:literal)?, $meaning:literal)*) => {
        /// How rows are written.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum OutputFormat {
            $(#[doc = $meaning] $variant,)*
        }

        impl OutputFormat {
            /// Every format, with its name.
            pub const ALL: &[(&str, OutputFormat)] = &[$(($name, Self::$variant),)*];

            fn kind(self) -> OutputKind {
                match self {
                    $(Self::$variant => OutputKind::$kind,)*
                }
            }

            /// The file extensions that select the format, in addition to its name.
            fn extensions(self) -> &'static [&'static str] {
                match self {
                    $(Self::$variant => &$extensions,)*
                }
            }

            pub(super) fn open<'a>(self, content: Content<'a>, files: Files<'a>) -> Result<Box<dyn Outlet + 'a>, Error> {
                match self {
                    $(
                        $(#[cfg(feature = $feature)])?
                        Self::$variant => super::$file::open(content, files),
                        $(#[cfg(not(feature = $feature))]
                        Self::$variant => Err(Error::lacking($feature)),)?
                    )*
                }
            }
        }
    };
}

#[derive(PartialEq)]
enum OutputKind {
    Text,
    Binary,
}

outputs! {
    Tsv "tsv" [] Text tsv, r"Tabs between cells, with `\t`, `\n`, `\r` and `\\` inside them."
    Csv "csv" [] Text csv, "Quoted as in RFC 4180."
    Jsonl "jsonl" ["ndjson"] Text jsonl, "One JSON object on each line."
    Lines "lines" [] Text lines, "One column, with nothing escaped but line ends."
    Arrow "arrow" ["feather", "ipc"] Binary ipc needs "arrays", "The Arrow IPC file format. Needs the `arrow` feature."
    Parquet "parquet" [] Binary parquet needs "parquet", "Parquet, with zstd. Needs the `parquet` feature."
}

impl OutputFormat {
    /// The format that a file's extension names, under any `.gz` or `.zst`.
    pub fn of_path(path: &Path) -> Option<Self> {
        let extension = format_extension(path)?;
        let is_named = |(name, format): &&(&str, Self)| {
            *name == extension || format.extensions().contains(&&*extension)
        };
        Self::ALL.iter().find(is_named).map(|&(_, format)| format)
    }

    /// Whether this is Arrow or Parquet.
    pub fn is_binary(self) -> bool {
        self.kind() == OutputKind::Binary
    }
}

impl FromStr for OutputFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|(known, _)| *known == name);
        found
            .map(|&(_, format)| format)
            .ok_or_else(|| Error::Usage(format!("there is no output format '{name}'")))
    }
}

impl fmt::Display for OutputFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::ALL.iter().find(|(_, format)| format == self).map_or("", |(name, _)| name))
    }
}
