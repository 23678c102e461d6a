//! Parses lines that the caller holds in memory, such as the messages of a queue.

use std::fmt;
use std::sync::Arc;

use crate::block::Block;
use crate::description::{BoundInput, Description, InputProfile};
use crate::error::{Error, Fault};
use crate::format::{self, Cutting, Format, Sample, Syntax, bind_parser, next_header};
use crate::parse::ParsedRows;
use crate::settings::{Parsing, Splitting};

/// The name that errors and the field `source` give to such lines.
const NAME: &str = "messages";

/// Turns batches of lines into rows, on the calling thread. [`Reader::line_parser`](crate::Reader::line_parser)
/// makes one.
///
/// The format is known from the start, and the buffers are reused. A row points into the caller's
/// bytes: only a value that had to be unescaped or joined is a copy.
///
/// ```
/// use urlslice_batch::Reader;
///
/// let line = br#"192.0.2.1 - - [01/Jan/2026:00:00:00 +0000] "GET /a?q=1 HTTP/1.1" 404 12"#;
/// let mut parser = Reader::new().keep(["status"]).line_parser(line)?;
///
/// let rows = parser.parse(line)?;
/// assert_eq!(rows.urls().flatten().next().map(|url| url.path()), Some(&b"/a"[..]));
/// assert_eq!(rows.kept(0, 0), Some(&b"404"[..]));
/// # Ok::<(), urlslice_batch::Error>(())
/// ```
pub struct LineParser {
    input: BoundInput,
    syntax: Syntax,
    parsing: Parsing,
    splitting: Splitting,
    /// The title and header that the sample started with.
    preamble: Vec<u8>,
    rows: ParsedRows,
}

/// Learns the format and the columns from `sample`.
pub(crate) fn examine(
    sample: &[u8],
    given: Option<Format>,
    parsing: &Parsing,
) -> Result<(InputProfile, Cutting, usize), Fault> {
    let ended = [sample, b"\n"].concat();
    let lines = Sample::new(&ended, false, "", given.is_some(), parsing);
    if lines.telling.is_empty() && given.is_none() && parsing.log_format.is_none() {
        let cause = Fault::format("the sample has no line to tell the format by");
        return Err(cause.with_advice("; {format} or {log_format} names one"));
    }
    let binary = given.filter(|format| !format.abilities().has_text_records);
    if let Some(format) = binary.or_else(|| format::binary_format(sample)) {
        return Err(not_lines(format));
    }
    let (format, setup) = format::set_up_text(&lines, given, parsing)?;
    let (mut profile, cutting, preamble) = InputProfile::of(NAME, format, setup, parsing)?;
    profile.is_guessed_list = given.is_none() && format == Format::Lines;
    Ok((profile, cutting, preamble.min(sample.len())))
}

fn not_lines(format: Format) -> Fault {
    Fault::format(format!("the format {format} cannot be parsed in batches of lines"))
}

impl LineParser {
    pub(crate) fn new(
        sample: &[u8],
        given: Option<Format>,
        parsing: Parsing,
        splitting: Splitting,
    ) -> Result<Self, Error> {
        let new = || {
            let (profile, cutting, preamble) = examine(sample, given, &parsing)?;
            let (input, columns) = BoundInput::new(Arc::new(profile), 0, &parsing)?;
            let InputProfile { schema, description, .. } = &*input.profile;
            let syntax = match cutting {
                Cutting::List { header } => Syntax::List { header },
                Cutting::Lines(new_parser) => {
                    Syntax::Records(bind_parser(schema, &new_parser, &columns, &parsing, sample)?)
                }
                Cutting::Own(_) | Cutting::Decoded(_) => return Err(not_lines(description.format)),
            };
            let (preamble, rows) = (sample[..preamble].to_vec(), ParsedRows::default());
            Ok(Self { input, syntax, parsing, splitting, preamble, rows })
        };
        new().map_err(|fault| fault.locate(NAME, 0))
    }

    /// How the lines are read.
    pub fn description(&self) -> &Description {
        &self.input.profile.description
    }

    /// The rows of `lines`, which must be whole records in UTF-8. The last needs no line end.
    ///
    /// A malformed record gives a row without a URL. Lines and offsets count from the start of
    /// `lines`. A header gives no row; one that names new fields must come before the batch's records.
    ///
    /// # Errors
    /// If a line is too long, if the fields change in mid-batch, or, when the reader is
    /// [strict](crate::Reader::strict), if a record is malformed. The parser can still be used.
    pub fn parse<'a>(&'a mut self, lines: &'a [u8]) -> Result<Block<'a>, Error> {
        let Self { input, syntax, parsing, splitting, preamble, rows } = self;
        let text = lines.strip_prefix(&preamble[..]).unwrap_or(lines);
        let skipped = lines.len() - text.len();
        let lines_before = format::lines(&lines[..skipped]).count() as u64;
        follow_headers(syntax, text, parsing)
            .and_then(|()| rows.parse_borrowed(text, syntax, input, parsing, splitting))
            .map_err(|fault| fault.locate(NAME, lines_before))?;
        Ok(rows.borrowed_block(text, syntax, input, skipped as u64, lines_before))
    }
}

/// Makes `syntax` that of the last header before the first record. A block has only one header.
fn follow_headers(syntax: &mut Syntax, text: &[u8], parsing: &Parsing) -> Result<(), Fault> {
    let mut from = 0;
    while let Syntax::Records(parser) = &*syntax
        && let Some((start, next)) = next_header(&**parser, &text[from..], parsing)
    {
        from += start;
        let before = || format::lines(&text[..from]);
        if !before().all(|line| matches!(line.trim_ascii(), [] | [b'#', ..])) {
            let cause = "the fields change here, so a new batch must start with this line";
            return Err(Fault::format(cause).at(before().count() as u64));
        }
        *syntax = Syntax::Records(next?);
    }
    Ok(())
}

impl fmt::Debug for LineParser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("LineParser").field(self.description()).finish()
    }
}
