//! Sets a text up so that its records can be edited: a log's referrer is read too.

use std::sync::Arc;

use super::catalog::Format;
use super::interface::{Boundary, Cutting, Method, Parser, Sample, Setup, Syntax};
use super::scanning::{lines, without_line_end};
use crate::error::Fault;
use crate::records::Records;
use crate::settings::Parsing;

const REFERRER: &str = "referrer";

/// A parser with its options, which can read single records again.
pub(crate) struct Rereader {
    pub parser: Arc<dyn Parser>,
    pub options: Parsing,
}

impl Rereader {
    fn with_header(&self, header: &[u8]) -> Result<Self, Fault> {
        let parser = self.parser.with_header(header, &self.options)?;
        Ok(Self { parser, options: self.options.clone() })
    }
}

/// Parses as the format does. The last cell of a row is its referrer, if there are any.
pub(crate) struct Editable {
    pub urls: Rereader,
    /// Takes the referrer for the URL.
    pub referrers: Option<Rereader>,
    /// The `#` lines that the log starts with.
    pub banner: Option<Vec<u8>>,
}

pub(super) fn wrap(format: Format, setup: Setup, sample: &Sample<'_>, options: &Parsing) -> Setup {
    let Cutting::BetweenLines(Syntax::Records(parser)) = &setup.cutting else { return setup };
    let is_log = matches!(format, Format::Combined | Format::Log | Format::W3c | Format::Zeek)
        || setup.names.aliases.iter().any(|alias| alias == REFERRER);
    let reader = |options: Parsing| {
        let Method::Text(set_up) = format.entry().method else { return None };
        let Cutting::BetweenLines(Syntax::Records(parser)) = set_up(sample, &options).ok()?.cutting
        else {
            return None;
        };
        Some(Rereader { parser, options })
    };
    let (urls, referrers) = with_referrers(options, |options| reader(options).filter(|_| is_log))
        .unwrap_or_else(|| (Rereader { parser: parser.clone(), options: options.clone() }, None));

    let banner: Vec<_> = lines(sample.text).take_while(|line| line.starts_with(b"#")).collect();
    let has_header = banner.iter().any(|line| Some(without_line_end(line)) == parser.header());
    let banner = (has_header && parser.header_prefix().is_some())
        .then(|| without_line_end(&banner.concat()).to_vec());
    let syntax = Syntax::Records(Arc::new(Editable { urls, referrers, banner }));
    Setup { cutting: Cutting::BetweenLines(syntax), ..setup }
}

/// The two readers of a log that has referrers, unless the caller has chosen a column.
fn with_referrers(
    options: &Parsing,
    reader: impl Fn(Parsing) -> Option<Rereader>,
) -> Option<(Rereader, Option<Rereader>)> {
    let plain = Parsing { is_editable: false, ..options.clone() };
    let both = Parsing { keep: [&plain.keep[..], &[REFERRER.into()]].concat(), ..plain.clone() };
    let alone = Parsing { column: Some(REFERRER.into()), keep: Vec::new(), ..plain };
    options.column.is_none().then(|| Some((reader(both)?, Some(reader(alone)?))))?
}

impl Parser for Editable {
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        self.urls.parser.parse(text, options, records);
    }

    fn reading(&self) -> urlslice_core::Reading {
        self.urls.parser.reading()
    }

    fn header(&self) -> Option<&[u8]> {
        self.urls.parser.header()
    }

    fn header_prefix(&self) -> Option<&[u8]> {
        self.urls.parser.header_prefix()
    }

    /// The new fields may have a referrer where the old had none, or the reverse.
    fn with_header(&self, header: &[u8], options: &Parsing) -> Result<Arc<dyn Parser>, Fault> {
        let reader = |options: Parsing| {
            Rereader { parser: self.urls.parser.clone(), options }.with_header(header)
        };
        let (urls, referrers) = with_referrers(options, |options| reader(options).ok())
            .map_or_else(|| Ok::<_, Fault>((reader(options.clone())?, None)), Ok)?;
        Ok(Arc::new(Self { urls, referrers, banner: None }))
    }

    fn last_boundary(&self, lines: &[u8], is_in_record: bool, options: &Parsing) -> Boundary {
        self.urls.parser.last_boundary(lines, is_in_record, options)
    }
}
