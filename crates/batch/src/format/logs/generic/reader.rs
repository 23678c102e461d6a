//! Reads the columns of a log's lines, wherever those come from.

use urlslice_core::Reading;

use super::known::{LAYOUTS, is_from_s3, without_quotes};
use super::request::{find_request, has_request};
use super::template::Template;
use super::variables::Kind;
use crate::error::Fault;
use crate::format::interface::EditSite;
use crate::format::logs::fields::{log_schema, or_null, request_parts, set_unescaped, unescaped};
use crate::format::logs::joining::{Joiner, PieceNames, Spelling};
use crate::format::logs::prefix::without_prefix;
use crate::records::{Records, Verdict};
use crate::schema::Schema;
use crate::settings::Parsing;

const REQUEST_PARTS: [&str; 3] = ["method", "target", "protocol"];
const TARGET: usize = 1;

/// For a template that has no whole target.
const PIECES: PieceNames =
    PieceNames { path: &["uri"], query: &["args"], marked_query: &["q"], ..PieceNames::NONE };

pub(crate) struct LogReader {
    template: Option<Template>,
    /// The same fields, for a line of S3 that has no quotes.
    unquoted: Option<Template>,
    /// The template starts after the prefix of a container or of syslog.
    has_prefix: bool,
    /// The template is only a guess, so a line that departs from it is searched for its request.
    may_search: bool,
    /// The template's step that takes the request line.
    request: Option<usize>,
    joiner: Joiner,
    columns: Vec<(String, LogColumn)>,
    /// Each variable's own name, and the name of its column.
    aliases: Vec<(String, String)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LogColumn {
    Field { step: usize, is_target: bool },
    OfRequest(usize),
    Joined,
}

impl LogColumn {
    pub fn reading(self) -> Reading {
        match self {
            Self::Field { is_target: true, .. } | Self::OfRequest(TARGET) | Self::Joined => {
                Reading::Target
            }
            Self::Field { .. } | Self::OfRequest(_) => Reading::Web,
        }
    }
}

/// What has been found in one line.
pub(crate) struct Fields<'t> {
    steps: Vec<&'t [u8]>,
    request: [Option<&'t [u8]>; 3],
    needed_steps: usize,
    /// Most texts have none, which spares a search in each cell.
    may_have_escapes: bool,
}

impl LogReader {
    /// Follows the caller's template, or else a known layout that fits these lines, or none.
    pub fn new(lines: &[&[u8]], options: &Parsing) -> Result<Self, Fault> {
        if let Some(template) = &options.log_format {
            return Self::of_template(template);
        }
        let requests: Vec<_> =
            lines.iter().filter(|line| has_request(line) || is_from_s3(line)).collect();
        let reader_if_fits =
            |(layout, has_prefix): (&str, bool)| {
                let (template, unquoted) =
                    (Template::new(layout), without_quotes(layout).map(|own| Template::new(&own)));
                let fits = |line: &[u8]| {
                    let line = if has_prefix { without_prefix(line) } else { line };
                    template.fits(line)
                        || (unquoted.is_some() && is_from_s3(line) && !line.contains(&b'"'))
                };
                (2 * requests.iter().filter(|line| fits(line)).count() > requests.len())
                    .then(|| Self { unquoted, has_prefix, ..Self::with(Some(template), true) })
            };
        let ways = [false, true]
            .into_iter()
            .flat_map(|has_prefix| LAYOUTS.map(|layout| (layout, has_prefix)));
        Ok(ways.into_iter().find_map(reader_if_fits).unwrap_or_else(|| Self::with(None, true)))
    }

    pub(super) fn of_template(text: &str) -> Result<Self, Fault> {
        let reader = Self::with(Some(Template::new(text)), false);
        if ["target", "referrer"].iter().all(|name| reader.schema().find(name).is_none()) {
            return Err(Fault::format(
                "the log format has no URL whose place is certain: it needs one of %r, %U, \
                 %{Referer}i, $request, $request_uri, $uri and $http_referer",
            ));
        }
        Ok(reader)
    }

    fn with(template: Option<Template>, may_search: bool) -> Self {
        let steps = template.iter().flat_map(|template| &template.steps);
        let variables: Vec<_> = steps.map(|step| &step.variable).collect();
        let step_of = |name: &str| {
            let named =
                (0..variables.len()).filter(|&step| variables[step].common_name == Some(name));
            named.min_by_key(|&step| variables[step].rank)
        };
        let request = step_of("request");
        let parts =
            REQUEST_PARTS.into_iter().enumerate().filter(|(_, name)| step_of(name).is_none());
        let parts = parts.map(|(part, name)| (name.to_owned(), LogColumn::OfRequest(part)));

        let (mut columns, mut aliases) = (Vec::new(), Vec::new());
        for (step, variable) in variables.iter().enumerate() {
            let common = variable.common_name.filter(|name| step_of(name) == Some(step));
            let name = common.unwrap_or(&variable.own_name);
            if Some(step) == request {
                columns.extend(parts.clone());
            }
            if !name.is_empty() && !columns.iter().any(|(taken, _)| taken == name) {
                let is_target = variable.kind == Kind::Target;
                columns.push((name.to_owned(), LogColumn::Field { step, is_target }));
                aliases.push((variable.own_name.clone(), name.to_owned()));
            }
        }
        let joiner = PIECES.locate(Spelling::PathDecoded, step_of);
        if template.is_none() {
            columns.extend(parts);
        } else if joiner.is_possible() && !columns.iter().any(|(name, _)| name == "target") {
            columns.push(("target".into(), LogColumn::Joined));
        }
        Self {
            template,
            unquoted: None,
            has_prefix: false,
            may_search,
            request,
            joiner,
            columns,
            aliases,
        }
    }

    pub fn schema(&self) -> Schema {
        let names: Vec<_> = self.columns.iter().map(|(name, _)| name).collect();
        let mut schema = log_schema(&names, &self.aliases);
        schema.advice = if self.may_search { "; {log_format} tells more" } else { "" };
        schema.with_url("target")
    }

    /// The column with this index in the schema. Where a log without targets is read for its other
    /// columns, the first of them stands in for the URL.
    pub fn column(&self, index: usize) -> LogColumn {
        self.columns.get(index).unwrap_or(&self.columns[0]).1
    }

    /// Room for reading these `columns` of lines in `text`.
    pub fn fields<'t>(&self, columns: &[LogColumn], text: &[u8]) -> Fields<'t> {
        let last_step = columns.iter().filter_map(|&column| self.step_of(column)).max();
        Fields {
            steps: Vec::new(),
            request: [None; 3],
            needed_steps: last_step.max(self.request).map_or(0, |last| last + 1),
            may_have_escapes: memchr::memchr(b'\\', text).is_some(),
        }
    }

    /// A line is good if its `url` column is whole.
    #[inline]
    pub fn read<'t>(&self, line: &'t [u8], url: LogColumn, fields: &mut Fields<'t>) -> Verdict {
        let line = if self.has_prefix { without_prefix(line) } else { line };
        let unquoted = self.unquoted.as_ref().filter(|_| memchr::memchr(b'"', line).is_none());
        if let Some(template) = unquoted.or(self.template.as_ref()) {
            template.read(line, fields.needed_steps, &mut fields.steps);
            if self.may_search {
                fields.steps.truncate(template.single_fields(&fields.steps));
            }
        }
        let mut request = self.request.and_then(|step| fields.steps.get(step).copied());
        if self.may_search
            && request.is_none_or(|request| request_parts(request)[2].is_none())
            && let Some(found) = find_request(line)
        {
            // The line has departed from the layout before its request, so nothing is in place.
            fields.steps.clear();
            request = Some(found);
        }
        fields.request = request.map_or([None; 3], request_parts);
        let is_whole = match url {
            LogColumn::OfRequest(_) => request.is_some(),
            _ => self.step_of(url).is_some_and(|step| step < fields.steps.len()),
        };
        match (is_whole, self.may_search) {
            (true, _) => Ok(()),
            (false, true) if request.is_none() => Err("there is no quoted request"),
            (false, _) => Err("the line does not fit the log's format"),
        }
    }

    /// Sets a cell of the last row to a column of the line that was read.
    #[inline]
    pub fn set(&self, records: &mut Records, cell: usize, column: LogColumn, fields: &Fields<'_>) {
        let get = |step: usize| or_null(fields.steps.get(step)?);
        let value = match column {
            LogColumn::Field { step, .. } => get(step),
            LogColumn::OfRequest(part) => fields.request[part],
            LogColumn::Joined => {
                let plain: Vec<_> = fields.steps.iter().map(|field| unescaped(field)).collect();
                return self.joiner.set(records, cell, |step| Some(&**plain.get(step)?));
            }
        };
        if fields.may_have_escapes {
            set_unescaped(records, cell, value)
        } else {
            records.set(cell, value)
        }
    }

    /// Where a column is written in `line`.
    pub fn edit_sites(&self, line: &[u8], column: LogColumn) -> Vec<EditSite> {
        let mut fields = self.fields(&[column], line);
        if self.read(line, column, &mut fields).is_err() {
            return Vec::new();
        }
        let of_step = |step: usize| Some(EditSite::in_log(line, fields.steps.get(step)?));
        match column {
            LogColumn::Field { step, .. } => Vec::from_iter(of_step(step)),
            LogColumn::OfRequest(part) => {
                Vec::from_iter(fields.request[part].map(|field| EditSite::in_log(line, field)))
            }
            LogColumn::Joined => self.joiner.edit_sites(of_step),
        }
    }

    /// The last step that a column needs.
    fn step_of(&self, column: LogColumn) -> Option<usize> {
        match column {
            LogColumn::Field { step, .. } => Some(step),
            LogColumn::OfRequest(_) => self.request,
            LogColumn::Joined => Some(self.joiner.last_column()),
        }
    }
}
