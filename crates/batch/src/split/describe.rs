//! Looks at an input's start before a run, and leaves the input to be read from its first byte.

use std::mem;

use super::open::{Context, examine};
use crate::description::{Description, InputProfile};
use crate::error::Fault;
use crate::format::Format;
use crate::input::{Input, InputData};
use crate::io::{Opened, Origin};
use crate::monitor::Monitor;

pub(crate) fn describe(input: &mut Input, context: &Context) -> Result<Description, Fault> {
    let mut profile = InputProfile::new(input.name.clone(), 0, Format::Arrow);
    let InputData::Bytes(origin) = &mut input.content else { return Ok(profile.description) };
    if let Some(again) = origin.again() {
        // Its bytes count as progress when the run reads them.
        let mut opened = Opened::new(&input.name, again, &Monitor::default(), &context.stop)?;
        examine(&mut opened, &mut profile, context)?;
    } else {
        let stream = mem::replace(origin, Origin::Stream(Box::new(std::io::empty())));
        let mut opened = Opened::new(&input.name, stream, &context.monitor, &context.stop)?;
        let outcome = examine(&mut opened, &mut profile, context);
        *origin = Origin::Opened(Box::new(opened));
        outcome?;
    }
    match context.parsing.keep.iter().find(|name| profile.lacks(name)) {
        Some(name) => Err(Fault::no_column(name, &profile.names.keys.unwrap_or_default())),
        None => Ok(profile.description),
    }
}
