//! Which format an output gets, from the flags and from its inputs.

use std::path::Path;

use urlslice_batch::{Description, Format};
use urlslice_columns::OutputFormat;

use crate::command::args::OutputArgs;

/// What a command writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rows {
    Columns,
    /// Just the column `url`.
    Urls,
    /// What a template makes.
    Lines,
    /// The input's own, which [`OutputFormat::Lines`] keeps as they are.
    Records,
    /// Whole rows, with the rule that dropped each.
    Rejects,
}

/// The output format that is the same as an input's.
pub fn same_as(format: Format) -> Option<OutputFormat> {
    match format {
        Format::Csv => Some(OutputFormat::Csv),
        Format::Tsv => Some(OutputFormat::Tsv),
        Format::Jsonl => Some(OutputFormat::Jsonl),
        Format::Parquet => Some(OutputFormat::Parquet),
        Format::Arrow => Some(OutputFormat::Arrow),
        _ => None,
    }
}

/// For one output. `inputs` are needed only for whole records. `None` leaves it to be TSV.
pub fn of_file(rows: Rows, args: &OutputArgs, inputs: &[Description]) -> Option<OutputFormat> {
    let named = args.named_format();
    match rows {
        Rows::Urls if args.path().is_none() => named.or(Some(OutputFormat::Lines)),
        Rows::Records if args.keeps_all() => of_whole_rows(named, args, inputs),
        // A table that is filtered into `kept.csv` stays the table that it was.
        Rows::Records | Rows::Lines => {
            args.to.or(named.filter(|format| format.is_binary())).or(Some(OutputFormat::Lines))
        }
        Rows::Urls | Rows::Columns | Rows::Rejects => named,
    }
}

/// For a file of rejects. Its own extension comes first, since `--to` is about the result.
pub fn of_rejects(path: &Path, args: &OutputArgs) -> OutputFormat {
    let has_columns = |format: &OutputFormat| *format != OutputFormat::Lines;
    OutputFormat::of_path(path)
        .into_iter()
        .chain(args.to)
        .find(has_columns)
        .unwrap_or(OutputFormat::Tsv)
}

/// For an output in a folder, which gets rows of these inputs. `input` is the one that it follows.
pub fn in_folder(
    rows: Rows,
    args: &OutputArgs,
    input: &Description,
    inputs: &[Description],
) -> OutputFormat {
    let same = same_as(input.format);
    let own = match rows {
        Rows::Records if args.keeps_all() => of_whole_rows(args.to, args, inputs),
        Rows::Records if args.keep.is_empty() && !same.is_some_and(OutputFormat::is_binary) => {
            Some(OutputFormat::Lines)
        }
        Rows::Urls if same.is_none() => Some(OutputFormat::Lines),
        Rows::Lines => Some(OutputFormat::Lines),
        Rows::Rejects if input.format == Format::Json => Some(OutputFormat::Jsonl),
        _ => None,
    };
    let named = args.to.filter(|&to| match rows {
        Rows::Records => !args.keeps_all(),
        Rows::Rejects => to != OutputFormat::Lines,
        _ => true,
    });
    named.or(own).or(same).unwrap_or(OutputFormat::Tsv)
}

/// Records stay byte for byte where they are in the format that is asked for.
fn of_whole_rows(
    named: Option<OutputFormat>,
    args: &OutputArgs,
    inputs: &[Description],
) -> Option<OutputFormat> {
    let mut filled = inputs.iter().filter(|input| !input.is_empty);
    let Some(first) = filled.next() else { return named.or(Some(OutputFormat::Lines)) };
    let is_alike = |other: &Description| {
        other.format == first.format && (first.has_open_columns || other.columns == first.columns)
    };
    let same = same_as(first.format);
    // `--to csv` asks for commas, whatever separator the input has.
    let is_asked_for = named.is_none()
        || (named == same
            && (args.to.is_none() || same == Some(OutputFormat::Jsonl))
            && !inputs.iter().any(|input| input.has_prefix));
    if is_asked_for
        && first.format.has_text_records()
        && args.keep.len() == 1
        && filled.all(is_alike)
    {
        return Some(OutputFormat::Lines);
    }
    named
        .or(same.filter(|format| !format.is_binary()))
        .or((first.format == Format::Json).then_some(OutputFormat::Jsonl))
}

/// Whether `filter` has left out columns of this input, by writing this format.
pub fn drops_columns(format: OutputFormat, args: &OutputArgs, input: &Description) -> bool {
    let is_whole = match format {
        OutputFormat::Lines => input.format.has_text_records(),
        _ => args.keeps_all(),
    };
    let is_written = |name: &String| {
        args.keep.iter().chain(&input.url_column).any(|kept| kept.eq_ignore_ascii_case(name))
    };
    !is_whole && !input.columns.iter().all(is_written)
}
