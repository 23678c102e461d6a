//! Apache and nginx access logs, in the combined or the common format.

use urlslice_core::Reading;

use super::kit::log::{CUT_SHORT, or_null, quoted, request_parts, set_unescaped, words};
use super::kit::{Method, Parser, Setup, Sign, Spec, column_index, is_filled, parse_lines};
use crate::error::Fault;
use crate::records::{Records, Verdict};
use crate::settings::Parsing;

pub(super) const COMBINED: Spec = Spec {
    signs: &[Sign::Records(|sample| sample.has_records_that(Combined::fits))],
    method: Method::Text(|_, options| Combined::new(options).map(Setup::of)),
};

const NAMES: [&str; 11] = [
    "client", "ident", "user", "time", "method", "target", "protocol", "status", "bytes",
    "referrer", "agent",
];
const METHOD: usize = 4;
const TARGET: usize = 5;
const STATUS: usize = 7;
const REFERRER: usize = 9;

struct Combined {
    columns: Vec<usize>,
    needs_start: bool,
    needs_end: bool,
}

impl Combined {
    fn new(options: &Parsing) -> Result<Self, Fault> {
        let find = |name| match name {
            "url" => Ok(TARGET),
            "referer" => Ok(REFERRER),
            "timestamp" => column_index("time", &NAMES),
            _ => column_index(name, &NAMES),
        };
        let columns: Vec<usize> = options.wanted("target").map(find).collect::<Result<_, _>>()?;
        let needs_start = columns.iter().any(|&column| column < METHOD);
        let needs_end = columns.iter().any(|&column| column >= STATUS);
        Ok(Self { columns, needs_start, needs_end })
    }

    fn fits(line: &[u8]) -> bool {
        around_request(line).is_some_and(|(start, _)| {
            let time = start.rsplit(|&byte| byte == b'[').next().unwrap_or_default();
            time.len() < start.len() && time.contains(&b':') && time[0].is_ascii_digit()
        })
    }

    #[inline]
    fn parse_line(&self, line: &[u8], may_have_escapes: bool, records: &mut Records) -> Verdict {
        let (start, rest) = around_request(line).ok_or("there is no [time] and quoted request")?;
        let (request, end) = quoted(rest).ok_or(CUT_SHORT)?;
        let mut fields = [None; NAMES.len()];
        fields[METHOD..STATUS].copy_from_slice(&request_parts(request));
        if self.needs_start {
            read_start(start, &mut fields[..METHOD]);
        }
        if self.needs_end && self.columns[0] >= STATUS + read_end(end, &mut fields[STATUS..]) {
            return Err(CUT_SHORT);
        }
        for (column, &index) in self.columns.iter().enumerate() {
            if may_have_escapes {
                set_unescaped(records, column, fields[index]);
            } else {
                records.set(column, fields[index]);
            }
        }
        Ok(())
    }
}

/// What precedes and follows the `] "` between time and request.
#[inline]
fn around_request(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let quote = memchr::memchr_iter(b'"', line).find(|&quote| line[..quote].ends_with(b"] "))?;
    Some((&line[..quote - 2], &line[quote + 1..]))
}

fn read_start<'a>(start: &'a [u8], fields: &mut [Option<&'a [u8]>]) {
    let bracket = memchr::memrchr(b'[', start).unwrap_or(0);
    let mut names = words(&start[..bracket]).peekable();
    // Debian's vhost_combined puts `host:port` first.
    let is_virtual_host = |word: &&[u8]| memchr::memchr_iter(b':', word).count() == 1;
    if words(&start[..bracket]).count() > 3 {
        names.next_if(is_virtual_host);
    }
    for (field, word) in fields.iter_mut().zip(names.take(3)) {
        *field = or_null(word);
    }
    fields[3] = start.get(bracket + 1..);
}

/// Reads status, bytes, referrer and agent, and returns how many of them are not cut short.
fn read_end<'a>(mut rest: &'a [u8], fields: &mut [Option<&'a [u8]>]) -> usize {
    for (index, field) in fields.iter_mut().enumerate() {
        rest = rest.trim_ascii_start();
        let value = match rest {
            // The common format ends after the bytes.
            [] if index >= 2 => break,
            [] => None,
            [b'"', inside @ ..] => quoted(inside),
            _ if index >= 2 => break,
            _ => Some(
                rest.split_at(rest.iter().position(|&byte| byte == b' ').unwrap_or(rest.len())),
            ),
        };
        let Some((value, after)) = value else { return index };
        (*field, rest) = (or_null(value), after);
    }
    fields.len()
}

impl Parser for Combined {
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        // Most blocks have none, which spares a search in each cell.
        let has_escapes = memchr::memchr(b'\\', text).is_some();
        parse_lines(text, options, records, is_filled, |line, records| {
            self.parse_line(line, has_escapes, records)
        });
    }

    fn reading(&self) -> Reading {
        if self.columns[0] == TARGET { Reading::Target } else { Reading::Web }
    }
}
