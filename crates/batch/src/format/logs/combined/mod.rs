//! Apache and nginx access logs, in the combined or the common format.

mod start;

use std::sync::Arc;

use start::Start;
use urlslice_core::Reading;

use super::fields::{
    CUT_SHORT, NO_ALIASES, is_number, is_status, log_schema, or_null, quoted, request_parts,
    set_unescaped,
};
use super::generic::has_request;
use crate::error::Fault;
use crate::format::heuristics::{is_absolute, is_link};
use crate::format::interface::Cutting;
use crate::format::interface::Escapes;
use crate::format::interface::{EditSite, FormatEntry, Method, Parser, Sample, Setup, Sign};
use crate::format::scanning::{is_filled, parse_lines};
use crate::records::{Records, Verdict};
use crate::schema::Projection;
use crate::settings::Parsing;

pub(crate) const COMBINED: FormatEntry = FormatEntry {
    signs: &[Sign::Records(|sample| sample.has_records_that(Combined::fits))],
    method: Method::Text(|sample, _| Ok(set_up(sample))),
};

const NAMES: [&str; 12] = [
    "client", "ident", "user", "time", "method", "target", "protocol", "status", "bytes",
    "referrer", "agent", "vhost",
];
const METHOD: usize = 4;
const TARGET: usize = 5;
const STATUS: usize = 7;
const REFERRER: usize = 9;
const VHOST: usize = 11;

struct Combined {
    columns: Vec<usize>,
    needs_start: bool,
    has_vhosts: bool,
    /// The fields from the status on are read up to this one.
    end: usize,
}

fn set_up(sample: &Sample<'_>) -> Setup {
    let mut schema = log_schema(&NAMES, NO_ALIASES).with_url("target");
    let halves = || sample.records().filter_map(around_request);
    let has_vhosts = halves().any(|(start, _)| Start::of(start, false).vhost.is_some());
    if !has_vhosts {
        schema.unlist(VHOST..NAMES.len());
    }
    let has_referrers = has_referrers(halves().filter_map(|(_, rest)| Some(quoted(rest)?.1)));
    if !has_referrers {
        schema.unlist(REFERRER..VHOST);
    }
    let new = move |columns: &Projection| {
        Ok(Arc::new(Combined::new(columns, has_referrers, has_vhosts)?) as _)
    };
    Setup::new(schema, Cutting::Lines(Box::new(new)))
}

impl Combined {
    fn new(columns: &Projection, has_referrers: bool, has_vhosts: bool) -> Result<Self, Fault> {
        let columns = columns.indices();
        let wants = |fields: std::ops::Range<usize>| columns.iter().any(|at| fields.contains(at));
        if !has_referrers && wants(REFERRER..VHOST) {
            let cause = "in this log, the quoted field after the size is no referrer";
            return Err(Fault::format(cause).with_advice("; {log_format} tells its fields"));
        }
        let needs_start = wants(0..METHOD) || columns.contains(&VHOST);
        let last = columns.iter().filter(|column| (STATUS..VHOST).contains(column)).max();
        Ok(Self { needs_start, has_vhosts, end: last.map_or(STATUS, |last| last + 1), columns })
    }

    fn fits(line: &[u8]) -> bool {
        around_request(line).is_some_and(|(start, rest)| {
            // Another quoted field, such as the host, stands between the time and the request.
            if quoted(rest)
                .is_some_and(|(first, end)| request_parts(first)[0].is_none() && has_request(end))
            {
                return false;
            }
            let time = start.rsplit(|&byte| byte == b'[').next().unwrap_or_default();
            // Envoy starts with a time in ISO 8601, and has other fields after its request.
            let is_envoy = time.len() + 1 == start.len() && time.contains(&b'T');
            time.len() < start.len()
                && time.contains(&b':')
                && time[0].is_ascii_digit()
                && !is_envoy
        })
    }

    #[inline]
    fn parse_line(&self, line: &[u8], may_have_escapes: bool, records: &mut Records) -> Verdict {
        let fields = self.fields(line)?;
        for (column, &index) in self.columns.iter().enumerate() {
            if may_have_escapes {
                set_unescaped(records, column, fields[index]);
            } else {
                records.set(column, fields[index]);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn fields<'t>(&self, line: &'t [u8]) -> Result<[Option<&'t [u8]>; NAMES.len()], &'static str> {
        let (start, rest) = around_request(line).ok_or("there is no [time] and quoted request")?;
        let (request, end) = quoted(rest).ok_or(CUT_SHORT)?;
        let mut fields = [None; NAMES.len()];
        fields[METHOD..STATUS].copy_from_slice(&request_parts(request));
        if self.needs_start {
            let Start { vhost, client, ident, user, time } = Start::of(start, self.has_vhosts);
            fields[..METHOD].copy_from_slice(&[client, ident, user, time]);
            fields[VHOST] = vhost;
        }
        if self.end > STATUS {
            let whole = STATUS + read_end(end, &mut fields[STATUS..self.end]);
            if (whole..self.end).contains(&self.columns[0]) {
                return Err(CUT_SHORT);
            }
        }
        Ok(fields)
    }
}

/// What precedes and follows the `] "` between time and request.
#[inline]
fn around_request(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let quote = memchr::memchr_iter(b'"', line).find(|&quote| line[..quote].ends_with(b"] "))?;
    Some((&line[..quote - 2], &line[quote + 1..]))
}

/// False if the referrer's place holds something else, such as the user agent, in all these ends
/// of lines that have it filled. Some clients send any text as their referrer, so one is no proof.
fn has_referrers<'a>(ends: impl Iterator<Item = &'a [u8]>) -> bool {
    let mut is_other = false;
    for end in ends {
        let mut fields = [None; VHOST - STATUS];
        read_end(end, &mut fields);
        match fields {
            [.., Some(text), next] if !is_link(text) && next.is_none_or(is_link) => is_other = true,
            // The host, and then the referrer.
            [.., Some(text), next] if !text.contains(&b'/') && next.is_none_or(is_absolute) => {
                is_other = true
            }
            [.., None, None] => {}
            _ => return true,
        }
    }
    !is_other
}

/// Reads status, bytes, referrer and agent, and returns how many of them are not cut short.
#[inline]
fn read_end<'a>(mut rest: &'a [u8], fields: &mut [Option<&'a [u8]>]) -> usize {
    let mut read = 0;
    if let [status, bytes, ..] = fields
        && let Some((own, after)) = usual_numbers(rest)
    {
        ([*status, *bytes], rest, read) = (own.map(or_null), after, 2);
    }
    for (index, field) in fields.iter_mut().enumerate().skip(read) {
        rest = rest.trim_ascii_start();
        let value = match rest {
            // The common format ends after the bytes.
            [] if index >= 2 => break,
            [] => None,
            [b'"', b'-', b'"', b' ', ..] => Some((&rest[1..2], &rest[3..])),
            [b'"', inside @ ..] => quoted(inside),
            _ if index >= 2 => break,
            _ => Some(
                rest.split_at(rest.iter().position(|&byte| byte == b' ').unwrap_or(rest.len())),
            ),
        };
        let Some((value, after)) = value else { return index };
        // Another field stands here, so the places of the rest are unknown.
        if (index == 0 && !is_status(value)) || (index == 1 && value != b"-" && !is_number(value)) {
            break;
        }
        (*field, rest) = (or_null(value), after);
    }
    fields.len()
}

/// The status and the size, and what follows them, if they are as in ` 200 1234 "-"`. Finding the
/// size's end in one word avoids a loop that is hard to predict.
#[inline(always)]
fn usual_numbers(text: &[u8]) -> Option<([&[u8]; 2], &[u8])> {
    let ([b' ', status @ .., b' '], rest) = text.split_first_chunk::<5>()? else { return None };
    let others = rest.first_chunk::<8>()?.map(|byte| u8::from(!byte.is_ascii_digit()));
    let (bytes, after) = rest.split_at(u64::from_le_bytes(others).trailing_zeros() as usize / 8);
    let is_usual = is_number(status) && !bytes.is_empty() && after.starts_with(b" ");
    is_usual.then_some(([status, bytes], after))
}

impl Parser for Combined {
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        // Most blocks have none, which spares a search in each cell.
        let has_escapes = memchr::memchr(b'\\', text).is_some();
        parse_lines(text, options, records, is_filled, |line, records| {
            self.parse_line(line, has_escapes, records)
        });
    }

    fn escapes(&self) -> Escapes {
        Escapes::Log
    }

    fn edit_sites(&self, record: &[u8], column: usize, _: &Parsing) -> Option<Vec<EditSite>> {
        let field = self.fields(record).ok().and_then(|fields| fields[self.columns[column]]);
        Some(Vec::from_iter(field.map(|field| EditSite::in_log(record, field))))
    }

    fn reading(&self) -> Reading {
        if self.columns[0] == TARGET { Reading::Target } else { Reading::Web }
    }
}
