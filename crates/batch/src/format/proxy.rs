//! The logs of AWS load balancers and of Squid.

use urlslice_core::Reading;

use super::log::{
    CUT_SHORT, check_complete, is_number, or_null, quoted, request_parts, set_unescaped, words,
};
use super::{Parser, column_index, is_filled, parse_lines, wanted};
use crate::Reader;
use crate::error::Fault;
use crate::records::{Parsed, Records};

/// AWS's names for the fields, with `request` in its three parts and `target:port` as `upstream`.
const ALB_NAMES: [&str; 21] = [
    "type",
    "time",
    "elb",
    "client",
    "upstream",
    "request_processing_time",
    "target_processing_time",
    "response_processing_time",
    "status",
    "target_status_code",
    "received_bytes",
    "sent_bytes",
    "method",
    "url",
    "protocol",
    "user_agent",
    "ssl_cipher",
    "ssl_protocol",
    "target_group_arn",
    "trace_id",
    "domain_name",
];
const ALB_REQUEST: usize = 12;

type AlbFields<'a> = [Option<&'a [u8]>; ALB_NAMES.len()];

const SQUID_NAMES: [&str; 10] =
    ["time", "elapsed", "client", "status", "bytes", "method", "url", "user", "hierarchy", "type"];

fn columns(options: &Reader, names: &[&str]) -> Result<Vec<usize>, Fault> {
    let find = |name| match name {
        "target" => column_index("url", names),
        "timestamp" => column_index("time", names),
        _ => column_index(name, names),
    };
    wanted(options, "url").map(find).collect()
}

pub(super) struct Alb(Vec<usize>);

impl Alb {
    pub fn new(options: &Reader) -> Result<Self, Fault> {
        columns(options, &ALB_NAMES).map(Self)
    }

    pub fn fits(line: &[u8]) -> bool {
        let is_time = |word: &[u8]| word.get(10) == Some(&b'T') && word.ends_with(b"Z");
        words(line).take(2).any(is_time) && Self::fields(line).is_ok()
    }

    /// The fields, and how many of them are there.
    fn fields(line: &[u8]) -> Result<(AlbFields<'_>, usize), &'static str> {
        let quote = memchr::memchr(b'"', line).ok_or(CUT_SHORT)?;
        // A classic load balancer writes no type.
        let first = match ALB_REQUEST.checked_sub(words(&line[..quote]).count()) {
            Some(first @ (0 | 1)) => first,
            _ => return Err("the 13th field is not the quoted request"),
        };
        let mut fields = [None; ALB_NAMES.len()];
        for (field, word) in fields[first..].iter_mut().zip(words(&line[..quote])) {
            *field = or_null(word);
        }
        let (request, mut rest) = quoted(&line[quote + 1..]).ok_or(CUT_SHORT)?;
        let mut count = ALB_REQUEST + 3;
        fields[ALB_REQUEST..count].copy_from_slice(&request_parts(request));
        while count < fields.len() {
            let next = match rest.trim_ascii_start() {
                [b'"', inside @ ..] => quoted(inside),
                plain => words(plain).next().map(|word| plain.split_at(word.len())),
            };
            let Some((field, after)) = next else { break };
            (fields[count], rest, count) = (or_null(field), after, count + 1);
        }
        Ok((fields, count))
    }
}

impl Parser for Alb {
    fn parse(&self, text: &[u8], options: &Reader, records: &mut Records) {
        parse_lines(text, options, records, is_filled, |line, records| {
            let (fields, count) = Self::fields(line)?;
            for (column, &index) in self.0.iter().enumerate() {
                set_unescaped(records, column, fields[index]);
            }
            if self.0[0] < count { Ok(()) } else { Err(CUT_SHORT) }
        });
    }

    fn reading(&self) -> Reading {
        if self.0[0] == ALB_REQUEST + 1 { Reading::Target } else { Reading::Web }
    }
}

pub(super) struct Squid(Vec<usize>);

impl Squid {
    pub fn new(options: &Reader) -> Result<Self, Fault> {
        columns(options, &SQUID_NAMES).map(Self)
    }

    pub fn fits(line: &[u8]) -> bool {
        let mut words = words(line);
        words
            .next()
            .is_some_and(|time| time.contains(&b'.') && time.split(|&it| it == b'.').all(is_number))
            && words.nth(2).is_some_and(|status| status.contains(&b'/'))
            && words.next().is_some_and(is_number)
    }

    fn parse_line(&self, line: &[u8], records: &mut Records) -> Parsed {
        if !Self::fits(line) {
            return Err("this does not start with time, duration, client, status and size");
        }
        let (mut fields, mut count) = ([None; SQUID_NAMES.len()], 0);
        for (field, word) in fields.iter_mut().zip(words(line)) {
            // Squid writes `error:invalid-request` and the like where a request had no URL.
            (*field, count) =
                (or_null(word).filter(|word| !word.starts_with(b"error:")), count + 1);
        }
        for (column, &index) in self.0.iter().enumerate() {
            records.set(column, fields[index]);
        }
        check_complete(self.0[0], count, SQUID_NAMES.len())
    }
}

impl Parser for Squid {
    fn parse(&self, text: &[u8], options: &Reader, records: &mut Records) {
        parse_lines(text, options, records, is_filled, |line, records| {
            self.parse_line(line, records)
        });
    }

    fn reading(&self) -> Reading {
        Reading::Target
    }
}
