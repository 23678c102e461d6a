//! Makes a plan of a spec, by loading what its options name.

use std::path::Path;

use urlslice_batch::Reader;
use urlslice_parts::{Extractor, SuffixList};

use super::builder::Plan;
use super::conditions::Condition;
use super::rewrites::{check_base, listed_keys};
use super::shard::Partition;
use super::template;
use crate::error::Error;
use crate::rewrite::Rewriting;
use crate::spec::{ListFile, Lists, Spec};

impl Spec {
    /// Compiles the tests, and reads the lists that the options name.
    ///
    /// # Errors
    /// If an option is wrong, or a list cannot be read.
    pub fn plan(&self) -> Result<Plan, Error> {
        self.plan_with(&self.lists)
    }

    /// As [`plan`](Self::plan), and takes the lists into the spec. It then gives the same plan on a
    /// machine that lacks those files.
    ///
    /// # Errors
    /// As for `plan`.
    pub fn embed_lists(&mut self) -> Result<Plan, Error> {
        let lists = self.lists.embedding();
        let plan = self.plan_with(&lists)?;
        self.lists = lists.clone();
        Ok(plan)
    }

    /// The extractor that the options for meaning describe.
    #[doc(hidden)]
    pub fn extractor(&self) -> Result<Extractor, Error> {
        self.extractor_with(&self.lists)
    }

    fn extractor_with(&self, lists: &Lists) -> Result<Extractor, Error> {
        let mut extractor = Extractor::default();
        if let Some(name) = &self.charset {
            extractor = extractor.charset(name.parse()?);
        }
        if let Some(bytes) = &self.separators {
            extractor = extractor.separators(bytes.parse()?);
        }
        if let Some(path) = &self.suffix_list {
            extractor = extractor.suffix_list(suffix_list_in(&lists.open(path)?)?);
        }
        Ok(extractor)
    }

    fn plan_with(&self, lists: &Lists) -> Result<Plan, Error> {
        let mut spec = Self { lists: Lists::default(), ..self.clone() };
        spec.template.as_deref().map(template::parse).transpose()?;
        spec.base.as_deref().map(check_base).transpose()?;
        spec.partition.as_deref().map(Partition::parse).transpose()?;
        spec.drop_param = listed_keys(&spec.drop_param, lists)?;
        spec.redact = spec.redact.map(|keys| listed_keys(keys, lists)).transpose()?;
        Rewriting::check(&spec)?;
        if spec.is_as_browser() && !cfg!(feature = "browser") {
            return Err(Error::Usage("this reading needs the feature 'browser'".into()));
        }

        let tests = spec
            .r#where
            .iter()
            .map(|test| Condition::of_row_with(test, lists)?.strict(spec.strict));
        let mut conditions = tests.collect::<Result<Vec<_>, _>>()?;
        let sites = |names| Condition::sites_with(names, lists)?.strict(spec.strict);
        conditions.extend(spec.site.as_ref().map(sites).transpose()?);
        conditions.extend(spec.not_site.as_ref().map(sites).transpose()?.map(|listed| !listed));
        for text in &spec.shard {
            conditions.push(Condition::shard(text)?);
        }
        Ok(Plan {
            conditions,
            extractor: spec.extractor_with(lists)?,
            reading: spec.split_reading()?,
            as_browser: spec.is_as_browser(),
            kernel: spec.named_kernel()?,
            ..Plan::of(spec)
        })
    }
}

/// Reads a Public Suffix List from a file, for [`Extractor::suffix_list`].
///
/// # Errors
/// If the file cannot be read, or is no such list.
pub fn read_suffix_list(path: impl AsRef<Path>) -> Result<SuffixList, Error> {
    suffix_list_in(&Lists::default().open(path)?)
}

fn suffix_list_in(file: &ListFile) -> Result<SuffixList, Error> {
    let mut text = String::new();
    file.read_entries(
        Reader::new().format(urlslice_batch::Format::Lines).keep_blank(true),
        &|line| str::from_utf8(line).map(|_| line.into()).map_err(|_| "this is not UTF-8".into()),
        |lines| {
            lines.iter().flatten().for_each(|line| text += &(String::from_utf8_lossy(line) + "\n"))
        },
    )?;
    let bad = |error| Error::BadList(format!("{}: {error}", file.path.display()));
    SuffixList::parse(&text).map_err(bad)
}
