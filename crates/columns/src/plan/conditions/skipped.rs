//! Reads a list of which some lines may be of no use, and tells of those.

use std::ops::ControlFlow;

use urlslice_batch::{Block, Message, Reader};

use super::operand::quoted;
use crate::error::Error;
use crate::spec::ListFile;

/// The lines of a file that gave no entry, though they are no comments.
#[derive(Clone, Debug)]
pub(crate) struct Skipped {
    lines: u64,
    /// The place of the first, and what it holds.
    first: String,
}

impl Skipped {
    pub(super) fn hint(&self) -> Message {
        let Self { lines, first } = self;
        let were = if *lines == 1 { "line was" } else { "lines were" };
        Message::new(format!("{first}; {lines} such {were} skipped"))
            .with_advice(" ({strict=true} refuses them)")
    }

    pub(super) fn refusal(&self) -> Error {
        Error::BadList(self.first.clone())
    }
}

/// What one block has skipped.
#[derive(Default)]
pub(super) struct Skipping(Option<Skipped>);

impl Skipping {
    /// `what` names a good line, such as "whole site".
    pub fn add(&mut self, block: &Block<'_>, row: usize, cell: &[u8], what: &str) {
        let describe = || {
            let (file, line) = (block.source(), block.line(row));
            Skipped {
                lines: 0,
                first: format!("{file}: line {line}: {} is no {what}", quoted(cell)),
            }
        };
        self.0.get_or_insert_with(describe).lines += 1;
    }
}

/// Gives the entries of each block to `add`, in order. That returns whether there were any. A file
/// that has nothing but skipped lines is refused.
pub(super) fn read_skipping<T: Send>(
    file: &ListFile,
    reader: &Reader,
    entries_of: impl Fn(&Block<'_>, &mut Skipping) -> Result<T, Error> + Sync,
    mut add: impl FnMut(T) -> bool + Send,
) -> Result<Option<Skipped>, Error> {
    let of_block = |block: &Block<'_>| {
        let mut skipping = Skipping::default();
        entries_of(block, &mut skipping).map(|entries| (entries, skipping.0))
    };
    let (mut skipped, mut has_entries, mut failure) = (None::<Skipped>, false, None);
    reader.run([file.input()], of_block, |outcome| {
        let Ok((entries, more)) = outcome.map_err(|error| failure = Some(error)) else {
            return ControlFlow::Break(());
        };
        match (&mut skipped, more) {
            (Some(earlier), Some(more)) => earlier.lines += more.lines,
            (None, more) => skipped = more,
            (Some(_), None) => {}
        }
        has_entries |= add(entries);
        ControlFlow::Continue(())
    })?;
    match (failure, skipped) {
        (Some(error), _) => Err(error),
        (None, Some(Skipped { first, .. })) if !has_entries => {
            Err(Error::BadList(format!("{first}, and no other line is one")))
        }
        (None, skipped) => Ok(skipped),
    }
}
