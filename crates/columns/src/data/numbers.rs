//! A column of numbers.

use std::ops::Range;
use std::sync::LazyLock;

use super::buffer::TextBuffer;
use super::span::Span;
use super::texts::Texts;

/// Nearly all cuts are below this, and so have at most `SMALL_DIGITS` digits.
const SMALL: i32 = 10_000;
const SMALL_DIGITS: usize = 4;

#[derive(Default)]
pub(crate) struct Numbers<N> {
    /// The value of a null row is unspecified.
    pub values: Vec<N>,
    /// Whether each row is null. Rows beyond this vector's end are not.
    nulls: Vec<bool>,
}

impl<N: Copy + Default + itoa::Integer> Numbers<N> {
    pub fn without_nulls(values: Vec<N>) -> Self {
        Self { values, nulls: Vec::new() }
    }

    #[inline]
    pub fn push(&mut self, number: Option<N>) {
        self.values.push(number.unwrap_or_default());
        if number.is_none() {
            self.set_null(self.values.len() - 1);
        }
    }

    #[inline]
    pub fn set_null(&mut self, row: usize) {
        if self.nulls.len() <= row {
            self.nulls.resize(row + 1, false);
        }
        self.nulls[row] = true;
    }

    pub fn has_nulls(&self) -> bool {
        !self.nulls.is_empty()
    }

    #[inline]
    pub fn is_null(&self, row: usize) -> bool {
        self.nulls.get(row) == Some(&true)
    }

    pub fn iter(&self) -> impl Iterator<Item = Option<N>> {
        self.values.iter().enumerate().map(|(row, &number)| (!self.is_null(row)).then_some(number))
    }

    /// These rows, each as often as it is listed.
    pub fn pick(&self, rows: impl Iterator<Item = usize>) -> Self {
        match self.has_nulls() {
            true => rows.map(|row| (!self.is_null(row)).then(|| self.values[row])).collect(),
            false => Self::without_nulls(rows.map(|row| self.values[row]).collect()),
        }
    }

    /// Formats each number in decimal.
    pub fn to_texts(&self) -> Texts<'static> {
        let (mut buffer, mut digits) = (Vec::new(), itoa::Buffer::new());
        let write = |&number: &N| {
            let start = buffer.len();
            buffer.extend_from_slice(digits.format(number).as_bytes());
            start..buffer.len()
        };
        let spans = self.spans(self.values.iter().map(write));
        Texts { buffer: TextBuffer::new(buffer), spans }
    }

    #[inline(always)]
    fn spans(&self, ranges: impl Iterator<Item = Range<usize>>) -> Vec<Span> {
        let mut spans: Vec<Span> = ranges.map(|range| Span::new(Some(range))).collect();
        for (span, &is_null) in spans.iter_mut().zip(&self.nulls) {
            *span = if is_null { Span::NULL } else { *span };
        }
        spans
    }
}

impl Numbers<i32> {
    /// A fast path for `to_texts` if all are below [`SMALL`]: cells point into a table of digits.
    pub fn to_small_texts(&self) -> Option<Texts<'static>> {
        static TABLE: LazyLock<String> =
            LazyLock::new(|| (0..SMALL).map(|number| format!("{number:SMALL_DIGITS$}")).collect());
        // A negative number counts as a large one.
        if self.values.iter().map(|&number| number as u32).max() >= Some(SMALL as u32) {
            return None;
        }
        let in_table = |&number: &i32| {
            let digits =
                1 + usize::from(number > 9) + usize::from(number > 99) + usize::from(number > 999);
            let end = SMALL_DIGITS * (number as usize + 1);
            end - digits..end
        };
        Some(Texts::borrowing(TABLE.as_bytes(), self.spans(self.values.iter().map(in_table))))
    }
}

impl<N: Copy + Default + itoa::Integer> FromIterator<Option<N>> for Numbers<N> {
    fn from_iter<I: IntoIterator<Item = Option<N>>>(cells: I) -> Self {
        let cells = cells.into_iter();
        let mut numbers = Self::without_nulls(Vec::with_capacity(cells.size_hint().0));
        cells.for_each(|cell| numbers.push(cell));
        numbers
    }
}
