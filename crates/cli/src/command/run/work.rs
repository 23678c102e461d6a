//! What the ways of writing a result share.

use std::path::Path;

use urlslice_batch::{Description, Found, Input, Monitor, Reader};
use urlslice_columns::{Error, OutputFormat, Plan, Spec};

use super::formats::{self, Rows};
use crate::command::args::{InputArgs, OutputArgs, total_bytes};
use crate::command::progress::Progress;

/// A job, with its lists read and its files found.
pub struct Work<'a> {
    pub spec: Spec,
    pub plan: Plan,
    pub rows: Rows,
    pub input: &'a InputArgs,
    pub output: &'a OutputArgs,
    pub rejects: Option<&'a Path>,
    pub reader: Reader,
    /// One for each input, but for a standard input that is not named.
    pub files: Vec<&'a Found>,
    pub monitor: Monitor,
}

impl Work<'_> {
    pub fn progress<'f>(&self, files: impl IntoIterator<Item = &'f Found>) -> Option<Progress> {
        let total_bytes = || total_bytes(files).filter(|_| !self.files.is_empty());
        self.input.shows_progress().then(|| Progress::start(self.monitor.clone(), total_bytes()))
    }

    pub fn drops_columns(&self, format: OutputFormat, input: &Description) -> bool {
        self.rows == Rows::Records && formats::drops_columns(format, self.output, input)
    }

    /// The plan says whether the input needs a column of URLs, so this does not ask for one.
    pub fn describe(&self, input: &mut Input) -> Result<Description, Error> {
        Ok(self.reader.peek(input)?.description.clone())
    }
}

/// The inputs that can be described before a run. A later pipe may not be written to before the
/// first is read.
pub fn describable(inputs: &mut [Input]) -> impl Iterator<Item = &mut Input> {
    inputs
        .iter_mut()
        .enumerate()
        .filter(|(index, input)| *index == 0 || !input.is_stream())
        .map(|(_, input)| input)
}
