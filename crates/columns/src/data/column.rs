//! The cells of one column of one block, of any type.

use super::numbers::Numbers;
use super::span::Span;
use super::texts::Texts;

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
    Int32(Numbers<i32>),
    Int64(Numbers<i64>),
}

impl<'a> Column<'a> {
    pub fn len(&self) -> usize {
        match self {
            Self::Text(texts) => texts.spans.len(),
            Self::Int32(numbers) => numbers.values.len(),
            Self::Int64(numbers) => numbers.values.len(),
        }
    }

    pub fn set_null(&mut self, row: usize) {
        match self {
            Self::Text(texts) => texts.spans[row] = Span::NULL,
            Self::Int32(numbers) => numbers.set_null(row),
            Self::Int64(numbers) => numbers.set_null(row),
        }
    }

    /// Keeps these rows, each as often as it is listed.
    pub fn select(&mut self, rows: &[u32]) {
        let rows = rows.iter().map(|&row| row as usize);
        match self {
            Self::Text(texts) => texts.spans = rows.map(|row| texts.spans[row]).collect(),
            Self::Int32(numbers) => *numbers = numbers.pick(rows),
            Self::Int64(numbers) => *numbers = numbers.pick(rows),
        }
    }

    pub fn slice(&self, rows: std::ops::Range<usize>) -> Column<'_> {
        match self {
            Self::Text(texts) => {
                Column::Text(Texts::borrowing(&texts.buffer, texts.spans[rows].to_vec()))
            }
            Self::Int32(numbers) => Column::Int32(numbers.pick(rows)),
            Self::Int64(numbers) => Column::Int64(numbers.pick(rows)),
        }
    }

    /// Numbers become decimal text.
    pub fn into_texts(self) -> Texts<'a> {
        match self {
            Self::Text(texts) => texts,
            Self::Int32(numbers) => numbers.to_small_texts().unwrap_or_else(|| numbers.to_texts()),
            Self::Int64(numbers) => numbers.to_texts(),
        }
    }

    pub fn into_owned(self) -> Column<'static> {
        match self {
            Self::Text(texts) => Column::Text(texts.into_owned()),
            Self::Int32(numbers) => Column::Int32(numbers),
            Self::Int64(numbers) => Column::Int64(numbers),
        }
    }
}
