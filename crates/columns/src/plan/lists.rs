//! Reads the files that settings name: lists of hosts or values, and suffix lists.

use std::ops::ControlFlow;
use std::path::Path;

use urlslice_batch::{Block, Format, Input, Reader};
use urlslice_parts::SuffixList;

use crate::error::Error;

/// Reads a Public Suffix List from a file, for [`Extractor::suffix_list`](urlslice_parts::Extractor::suffix_list).
///
/// # Errors
/// If the file cannot be read, or is no such list.
pub fn read_suffix_list(path: impl AsRef<Path>) -> Result<SuffixList, Error> {
    let (path, mut text) = (path.as_ref(), String::new());
    let as_text =
        |line: &[u8]| Ok(str::from_utf8(line).map_err(|_| "this is not UTF-8")?.to_owned());
    read_entries(path, Reader::new().keep_blank(true), as_text, |line| text += &(line + "\n"))?;
    SuffixList::parse(&text).map_err(|error| Error::BadList(format!("{}: {error}", path.display())))
}

/// Makes an entry of each line, and gives them to `add` in order. `entry_of` may refuse a line.
pub(super) fn read_entries<E: Send>(
    path: &Path,
    reader: Reader,
    entry_of: impl Fn(&[u8]) -> Result<E, String> + Sync,
    mut add: impl FnMut(E) + Send,
) -> Result<(), Error> {
    let entries_of = |block: &Block<'_>| -> Result<Vec<E>, String> {
        let locate = |row, cause| format!("{}: line {}: {cause}", block.source(), block.line(row));
        let lines = block.columns().rows(block.text()).enumerate();
        lines.map(|(row, line)| entry_of(line.text()).map_err(|cause| locate(row, cause))).collect()
    };
    let mut outcome = Ok(());
    reader.format(Format::Lines).threads(1).run([Input::path(path)], entries_of, |entries| {
        outcome = entries.map(|entries| entries.into_iter().for_each(&mut add));
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    outcome.map_err(Error::BadList)
}
