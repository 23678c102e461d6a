//! Makes an input's parser. Where records are to be edited, it reads a log's referrer too.

use std::sync::Arc;

use super::parser::{Boundary, NewParser, Parser};
use crate::error::Fault;
use crate::format::scanning::{lines, without_line_end};
use crate::records::Records;
use crate::schema::{ProjectedCell, Projection, Schema};
use crate::settings::Parsing;

/// A parser that can read single records again, to check an edit.
pub(crate) struct Rereader {
    pub parser: Arc<dyn Parser>,
    /// The number of cells in its rows.
    pub width: usize,
}

/// Parses as the format does. After the kept cells of a row comes its referrer, if there are any.
pub(crate) struct Editable {
    pub urls: Rereader,
    /// Takes the referrer for the URL.
    pub referrers: Option<Rereader>,
    pub options: Parsing,
    /// The `#` lines that the log starts with.
    pub banner: Option<Vec<u8>>,
}

/// `head` is the input's start, or empty under a later header.
pub(crate) fn bind_parser(
    schema: &Schema,
    new_parser: &NewParser,
    columns: &Projection,
    options: &Parsing,
    head: &[u8],
) -> Result<Arc<dyn Parser>, Fault> {
    let parser = new_parser(columns)?;
    if !options.request.is_for_editing {
        return Ok(parser);
    }
    let banner: Vec<_> = lines(head).take_while(|line| line.starts_with(b"#")).collect();
    let has_header = banner.iter().any(|line| Some(without_line_end(line)) == parser.header());
    let banner = (has_header && parser.header_prefix().is_some())
        .then(|| without_line_end(&banner.concat()).to_vec());

    let reader = |cells: Vec<ProjectedCell>, wants_all| {
        let columns = Projection { cells, wants_all };
        Some(Rereader { parser: new_parser(&columns).ok()?, width: columns.width() })
    };
    // A caller who has chosen a column wants only that one edited.
    let referrer = schema.find("referrer").filter(|_| schema.is_log && options.column.is_none());
    let with_referrers = referrer.and_then(|(_, id)| {
        let referrer = vec![ProjectedCell::as_text(id)];
        let all = [&columns.cells[..=options.request.columns.len()], &referrer].concat();
        Some((reader(all, columns.wants_all)?, Some(reader(referrer, false)?)))
    });
    let (urls, referrers) =
        with_referrers.unwrap_or((Rereader { parser, width: columns.width() }, None));
    Ok(Arc::new(Editable { urls, referrers, options: options.clone(), banner }))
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

    fn with_header(&self, header: &[u8]) -> Result<(Schema, NewParser), Fault> {
        self.urls.parser.with_header(header)
    }

    fn last_boundary(&self, lines: &[u8], is_in_record: bool, options: &Parsing) -> Boundary {
        self.urls.parser.last_boundary(lines, is_in_record, options)
    }
}
