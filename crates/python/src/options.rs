//! Keyword options, which mirror the command's flags.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt};
use urlslice_batch::Reader;
use urlslice_columns::{Condition, Error, Plan, read_suffix_list};
use urlslice_core::{Kernel, Part, Reading};
use urlslice_parts::{Extractor, Field};

use crate::error::{exception, value_error, wrong_type};
use crate::names::one_or_many;
use crate::sites::Sites;

const MAX_THREADS: usize = 1024;

/// The options that nothing has taken yet. One that is `None` counts as not given.
pub struct Options<'py> {
    function: &'static str,
    rest: Bound<'py, PyDict>,
}

impl<'py> Options<'py> {
    pub fn new(function: &'static str, given: &Bound<'py, PyDict>) -> PyResult<Self> {
        Ok(Self { function, rest: given.copy()? })
    }

    /// Applies the options of every function that splits many URLs. Also gives the thread count.
    pub fn splitting(&self, mut plan: Plan) -> PyResult<(Plan, usize)> {
        let threads = self.threads()?;
        match self.text("reading")?.as_deref() {
            Some("browser") => plan = plan.as_browser(true),
            Some(name) => {
                let choices = "choose web, reference, target or browser";
                let unknown = |_| value_error(format!("there is no reading '{name}'; {choices}"));
                plan = plan.reading(name.parse().map_err(unknown)?);
            }
            None => {}
        }
        Ok((plan.kernel(self.kernel()?).threads(threads), threads))
    }

    /// A reader that takes those options itself, for a function that has no plan.
    pub fn splitting_reader(&self) -> PyResult<Reader> {
        let reader = self.reader()?.threads(self.threads()?).kernel(self.kernel()?);
        let reading = |name: String| match &*name {
            "browser" => Err(value_error("this takes URLs as they are written, not as a browser")),
            _ => name.parse::<Reading>().map_err(value_error),
        };
        Ok(reader.reading(self.text("reading")?.map(reading).transpose()?))
    }

    fn threads(&self) -> PyResult<usize> {
        Ok(self.number("threads", 0, MAX_THREADS)?.unwrap_or(0))
    }

    fn kernel(&self) -> PyResult<Kernel> {
        let from_environment =
            || std::env::var("URLSLICE_KERNEL").ok().filter(|name| !name.is_empty());
        match self.text("kernel")?.or_else(from_environment) {
            Some(name) => name.parse().map_err(value_error),
            None => Ok(Kernel::best()),
        }
    }

    /// Applies the options that say what fields mean.
    pub fn meaning(&self, plan: Plan) -> PyResult<Plan> {
        let mut extractor = Extractor::default();
        if let Some(charset) = self.parsed("charset")? {
            extractor = extractor.charset(charset);
        }
        if let Some(separators) = self.parsed("separators")? {
            extractor = extractor.separators(separators);
        }
        if let Some(path) = self.take::<PathBuf>("suffix_list", "a path")? {
            extractor = extractor.suffix_list(read_suffix_list(path).map_err(exception)?);
        }
        let plan = self.rewrites(plan.extractor(extractor))?;
        match self.text("base")? {
            Some(base) => plan.base(base).map_err(exception),
            None => Ok(plan),
        }
    }

    /// The plan of a `template`, or else `of_fields`.
    pub fn template_or(&self, of_fields: impl FnOnce() -> PyResult<Plan>) -> PyResult<Plan> {
        self.text("template")?
            .map_or_else(of_fields, |text| Plan::template(&text).map_err(exception))
    }

    fn rewrites(&self, plan: Plan) -> PyResult<Plan> {
        let mut plan = (plan.refang(self.flag("refang")?).unwrap_redirects(self.flag("unwrap")?))
            .drop_tracking(self.flag("drop_tracking")?)
            .sort_params(self.flag("sort_params")?)
            .drop_params(self.names("drop_param")?)
            .map_err(exception)?;
        if let Some(name) = self.text("default_scheme")? {
            plan = plan.default_scheme(&name).map_err(exception)?;
        }
        // An empty list still redacts the password.
        let redacts = self.is_given("redact")?;
        let keys = self.names("redact")?;
        if redacts {
            plan = plan.redact(keys).map_err(exception)?;
        }
        let texts = self.take::<BTreeMap<String, Bound<'py, PyAny>>>(
            "set",
            "a dict such as {\"scheme\": \"https\"}",
        )?;
        for (name, text) in texts.unwrap_or_default() {
            let text: String =
                text.extract().map_err(|_| wrong_type("each value of set", "a string", &text))?;
            plan = plan.set_part(part(&name)?, &text).map_err(exception)?;
        }
        for name in self.names("drop")? {
            plan = plan.drop_part(part(&name)?).map_err(exception)?;
        }
        Ok(plan)
    }

    /// Applies the options that test rows. `parse` reads one of `where`.
    pub fn tests(
        &self,
        mut plan: Plan,
        parse: fn(&str) -> Result<Condition, Error>,
    ) -> PyResult<Plan> {
        for test in self.texts("where")? {
            plan = plan.filter(parse(&test).map_err(exception)?);
        }
        if let Some(listed) = self.sites("site")? {
            plan = plan.filter(listed);
        }
        if let Some(listed) = self.sites("not_site")? {
            plan = plan.filter(!listed);
        }
        Ok(plan)
    }

    /// Applies the options that choose rows and other columns of a file.
    pub fn selection(&self, plan: Plan) -> PyResult<Plan> {
        let mut plan = self.tests(plan, Condition::of_row)?;
        if let Some(column) = self.text("base_column")? {
            plan = plan.base_column(column);
        }
        let key = self.names("unique_by")?;
        if !key.is_empty() {
            plan = plan.unique_by(key);
        }
        let limits =
            self.take::<Bound<'py, PyDict>>("max_per", "a dict such as {\"domain\": 1000}")?;
        for (key, rows) in limits.into_iter().flatten() {
            let key = one_or_many("a key of max_per", &key)?;
            let rows =
                rows.extract().map_err(|_| value_error("max_per needs numbers of rows, from 0"))?;
            plan = plan.max_per(key.iter().flat_map(|names| names.split(',')), rows);
        }
        Ok(plan.keep(self.texts("keep")?).unique(self.flag("unique")?))
    }

    pub fn reader(&self) -> PyResult<Reader> {
        let format = self.text("format")?.filter(|name| name != "auto");
        let mut reader = Reader::new()
            .format(format.map(|name| name.parse()).transpose().map_err(value_error)?)
            .skip(self.number("skip", 0, usize::MAX)?.unwrap_or(0) as u64)
            .comment(self.text("comment")?.unwrap_or_default())
            .links(self.flag("links")?)
            .keep_blank(self.flag("keep_blank")?)
            .unescape(self.flag("unescape")?)
            .strict(self.flag("strict")?);
        if let Some(template) = self.text("log_format")? {
            reader = reader.log_format(&template).map_err(value_error)?;
        }
        if let Some(name) = self.text("encoding")? {
            reader = reader.encoding(&name).map_err(value_error)?;
        }
        if let Some(limit) = self.number("max_line_bytes", 1, Reader::MAX_LINE_BYTES)? {
            reader = reader.max_line_bytes(limit);
        }
        let column = match self.rest.get_item("column")? {
            Some(value) if value.is_instance_of::<PyInt>() => {
                self.number("column", 1, usize::MAX)?.map(|number| number.to_string())
            }
            _ => self.text("column")?,
        };
        Ok(match column {
            Some(column) => reader.column(column),
            None => reader,
        })
    }

    pub fn flag(&self, name: &str) -> PyResult<bool> {
        Ok(self.take(name, "True or False")?.unwrap_or(false))
    }

    /// Fails if an option is left.
    pub fn finish(self) -> PyResult<()> {
        self.rest.keys().iter().next().map_or(Ok(()), |name| {
            let cause = format!("{}() got an unexpected keyword argument '{name}'", self.function);
            Err(PyTypeError::new_err(cause))
        })
    }

    /// An empty list is a test too: no host is on it.
    fn sites(&self, name: &str) -> PyResult<Option<Condition>> {
        let Some(given) = self.take::<Bound<'py, PyAny>>(name, "")? else { return Ok(None) };
        let sites = match given.cast::<Sites>() {
            Ok(loaded) => loaded.get().0.clone(),
            Err(_) => Condition::sites(one_or_many(name, &given)?).map_err(exception)?,
        };
        // The reader takes this option later, and checks its type.
        let is_strict =
            self.rest.get_item("strict")?.is_some_and(|value| value.extract().unwrap_or(false));
        sites.strict(is_strict).map(Some).map_err(exception)
    }

    fn is_given(&self, name: &str) -> PyResult<bool> {
        Ok(self.rest.get_item(name)?.is_some_and(|value| !value.is_none()))
    }

    /// As `texts`, each of which may hold several between commas.
    fn names(&self, name: &str) -> PyResult<Vec<String>> {
        Ok(self.texts(name)?.iter().flat_map(|names| names.split(',')).map(String::from).collect())
    }

    fn text(&self, name: &str) -> PyResult<Option<String>> {
        self.take(name, "a string")
    }

    fn texts(&self, name: &str) -> PyResult<Vec<String>> {
        self.take(name, "")?.map_or(Ok(Vec::new()), |value| one_or_many(name, &value))
    }

    fn parsed<T: FromStr<Err: Display>>(&self, name: &str) -> PyResult<Option<T>> {
        self.text(name)?.map(|text| text.parse()).transpose().map_err(value_error)
    }

    fn number(&self, name: &str, least: usize, most: usize) -> PyResult<Option<usize>> {
        let in_range = |number: i128| {
            let valid =
                usize::try_from(number).ok().filter(|number| (least..=most).contains(number));
            valid.ok_or_else(|| value_error(format!("{name} must be from {least} to {most}")))
        };
        self.take(name, "an integer")?.map(in_range).transpose()
    }

    fn take<T: FromPyObjectOwned<'py>>(&self, name: &str, wanted: &str) -> PyResult<Option<T>> {
        let Some(value) = self.rest.get_item(name)? else { return Ok(None) };
        self.rest.del_item(name)?;
        let extract = || value.extract().map_err(|_| wrong_type(name, wanted, &value));
        (!value.is_none()).then(extract).transpose()
    }
}

fn part(name: &str) -> PyResult<Part> {
    let part = name.parse::<Field>().ok().and_then(|field| field.part());
    part.ok_or_else(|| {
        value_error(format!("'{name}' is no part, such as scheme, host or fragment"))
    })
}
