//! One URL on each line.

use std::sync::Arc;

use super::kit::{Method, Parser, Setup, Spec, Syntax, is_filled, parse_lines, trim};
use crate::error::Fault;
use crate::records::Records;
use crate::settings::Parsing;

pub(super) const LINES: Spec =
    Spec { signs: &[], method: Method::Text(|_, options| setup(options)) };

pub(super) fn setup(options: &Parsing) -> Result<Setup, Fault> {
    Ok(Setup { syntax: syntax(None, options)?, preamble: 0 })
}

pub(super) fn syntax(header: Option<&[u8]>, options: &Parsing) -> Result<Syntax, Fault> {
    let other_column = options.column.iter().filter(|name| header.is_none() && *name != "1");
    if let Some(name) = other_column.chain(&options.keep).next() {
        let cause = format!("there is no column '{name}': this is a plain list of URLs");
        return Err(Fault::format(cause).with_advice(", or {format} must name its format"));
    }
    let header = header.map(Arc::from);
    Ok(match options.comment {
        Some(_) => Syntax::Records(Arc::new(Commented { header })),
        None => Syntax::List { header },
    })
}

/// The kernels know nothing of comments, so such a list is cut into lines first.
struct Commented {
    header: Option<Arc<[u8]>>,
}

impl Parser for Commented {
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        let is_record = |line: &[u8]| options.keep_blank || is_filled(line);
        parse_lines(text, options, records, is_record, |line, records| {
            records.set(0, Some(trim(line)));
            Ok(())
        });
    }

    fn header(&self) -> Option<&[u8]> {
        self.header.as_deref()
    }
}
