//! Which members of JSON records are read, and in which form.

use crate::settings::Parsing;

/// A path that no record has.
pub(crate) const NO_MEMBER: &str = "\0";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// A string without its quotes and escapes, and any other value as it is written.
    Text,
    /// Any value as it is written.
    Json,
    /// All members that no path names, as they would stand between an object's braces.
    Rest,
}

/// For each cell of a row, a path such as `request.url` or `headers.Referer.0`, and its form.
#[derive(Clone, Default)]
pub(crate) struct Paths {
    pub paths: Vec<String>,
    pub forms: Vec<Form>,
}

impl Paths {
    pub fn of_text<'a>(paths: impl IntoIterator<Item = &'a str>) -> Self {
        let paths: Vec<String> = paths.into_iter().map(String::from).collect();
        Self { forms: vec![Form::Text; paths.len()], paths }
    }

    /// The `paths` of the wanted columns, in the forms that the options ask for.
    pub fn of_columns<'a>(paths: impl IntoIterator<Item = &'a str>, options: &Parsing) -> Self {
        let mut all = Self::default();
        for (column, path) in paths.into_iter().enumerate() {
            all.add(path, Form::of_column(column, options));
        }
        if options.keeps_rest {
            all.add(NO_MEMBER, Form::Rest);
        }
        all
    }

    /// Returns its place.
    pub fn add(&mut self, path: &str, form: Form) -> usize {
        self.paths.push(path.into());
        self.forms.push(form);
        self.paths.len() - 1
    }

    pub fn rest(&self) -> Option<usize> {
        self.forms.iter().position(|&form| form == Form::Rest)
    }

    /// The places of the cells that are JSON.
    pub fn json_cells(&self) -> impl Iterator<Item = usize> {
        (0..self.forms.len()).filter(|&cell| self.forms[cell] == Form::Json)
    }
}

impl Form {
    pub fn of_column(column: usize, options: &Parsing) -> Self {
        if options.is_typed(column) { Self::Json } else { Self::Text }
    }
}
