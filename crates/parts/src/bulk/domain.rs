//! The shortcut to `domain` and `private_domain`, for a host that is its own hostname, as nearly all are.

use urlslice_core::Vectors;

use super::{Answer, Row, Shortcut};

use crate::host::Hostname;
use crate::suffix_tree::SuffixRules;

pub(super) struct Domain<'a>(pub &'a SuffixRules);

impl Shortcut for Domain<'_> {
    type Pattern = ();
    type Answer = Answer;

    #[inline(always)]
    fn answer(&mut self, row: &Row<'_, impl Vectors>, _: &mut Vec<u8>) -> Answer {
        let Some((name, last)) = row.plain_hostname_and_end() else {
            return without_plain_name(row);
        };
        let (end, tld_start) =
            (row.start + row.url.cuts().host_end, name.label_start(name.text.len()));
        let is_usual =
            name.is_made_of_labels() & (tld_start > 0) & name.text[tld_start].is_ascii_lowercase();
        if !is_usual {
            return Answer::UNKNOWN;
        }
        let length = name.text.len() - name.label_start(tld_start - 1);
        if self.0.may_pass_tld(last, length) {
            return below_longer_rule(self.0, name, tld_start, end);
        }
        Answer::slice(end - length..end, false)
    }
}

/// For a name that ends at `end` of the block.
#[inline(never)]
fn below_longer_rule(
    rules: &SuffixRules,
    name: Hostname<'_>,
    tld_start: usize,
    end: usize,
) -> Answer {
    let Some(dot) = rules.suffix_start(name, tld_start).checked_sub(1) else { return Answer::NULL };
    Answer::slice(end - (name.text.len() - name.label_start(dot))..end, false)
}

/// A log of request targets has hardly any host.
#[inline(always)]
fn without_plain_name(row: &Row<'_, impl Vectors>) -> Answer {
    let cuts = row.url.cuts();
    if cuts.host_start == cuts.host_end { Answer::NULL } else { Answer::UNKNOWN }
}
