//! The logs of AWS load balancers.

use urlslice_core::Reading;

use super::fields::{CUT_SHORT, log_schema, or_null, quoted, request_parts, set_unescaped, words};
use crate::format::interface::Escapes;
use crate::schema::Projection;

use crate::format::interface::{EditSite, FormatEntry, Method, Parser, Setup, Sign};
use crate::format::scanning::{is_filled, parse_lines};
use crate::records::Records;
use crate::settings::Parsing;

pub(crate) const ALB: FormatEntry = FormatEntry {
    signs: &[Sign::Records(|sample| sample.has_records_that(Alb::fits))],
    method: Method::Text(|_, _| {
        let mut schema = log_schema(&NAMES, &ALIASES).with_url("url");
        schema.unlist(WHOLE_REQUEST..NAMES.len());
        Ok(Setup::of_lines(schema, Alb::new))
    }),
};

/// The fields in their order, with the request in its three parts, and at the end whole.
const NAMES: [&str; 36] = [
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
    "chosen_cert_arn",
    "matched_rule_priority",
    "request_creation_time",
    "actions_executed",
    "redirect_url",
    "error_reason",
    "target:port_list",
    "target_status_code_list",
    "classification",
    "classification_reason",
    "conn_trace_id",
    "transformed_host",
    "transformed_uri",
    "request_transform_status",
    "request",
];
const REQUEST: usize = 12;
const WHOLE_REQUEST: usize = NAMES.len() - 1;

/// AWS's names where ours differ, for application and for classic load balancers.
const ALIASES: [(&str, &str); 7] = [
    ("client:port", "client"),
    ("target:port", "upstream"),
    ("elb_status_code", "status"),
    ("backend:port", "upstream"),
    ("backend_processing_time", "target_processing_time"),
    ("backend_status_code", "target_status_code"),
    ("bytes", "sent_bytes"),
];

type Fields<'a> = [Option<&'a [u8]>; NAMES.len()];

struct Alb {
    columns: Vec<usize>,
    /// How many of the first fields are read.
    needed: usize,
}

impl Alb {
    fn new(columns: &Projection) -> Self {
        let columns = columns.indices();
        let last = columns.iter().copied().filter(|&column| column != WHOLE_REQUEST).max();
        Self { needed: last.map_or(0, |last| last + 1), columns }
    }

    fn fits(line: &[u8]) -> bool {
        let is_time = |word: &[u8]| word.get(10) == Some(&b'T') && word.ends_with(b"Z");
        words(line).take(2).any(is_time) && Self::fields(line, 0).is_ok()
    }

    /// The fields up to the request or `needed`, and how many of them are there.
    fn fields(line: &[u8], needed: usize) -> Result<(Fields<'_>, usize), &'static str> {
        let quote = memchr::memchr(b'"', line).ok_or(CUT_SHORT)?;
        // A classic load balancer writes no type.
        let first = match REQUEST.checked_sub(words(&line[..quote]).count()) {
            Some(first @ (0 | 1)) => first,
            _ => return Err("the 13th field is not the quoted request"),
        };
        let mut fields = [None; NAMES.len()];
        for (field, word) in fields[first..].iter_mut().zip(words(&line[..quote])) {
            *field = or_null(word);
        }
        let (request, mut rest) = quoted(&line[quote + 1..]).ok_or(CUT_SHORT)?;
        let mut count = REQUEST + 3;
        fields[REQUEST..count].copy_from_slice(&request_parts(request));
        fields[WHOLE_REQUEST] = or_null(request);
        while count < needed {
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
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        parse_lines(text, options, records, is_filled, |line, records| {
            let (fields, count) = Self::fields(line, self.needed)?;
            for (column, &index) in self.columns.iter().enumerate() {
                set_unescaped(records, column, fields[index]);
            }
            if (count..WHOLE_REQUEST).contains(&self.columns[0]) { Err(CUT_SHORT) } else { Ok(()) }
        });
    }

    fn escapes(&self) -> Escapes {
        Escapes::Log
    }

    fn edit_sites(&self, record: &[u8], column: usize, _: &Parsing) -> Option<Vec<EditSite>> {
        let fields = Self::fields(record, self.needed).ok();
        let field = fields.and_then(|(fields, _)| fields[self.columns[column]]);
        Some(Vec::from_iter(field.map(|field| EditSite::in_log(record, field))))
    }

    fn reading(&self) -> Reading {
        if self.columns[0] == REQUEST + 1 { Reading::Target } else { Reading::Web }
    }
}
