//! The cells of one column of one block.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use urlslice_core::{Columns, Tokenizer};

use crate::Error;

/// The most that a column may hold, which is also Arrow's limit for strings.
pub(crate) const MAX_COLUMN_BYTES: usize = i32::MAX as usize;

/// No field is ever negative, so this stands for null among numbers.
pub(crate) const NULL_NUMBER: i32 = -1;

/// Nearly all cuts are below this.
const SMALL_NUMBERS: i32 = 10_000;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Type {
    Text,
    /// Text whose bytes Arrow must keep, UTF-8 or not.
    Binary,
    Int32,
    Int64,
    Boolean,
}

pub(crate) enum Column<'a> {
    Text(Texts<'a>),
    /// Booleans too, as 0 and 1.
    Int32(Vec<i32>),
    Int64(Vec<i64>),
}

/// Cells that point into one buffer: for a raw field, the input itself.
#[derive(Default)]
pub(crate) struct Texts<'a> {
    pub buffer: Cow<'a, [u8]>,
    pub spans: Vec<Span>,
}

/// A null span is also empty, so that writing it as nothing needs no branch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Span {
    start: u32,
    length_and_null: u32,
}

impl Span {
    pub const NULL: Self = Self { start: 0, length_and_null: 1 << 31 };

    #[inline(always)]
    pub fn new(range: Option<Range<usize>>) -> Self {
        range.map_or(Self::NULL, |range| Self {
            start: range.start as u32,
            length_and_null: (range.end - range.start) as u32,
        })
    }

    /// Where `cell` is in `buffer`, if it is a slice of the part that a span can reach.
    #[inline(always)]
    pub fn within(buffer: &[u8], cell: &[u8]) -> Option<Self> {
        let start = cell.as_ptr().addr().checked_sub(buffer.as_ptr().addr())?;
        let end = start + cell.len();
        (end <= buffer.len().min(MAX_COLUMN_BYTES)).then(|| Self::new(Some(start..end)))
    }

    /// Masks instead of branching, since presence is unpredictable.
    #[inline(always)]
    pub fn when(is_present: bool, start: u32, length: u32) -> Self {
        let mask = u32::from(is_present).wrapping_neg();
        Self {
            start: start & mask,
            length_and_null: length & mask | Self::NULL.length_and_null & !mask,
        }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.length_and_null as usize & MAX_COLUMN_BYTES
    }

    #[inline(always)]
    pub fn is_null(self) -> bool {
        self.length_and_null == Self::NULL.length_and_null
    }

    #[inline(always)]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len()
    }

    #[inline(always)]
    pub fn get(self, buffer: &[u8]) -> Option<&[u8]> {
        (!self.is_null()).then(|| &buffer[self.range()])
    }

    /// Copies a fixed size and cuts back, which beats a `memcpy` of an unpredictable length.
    #[inline(always)]
    pub fn append_to(self, buffer: &[u8], out: &mut Vec<u8>) {
        match buffer[self.start as usize..].first_chunk::<COPY_BYTES>() {
            Some(chunk) if self.len() <= COPY_BYTES => {
                let end = out.len() + self.len();
                out.extend_from_slice(chunk);
                out.truncate(end);
            }
            _ => out.extend_from_slice(&buffer[self.range()]),
        }
    }
}

/// The spare capacity that [`Span::append_to`] likes to find.
pub(crate) const COPY_BYTES: usize = 64;

/// Makes a column of values that lie in no one buffer.
#[derive(Default)]
pub(crate) struct TextsBuilder {
    buffer: Vec<u8>,
    spans: Vec<Span>,
}

impl TextsBuilder {
    pub fn with_rows(rows: usize) -> Self {
        Self { buffer: Vec::with_capacity(16 * rows), spans: Vec::with_capacity(rows) }
    }

    #[inline]
    pub fn push(&mut self, cell: Option<&[u8]>) {
        self.push_with(|out| cell.map(|cell| out.extend_from_slice(cell)).is_some());
    }

    /// As `push`, but quicker for a cell that is a slice of `text`.
    #[inline(always)]
    pub fn push_from(&mut self, text: &[u8], cell: Option<&[u8]>) {
        match cell.and_then(|cell| Span::within(text, cell)) {
            Some(span) => self.push_with(|out| {
                span.append_to(text, out);
                true
            }),
            None => self.push(cell),
        }
    }

    /// Adds what `write` appends, or null if it returns false.
    #[inline(always)]
    pub fn push_with(&mut self, write: impl FnOnce(&mut Vec<u8>) -> bool) {
        let start = self.buffer.len();
        let is_present = write(&mut self.buffer);
        self.spans.push(Span::new(is_present.then_some(start..self.buffer.len())));
    }

    pub fn finish(self) -> Result<Texts<'static>, Error> {
        if self.buffer.len() > MAX_COLUMN_BYTES {
            return Err(Error::TooLarge);
        }
        Ok(Texts { buffer: self.buffer.into(), spans: self.spans })
    }
}

impl<'a> Texts<'a> {
    pub fn borrowing(buffer: &'a [u8], spans: Vec<Span>) -> Self {
        Self { buffer: buffer.into(), spans }
    }

    pub fn collect<'c>(
        cells: impl Iterator<Item = Option<&'c [u8]>>,
    ) -> Result<Texts<'static>, Error> {
        let mut builder = TextsBuilder::with_rows(cells.size_hint().0);
        cells.for_each(|cell| builder.push(cell));
        builder.finish()
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<&[u8]>> {
        let buffer = &*self.buffer;
        self.spans.iter().map(|span| span.get(buffer))
    }

    /// Splits each cell as a URL, and a null one as if it were empty.
    pub fn split(&self, tokenizer: Tokenizer) -> Result<Columns, Error> {
        let (ranges, mut columns) = (self.spans.iter().map(|span| span.range()), Columns::new());
        tokenizer.split_ranges(&self.buffer, ranges, &mut columns).map_err(|_| Error::TooLarge)?;
        Ok(columns)
    }

    /// The length of all cells together.
    pub fn bytes(&self) -> usize {
        self.spans.iter().map(|span| span.len()).sum()
    }

    /// All cells back to back. `ended` learns where each one ends.
    #[inline]
    pub fn concat(&self, mut ended: impl FnMut(Span, usize)) -> Vec<u8> {
        let (buffer, mut out) = (&*self.buffer, Vec::with_capacity(self.bytes() + COPY_BYTES));
        for &span in &self.spans {
            span.append_to(buffer, &mut out);
            ended(span, out.len());
        }
        out
    }

    pub fn to_lowercase(&self) -> Texts<'static> {
        let mut spans = Vec::with_capacity(self.spans.len());
        let mut buffer =
            self.concat(|span, end| spans.push(Span { start: (end - span.len()) as u32, ..span }));
        buffer.make_ascii_lowercase();
        Texts { buffer: buffer.into(), spans }
    }

    /// Points into a table of digits, so that nothing is formatted.
    fn of_small_numbers(numbers: &[i32]) -> Texts<'static> {
        static DIGITS: LazyLock<String> =
            LazyLock::new(|| (0..SMALL_NUMBERS).map(|it| format!("{it:4}")).collect());
        let span = |&number: &i32| {
            let digits =
                1 + usize::from(number > 9) + usize::from(number > 99) + usize::from(number > 999);
            Span::new(
                usize::try_from(number).ok().map(|number| 4 * number + 4 - digits..4 * number + 4),
            )
        };
        Texts::borrowing(DIGITS.as_bytes(), numbers.iter().map(span).collect())
    }

    fn of_numbers<N: itoa::Integer + Default + Ord>(numbers: &[N]) -> Texts<'static> {
        let (mut column, mut digits) =
            (TextsBuilder::with_rows(numbers.len()), itoa::Buffer::new());
        for &number in numbers {
            column.push((number >= N::default()).then(|| digits.format(number).as_bytes()));
        }
        Texts { buffer: column.buffer.into(), spans: column.spans }
    }
}

impl<'a> Column<'a> {
    pub fn len(&self) -> usize {
        match self {
            Self::Text(texts) => texts.spans.len(),
            Self::Int32(numbers) => numbers.len(),
            Self::Int64(numbers) => numbers.len(),
        }
    }

    pub fn set_null(&mut self, row: usize) {
        match self {
            Self::Text(texts) => texts.spans[row] = Span::NULL,
            Self::Int32(numbers) => numbers[row] = NULL_NUMBER,
            Self::Int64(numbers) => numbers[row] = NULL_NUMBER.into(),
        }
    }

    /// Keeps these rows, each as often as it is listed.
    pub fn select(&mut self, rows: &[u32]) {
        fn pick<T: Copy>(cells: &mut Vec<T>, rows: &[u32]) {
            *cells = rows.iter().map(|&row| cells[row as usize]).collect();
        }
        match self {
            Self::Text(texts) => pick(&mut texts.spans, rows),
            Self::Int32(numbers) => pick(numbers, rows),
            Self::Int64(numbers) => pick(numbers, rows),
        }
    }

    pub fn slice(&self, rows: Range<usize>) -> Column<'_> {
        match self {
            Self::Text(it) => Column::Text(Texts::borrowing(&it.buffer, it.spans[rows].to_vec())),
            Self::Int32(numbers) => Column::Int32(numbers[rows].to_vec()),
            Self::Int64(numbers) => Column::Int64(numbers[rows].to_vec()),
        }
    }

    /// Numbers become decimal text.
    pub fn into_texts(self) -> Texts<'a> {
        match self {
            Self::Text(texts) => texts,
            Self::Int32(numbers) if numbers.iter().max() < Some(&SMALL_NUMBERS) => {
                Texts::of_small_numbers(&numbers)
            }
            Self::Int32(numbers) => Texts::of_numbers(&numbers),
            Self::Int64(numbers) => Texts::of_numbers(&numbers),
        }
    }

    pub fn into_owned(self) -> Column<'static> {
        match self {
            Self::Text(Texts { buffer, spans }) => {
                Column::Text(Texts { buffer: buffer.into_owned().into(), spans })
            }
            Self::Int32(numbers) => Column::Int32(numbers),
            Self::Int64(numbers) => Column::Int64(numbers),
        }
    }
}
