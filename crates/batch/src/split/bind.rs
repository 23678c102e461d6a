//! Makes the parser of an open input, for the columns that a run wants.

use std::io::BufRead;

use super::framing::Framing;
use super::open::Context;
use super::plain::PlainSupply;
use super::supply::{StreamSupply, Supply};
use crate::decode::Section;
use crate::description::BoundInput;
use crate::error::Fault;
use crate::format::{self, Cutting, FramerOptions, Syntax, TextFramer, bind_parser};
use crate::input::OpenInput;
use crate::io::Opened;
use crate::monitor::Monitor;

/// An input that is ready to be cut.
pub(super) enum Ready {
    Framed { framing: Box<Framing>, skipped_lines: u64 },
    Sections(Vec<Box<dyn Section>>),
}

/// `index` is the input's place among those of the run.
pub(super) fn bind(
    input: OpenInput,
    index: usize,
    context: &Context,
) -> Result<(BoundInput, Ready), Fault> {
    let OpenInput { mut bytes, profile, cutting, preamble } = input;
    let (parsing, block_bytes) = (&context.parsing, context.opening.block_bytes);
    let (bound, columns) = BoundInput::new(profile, index, parsing)?;
    let (schema, stream) = (&bound.profile.schema, &mut bytes.stream);

    let titles = format::lines(&stream.ahead()[..preamble]).count() as u64;
    let skipped_lines = bytes.text.map_or(0, |start| start.skipped_lines + titles);
    let has_offsets = bytes.text.is_some_and(|start| start.has_offsets);
    let offset = has_offsets.then_some(stream.position + preamble as u64);
    let by_lines = |syntax| Box::new(TextFramer::new(syntax, offset, parsing, block_bytes));
    let framer = match cutting {
        Cutting::Decoded(file) => {
            // A text that is searched for links is no URL to test.
            let screen = context.screen.clone().filter(|_| !parsing.links);
            // A compressed file has been read to its end, and its content has another size.
            let monitor = if bytes.compression.is_some() {
                Monitor::default()
            } else {
                bytes.progress.for_whole_file()
            };
            return Ok((bound, Ready::Sections(file.sections(&columns, screen, &monitor)?)));
        }
        Cutting::Own(new_framer) => {
            new_framer(FramerOptions { schema, columns: &columns, parsing, offset, block_bytes })
        }
        Cutting::List { header } => by_lines(Syntax::List { header }),
        Cutting::Lines(new_parser) => {
            let parser = bind_parser(schema, &new_parser, &columns, parsing, stream.ahead())?;
            by_lines(Syntax::Records(parser))
        }
    };
    stream.consume(preamble);
    let max_overrun = bytes.text.map_or(0, |_| parsing.max_line_bytes + "\r\n".len());
    let framing = Box::new(Framing::new(supply(bytes, block_bytes, max_overrun), framer));
    Ok((bound, Ready::Framed { framing, skipped_lines }))
}

/// The rest of the stream: loaded by all workers if that is possible.
fn supply(bytes: Opened, block_bytes: usize, max_overrun: usize) -> Box<dyn Supply> {
    if let Some(plain) = PlainSupply::new(&bytes, block_bytes, max_overrun) {
        return Box::new(plain);
    }
    #[cfg(feature = "compression")]
    if let Some(members) = super::members::MemberSupply::new(&bytes, block_bytes) {
        return Box::new(members);
    }
    Box::new(StreamSupply { stream: bytes.stream, block_bytes })
}
