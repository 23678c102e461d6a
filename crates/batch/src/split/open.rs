//! Opens an input: undoes its compression and encoding, and learns its format and its schema.

use std::io::BufRead;
use std::mem;
use std::sync::Arc;

use crate::decode::Screen;
use crate::decode::{ColumnarFile, Decoder};
use crate::description::InputProfile;
use crate::error::Fault;
use crate::format::{self, Cutting, Format, Method, Sample, Setup};
use crate::input::{Input, InputData, OpenInput};
use crate::io::{self, Encoding, Opened, Origin, TextStart};
use crate::message::Message;
use crate::monitor::{Monitor, Stop};
use crate::schema::{Schema, Shape};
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
    pub screen: Option<Arc<dyn Screen>>,
    pub monitor: Monitor,
    pub stop: Stop,
}

/// Does nothing to an input that is open already.
pub(crate) fn open(name: &str, data: InputData, context: &Context) -> Result<OpenInput, Fault> {
    let mut bytes = match data {
        InputData::Open(input) => return Ok(*input),
        InputData::Closed(origin) => Opened::new(name, origin, &context.monitor, &context.stop)?,
    };
    let (profile, cutting, preamble) = examine(name, &mut bytes, context)?;
    Ok(OpenInput { bytes, profile: Arc::new(profile), cutting, preamble })
}

/// Learns the same as [`open`], but holds no file open and leaves the input to be read with any
/// settings. A stream keeps the bytes that were looked at.
pub(crate) fn peek(input: &mut Input, context: &Context) -> Result<Arc<InputProfile>, Fault> {
    let origin = match &mut input.data {
        InputData::Open(input) => return Ok(input.profile.clone()),
        InputData::Closed(origin) => origin,
    };
    let outcome = if let Some(again) = origin.again() {
        // Its bytes count as progress when the run reads them.
        let mut bytes = Opened::new(&input.name, again, &Monitor::default(), &context.stop)?;
        examine(&input.name, &mut bytes, context)
    } else {
        let stream = mem::replace(origin, Origin::nothing());
        let mut bytes = Opened::new(&input.name, stream, &context.monitor, &context.stop)?;
        let outcome = examine(&input.name, &mut bytes, context);
        *origin = Origin::Opened(Box::new(bytes));
        outcome
    };
    outcome.map(|(profile, ..)| Arc::new(profile))
}

/// Also returns how the input is cut, and how many bytes precede its first record.
fn examine(
    name: &str,
    bytes: &mut Opened,
    context: &Context,
) -> Result<(InputProfile, Cutting, usize), Fault> {
    let Context { opening, parsing, .. } = context;
    if bytes.text.is_none() {
        io::decompress(bytes)?;
    }
    let by_magic = || format::binary_format(bytes.stream.ahead()).filter(|_| bytes.text.is_none());
    let mut is_empty = false;
    let (format, setup) =
        match opening.format.or_else(by_magic).map(|format| (format, format.entry().method)) {
            Some((format, Method::Decoded)) => (format, set_up_columnar(bytes, opening)?),
            Some((format, Method::Binary(set_up))) => (format, set_up(bytes.stream.ahead())),
            Some((_, Method::Text(_))) | None => {
                let found = set_up_text(bytes, opening, parsing, &mut is_empty);
                // Text that a failed read has cut off may look like anything.
                found.map_err(|fault| bytes.stream.error.take().map_or(fault, Fault::from))?
            }
        };
    let (mut profile, cutting, preamble) = InputProfile::of(name, format, setup, parsing)?;
    profile.is_guessed_list = opening.format.is_none() && format == Format::Lines;
    profile.has_guessed_urls = opening.format.is_none()
        && parsing.column.is_none()
        && !parsing.links
        && matches!(format, Format::Lines | Format::Words | Format::Csv | Format::Tsv);
    profile.description.is_empty = is_empty;
    profile.description.compression = bytes.compression.map(|compression| compression.name());
    Ok((profile, cutting, preamble))
}

fn set_up_columnar(bytes: &mut Opened, opening: &Opening) -> Result<Setup, Fault> {
    let Some(decoder) = &opening.decoder else {
        return Err(Fault::format("Parquet and Arrow are read by urlslice-columns"));
    };
    let file: Arc<dyn ColumnarFile> = decoder.open(bytes.keep_as_file()?)?;
    let mut schema = Schema::new(file.column_names());
    schema.shape = Shape::Nested(file.clone());
    schema = schema.with_url("url");
    schema.url = schema.url.and_then(|id| file.check_text(&id).map(|()| id).map_err(Message::new));
    Ok(Setup::new(schema, Cutting::Decoded(file)))
}

fn set_up_text(
    bytes: &mut Opened,
    opening: &Opening,
    parsing: &Parsing,
    is_empty: &mut bool,
) -> Result<(Format, Setup), Fault> {
    let start = bytes.text.map_or_else(|| start_text(bytes, opening), Ok)?;
    let (stream, given) = (&mut bytes.stream, opening.format);
    stream.head(|head| given == Some(Format::Lines) || format::is_enough(head, given, parsing));
    let mut sample =
        Sample::new(stream.ahead(), stream.has_ended(), &bytes.name, given.is_some(), parsing);
    sample.has_known_encoding = start.has_known_encoding;
    *is_empty = sample.is_empty();
    format::set_up_text(&sample, given, parsing)
}

fn start_text(bytes: &mut Opened, opening: &Opening) -> Result<TextStart, Fault> {
    let mut start = io::normalize_text(bytes, opening.encoding)?;
    while start.skipped_lines < opening.skip && bytes.stream.skip_until(b'\n')? > 0 {
        start.skipped_lines += 1;
    }
    Ok(*bytes.text.insert(start))
}
