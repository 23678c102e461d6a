//! Which members to read of JSON records, and how the columns are made of them.
//!
//! Usually each column is a member. In a log the URL is joined from several, or is part of a line
//! that one of them holds. The members are then read first, and a second pass makes the columns.

use std::cmp::Reverse;
use std::sync::Arc;

use urlslice_core::Reading;

use super::layouts::{LAYOUTS, LogLayout, WRAPPERS};
use super::members::{Form, Members, NO_MEMBER, Paths, names_in, text_of};
use super::recipe::{ColumnSource, Recipe, SecondPass};
use crate::error::Fault;
use crate::format::heuristics::is_absolute;
use crate::format::interface::{Names, Parser};
use crate::format::logs::fields::request_parts;
use crate::format::logs::generic::{LogReader, has_request};
use crate::settings::Parsing;

pub(super) struct Selection {
    pub paths: Paths,
    /// `None` if the paths are the columns.
    recipe: Option<Arc<Recipe>>,
}

impl Selection {
    /// Learns from some records where the URL is.
    pub fn new(sample: &[&[u8]], options: &Parsing) -> Result<(Self, Names), Fault> {
        let mut names = names_in(sample.iter().copied());
        let with_url = values(sample, &["url"]).filter(|url| !url.starts_with(b"{")).count();
        // With no member in the URL's place, a record that breaks off anywhere is malformed.
        let mut selection = Self::of_paths(Paths::of_text([NO_MEMBER]));
        let recipe = if 2 * with_url >= sample.len() {
            None
        } else if let Some(layout) = best_layout(sample, &names, with_url) {
            Some(selection.joining(layout, &mut names, options))
        } else if let Some((wrapper, lines)) = wrapped_lines(sample, with_url, options) {
            let reader =
                LogReader::new(&lines.iter().map(|line| &**line).collect::<Vec<_>>(), options)?;
            Some(selection.unwrapping(wrapper, reader, &mut names, options))
        } else {
            None
        };
        let is_plain = |source: &ColumnSource| matches!(source, ColumnSource::Member(_));
        let Some(mut recipe) = recipe.filter(|recipe| !recipe.columns.iter().all(is_plain)) else {
            let paths = Paths::of_columns(options.wanted("url"), options);
            names.json_cells = paths.json_cells().collect();
            return Ok((Self::of_paths(paths), names));
        };
        for (column, source) in recipe.columns.iter().enumerate() {
            if let ColumnSource::Member(member) = *source
                && options.is_typed(column)
            {
                selection.paths.forms[member] = Form::Json;
                names.json_cells.push(column);
            }
        }
        if options.keeps_rest {
            recipe.columns.push(ColumnSource::Member(selection.paths.add(NO_MEMBER, Form::Rest)));
            recipe.width += 1;
        }
        selection.recipe = Some(Arc::new(recipe));
        Ok((selection, names))
    }

    pub fn of_paths(paths: Paths) -> Self {
        Self { paths, recipe: None }
    }

    /// The parser of the columns, given that of the paths.
    pub fn around(&self, members: Arc<dyn Parser>) -> Arc<dyn Parser> {
        match self.recipe.clone() {
            Some(recipe) => Arc::new(SecondPass { members, recipe }),
            None => members,
        }
    }

    fn add(&mut self, path: &str) -> usize {
        self.paths.add(path, Form::Text)
    }

    fn joining(&mut self, layout: &LogLayout, names: &mut Names, options: &Parsing) -> Recipe {
        let mut columns = Vec::new();
        for name in options.wanted("url") {
            let aliases = match name {
                "referrer" | "referer" => layout.referrer,
                "status" => layout.status,
                "client" => layout.client,
                _ => &[],
            };
            let is_member = has_key(names, name);
            columns.push(match name {
                "url" if columns.is_empty() || !is_member => self.request(layout),
                "target" if !is_member => self.request(layout),
                _ if is_member || aliases.is_empty() => ColumnSource::Member(self.add(name)),
                _ => ColumnSource::FirstOf(
                    aliases.iter().map(|path| self.add(path)).collect(),
                    layout.spelling,
                ),
            });
        }
        let aliases = [
            ("referrer", layout.referrer),
            ("referer", layout.referrer),
            ("status", layout.status),
            ("client", layout.client),
        ];
        let offered =
            aliases.into_iter().filter(|(_, paths)| !paths.is_empty()).map(|(name, _)| name);
        names.aliases = offered.chain(["target"]).map(String::from).collect();
        names.url = Some(layout.pieces.describe(|path| has_key(names, path)));
        let is_target =
            matches!(columns[0], ColumnSource::Request { .. }) && !layout.pieces.path.is_empty();
        let reading = if is_target { Reading::Target } else { Reading::Web };
        Recipe { width: self.paths.forms.len(), columns, wrapped: None, reading }
    }

    fn request(&mut self, layout: &LogLayout) -> ColumnSource {
        let joiner = layout.pieces.locate(layout.spelling, |path| Some(self.add(path))).into();
        ColumnSource::Request { url: self.add("url"), joiner }
    }

    fn unwrapping(
        &mut self,
        wrapper: &str,
        reader: LogReader,
        names: &mut Names,
        options: &Parsing,
    ) -> Recipe {
        let source = |name| match reader.column(name) {
            Ok(column) if name == "url" || !has_key(names, name) => ColumnSource::Logged(column),
            _ => ColumnSource::Member(self.add(name)),
        };
        let columns: Vec<ColumnSource> = options.wanted("url").map(source).collect();
        let reading =
            if let ColumnSource::Logged(url) = columns[0] { url.reading() } else { Reading::Web };
        names.aliases = reader.names().into_iter().map(String::from).collect();
        names.url = Some(format!("the request in {wrapper}"));
        let wrapped = Some((self.add(wrapper), reader));
        Recipe { width: self.paths.forms.len(), columns, wrapped, reading }
    }
}

/// Whether the sample has a member at this path, or below it.
fn has_key(names: &Names, path: &str) -> bool {
    names.keys.iter().flatten().any(|key| {
        key.split_at_checked(path.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(path) && (rest.is_empty() || rest.starts_with('.'))
        })
    })
}

/// For each record that has one of these members, the text of one of them.
fn values(sample: &[&[u8]], paths: &[&str]) -> impl Iterator<Item = Vec<u8>> {
    let members = Members::new(Paths::of_text(paths.iter().copied()));
    sample.iter().filter_map(move |record| {
        let mut text = None;
        let _ = members
            .for_each(record, &mut |_, value| text = text_of(value).map(Vec::from).or(text.take()));
        text
    })
}

/// The layout that most records fit, if those are more than have a `url`.
fn best_layout(sample: &[&[u8]], names: &Names, with_url: usize) -> Option<&'static LogLayout> {
    let has_any = |paths: &[&str]| paths.iter().any(|path| has_key(names, path));
    let fitting = |layout: &LogLayout| {
        let paths = [layout.pieces.whole, layout.pieces.path, layout.pieces.request].concat();
        if !has_any(&paths) || (layout.needs_host && !has_any(layout.pieces.host)) {
            return 0;
        }
        let is_target = |text: &[u8]| text.starts_with(b"/") || is_absolute(text);
        let is_request = |text: &[u8]| request_parts(text)[2].is_some();
        values(sample, &paths).filter(|text| is_target(text) || is_request(text)).count()
    };
    let counted = LAYOUTS.iter().map(|layout| (fitting(layout), layout));
    let (count, layout) = counted.min_by_key(|&(count, _)| Reverse(count))?;
    (count > with_url).then_some(layout)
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
