//! The cells of one column of one block, of any type.

#[cfg(feature = "arrays")]
use super::arrays;
use super::json;
use super::numbers::Numbers;
use super::span::Span;
use super::texts::Texts;
use crate::error::Error;

#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) enum Type {
    Text,
    /// Text whose bytes Arrow must keep, UTF-8 or not.
    Binary,
    Int32,
    Int64,
    Boolean,
    /// Text that is a decimal number.
    Number,
    /// JSON values, which only JSON Lines keeps as such.
    Json,
    #[cfg(feature = "arrays")]
    Arrow(arrow_schema::FieldRef),
}

impl Type {
    /// The type for a column whose values change. An Enum of Polars lists the old values, secrets
    /// included, and would read new ones as null. Without that list it is a Categorical.
    pub fn for_other_values(self) -> Self {
        match self {
            #[cfg(feature = "arrays")]
            Self::Arrow(field) => {
                let mut field = (*field).clone();
                field
                    .metadata_mut()
                    .retain(|key, _| !key.starts_with(super::annotation::ENUM_VALUES_KEY));
                Self::Arrow(field.into())
            }
            other => other,
        }
    }
}

pub(crate) enum Column<'a> {
    Text(Texts<'a>),
    /// Booleans too, as 0 and 1.
    Int32(Numbers<i32>),
    Int64(Numbers<i64>),
    /// JSON values, as written in the input.
    Json(Texts<'a>),
    #[cfg(feature = "arrays")]
    Arrow(arrow_array::ArrayRef),
}

impl<'a> Column<'a> {
    pub fn len(&self) -> usize {
        match self {
            #[cfg(feature = "arrays")]
            Self::Arrow(array) => array.len(),
            Self::Text(texts) | Self::Json(texts) => texts.spans.len(),
            Self::Int32(numbers) => numbers.values.len(),
            Self::Int64(numbers) => numbers.values.len(),
        }
    }

    /// Sets a cell to null. This is only done to the columns of fields, never to an Arrow array.
    pub fn set_null(&mut self, row: usize) {
        match self {
            #[cfg(feature = "arrays")]
            Self::Arrow(_) => unreachable!("no field is an array"),
            Self::Text(texts) | Self::Json(texts) => texts.spans[row] = Span::NULL,
            Self::Int32(numbers) => numbers.set_null(row),
            Self::Int64(numbers) => numbers.set_null(row),
        }
    }

    /// Keeps these rows, each as often as it is listed.
    pub fn select(&mut self, rows: &[u32]) {
        let indices = rows.iter().map(|&row| row as usize);
        match self {
            Self::Text(texts) | Self::Json(texts) => texts.select(rows),
            Self::Int32(numbers) => *numbers = numbers.pick(indices),
            Self::Int64(numbers) => *numbers = numbers.pick(indices),
            #[cfg(feature = "arrays")]
            Self::Arrow(array) => *array = arrays::select(array, rows),
        }
    }

    pub fn slice(&self, rows: std::ops::Range<usize>) -> Column<'_> {
        match self {
            Self::Text(texts) => Column::Text(texts.slice(rows)),
            Self::Json(texts) => Column::Json(texts.slice(rows)),
            #[cfg(feature = "arrays")]
            Self::Arrow(array) => Column::Arrow(array.slice(rows.start, rows.len())),
            Self::Int32(numbers) => Column::Int32(numbers.pick(rows)),
            Self::Int64(numbers) => Column::Int64(numbers.pick(rows)),
        }
    }

    /// Formats each value as text.
    pub fn into_texts(self) -> Result<Texts<'a>, Error> {
        Ok(match self {
            Self::Text(texts) => texts,
            Self::Int32(numbers) => numbers.to_small_texts().unwrap_or_else(|| numbers.to_texts()),
            Self::Int64(numbers) => numbers.to_texts(),
            Self::Json(values) => json::to_texts(&values)?,
            #[cfg(feature = "arrays")]
            Self::Arrow(array) => arrays::to_texts(&array)?,
        })
    }

    /// Each value as JSON, on one line.
    pub fn into_json(self) -> Result<Texts<'a>, Error> {
        match self {
            Self::Text(texts) => json::of_texts(&texts),
            Self::Int32(_) | Self::Int64(_) => self.into_texts(),
            Self::Json(values) => json::on_one_line(values),
            #[cfg(feature = "arrays")]
            Self::Arrow(array) => arrays::to_json(&array),
        }
    }

    /// Converts the values to keys: texts that are equal exactly where the values are.
    pub fn into_keys(self) -> Result<Texts<'a>, Error> {
        match self {
            Self::Json(values) => json::comparable(&values),
            other => other.into_texts(),
        }
    }

    pub fn into_owned(self) -> Column<'static> {
        match self {
            Self::Text(texts) => Column::Text(texts.into_owned()),
            Self::Json(texts) => Column::Json(texts.into_owned()),
            #[cfg(feature = "arrays")]
            Self::Arrow(array) => Column::Arrow(array),
            Self::Int32(numbers) => Column::Int32(numbers),
            Self::Int64(numbers) => Column::Int64(numbers),
        }
    }
}
