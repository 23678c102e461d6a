//! Reads URLs by the WHATWG URL Standard. Ada is the parser, and sees only what `form.rs` declines.

mod form;

use form::{Form, Forms, HeadForms, form_of};
use urlslice_core::{Columns, Kernel, Reading, Tokenizer, Url};

use crate::bulk::{Stage, Tile};
use crate::{Field, Value, resolve};

/// Stands in for the server of a request target that has no base.
const ANY_ORIGIN: &str = "http://h";

/// Parses and serialises URLs exactly as the WHATWG URL Standard says. Bytes that are not UTF-8 are
/// read as U+FFFD. It needs the `browser` feature, and a C++20 compiler to build.
///
/// ```
/// let mut browser = urlslice_parts::Browser::default();
/// assert_eq!(browser.read(b"https:/0x7f.1\\a", None), Some(&b"https://127.0.0.1/a"[..]));
/// assert_eq!(browser.read(b"../c", Some(b"http://a.example/b/")), Some(&b"http://a.example/c"[..]));
/// assert_eq!(browser.read(b"http://a b.example/", None), None);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Browser {
    kernel: Kernel,
    reading: Reading,
    /// The last base as it was given, and what a browser makes of it.
    given_base: Option<Vec<u8>>,
    base: Option<String>,
    columns: Columns,
    heads_only: bool,
    forms: Stage<Option<Form>>,
    buffer: Vec<u8>,
}

impl Browser {
    /// Chooses the kernel for scanning bytes.
    #[must_use]
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// Says in which reading the URLs are split. In [`Reading::Target`], what starts with a slash is
    /// a path on the base's server, or stays a path if there is no base.
    #[must_use]
    pub fn reading(self, reading: Reading) -> Self {
        Self { reading, ..self }
    }

    /// Makes [`for_each_change`](Self::for_each_change) pass over a URL in which only what follows the
    /// authority changes. It then takes columns that were split with `heads_only` too.
    #[must_use]
    #[doc(hidden)]
    pub fn heads_only(self, heads_only: bool) -> Self {
        Self { heads_only, ..self }
    }

    /// The URL that a browser makes of `text`, or `None` if that or the base fails.
    pub fn read(&mut self, text: &[u8], base: Option<&[u8]>) -> Option<&[u8]> {
        let mut columns = std::mem::take(&mut self.columns);
        let tokenizer = Tokenizer::new().kernel(self.kernel).reading(self.reading);
        tokenizer.split_ranges(text, std::iter::once(0..text.len()), &mut columns).ok()?;
        let mut result = Some(text.to_vec());
        self.for_each_change(text, &columns, |_| base, |_, new| result = new.map(Vec::from));
        (self.columns, self.buffer) = (columns, result?);
        Some(&self.buffer)
    }

    /// What a browser says in the place of `valid`, `problem` and `problem_at`. It takes a URL or
    /// refuses it, and gives no reason. `None` for any other field.
    #[doc(hidden)]
    pub fn verdict(field: &Field, is_taken: bool) -> Option<Value<'static>> {
        match field {
            Field::Valid => Some(Value::Boolean(is_taken)),
            Field::Problem | Field::ProblemAt => Some(Value::Null),
            _ => None,
        }
    }

    /// Calls `each` with the row and the result of every URL that is not its own result, or
    /// must be split again because a browser finds other parts in it.
    /// `base_of` gives a row's base.
    ///
    /// # Panics
    /// If `columns` were not split from `text`, or with `heads_only`.
    pub fn for_each_change<'b>(
        &mut self,
        text: &[u8],
        columns: &Columns,
        mut base_of: impl FnMut(usize) -> Option<&'b [u8]>,
        mut each: impl FnMut(usize, Option<&[u8]>),
    ) {
        let mut forms = std::mem::take(&mut self.forms);
        let (mut last_base, mut is_base_good) = (None, self.set_base(None));
        for tile in Tile::all(text, columns) {
            let is_answered = match self.heads_only {
                true => forms.run(self.kernel, tile.clone(), HeadForms),
                false => forms.run(self.kernel, tile.clone(), Forms),
            };
            if !is_answered {
                forms.answers.clear();
                forms.answers.resize(tile.rows.len(), None);
            }
            for (row, &form) in tile.rows.zip(&forms.answers) {
                // Links come page by page, so most have the very same base as the last.
                let base = base_of(row);
                if base.map(<[u8]>::as_ptr_range) != last_base {
                    (last_base, is_base_good) =
                        (base.map(<[u8]>::as_ptr_range), self.set_base(base));
                }
                if !is_base_good {
                    each(row, None);
                } else if form != Some(Form::Settled)
                    && let Some(result) = self.change(columns.row(text, row), form)
                {
                    each(row, result);
                }
            }
        }
        self.forms = forms;
    }

    /// `None` if the link stays as it is, and else its result, if it has one.
    fn change(&mut self, mut link: Url<'_>, form: Option<Form>) -> Option<Option<&[u8]>> {
        if self.heads_only {
            link = Tokenizer::new().kernel(self.kernel).reading(self.reading).split(link.text());
        }
        self.buffer.clear();
        let is_url = match form.unwrap_or_else(|| form_of(&link)) {
            Form::Settled => return None,
            Form::Plain => self.resolve_plain(&link) || self.parse_fully(link.text()),
            Form::Declined => self.parse_fully(link.text()),
        };
        // To a browser, `shop.example:8080/a` has the scheme `shop.example`, and no host.
        let has_other_parts = link.scheme().is_none() && link.host().is_some();
        (!is_url || has_other_parts || self.buffer != link.text())
            .then(|| is_url.then_some(&self.buffer[..]))
    }

    /// Returns whether the base is absent or valid.
    fn set_base(&mut self, base: Option<&[u8]>) -> bool {
        if base != self.given_base.as_deref() {
            self.given_base = base.map(Vec::from);
            self.base = base.and_then(|base| Some(parse(base, None)?.href().to_owned()));
        }
        base.is_none() || self.base.is_some()
    }

    /// For a plain link on a web page, RFC 3986 gives the standard's result but for an empty path.
    fn resolve_plain(&mut self, link: &Url<'_>) -> bool {
        let is_web = |base: &&str| base.starts_with("http:") || base.starts_with("https:");
        let base = match (link.scheme(), self.base.as_deref()) {
            (Some(_), _) => "",
            (None, Some(base)) if is_web(&base) => base,
            (None, None) if self.is_path(link.text()) => ANY_ORIGIN,
            (None, _) => return false,
        };
        let tokenizer = Tokenizer::new().kernel(self.kernel);
        let is_resolved = resolve(&tokenizer.split(base.as_bytes()), link, &mut self.buffer);
        if link.authority().is_some() && link.path().is_empty() {
            let tail = link.text().len() - link.cuts().path_start;
            self.buffer.insert(self.buffer.len() - tail, b'/');
        }
        if base == ANY_ORIGIN {
            self.buffer.drain(..ANY_ORIGIN.len());
        }
        is_resolved
    }

    fn parse_fully(&mut self, text: &[u8]) -> bool {
        let base = self.base.as_deref();
        // After `/.`, a second slash or a backslash starts no host.
        let url = match self.is_path(text) {
            true => parse(&[b"/.", text].concat(), base.or(Some(ANY_ORIGIN))),
            false => parse(text, base),
        };
        let Some(url) = url else { return false };
        let start = if self.is_path(text) && base.is_none() { ANY_ORIGIN.len() } else { 0 };
        self.buffer.extend_from_slice(&url.href().as_bytes()[start..]);
        true
    }

    fn is_path(&self, text: &[u8]) -> bool {
        self.reading == Reading::Target && text.starts_with(b"/")
    }
}

fn parse(text: &[u8], base: Option<&str>) -> Option<ada_url::Url> {
    ada_url::Url::parse(String::from_utf8_lossy(text), base).ok()
}
