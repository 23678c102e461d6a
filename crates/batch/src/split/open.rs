//! Opens an input: undoes its compression and encoding, and learns its format.

use std::cell::OnceCell;
use std::io::BufRead;
use std::sync::Arc;

use super::framing::Framing;
use super::plain::PlainSupply;
use super::supply::{StreamSupply, Supply};
use crate::decode::{Decoder, Request, Section};
use crate::description::{Description, InputProfile};
use crate::error::Fault;
use crate::format::{
    self, CONTENT_COLUMNS, Cutting, Expansion, Format, Framer, Method, Names, Sample, TextFramer,
};
use crate::io::{self, Encoding, Opened, Origin, TextStart};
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

/// How an input is read, which is known before any of its records is taken.
pub(super) enum Way {
    Sections(Vec<Box<dyn Section>>),
    Framed(Box<dyn Framer>),
    Text { cutting: Cutting, start: TextStart, preamble: usize },
}

/// Fills in the `profile`.
pub(super) fn open(
    profile: &mut InputProfile,
    origin: Origin,
    context: &Context,
) -> Result<Open, Fault> {
    let Context { opening: Opening { block_bytes, .. }, parsing, monitor, stop } = context;
    let mut opened = Opened::new(&profile.name, origin, monitor, stop)?;
    let (framer, skipped_lines, max_overrun) = match examine(&mut opened, profile, context)? {
        Way::Sections(sections) => return Ok(Open::Sections(sections)),
        Way::Framed(framer) => (framer, 0, 0),
        Way::Text { cutting, start, preamble } => {
            let stream = &mut opened.stream;
            let skipped =
                start.skipped_lines + format::lines(&stream.ahead()[..preamble]).count() as u64;
            stream.consume(preamble);
            let offset = start.has_offsets.then_some(stream.position);
            let framer = match cutting {
                Cutting::BetweenLines(syntax) => {
                    let parsing = profile.expansion.as_ref().map_or(parsing, |links| &links.inner);
                    Box::new(TextFramer::new(syntax, offset, parsing, *block_bytes))
                }
                Cutting::Own(new_framer) => new_framer(offset, *block_bytes),
            };
            (framer, skipped, parsing.max_line_bytes + 2)
        }
    };
    let supply = supply(opened, *block_bytes, max_overrun);
    Ok(Open::Framed { framing: Box::new(Framing::new(supply, framer)), skipped_lines })
}

/// Fills in the `profile`. It may be called again on the same input.
pub(super) fn examine(
    opened: &mut Opened,
    profile: &mut InputProfile,
    context: &Context,
) -> Result<Way, Fault> {
    let parsing = &context.parsing;
    if parsing.links {
        learn_columns(opened, profile, context)?;
        let Description { format, ref columns, has_links, is_empty, .. } = profile.description;
        if !has_links && !is_empty {
            let expansion =
                Expansion::new(parsing, columns, matches!(format, Format::Warc | Format::Arc))?;
            let way = examine_with(opened, profile, context, &expansion.inner)?;
            expansion.rename(&mut profile.names);
            (profile.description.has_links, profile.expansion) = (true, Some(expansion));
            return Ok(way);
        }
    }
    examine_with(opened, profile, context, parsing)
}

/// A first look, for links. A table need have no URLs then, so its text's name may have to show its header.
fn learn_columns(
    opened: &mut Opened,
    profile: &mut InputProfile,
    context: &Context,
) -> Result<(), Fault> {
    let parsing = context.parsing.clone();
    let bare = Parsing { keep: Vec::new(), typed: Vec::new(), keeps_rest: false, ..parsing };
    let outcome = examine_with(opened, profile, context, &bare).map(drop);
    let has = |profile: &InputProfile, name: &str| {
        profile.description.columns.iter().any(|own| own.eq_ignore_ascii_case(name))
    };
    let is_settled = match &outcome {
        Ok(()) => {
            !matches!(
                profile.description.format,
                Format::Csv | Format::Tsv | Format::Lines | Format::Words
            ) || CONTENT_COLUMNS.iter().any(|name| has(profile, name))
        }
        Err(fault) => !fault.is_of_format(),
    };
    if is_settled || bare.column.is_some() {
        return outcome;
    }
    for name in CONTENT_COLUMNS {
        let named = Parsing { column: Some(name.into()), ..bare.clone() };
        if examine_with(opened, profile, context, &named).is_ok() && has(profile, name) {
            return Ok(());
        }
    }
    outcome
}

fn examine_with(
    opened: &mut Opened,
    profile: &mut InputProfile,
    context: &Context,
    parsing: &Parsing,
) -> Result<Way, Fault> {
    let Context { opening, monitor, .. } = context;
    if opened.text.is_none() {
        io::decompress(opened)?;
    }
    profile.description.compression = opened.compression.map(|compression| compression.name());
    let by_magic =
        || format::binary_format(opened.stream.ahead()).filter(|_| opened.text.is_none());
    match opening.format.or_else(by_magic).map(|format| (format, format.entry().method)) {
        Some((format, Method::Decoded)) => {
            let Some(decoder) = &opening.decoder else {
                return Err(Fault::format("Parquet and Arrow are read by urlslice-columns"));
            };
            let (columns, typed) = (parsing.wanted("url").collect(), &parsing.typed[..]);
            let request = Request { columns, typed, monitor, found: OnceCell::new() };
            let sections = decoder.open(opened.keep_as_file()?, &request)?;
            profile.learn(
                format,
                Names::new("url", request.found.into_inner().unwrap_or_default()),
                parsing,
            );
            Ok(Way::Sections(sections))
        }
        Some((format, Method::Framed { new_framer, names })) => {
            profile.learn(format, names(opened.stream.ahead()), parsing);
            Ok(Way::Framed(new_framer(parsing, opening.block_bytes)))
        }
        Some((_, Method::Text(_))) | None => examine_text(opened, profile, opening, parsing),
    }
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

fn examine_text(
    opened: &mut Opened,
    profile: &mut InputProfile,
    opening: &Opening,
    parsing: &Parsing,
) -> Result<Way, Fault> {
    let start = opened.text.map_or_else(|| start_text(opened, opening), Ok)?;
    let (stream, given) = (&mut opened.stream, opening.format);
    stream.head(|head| given == Some(Format::Lines) || format::is_enough(head, given, parsing));
    let mut sample =
        Sample::new(stream.ahead(), stream.has_ended(), &opened.name, given.is_some(), parsing);
    sample.has_known_encoding = start.has_known_encoding;
    profile.description.is_empty = sample.is_whole_input && sample.telling.is_empty();
    let (format, setup) = match format::set_up_text(&sample, given, parsing) {
        Ok(found) => found,
        // Text that a failed read has cut off may look like anything.
        Err(fault) => return Err(stream.error.take().map_or(fault, Fault::from)),
    };
    profile.learn(format, setup.names, parsing);
    profile.is_guessed_list = given.is_none() && format == Format::Lines;
    profile.hints = setup.hints;
    Ok(Way::Text { cutting: setup.cutting, start, preamble: setup.preamble })
}

fn start_text(opened: &mut Opened, opening: &Opening) -> Result<TextStart, Fault> {
    let mut start = io::normalize_text(opened, opening.encoding)?;
    while start.skipped_lines < opening.skip && opened.stream.skip_until(b'\n')? > 0 {
        start.skipped_lines += 1;
    }
    Ok(*opened.text.insert(start))
}
