//! Flags that say what fields mean, and which rows count.

use std::path::PathBuf;

use clap::Args;
use urlslice_columns::{Condition, Error, read_suffix_list};
use urlslice_parts::{Charset, Extractor, Separators};

use super::choices::one_of;
use crate::failure::Failure;

#[derive(Args)]
#[command(next_help_heading = "Meaning")]
pub struct MeaningArgs {
    /// Resolve links against this URL; all fields but url, kind, source, line and offset describe the result
    #[arg(long, value_name = "URL")]
    pub base: Option<String>,
    /// How decoded bytes become text; auto is UTF-8, or else ISO 8859-1
    #[arg(long, default_value = "auto")]
    #[arg(value_parser = one_of(vec![("auto", Charset::Auto), ("utf8", Charset::Utf8), ("latin1", Charset::Latin1)]))]
    charset: Charset,
    /// Bytes that separate query pairs, besides &
    #[arg(long, value_name = "BYTES", default_value = "&")]
    separators: Separators,
    /// Use this Public Suffix List instead of the built-in one
    #[arg(long, value_name = "FILE")]
    suffix_list: Option<PathBuf>,
}

impl MeaningArgs {
    pub fn extractor(&self) -> Result<Extractor, Failure> {
        let extractor =
            Extractor::default().charset(self.charset).separators(self.separators.clone());
        let Some(path) = &self.suffix_list else { return Ok(extractor) };
        Ok(extractor.suffix_list(read_suffix_list(path)?))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Tests (a row must pass all; each may repeat)")]
pub struct TestArgs {
    /// NAME=TEXT, NAME~REGEX, NAME@FILE, NAME>=NUMBER or a bare NAME, of a field or an input column; !=, !~, !@ and !NAME negate
    #[arg(short = 'w', long = "where", value_name = "TEST")]
    conditions: Vec<String>,
    /// Keep hosts that are, or lie below, any of these names or address ranges; @FILE is a block list
    #[arg(long, value_name = "NAME")]
    site: Vec<String>,
    /// Drop such hosts
    #[arg(long, value_name = "NAME")]
    not_site: Vec<String>,
}

impl TestArgs {
    pub fn conditions(&self, is_strict: bool) -> Result<Vec<Condition>, Error> {
        let mut all: Vec<Condition> =
            self.conditions.iter().map(|test| Condition::of_row(test)).collect::<Result<_, _>>()?;
        if !self.site.is_empty() {
            all.push(Condition::sites(&self.site)?.strict(is_strict)?);
        }
        if !self.not_site.is_empty() {
            all.push(!Condition::sites(&self.not_site)?.strict(is_strict)?);
        }
        Ok(all)
    }
}
