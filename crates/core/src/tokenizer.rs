//! The calls that split one URL, a buffer of lines, ranges of a buffer, or separate strings.

use std::ops::Range;

use crate::isa::{Isa, Task};
use crate::options::Options;
use crate::{Columns, Cuts, Error, Kernel, Reading, Text, Url, scalar, vector};

/// Positions are 32-bit, and kernels count a little past the end of the buffer.
const MAX_BUFFER: usize = u32::MAX as usize - 512;

/// The most rows to make room for on the word of an iterator's size hint.
const MAX_ROWS_AHEAD: usize = 1 << 20;

/// So many separate URLs go to the kernel in one call.
const SLICES_AT_A_TIME: usize = 256;

/// Splits URLs with a chosen [`Kernel`] and [`Reading`]. It is a few bytes, and free to copy.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tokenizer {
    kernel: Kernel,
    options: Options,
}

impl Tokenizer {
    /// The best kernel, in the [`Reading::Web`] reading.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the kernel. All of them give the same results.
    #[must_use]
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// Chooses the reading.
    #[must_use]
    pub fn reading(self, reading: Reading) -> Self {
        Self { options: Options { reading, ..self.options }, ..self }
    }

    /// Makes [`split_lines`](Self::split_lines) give a row of length 0 for a blank line.
    #[must_use]
    pub fn keep_blank(self, keep_blank: bool) -> Self {
        Self { options: Options { keep_blank, ..self.options }, ..self }
    }

    /// Makes [`split_lines`](Self::split_lines) and [`split_ranges`](Self::split_ranges) skip the
    /// search for query, fragment and escapes, for callers that need nothing after the authority.
    ///
    /// The rows, their offsets and lengths, the line count and the five cuts up to `path_start` are
    /// unchanged. In every row `path_end` and `query_end` equal `length`, and `escaped` is false
    /// even if the host holds a `%`. [`split`](Self::split) ignores this choice.
    ///
    /// ```
    /// use urlslice_core::{Columns, Tokenizer};
    ///
    /// let (text, mut columns) = ("https://example.com?q=%20#top", Columns::new());
    /// Tokenizer::new().heads_only(true).split_lines(text, &mut columns)?;
    /// let url = columns.row(text, 0);
    /// assert_eq!(url.host(), Some("example.com"));
    /// assert_eq!((url.path(), url.query()), ("?q=%20#top", None));
    /// # Ok::<(), urlslice_core::Error>(())
    /// ```
    #[must_use]
    pub fn heads_only(self, heads_only: bool) -> Self {
        Self { options: Options { heads_only, ..self.options }, ..self }
    }

    /// Splits one URL. Nothing is trimmed.
    #[inline]
    pub fn split<'a, T: Text + ?Sized>(&self, url: &'a T) -> Url<'a, T::Slice> {
        let text = url.as_text();
        Url::new(text, self.cuts(text.as_ref()))
    }

    /// Splits a buffer with one URL on each line, replacing the rows of `columns`.
    ///
    /// A line ends at LF or CRLF; the last may have no end, or a lone CR. Spaces and tabs around a
    /// URL are no part of it, and a blank line gives no row.
    ///
    /// # Errors
    /// If the buffer is about 4 GiB or larger.
    pub fn split_lines(&self, text: impl AsRef<[u8]>, columns: &mut Columns) -> Result<(), Error> {
        columns.clear();
        self.run_lines(addressable(text.as_ref())?, columns);
        Ok(())
    }

    /// Splits the URLs at `ranges` of a buffer, replacing the rows of `columns`.
    ///
    /// Each range gives one row, and nothing is trimmed or copied. Ranges may overlap and come in
    /// any order.
    ///
    /// ```
    /// use urlslice_core::{Columns, Tokenizer};
    ///
    /// // The two buffers of an Arrow string array.
    /// let (values, offsets) = ("http://a.example/http://b.example/?q", [0, 17, 36]);
    /// let mut columns = Columns::new();
    /// let ranges = offsets.windows(2).map(|pair| pair[0]..pair[1]);
    /// Tokenizer::new().split_ranges(values, ranges, &mut columns)?;
    /// assert_eq!(columns.row(values, 1).query(), Some("q"));
    /// # Ok::<(), urlslice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a range does not lie in the buffer, or the buffer is about 4 GiB or larger. `columns` is
    /// then empty.
    pub fn split_ranges(
        &self,
        text: impl AsRef<[u8]>,
        ranges: impl IntoIterator<Item = Range<usize>>,
        columns: &mut Columns,
    ) -> Result<(), Error> {
        columns.clear();
        let text = addressable(text.as_ref())?;
        let mut ranges = ranges.into_iter();
        let mut rows = 0;
        loop {
            columns.make_room(rows + ranges.size_hint().0.clamp(1, MAX_ROWS_AHEAD));
            let free = columns.offset[rows..].iter_mut().zip(&mut columns.length[rows..]);
            for ((offset, length), range) in free.zip(&mut ranges) {
                if range.start > range.end || range.end > text.len() {
                    return Err(Error::BadRange(range));
                }
                (*offset, *length) = (range.start as u32, (range.end - range.start) as u32);
                rows += 1;
            }
            if rows < columns.offset.len() {
                break;
            }
        }
        columns.len = rows;
        self.run_rows(text, columns);
        Ok(())
    }

    /// Splits URLs that each lie on their own, replacing the rows of `columns`. This suits strings that are
    /// held by pointer and length, as in DuckDB, Polars or a `Vec<String>`.
    ///
    /// Nothing is trimmed or copied. Every offset is 0, since each URL is its own buffer. Like
    /// [`split`](Self::split), this ignores [`heads_only`](Self::heads_only).
    ///
    /// ```
    /// use urlslice_core::{Columns, Tokenizer};
    ///
    /// let urls = ["http://a.example/".to_owned(), "http://b.example/?q".to_owned()];
    /// let mut columns = Columns::new();
    /// Tokenizer::new().split_each(&urls, &mut columns)?;
    /// assert_eq!(columns.host_end(), [16, 16]);
    /// assert_eq!(columns.row(&urls[1], 1).query(), Some("q"));
    /// # Ok::<(), urlslice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a URL is about 4 GiB or longer. `columns` is then empty.
    pub fn split_each<'a, T: Text + ?Sized + 'a>(
        &self,
        urls: impl IntoIterator<Item = &'a T>,
        columns: &mut Columns,
    ) -> Result<(), Error> {
        columns.clear();
        let (mut urls, mut group) = (urls.into_iter(), [&[][..]; SLICES_AT_A_TIME]);
        loop {
            let mut count = 0;
            for (slice, url) in group.iter_mut().zip(&mut urls) {
                *slice = addressable(url.as_text().as_ref()).inspect_err(|_| columns.clear())?;
                count += 1;
            }
            self.run_slices(&group[..count], columns);
            if count < SLICES_AT_A_TIME {
                return Ok(());
            }
        }
    }

    // These four are not generic, so the kernels are compiled once, in this crate.

    fn cuts(&self, url: &[u8]) -> Cuts {
        self.kernel.run(SplitOne { url, reading: self.options.reading })
    }

    fn run_lines(&self, text: &[u8], columns: &mut Columns) {
        self.kernel.run(SplitLines { text, options: self.options, columns });
    }

    fn run_rows(&self, text: &[u8], columns: &mut Columns) {
        self.kernel.run(SplitRows { text, options: self.options, columns });
    }

    fn run_slices(&self, urls: &[&[u8]], columns: &mut Columns) {
        self.kernel.run(SplitSlices { urls, reading: self.options.reading, columns });
    }
}

fn addressable(text: &[u8]) -> Result<&[u8], Error> {
    if text.len() <= MAX_BUFFER { Ok(text) } else { Err(Error::BufferTooLarge(text.len())) }
}

struct SplitOne<'a> {
    url: &'a [u8],
    reading: Reading,
}

impl Task for SplitOne<'_> {
    type Output = Cuts;

    fn scalar(self) -> Cuts {
        scalar::split(self.url, self.reading)
    }

    #[inline(always)]
    fn vector(self, isa: impl Isa) -> Cuts {
        vector::split(isa, self.url, self.reading)
    }
}

struct SplitLines<'a> {
    text: &'a [u8],
    options: Options,
    columns: &'a mut Columns,
}

impl Task for SplitLines<'_> {
    type Output = ();

    fn scalar(self) {
        scalar::split_lines(self.text, self.options, self.columns);
    }

    #[inline(always)]
    fn vector(self, isa: impl Isa) {
        vector::split_lines(isa, self.text, self.options, self.columns);
    }
}

struct SplitRows<'a> {
    text: &'a [u8],
    options: Options,
    columns: &'a mut Columns,
}

impl Task for SplitRows<'_> {
    type Output = ();

    fn scalar(self) {
        scalar::split_rows(self.text, self.options, self.columns);
    }

    #[inline(always)]
    fn vector(self, isa: impl Isa) {
        vector::split_rows(isa, self.text, self.options, self.columns);
    }
}

struct SplitSlices<'a> {
    urls: &'a [&'a [u8]],
    reading: Reading,
    columns: &'a mut Columns,
}

impl Task for SplitSlices<'_> {
    type Output = ();

    fn scalar(self) {
        self.columns.append(self.urls.len(), |row| scalar::split(self.urls[row], self.reading));
    }

    #[inline(always)]
    fn vector(self, isa: impl Isa) {
        vector::split_slices(isa, self.urls, self.reading, self.columns);
    }
}
