//! Gives the fields of split URLs, one at a time or for many rows.

use urlslice_core::{Columns, Kernel, Reading, Url};

use crate::bulk::{AllPairs, Answer, Stage, Tile, answer_field};
use crate::context::Context;
use crate::families::host::Host;
use crate::host::{DOTS_AND_UNUSUAL, Hostname};
use crate::{Basis, Charset, Field, Separators, SuffixList, Value};

/// Derives fields from split URLs, in buffers that it reuses. Clone one for each thread.
#[derive(Clone, Debug, Default)]
pub struct Extractor {
    context: Context,
    stage: Stage<Answer>,
    /// Each row's masks of `DOTS_AND_UNUSUAL`.
    masks: Vec<[u64; 2]>,
}

impl Extractor {
    /// Chooses the kernel for scanning bytes.
    #[must_use]
    pub fn kernel(mut self, kernel: Kernel) -> Self {
        self.context.kernel = kernel;
        self
    }

    /// Says in which reading the URLs were split, so that a normalised one splits the same way.
    #[must_use]
    pub fn reading(mut self, reading: Reading) -> Self {
        self.context.reading = reading;
        self
    }

    /// Chooses how decoded bytes become text.
    #[must_use]
    pub fn charset(mut self, charset: Charset) -> Self {
        self.context.charset = charset;
        self
    }

    /// Chooses what separates query pairs.
    #[must_use]
    pub fn separators(mut self, separators: Separators) -> Self {
        self.context.separators = separators;
        self
    }

    /// Replaces the built-in Public Suffix List.
    #[must_use]
    pub fn suffix_list(mut self, suffixes: SuffixList) -> Self {
        self.context.suffixes = suffixes;
        self
    }

    /// One field of `url`. The place fields are null, since a URL alone has no place.
    ///
    /// To describe a link as seen from a page, [`resolve`](crate::resolve) it first.
    #[inline]
    pub fn get<'a>(&'a mut self, field: &Field, url: &Url<'a>) -> Value<'a> {
        value_of(field, url, &mut self.context)
    }

    /// Calls `each` with one field of every row. For most fields this is several times as quick as
    /// [`get`](Self::get).
    ///
    /// # Panics
    /// If `columns` were not split from `text`.
    #[inline]
    pub fn for_each_value(
        &mut self,
        field: &Field,
        text: &[u8],
        columns: &Columns,
        mut each: impl FnMut(Value<'_>),
    ) {
        if field.basis() == Basis::Hostname
            && !matches!(field, Field::Domain | Field::PrivateDomain)
        {
            return self.for_each_host(field, text, columns, each);
        }
        let Self { context, stage, .. } = self;
        for tile in Tile::all(text, columns) {
            if !answer_field(field, tile.clone(), context, stage) {
                for url in columns.rows(text).skip(tile.rows.start).take(tile.rows.len()) {
                    each(value_of(field, &url, context));
                }
                continue;
            }
            let written = &stage.written[..];
            for (row, answer) in tile.rows.zip(&stage.answers) {
                // With a call in each branch, the value stays in registers.
                if let Some(value) = answer.as_text(text, written) {
                    each(value);
                } else if let Some(truth) = answer.as_boolean() {
                    each(Value::Boolean(truth));
                } else {
                    each(value_of_row(field, text, columns, row, context));
                }
            }
        }
    }

    /// Calls `each` with every decoded key and value of the URL's query, in order.
    pub fn for_each_pair(&mut self, url: &Url<'_>, mut each: impl FnMut(&str, &str)) {
        let Context { charset, separators, buffer, spare, .. } = &mut self.context;
        for (key, value) in separators.pairs(url.query().unwrap_or_default()) {
            each(charset.decode_query(key, spare), charset.decode_query(value, buffer));
        }
    }

    /// Calls `each` with the row, and the decoded key and value in UTF-8, of every pair of every row.
    ///
    /// # Panics
    /// If `columns` were not split from `text`.
    #[doc(hidden)]
    pub fn for_each_pair_of_rows(
        &mut self,
        text: &[u8],
        columns: &Columns,
        each: impl FnMut(usize, &[u8], &[u8]),
    ) {
        self.context.kernel.scan(AllPairs { text, columns, context: &mut self.context, each });
    }

    pub(crate) fn context(&self) -> &Context {
        &self.context
    }

    /// These fields are so cheap that storing an answer for each row would slow them.
    #[inline(always)]
    fn for_each_host(
        &mut self,
        field: &Field,
        text: &[u8],
        columns: &Columns,
        mut each: impl FnMut(Value<'_>),
    ) {
        let in_text = |(&offset, &cut): (&u32, &u32)| offset as usize + cut as usize;
        let starts = columns.offset().iter().zip(columns.host_start()).map(in_text);
        let ends = columns.offset().iter().zip(columns.host_end()).map(in_text);
        let hosts = starts.zip(ends).map(|(start, end)| start..end);
        let Context { kernel, suffixes, buffer, spare, .. } = &mut self.context;
        self.masks.clear();
        kernel.masks_at(&DOTS_AND_UNUSUAL, text, hosts.clone(), &mut self.masks);
        for (host, &masks) in hosts.zip(&self.masks) {
            // An absent host is empty here, and neither has a name.
            each(match Hostname::with_masks(&text[host], masks, *kernel, buffer) {
                Some(name) => field.of_host(Host { name, suffixes, buffer: spare }),
                None => Value::Null,
            });
        }
    }
}

/// The reference.
#[inline(always)]
fn value_of<'a>(field: &Field, url: &Url<'a>, context: &'a mut Context) -> Value<'a> {
    if field.basis() != Basis::Hostname {
        return field.of_url(url, context);
    }
    let Context { kernel, suffixes, buffer, spare, .. } = context;
    match url.host().and_then(|host| Hostname::new(host, *kernel, buffer)) {
        Some(name) => field.of_host(Host { name, suffixes, buffer: spare }),
        None => Value::Null,
    }
}

/// Out of line, which keeps the loop over the answers small.
#[cold]
#[inline(never)]
fn value_of_row<'a>(
    field: &Field,
    text: &'a [u8],
    columns: &Columns,
    row: usize,
    context: &'a mut Context,
) -> Value<'a> {
    value_of(field, &columns.row(text, row), context)
}
