//! Learns where JSON records have their URL, and which members to read for each column.
//!
//! Usually each column is a member. In a log the URL is joined from several, or is part of a line
//! that one of them holds. The members are then read first, and a second pass makes the columns.

use std::cmp::Reverse;
use std::sync::Arc;

use urlslice_core::Reading;

use super::layouts::{LAYOUTS, LogLayout, WRAPPERS};
use super::members::{Members, WantedMembers, keys_in, text_of};
use super::recipe::{ColumnSource, InnerRecord, Recipe, SecondPass};
use crate::error::Fault;
use crate::format::heuristics::is_absolute;
use crate::format::interface::Parser;
use crate::format::logs::fields::request_parts;
use crate::format::logs::generic::{LogReader, has_request};
use crate::format::logs::joining::Spelling;
use crate::schema::{ColumnId, Projection, Schema};
use crate::settings::Parsing;

/// What some JSON records have shown.
#[derive(Clone)]
pub(super) struct RecordShape {
    pub schema: Schema,
    kind: RecordKind,
    /// The index of the first column that is made by a second pass.
    first_made: usize,
}

#[derive(Clone)]
enum RecordKind {
    Objects,
    Arrays,
    /// A server's log, which has the columns [`LOG_COLUMNS`] beside its members.
    Log(Box<FoundLayout>),
    /// This member holds a line of a log, whose columns follow the members.
    Wrapped(&'static str, Arc<LogReader>),
}

/// A layout as one file has it.
#[derive(Clone)]
struct FoundLayout {
    own: LogLayout,
    fallback: Option<LogLayout>,
    /// The member that holds each record as a string, if they are wrapped so.
    wrapper: Option<&'static str>,
}

const LOG_COLUMNS: [&str; 4] = ["target", "referrer", "status", "client"];

/// The members that a layout may have for each of [`LOG_COLUMNS`], but for the target.
fn log_members(layout: &LogLayout) -> [&'static [&'static str]; 4] {
    [&[], layout.referrer, layout.status, layout.client]
}

/// How one run reads the records.
pub(super) struct Selection {
    pub wanted: WantedMembers,
    /// `None` if the members are the columns.
    recipe: Option<Arc<Recipe>>,
}

impl Selection {
    /// The parser of the columns, given that of the members.
    pub fn around(&self, members: Arc<dyn Parser>) -> Arc<dyn Parser> {
        match self.recipe.clone() {
            Some(recipe) => Arc::new(SecondPass { members, recipe }),
            None => members,
        }
    }
}

impl RecordShape {
    pub fn of_arrays(schema: Schema) -> Self {
        Self { first_made: schema.len(), schema, kind: RecordKind::Arrays }
    }

    pub fn of_objects(sample: &[&[u8]], options: &Parsing) -> Result<Self, Fault> {
        let (keys, paths) = keys_in(sample.iter().copied());
        let mut schema = Schema::of_members(keys, paths).with_url("url");
        let with_url = values(sample, &["url"]).filter(|url| !url.starts_with(b"{")).count();
        let first_made = schema.len();
        let kind = if 2 * with_url >= sample.len() {
            RecordKind::Objects
        } else if let Some(layout) = best_layout(sample, &schema, with_url) {
            add_log_columns(&mut schema, &layout.own);
            RecordKind::Log(layout.into())
        } else if let Some(layout) = wrapped_layout(sample, with_url) {
            add_log_columns(&mut schema, &layout.own);
            schema.url_name = layout.wrapper.map(|wrapper| format!("the request in {wrapper}"));
            RecordKind::Log(layout.into())
        } else if let Some((wrapper, lines)) = wrapped_lines(sample, with_url, options) {
            let reader =
                LogReader::new(&Vec::from_iter(lines.iter().map(|line| &**line)), options)?;
            add_wrapped_columns(&mut schema, wrapper, &reader.schema());
            RecordKind::Wrapped(wrapper, Arc::new(reader))
        } else {
            RecordKind::Objects
        };
        Ok(Self { schema, kind, first_made })
    }

    pub fn select(&self, columns: &Projection) -> Selection {
        let made = |id: &ColumnId| match id {
            ColumnId::Index(index) => index.checked_sub(self.first_made),
            _ => None,
        };
        if matches!(self.kind, RecordKind::Arrays) {
            return Selection { wanted: WantedMembers::of_items(columns), recipe: None };
        } else if columns.cells.iter().all(|cell| made(&cell.id).is_none()) {
            let wanted = WantedMembers::of_columns(&self.schema, columns);
            return Selection { wanted, recipe: None };
        }
        // With no member in the URL's place, a record that breaks off anywhere is malformed.
        let mut wanted = WantedMembers::default();
        wanted.add_nothing();
        let (mut sources, mut inner) = (Vec::new(), WantedMembers::default());
        for cell in &columns.cells {
            sources.push(match (made(&cell.id), &self.kind) {
                (Some(index), RecordKind::Log(layout)) => match layout.wrapper {
                    Some(_) => ColumnSource::Inner(log_source(layout, index, &mut inner).into()),
                    None => log_source(layout, index, &mut wanted),
                },
                (Some(index), RecordKind::Wrapped(_, log)) => {
                    ColumnSource::Logged(log.column(index))
                }
                _ => ColumnSource::Member(wanted.add_column(&self.schema, &cell.id, cell.is_typed)),
            });
        }
        sources.extend(wanted.add_rest(columns).map(ColumnSource::Member));
        let url = if let ColumnSource::Inner(source) = &sources[0] { source } else { &sources[0] };
        let reading = match (url, &self.kind) {
            (ColumnSource::Request { .. }, RecordKind::Log(layout))
                if !layout.own.pieces.path.is_empty() =>
            {
                Reading::Target
            }
            (ColumnSource::Logged(url), _) => url.reading(),
            _ => Reading::Web,
        };
        let wrapped = match &self.kind {
            RecordKind::Wrapped(wrapper, log) => {
                Some((wanted.add_path(wrapper, false), log.clone()))
            }
            _ => None,
        };
        let wrapper = if let RecordKind::Log(layout) = &self.kind { layout.wrapper } else { None };
        let inner = wrapper.map(|wrapper| InnerRecord {
            member: wanted.add_path(wrapper, false),
            width: inner.as_json.len(),
            members: Members::new(inner),
        });
        let recipe =
            Recipe { width: wanted.as_json.len(), columns: sources, wrapped, inner, reading };
        Selection { wanted, recipe: Some(Arc::new(recipe)) }
    }
}

/// A member of the same name outweighs each of these columns.
fn add_log_columns(schema: &mut Schema, layout: &LogLayout) {
    let [target, referrer, ..] = LOG_COLUMNS.map(|name| schema.add_unlisted(name));
    schema.url_name = Some(layout.pieces.describe(|path| schema.has_member(path)));
    (schema.url, schema.is_log) = (Ok(ColumnId::Index(target)), true);
    for (index, (name, members)) in (target..).zip(LOG_COLUMNS.iter().zip(log_members(layout))) {
        if index == target || !members.is_empty() {
            schema.add_alias(name, index);
        }
    }
    schema.add_alias("url", target);
    if !layout.referrer.is_empty() {
        schema.add_alias("referer", referrer);
    }
}

fn add_wrapped_columns(schema: &mut Schema, wrapper: &str, log: &Schema) {
    let first = schema.len();
    log.listed().for_each(|(_, name)| _ = schema.add_unlisted(name));
    log.names().for_each(|(name, index)| schema.add_alias(name, first + index));
    schema.number(first..schema.len());
    if let Some(index) = log.index_of("url") {
        schema.prefer("url", first + index);
        schema.url = Ok(ColumnId::Index(first + index));
    }
    (schema.url_name, schema.is_log) = (Some(format!("the request in {wrapper}")), true);
}

/// `index` is a place in [`LOG_COLUMNS`].
fn log_source(found: &FoundLayout, index: usize, wanted: &mut WantedMembers) -> ColumnSource {
    let layout = &found.own;
    let mut add = |path: &str| wanted.add_path(path, false);
    if index > 0 {
        let members = log_members(layout)[index].iter().map(|path| add(path)).collect();
        return ColumnSource::FirstOf(members, layout.spelling);
    }
    let mut locate = |layout: &LogLayout| {
        Box::new(layout.pieces.locate(layout.spelling, |path| Some(add(path))))
    };
    let mut joiner = locate(layout);
    joiner.fallback = found.fallback.as_ref().map(locate);
    ColumnSource::Request { url: add("url"), joiner }
}

/// For each record that has one of these members, the text of one of them.
fn values(sample: &[&[u8]], paths: &[&str]) -> impl Iterator<Item = Vec<u8>> {
    values_that(sample, paths, |_| true)
}

/// The same, among the members that pass `test`.
fn values_that(
    sample: &[&[u8]],
    paths: &[&str],
    test: fn(&[u8]) -> bool,
) -> impl Iterator<Item = Vec<u8>> {
    let members = Members::new(WantedMembers::of_paths(paths.iter().copied()));
    sample.iter().filter_map(move |record| {
        let mut text = None;
        let _ = members.for_each(record, &mut |_, value| {
            text = text_of(value).filter(|own| test(own)).map(Vec::from).or(text.take())
        });
        text
    })
}

/// The layout that most records fit, if those are more than have a `url`.
fn best_layout(sample: &[&[u8]], schema: &Schema, with_url: usize) -> Option<FoundLayout> {
    let has_any = |paths: &[&str]| paths.iter().any(|path| schema.has_member(path));
    let paths_of = |layout: &LogLayout| {
        [layout.pieces.whole, layout.pieces.path, layout.pieces.request].concat()
    };
    let fitting = |layout: &LogLayout| {
        let mut paths = paths_of(layout);
        if !has_any(&paths) || (layout.needs_host && !has_any(layout.pieces.host)) {
            return 0;
        }
        let fits = |text: &[u8]| {
            text.starts_with(b"/") || is_absolute(text) || request_parts(text)[2].is_some()
        };
        if values_that(sample, &paths, fits).next().is_some() {
            paths.extend(layout.fallback.into_iter().flat_map(paths_of));
        }
        values_that(sample, &paths, fits).count()
    };
    // A server can be told to log the raw target under any name.
    let as_logged = |layout: &LogLayout| {
        let has_pair =
            |path: &[u8]| path.iter().skip_while(|&&byte| byte != b'?').any(|&byte| byte == b'=');
        let is_raw = !has_any(layout.pieces.query)
            || values_that(sample, layout.pieces.path, has_pair).next().is_some();
        match layout.spelling {
            Spelling::PathDecoded if is_raw => {
                LogLayout { spelling: Spelling::AsRequested, ..*layout }
            }
            _ => *layout,
        }
    };
    let counted = LAYOUTS.iter().map(|layout| (fitting(layout), layout));
    let (count, layout) = counted.min_by_key(|&(count, _)| Reverse(count))?;
    (count > with_url).then(|| FoundLayout {
        own: as_logged(layout),
        fallback: layout.fallback.map(as_logged),
        wrapper: None,
    })
}

/// The layout of the JSON records that some member holds as strings.
fn wrapped_layout(sample: &[&[u8]], with_url: usize) -> Option<FoundLayout> {
    WRAPPERS.into_iter().find_map(|wrapper| {
        let texts: Vec<_> =
            values_that(sample, &[wrapper], |text| text.starts_with(b"{")).collect();
        let records: Vec<&[u8]> = texts.iter().map(|text| text.trim_ascii_end()).collect();
        let (keys, paths) = keys_in(records.iter().copied());
        let schema = Schema::of_members(keys, paths);
        let mut layout = best_layout(&records, &schema, with_url)?;
        // No layout lists it, since a record that is not wrapped has it as a member.
        if schema.has_member("status") {
            layout.own.status = &["status"];
        }
        Some(FoundLayout { wrapper: Some(wrapper), ..layout })
    })
}

/// The member that holds the lines of a log, and the sample's lines.
fn wrapped_lines(
    sample: &[&[u8]],
    with_url: usize,
    options: &Parsing,
) -> Option<(&'static str, Vec<Vec<u8>>)> {
    WRAPPERS.into_iter().find_map(|wrapper| {
        let lines: Vec<_> = values(sample, &[wrapper]).filter(|line| !line.is_empty()).collect();
        let requests =
            lines.iter().filter(|line| options.log_format.is_some() || has_request(line));
        (requests.count() > with_url).then_some((wrapper, lines))
    })
}
