//! How a block's bytes become rows.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use urlslice_core::Reading;

use super::edit_site::EditSite;
use super::escapes::Escapes;
use crate::error::{Fault, Unit};
use crate::records::Records;
use crate::schema::{Projection, Schema};
use crate::settings::Parsing;

#[derive(Clone)]
pub(crate) enum Syntax {
    /// Every line is a URL, so the kernel finds the rows itself.
    List {
        header: Option<Arc<[u8]>>,
    },
    Records(Arc<dyn Parser>),
}

impl Syntax {
    pub fn header(&self) -> Option<&[u8]> {
        match self {
            Self::List { header } => header.as_deref(),
            Self::Records(parser) => parser.header(),
        }
    }
}

/// Makes a parser that reads the given columns of one input.
pub(crate) type NewParser = Box<dyn Fn(&Projection) -> Result<Arc<dyn Parser>, Fault> + Send>;

pub(crate) fn new_parser<P: Parser>(new: impl Fn(&Projection) -> P + Send + 'static) -> NewParser {
    Box::new(move |columns| Ok(Arc::new(new(columns))))
}

/// A format, set up for one input and the columns that are wanted of it.
pub(crate) trait Parser: Any + Send + Sync {
    /// Adds the rows of `text`, which holds whole records.
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records);

    fn reading(&self) -> Reading {
        Reading::Web
    }

    /// Where one of the wanted columns is written in a record, whole or in pieces. `None` in a format
    /// whose values are words, and stand in the record as they are.
    fn edit_sites(
        &self,
        _record: &[u8],
        _column: usize,
        _options: &Parsing,
    ) -> Option<Vec<EditSite>> {
        None
    }

    /// How the values of a record are escaped.
    fn escapes(&self) -> Escapes {
        Escapes::None
    }

    /// The stretches of a record that hold its values, each with its escapes.
    fn values(&self, record: &[u8], _options: &Parsing) -> Vec<(Range<usize>, Escapes)> {
        vec![(0..record.len(), self.escapes())]
    }

    fn unit(&self) -> Unit {
        Unit::Line
    }

    /// The line that names the columns.
    fn header(&self) -> Option<&[u8]> {
        None
    }

    /// How a header starts, in a format where a new one may come on any line.
    fn header_prefix(&self) -> Option<&[u8]> {
        None
    }

    /// The schema of the lines under such a header, and what makes their parser.
    fn with_header(&self, _header: &[u8]) -> Result<(Schema, NewParser), Fault> {
        Err(Fault::format("the columns change"))
    }

    /// Where the last record ends in `lines`, which are whole. `is_in_record` says that the first
    /// of them continues one. This runs in the serial stage, so it must be quick.
    fn last_boundary(&self, lines: &[u8], _is_in_record: bool, _options: &Parsing) -> Boundary {
        Boundary::At(lines.len())
    }
}

/// The last place between two records, in some lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Boundary {
    /// After this many bytes. Any lines after it are the start of a record.
    At(usize),
    /// No record ends in them.
    None,
}
