//! Turns a spec's texts into the values that they name.

use std::fmt::Display;

use urlslice_batch::Reader;
use urlslice_core::{Kernel, Part, Reading};
use urlslice_parts::Field;

use super::table::Spec;
use crate::error::Error;

fn usage(cause: impl Display) -> Error {
    Error::Usage(cause.to_string())
}

pub(crate) fn part_named(name: &str) -> Result<Part, Error> {
    let part = name.parse::<Field>().ok().and_then(|field| field.part());
    part.ok_or_else(|| {
        usage(format_args!(
            "'{name}' is no part; the parts are: scheme, userinfo, host, port, path, query, fragment"
        ))
    })
}

impl Spec {
    /// The reader that the options for inputs describe.
    ///
    /// # Errors
    /// If one of them is wrong, such as a log format without a URL.
    pub fn reader(&self) -> Result<Reader, Error> {
        let format = self.format.as_ref().filter(|name| *name != "auto");
        let mut reader = Reader::new()
            .format(format.map(|name| name.parse()).transpose().map_err(usage)?)
            .reading(self.split_reading()?)
            .links(self.links)
            .skip(self.skip.unwrap_or(0))
            .comment(self.comment.clone().unwrap_or_default())
            .keep_blank(self.keep_blank)
            .unescape(self.unescape)
            .strict(self.strict)
            .kernel(self.named_kernel()?.unwrap_or_default())
            .threads(self.threads.unwrap_or(0) as usize);
        if let Some(column) = &self.column {
            reader = reader.column(column);
        }
        if let Some(bytes) = self.max_line_bytes {
            reader = reader.max_line_bytes(bytes as usize);
        }
        if let Some(template) = &self.log_format {
            reader = reader.log_format(template).map_err(usage)?;
        }
        if let Some(name) = &self.encoding {
            reader = reader.encoding(name).map_err(usage)?;
        }
        Ok(reader)
    }

    /// Each limit's key and number of rows, in the order in which they apply.
    pub(crate) fn limits(&self) -> impl Iterator<Item = (&[String], u64)> {
        let unique = self.unique_by.iter().map(|key| (&key[..], 1));
        unique.chain(self.max_per.iter().map(|(key, rows)| (&key[..], *rows)))
    }

    /// Whether a row's fate depends on earlier rows.
    #[doc(hidden)]
    pub fn has_limits(&self) -> bool {
        self.unique || self.limits().next().is_some()
    }

    /// The reader for a job that has no plan, and so cannot rewrite.
    #[doc(hidden)]
    pub fn reader_without_rewrites(&self) -> Result<Reader, Error> {
        match self.is_as_browser() {
            true => Err(usage("this takes URLs as they are written, not as a browser reads them")),
            false => self.reader(),
        }
    }

    /// The browser's reading is a rewrite, after splitting in the format's own reading.
    #[doc(hidden)]
    pub fn is_as_browser(&self) -> bool {
        self.reading.as_deref() == Some("browser")
    }

    #[doc(hidden)]
    pub fn split_reading(&self) -> Result<Option<Reading>, Error> {
        let name = self.reading.as_ref().filter(|_| !self.is_as_browser());
        name.map(|name| name.parse()).transpose().map_err(usage)
    }

    /// `None` for `auto`. An environment variable that is set but empty counts as that.
    #[doc(hidden)]
    pub fn named_kernel(&self) -> Result<Option<Kernel>, Error> {
        let name = self.kernel.as_deref().filter(|name| !matches!(*name, "" | "auto"));
        name.map(str::parse).transpose().map_err(usage)
    }
}
