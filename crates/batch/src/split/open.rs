//! Opens an input: undoes its compression and encoding, and learns its format.

use std::io::BufRead;
use std::sync::Arc;

use super::framing::Framing;
use super::plain::PlainSupply;
use super::supply::{StreamSupply, Supply};
use crate::decode::{Decoder, Request, Section};
use crate::description::Profile;
use crate::error::Fault;
use crate::format::{self, Cutting, Format, Framer, Method, Names, Sample, TextFramer};
use crate::io::{self, Encoding, Opened, Origin};
use crate::monitor::{Monitor, Stop};
use crate::settings::Parsing;

/// The settings that say how an input is opened and cut.
#[derive(Clone, Debug)]
pub(crate) struct Opening {
    pub format: Option<Format>,
    pub encoding: Option<Encoding>,
    pub skip: u64,
    pub block_bytes: usize,
    pub decoder: Option<Arc<dyn Decoder>>,
}

impl Default for Opening {
    fn default() -> Self {
        Self { format: None, encoding: None, skip: 0, block_bytes: 256 << 10, decoder: None }
    }
}

/// What the inputs of one run share.
#[derive(Clone)]
pub(crate) struct Context {
    pub opening: Opening,
    pub parsing: Parsing,
    pub monitor: Monitor,
    pub stop: Stop,
}

/// An input that is ready to be cut.
pub(super) enum Open {
    Framed { framing: Box<Framing>, skipped_lines: u64 },
    Sections(Vec<Box<dyn Section>>),
}

/// Fills in the `profile`.
pub(super) fn open(
    profile: &mut Profile,
    origin: Origin,
    context: &Context,
) -> Result<Open, Fault> {
    let Context { opening, parsing, monitor, stop } = context;
    let mut opened = Opened::new(&profile.name, origin, monitor, stop)?;
    io::decompress(&mut opened)?;

    let format = opening.format.or_else(|| format::binary_format(opened.stream.ahead()));
    let (framer, skipped_lines, max_overrun) =
        match format.map(|format| (format, format.spec().method)) {
            Some((format, Method::Decoded)) => {
                profile.learn(format, Names::new("url", [""; 0]), parsing);
                let Some(decoder) = &opening.decoder else {
                    return Err(Fault::format("Parquet and Arrow are read by urlslice-columns"));
                };
                let request = Request { columns: parsing.wanted("url").collect(), monitor };
                return Ok(Open::Sections(decoder.open(opened.take_file()?, &request)?));
            }
            Some((format, Method::Framed { new_framer, names })) => {
                profile.learn(format, names(opened.stream.ahead()), parsing);
                (new_framer(parsing, opening.block_bytes), 0, 0)
            }
            Some((_, Method::Text(_))) | None => {
                let (framer, skipped_lines) = open_text(&mut opened, profile, opening, parsing)?;
                (framer, skipped_lines, parsing.max_line_bytes + 2)
            }
        };
    let supply = supply(opened, opening.block_bytes, max_overrun);
    Ok(Open::Framed { framing: Box::new(Framing::new(supply, framer)), skipped_lines })
}

/// The rest of the stream: loaded by all workers if that is possible.
fn supply(opened: Opened, block_bytes: usize, max_overrun: usize) -> Box<dyn Supply> {
    if let Some(plain) = PlainSupply::new(&opened, block_bytes, max_overrun) {
        return Box::new(plain);
    }
    #[cfg(feature = "compression")]
    if let Some(members) = super::members::MemberSupply::new(&opened, block_bytes) {
        return Box::new(members);
    }
    Box::new(StreamSupply { stream: opened.stream, block_bytes })
}

/// Leaves the stream at the first record. Also returns how many lines precede that.
fn open_text(
    opened: &mut Opened,
    profile: &mut Profile,
    opening: &Opening,
    parsing: &Parsing,
) -> Result<(Box<dyn Framer>, u64), Fault> {
    let has_offsets = io::normalize_text(opened, opening.encoding)?;
    let (stream, given) = (&mut opened.stream, opening.format);
    let mut skipped = 0;
    while skipped < opening.skip && stream.skip_until(b'\n')? > 0 {
        skipped += 1;
    }

    stream.head(|head| given == Some(Format::Lines) || format::is_enough(head, given, parsing));
    let sample =
        Sample::new(stream.ahead(), stream.has_ended(), &opened.name, given.is_some(), parsing);
    let (format, setup) = match format::set_up_text(&sample, given, parsing) {
        Ok(found) => found,
        // Text that a failed read has cut off may look like anything.
        Err(fault) => return Err(stream.error.take().map_or(fault, Fault::from)),
    };
    skipped += format::lines(&stream.ahead()[..setup.preamble]).count() as u64;
    stream.consume(setup.preamble);

    profile.learn(format, setup.names, parsing);
    profile.is_guessed_list = given.is_none() && format == Format::Lines;
    profile.hints = setup.hints;

    let (offset, block_bytes) = (has_offsets.then_some(stream.position), opening.block_bytes);
    let framer = match setup.cutting {
        Cutting::BetweenLines(syntax) => {
            Box::new(TextFramer::new(syntax, offset, parsing, block_bytes))
        }
        Cutting::Own(new_framer) => new_framer(offset, block_bytes),
    };
    Ok((framer, skipped))
}
