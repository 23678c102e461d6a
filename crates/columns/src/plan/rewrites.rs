//! The settings of a plan that change its URLs.

use urlslice_batch::Reader;
use urlslice_core::Part;

use super::builder::Plan;
use crate::rewrite::Rewriting;
use crate::spec::{Lists, Spec};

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
    pub fn refang(self, refang: bool) -> Self {
        self.with(|spec| spec.refang = refang)
    }

    /// Gives this scheme to a bare host or a `//host`.
    ///
    /// # Errors
    /// If `name` is no scheme.
    pub fn default_scheme(self, name: &str) -> Result<Self, Error> {
        self.checked(|spec| spec.default_scheme = Some(name.into()))
    }

    /// Resolves each link against `base`.
    ///
    /// # Errors
    /// If `base` has no scheme.
    pub fn base(self, base: impl Into<String>) -> Result<Self, Error> {
        let base = base.into();
        check_base(&base)?;
        Ok(self.with(|spec| spec.base = Some(base)))
    }

    /// Resolves each link against its row's value in this column of the input. Where that has no
    /// scheme, [`base`](Self::base) steps in; without one, a relative link gives nulls.
    #[must_use]
    pub fn base_column(self, column: impl Into<String>) -> Self {
        self.with(|spec| spec.base_column = Some(column.into()))
    }

    /// Parses and serialises by the WHATWG URL Standard, against the base if there is one. A URL
    /// that fails there has null fields and `valid` false; any other is `valid`.
    #[cfg(feature = "browser")]
    #[must_use]
    pub fn as_browser(self, as_browser: bool) -> Self {
        Self { as_browser, ..self }
    }

    /// Follows up to eight known redirectors to the URL that they hold. Nothing is fetched.
    #[must_use]
    pub fn unwrap_redirects(self, unwrap: bool) -> Self {
        self.with(|spec| spec.unwrap = unwrap)
    }

    /// Drops the pairs of `utm_*`, `gclid`, `fbclid` and other keys that never choose content.
    #[must_use]
    pub fn drop_tracking(self, drop_tracking: bool) -> Self {
        self.with(|spec| spec.drop_tracking = drop_tracking)
    }

    /// Drops the pairs of these keys. They are compared decoded and without case, and may hold `*`.
    /// `@FILE` stands for that file's lines.
    ///
    /// # Errors
    /// If such a file cannot be read.
    pub fn drop_params(self, keys: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, Error> {
        let keys = listed_keys(keys, &Lists::default())?;
        Ok(self.with(|spec| spec.drop_param.extend(keys)))
    }

    /// Sets to `REDACTED` the password, and the values of these keys in query and fragment. That
    /// holds for `url` too, and for the input's columns where they repeat it.
    ///
    /// # Errors
    /// As for [`drop_params`](Self::drop_params).
    pub fn redact(self, keys: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, Error> {
        let keys = listed_keys(keys, &Lists::default())?;
        Ok(self.with(|spec| spec.redact.get_or_insert_default().extend(keys)))
    }

    /// Sorts the pairs by their decoded keys. Those of one key keep their order.
    #[must_use]
    pub fn sort_params(self, sort_params: bool) -> Self {
        self.with(|spec| spec.sort_params = sort_params)
    }

    /// Sets a part, as [`Editor::set`](urlslice_parts::Editor::set) does.
    ///
    /// # Errors
    /// As there.
    pub fn set_part(self, part: Part, text: &str) -> Result<Self, Error> {
        self.checked(|spec| spec.set.push((name_of(part), text.into())))
    }

    /// Sets a query pair, as [`Editor::set_param`](urlslice_parts::Editor::set_param) does.
    ///
    /// # Errors
    /// As there.
    pub fn set_param(self, key: &str, text: &str) -> Result<Self, Error> {
        self.checked(|spec| spec.set.push((format!("param:{key}"), text.into())))
    }

    /// Drops a part, as [`Editor::drop`](urlslice_parts::Editor::drop) does.
    ///
    /// # Errors
    /// As there.
    pub fn drop_part(self, part: Part) -> Result<Self, Error> {
        self.checked(|spec| spec.drop.push(name_of(part)))
    }

    fn checked(self, change: impl FnOnce(&mut Spec)) -> Result<Self, Error> {
        let plan = self.with(change);
        Rewriting::check(&plan.spec).map(|()| plan)
    }
}

fn name_of(part: Part) -> String {
    format!("{part:?}").to_lowercase()
}

pub(super) fn check_base(base: &str) -> Result<(), Error> {
    match urlslice_core::split(base).scheme() {
        Some(_) => Ok(()),
        None => Err(Error::Usage(format!("the base '{base}' needs a scheme, such as https://"))),
    }
}

/// The keys, with each `@FILE` replaced by that file's lines.
pub(super) fn listed_keys(
    arguments: impl IntoIterator<Item: AsRef<str>>,
    lists: &Lists,
) -> Result<Vec<String>, Error> {
    let mut keys = Vec::new();
    for argument in arguments {
        let Some(path) = argument.as_ref().strip_prefix('@') else {
            keys.push(argument.as_ref().trim().to_owned());
            continue;
        };
        for file in lists.open_all(path)? {
            file.read_entries(
                Reader::new().format(urlslice_batch::Format::Lines).comment("#"),
                &|line| Ok(line.into()),
                |lines| {
                    let text = |line| String::from_utf8_lossy(line).into_owned();
                    keys.extend(lines.iter().flatten().map(text));
                },
            )?;
        }
    }
    keys.retain(|key| !key.is_empty());
    Ok(keys)
}
