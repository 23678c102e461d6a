//! Reads the values of `FIELD@FILE`: a file's lines, or a column of a table.

use std::ops::ControlFlow;

use urlslice_batch::{Block, Format, Message, Reader};
use urlslice_parts::Field;

use super::operand::{is_name, operand};
use crate::error::Error;
use crate::keys::{KeySet, KeySetBuilder};
use crate::spec::ListFile;

/// How many of a list's first entries are checked for a mistake that all may share.
const CHECKED_ENTRIES: usize = 20;

#[derive(Debug)]
pub(crate) struct Values {
    pub entries: KeySet,
    pub first_few: Vec<Vec<u8>>,
    /// About the kinds of file.
    pub doubts: Vec<Message>,
}

impl Values {
    /// `name` is the field or column that is tested.
    pub fn read(files: &[ListFile], name: &str, field: &Field) -> Result<Self, Error> {
        let (mut all, mut first_few, mut doubts) =
            (KeySetBuilder::default(), Vec::new(), Vec::new());
        for file in files {
            // No host starts with `#`, and block lists are full of comments.
            let by_line = Reader::new().comment(if is_name(field) { "#" } else { "" });
            let (reader, doubt) = way_to_read(file, name, by_line)?;
            file.read_entries(reader, &|line| operand(field, line), |entries| {
                all.add(entries);
                let room = CHECKED_ENTRIES - first_few.len();
                first_few.extend(entries.iter().flatten().take(room).map(Vec::from));
            })?;
            all.end_list();
            doubts.extend(doubt);
        }
        Ok(Self { entries: all.finish(), first_few, doubts })
    }
}

/// The reader that gives a value for each row, and a warning if the file is hardly a list of them.
pub(super) fn way_to_read(
    file: &ListFile,
    name: &str,
    by_line: Reader,
) -> Result<(Reader, Option<Message>), Error> {
    let (detecting, path) = (Reader::new(), file.path.display());
    #[cfg(feature = "arrays")]
    let detecting = crate::input::with_columnar(detecting);
    let by_line = by_line.format(Format::Lines);
    let found = detecting.peek(&mut file.input()).ok();
    let format = found.as_ref().map_or(Format::Lines, |input| input.description.format);
    let column = found.as_ref().and_then(|input| match &input.description.columns[..] {
        _ if input.schema.find(name).is_some() => Some(name),
        [only] => Some(only.as_str()),
        _ => None,
    });
    let has_header = found.as_ref().is_some_and(|input| {
        let columns = &input.description.columns;
        let is_name = |own: &String| own.eq_ignore_ascii_case(name) && name.parse::<u32>().is_err();
        columns.len() > 1 && columns.iter().any(is_name)
    });
    let is_table = matches!(format, Format::Csv | Format::Tsv) && is_named_as_table(file);
    Ok(match (format, column) {
        (Format::Csv | Format::Tsv, _) if has_header => (detecting.column(name), None),
        // A table without URLs is not detected as one.
        (Format::Lines | Format::Csv | Format::Tsv | Format::Words, _)
            if !is_table || column.is_some() =>
        {
            match header_names(file, name, &by_line) {
                true => (detecting.format(Format::Csv).column(name), None),
                false => (by_line, None),
            }
        }
        (Format::Parquet | Format::Arrow | Format::Jsonl | Format::Json, Some(column)) => {
            (detecting.column(column), None)
        }
        (Format::Parquet | Format::Arrow, None) => {
            return Err(Error::BadList(format!(
                "{path}: there are several columns, and none is '{name}'"
            )));
        }
        _ => {
            let text = format!(
                "{path} holds records ({format}), but each whole line is taken for a value; write its {name} to a list first"
            );
            (by_line, Some(Message::new(text)))
        }
    })
}

fn is_named_as_table(file: &ListFile) -> bool {
    let name = file.path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.split('.').skip(1).any(|ending| matches!(ending, "csv" | "tsv"))
}

/// Whether the first line is a table's, and one of its cells is `name`.
fn header_names(file: &ListFile, name: &str, by_line: &Reader) -> bool {
    let of_block = |block: &Block<'_>| {
        let header = block.urls().flatten().next()?.text();
        let cells = header.split(|byte| b"\t,;|".contains(byte));
        let is_name = |cell: &[u8]| {
            String::from_utf8_lossy(cell).trim().trim_matches('"').eq_ignore_ascii_case(name)
        };
        Some(
            (cells.clone().count() > 1 || is_named_as_table(file))
                && cells.into_iter().any(is_name),
        )
    };
    let mut answer = None;
    // A failure comes again when the file is read, and is reported then.
    let _ = by_line.clone().threads(1).run([file.input()], of_block, |found| {
        answer = found;
        if answer.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    answer == Some(true)
}
