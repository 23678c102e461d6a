//! Shortcuts to the fields of a host that is its own hostname, as nearly all are.

use urlslice_core::Vectors;

use super::{Answer, Row, Shortcut};
use crate::families::host::Host;
use crate::suffix_tree::Rules;
use crate::{Field, SuffixList, Value};

/// `domain` or `private_domain`. They are the commonest, and so get a loop of their own.
pub(super) struct Domain<'a>(pub &'a SuffixList, pub Rules);

impl Shortcut for Domain<'_> {
    type Pattern = ();
    type Answer = Answer;

    #[inline(always)]
    fn answer(&mut self, row: &Row<'_, impl Vectors>, _: &mut Vec<u8>) -> Answer {
        let (Self(suffixes, rules), cuts) = (self, row.url.cuts());
        let Some(name) = row.plain_hostname() else { return without_plain_name(row) };
        match suffixes.domain_start(name, *rules) {
            Some(start) => row.slice(cuts.host_start + start..cuts.host_end),
            None => Answer::NULL,
        }
    }
}

/// Any other field whose basis is the hostname.
pub(super) struct OfHostname<'a> {
    pub field: &'a Field,
    pub suffixes: &'a SuffixList,
    pub buffer: &'a mut Vec<u8>,
}

impl Shortcut for OfHostname<'_> {
    type Pattern = ();
    type Answer = Answer;

    #[inline(always)]
    fn answer(&mut self, row: &Row<'_, impl Vectors>, out: &mut Vec<u8>) -> Answer {
        let Self { field, suffixes, buffer } = self;
        let Some(name) = row.plain_hostname() else { return without_plain_name(row) };
        match field.of_host(Host { name, suffixes, buffer }) {
            Value::Text(value) => Answer::of_text(value, row.text, out),
            Value::Null => Answer::NULL,
            Value::Integer(_) | Value::Boolean(_) => Answer::Unknown,
        }
    }
}

/// A log of request targets has hardly any host.
#[inline(always)]
fn without_plain_name(row: &Row<'_, impl Vectors>) -> Answer {
    let cuts = row.url.cuts();
    if cuts.host_start == cuts.host_end { Answer::NULL } else { Answer::Unknown }
}
