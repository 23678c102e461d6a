//! Reads the files that settings name: lists of hosts or values, and suffix lists.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::path::Path;

use urlslice_batch::{Block, Format, Input, Reader};
use urlslice_parts::SuffixList;

use crate::data::{Texts, TextsBuilder};
use crate::error::Error;

/// Reads a Public Suffix List from a file, for [`Extractor::suffix_list`](urlslice_parts::Extractor::suffix_list).
///
/// # Errors
/// If the file cannot be read, or is no such list.
pub fn read_suffix_list(path: impl AsRef<Path>) -> Result<SuffixList, Error> {
    let (path, mut text) = (path.as_ref(), String::new());
    let as_text: Entry<'_> =
        &|line| str::from_utf8(line).map(|_| line.into()).map_err(|_| "this is not UTF-8".into());
    read_entries(path, Reader::new().keep_blank(true), as_text, |lines| {
        lines.iter().flatten().for_each(|line| text += &(String::from_utf8_lossy(line) + "\n"));
    })?;
    SuffixList::parse(&text).map_err(|error| Error::BadList(format!("{}: {error}", path.display())))
}

/// Makes an entry of a line, or says why it is none.
pub(super) type Entry<'a> = &'a (dyn Fn(&[u8]) -> Result<Cow<'_, [u8]>, String> + Sync);

/// Gives the entries of a file's lines to `add`, in order and a block at a time.
pub(super) fn read_entries(
    path: &Path,
    reader: Reader,
    entry_of: Entry<'_>,
    mut add: impl FnMut(&Texts<'_>) + Send,
) -> Result<(), Error> {
    let entries_of = |block: &Block<'_>| {
        let locate = |row, cause| format!("{}: line {}: {cause}", block.source(), block.line(row));
        let mut entries = TextsBuilder::with_rows(block.len());
        for (row, line) in block.columns().rows(block.text()).enumerate() {
            let entry =
                entry_of(line.text()).map_err(|cause| Error::BadList(locate(row, cause)))?;
            entries.push_from(block.text(), Some(&entry));
        }
        entries.finish()
    };
    let mut outcome = Ok(());
    reader.format(Format::Lines).threads(1).run([Input::path(path)], entries_of, |entries| {
        outcome = entries.map(|entries| add(&entries));
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    outcome
}
