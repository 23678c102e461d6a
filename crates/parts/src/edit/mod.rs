//! Cleans and edits URLs. Bytes that no edit concerns stay as they are.

mod keys;
mod pairs;
mod param;
mod parts;
mod suspects;

use std::sync::Arc;
use suspects::Suspects;

use pairs::{Cleaning, REDACTED, Workspace};
use param::ParamSetting;
use parts::Parts;
use urlslice_core::{Columns, Part, Reading, Tokenizer, Url};

use crate::bulk::{Stage, Tile};
use crate::{Error, Extractor};

/// Drops, redacts and sorts query pairs, then sets or drops parts, and then sets pairs. Clone one
/// for each thread.
///
/// Keys are compared decoded and without case, and a `*` in one stands for any text.
///
/// ```
/// use urlslice_core::Part;
/// use urlslice_parts::Editor;
///
/// let mut editor = Editor::default().drop_tracking(true).redact(["token"]).set(Part::Scheme, "https")?;
/// let url = urlslice_core::split(b"http://a.example/?utm_source=mail&token=1");
/// assert_eq!(editor.edit(&url), Some(&b"https://a.example/?token=REDACTED"[..]));
/// # Ok::<(), urlslice_parts::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Editor {
    cleaning: Arc<Cleaning>,
    hides_password: bool,
    /// Each with its new text, or `None` to drop it. The path comes first, then the host.
    parts: Vec<(Part, Option<Arc<[u8]>>)>,
    params: Vec<ParamSetting>,
    reading: Reading,
    workspace: Workspace,
    /// For the userinfo, the cleaned query, the query with its set pairs, the fragment and the result.
    buffers: [Vec<u8>; 5],
}

impl Editor {
    /// Drops the pairs of `utm_*`, `gclid`, `fbclid` and other keys that never choose content.
    #[must_use]
    pub fn drop_tracking(mut self, drop_tracking: bool) -> Self {
        Arc::make_mut(&mut self.cleaning).drops_tracking = drop_tracking;
        self
    }

    /// Drops the pairs of these keys too.
    #[must_use]
    pub fn drop_params(mut self, keys: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let cleaning = Arc::make_mut(&mut self.cleaning);
        keys.into_iter().for_each(|key| cleaning.dropped.add(key.as_ref()));
        self
    }

    /// Sets to `REDACTED` the password, and the values of these keys in query and fragment.
    #[must_use]
    pub fn redact(mut self, keys: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let cleaning = Arc::make_mut(&mut self.cleaning);
        keys.into_iter().for_each(|key| cleaning.redacted.add(key.as_ref()));
        Self { hides_password: true, ..self }
    }

    /// Sorts the pairs by their decoded keys. Those of one key keep their order.
    #[must_use]
    pub fn sort_params(mut self, sort_params: bool) -> Self {
        Arc::make_mut(&mut self.cleaning).sorts = sort_params;
        self
    }

    /// Sets a part, escaped so that it changes no other. Only a URL with a host gets a scheme,
    /// userinfo or port, and only one whose path is empty or starts with a slash gets a host.
    ///
    /// # Errors
    /// If a scheme, host or port is none, or the part is the authority or has been edited already.
    pub fn set(self, part: Part, text: &str) -> Result<Self, Error> {
        self.with(part, Some(parts::fitted(part, text)?.into()))
    }

    /// Gives the first pair of `key` the value `text` and drops its other pairs, or appends a pair.
    /// The key is compared decoded and with its case. Both are plain text, and are escaped here.
    ///
    /// # Errors
    /// If the key has been set already.
    pub fn set_param(mut self, key: &str, text: &str) -> Result<Self, Error> {
        if self.params.iter().any(|earlier| earlier.key == key) {
            return Err(Error::BadEdit(format!("param:{key} is set twice")));
        }
        self.params.push(ParamSetting::new(key, text));
        Ok(self)
    }

    /// Drops a part. Userinfo and port go with the host.
    ///
    /// # Errors
    /// If the part is the authority, or has been edited already.
    pub fn drop(self, part: Part) -> Result<Self, Error> {
        if part == Part::Authority { Err(parts::uneditable()) } else { self.with(part, None) }
    }

    /// Takes the kernel, the reading and the separators of `extractor`.
    #[must_use]
    pub fn like(mut self, extractor: &Extractor) -> Self {
        let context = extractor.context();
        self.workspace.separators = context.separators.clone();
        (self.workspace.kernel, self.reading) = (context.kernel, context.reading);
        self
    }

    /// Whether it would change no URL.
    pub fn is_empty(&self) -> bool {
        self.cleaning.is_empty() && !self.hides_password && !self.may_change_any_url()
    }

    #[inline]
    fn may_change_any_url(&self) -> bool {
        !self.parts.is_empty() || !self.params.is_empty()
    }

    /// Whether the values of this key, as it is written, are redacted.
    #[doc(hidden)]
    pub fn redacts_key(&mut self, key: &[u8]) -> bool {
        self.cleaning.redacts(key, &mut self.workspace)
    }

    /// Calls `each` with the key and the value, as they are written, of every pair that is redacted.
    #[doc(hidden)]
    pub fn for_each_secret_pair(&mut self, url: &Url<'_>, mut each: impl FnMut(&[u8], &[u8])) {
        let Self { cleaning, workspace, .. } = self;
        if let Some(text) = url.query() {
            cleaning.for_each_secret_in_query(text, workspace, |key, value| {
                each(&text[key], &text[value])
            });
        }
        if let Some(text) = url.fragment() {
            cleaning.for_each_secret_in_fragment(text, workspace, |key, value| {
                each(&text[key], &text[value])
            });
        }
    }

    /// The reading in which to split the result of `url`. A request target's `//host` would be a path.
    #[inline]
    #[doc(hidden)]
    pub fn reading_after(&self, url: &Url<'_>) -> Reading {
        let moves_host = |(part, text): &(Part, Option<_>)| {
            url.host().is_some() || (*part == Part::Host && text.is_some())
        };
        match self.reading {
            Reading::Target if self.parts.iter().any(moves_host) => Reading::Reference,
            reading => reading,
        }
    }

    /// The rows that [`edit`](Self::edit) may change.
    #[doc(hidden)]
    pub fn rows_to_edit(&self, text: &[u8], columns: &Columns) -> Vec<usize> {
        let Self { cleaning, workspace: Workspace { kernel, separators, .. }, .. } = self;
        if self.may_change_any_url() {
            return (0..columns.len()).collect();
        }
        let (mut stage, mut rows) = (Stage::default(), Vec::new());
        let (reads_fragment, reads_userinfo) = (!cleaning.redacted.is_empty(), self.hides_password);
        for tile in Tile::all(text, columns) {
            let is_answered = stage.run(
                *kernel,
                tile.clone(),
                Suspects { cleaning, separators: separators.set() },
            );
            for (index, row) in tile.rows.enumerate() {
                let has = |start: &[u32], end: &[u32]| start[row] < end[row];
                let by_query = match is_answered {
                    true => stage.answers[index],
                    false => has(columns.path_end(), columns.query_end()),
                };
                let by_fragment = reads_fragment && has(columns.query_end(), columns.length());
                let by_userinfo =
                    reads_userinfo && has(columns.authority_start(), columns.host_start());
                if by_query | by_fragment | by_userinfo {
                    rows.push(row);
                }
            }
        }
        rows
    }

    /// The edited URL, or `None` if nothing changes.
    #[inline(always)]
    pub fn edit(&mut self, url: &Url<'_>) -> Option<&[u8]> {
        let cuts = url.cuts();
        let has_only_head_and_path =
            (cuts.path_end == cuts.length) & (cuts.authority_start == cuts.host_start);
        if has_only_head_and_path && !self.may_change_any_url() {
            None
        } else {
            self.edit_parts(url)
        }
    }

    fn edit_parts(&mut self, url: &Url<'_>) -> Option<&[u8]> {
        let tokenizer =
            Tokenizer::new().kernel(self.workspace.kernel).reading(self.reading_after(url));
        let Self {
            cleaning, workspace, buffers: [userinfo, query, set_query, fragment, out], ..
        } = self;
        let (old, mut new) = (Parts::of(url), Parts::of(url));
        if self.hides_password && url.password().is_some() {
            userinfo.clear();
            userinfo.extend([url.user().unwrap_or_default(), b":", REDACTED].into_iter().flatten());
            new.userinfo = Some(userinfo);
        }
        if !cleaning.is_empty() {
            new.query = old.query.and_then(|old| cleaning.query(old, workspace, query));
        }
        if !cleaning.redacted.is_empty() {
            new.fragment = old.fragment.map(|old| cleaning.fragment(old, workspace, fragment));
        }
        self.parts.iter().for_each(|(part, text)| new.replace(*part, text.as_deref()));
        if let Some((first, others)) = self.params.split_first() {
            first.apply(new.query.unwrap_or_default(), workspace, set_query);
            for param in others {
                param.apply(set_query, workspace, out);
                std::mem::swap(set_query, out);
            }
            new.query = Some(set_query);
        }
        if new == old {
            return None;
        }
        new.write(tokenizer, out);
        (out != url.text()).then_some(out)
    }

    fn with(mut self, part: Part, text: Option<Arc<[u8]>>) -> Result<Self, Error> {
        if self.parts.iter().any(|(earlier, _)| *earlier == part) {
            let name = format!("{part:?}").to_lowercase();
            return Err(Error::BadEdit(format!("the {name} is set or dropped twice")));
        }
        self.parts.push((part, text));
        // Whether a URL has a place for the host depends on its path, and for the rest on its host.
        self.parts.sort_by_key(|(part, _)| (*part != Part::Path, *part != Part::Host));
        Ok(self)
    }
}
