//! The settings of a plan that change its URLs.

use std::mem;

use urlslice_batch::Reader;
use urlslice_core::Part;
use urlslice_parts::Editor;

use super::builder::Plan;
use super::lists::read_entries;
use crate::error::Error;

/// Rewrites run in the order of these methods, whatever the order of the calls. All fields but
/// `url`, `kind` and those of place then describe the result, whose text is `rewritten`.
///
/// ```
/// use urlslice_batch::{Input, Reader};
/// use urlslice_columns::{Output, OutputFormat, Plan};
///
/// let input = Input::bytes("report", "hxxps://bad[.]example/?utm_source=a&token=1");
/// let plan = Plan::fields(["rewritten"])?.refang(true).drop_tracking(true).redact(["token"])?;
///
/// let mut out = Vec::new();
/// plan.write(&Reader::new(), [input], &Output::new(OutputFormat::Lines), &mut out)?;
/// assert_eq!(out, b"https://bad.example/?token=REDACTED\n");
/// # Ok::<(), urlslice_columns::Error>(())
/// ```
impl Plan {
    /// Undoes `hxxp`, `[.]`, `(.)`, `[dot]`, `[:]` and their like.
    #[must_use]
    pub fn refang(mut self, refang: bool) -> Self {
        self.rewriting.refang = refang;
        self
    }

    /// Gives this scheme to a bare host or a `//host`.
    ///
    /// # Errors
    /// If `name` is no scheme.
    pub fn default_scheme(mut self, name: &str) -> Result<Self, Error> {
        // For its check of the name.
        Editor::default().set(Part::Scheme, name)?;
        self.rewriting.default_scheme = Some(name.into());
        Ok(self)
    }

    /// Resolves each link against `base`.
    ///
    /// # Errors
    /// If `base` has no scheme.
    pub fn base(mut self, base: impl Into<String>) -> Result<Self, Error> {
        let base = base.into();
        if urlslice_core::split(&base).scheme().is_none() {
            return Err(Error::Usage(format!(
                "the base '{base}' needs a scheme, such as https://"
            )));
        }
        self.rewriting.base = Some(base);
        Ok(self)
    }

    /// Resolves each link against its row's value in this column of the input. Where that has no
    /// scheme, [`base`](Self::base) steps in; without one, a relative link gives nulls.
    #[must_use]
    pub fn base_column(mut self, column: impl Into<String>) -> Self {
        self.rewriting.base_column = Some(column.into());
        self
    }

    /// Parses and serialises by the WHATWG URL Standard, against the base if there is one. A URL
    /// that fails there has null fields and `valid` false; any other is `valid`.
    #[cfg(feature = "browser")]
    #[must_use]
    pub fn as_browser(mut self, as_browser: bool) -> Self {
        self.rewriting.as_browser = as_browser;
        self
    }

    /// Follows up to eight known redirectors to the URL that they hold. Nothing is fetched.
    #[must_use]
    pub fn unwrap_redirects(mut self, unwrap: bool) -> Self {
        self.rewriting.unwrap = unwrap;
        self
    }

    /// Drops the pairs of `utm_*`, `gclid`, `fbclid` and other keys that never choose content.
    #[must_use]
    pub fn drop_tracking(self, drop_tracking: bool) -> Self {
        self.with_editor(|editor| editor.drop_tracking(drop_tracking))
    }

    /// Drops the pairs of these keys. They are compared decoded and without case, and may hold `*`.
    /// `@FILE` stands for that file's lines.
    ///
    /// # Errors
    /// If such a file cannot be read.
    pub fn drop_params(self, keys: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, Error> {
        let keys = listed(keys)?;
        Ok(self.with_editor(|editor| editor.drop_params(keys)))
    }

    /// Sets to `REDACTED` the password, and the values of these keys in query and fragment. That
    /// holds for `url` too, and for the input's columns where they repeat it.
    ///
    /// # Errors
    /// As for [`drop_params`](Self::drop_params).
    pub fn redact(mut self, keys: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, Error> {
        let keys = listed(keys)?;
        self.rewriting.redactor = Some(self.rewriting.redactor.unwrap_or_default().redact(&keys));
        Ok(self.with_editor(|editor| editor.redact(keys)))
    }

    /// Sorts the pairs by their decoded keys. Those of one key keep their order.
    #[must_use]
    pub fn sort_params(self, sort_params: bool) -> Self {
        self.with_editor(|editor| editor.sort_params(sort_params))
    }

    /// Sets a part, as [`Editor::set`] does.
    ///
    /// # Errors
    /// As there.
    pub fn set_part(mut self, part: Part, text: &str) -> Result<Self, Error> {
        self.rewriting.editor = self.rewriting.editor.set(part, text)?;
        Ok(self)
    }

    /// Drops a part, as [`Editor::drop`] does.
    ///
    /// # Errors
    /// As there.
    pub fn drop_part(mut self, part: Part) -> Result<Self, Error> {
        self.rewriting.editor = self.rewriting.editor.drop(part)?;
        Ok(self)
    }

    fn with_editor(mut self, change: impl FnOnce(Editor) -> Editor) -> Self {
        self.rewriting.editor = change(mem::take(&mut self.rewriting.editor));
        self
    }
}

fn listed(arguments: impl IntoIterator<Item: AsRef<str>>) -> Result<Vec<String>, Error> {
    let mut keys = Vec::new();
    for argument in arguments {
        let Some(path) = argument.as_ref().strip_prefix('@') else {
            keys.push(argument.as_ref().trim().to_owned());
            continue;
        };
        read_entries(
            path.as_ref(),
            Reader::new().comment("#"),
            &|line| Ok(line.into()),
            |lines| {
                let text = |line| String::from_utf8_lossy(line).into_owned();
                keys.extend(lines.iter().flatten().map(text));
            },
        )?;
    }
    keys.retain(|key| !key.is_empty());
    Ok(keys)
}
