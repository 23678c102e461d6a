//! CSV and TSV.

mod dialect;
mod grid;
mod layout;
mod parser;
mod quick;

use std::sync::Arc;

use layout::{Expected, Layout};
use parser::TableParser;

use super::kit::{Method, Sample, Setup, Sign, Spec, Syntax};
use super::list;
use crate::error::Fault;
use crate::settings::Parsing;

pub(super) const CSV: Spec = Spec {
    signs: &[Sign::Extension("csv")],
    method: Method::Text(|sample, options| setup(sample, Expected::Csv, options)),
};

pub(super) const TSV: Spec = Spec {
    signs: &[Sign::Extension("tsv")],
    method: Method::Text(|sample, options| setup(sample, Expected::Tsv, options)),
};

/// Sets up a text that shows no format: as a table if it looks like one, and else as a list.
pub(super) fn table_or_list(sample: &Sample<'_>, options: &Parsing) -> Result<Setup, Fault> {
    setup(sample, Expected::TableOrList, options)
}

fn setup(sample: &Sample<'_>, expected: Expected, options: &Parsing) -> Result<Setup, Fault> {
    let Some(layout) = Layout::find(sample, expected, options)? else {
        return list::setup(options);
    };
    let Layout { dialect, header, data_start, columns, has_quotes } = layout;
    let is_plain = dialect.delimiter.is_none() && !has_quotes && !dialect.has_comments;
    let syntax = if is_plain && expected == Expected::TableOrList && options.keep.is_empty() {
        list::syntax(header, options)?
    } else {
        Syntax::Records(Arc::new(TableParser {
            dialect,
            header: header.map(<[u8]>::to_vec),
            columns,
        }))
    };
    Ok(Setup { syntax, preamble: data_start })
}
