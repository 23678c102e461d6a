//! Applies a prepared plan to one URL, for an engine that works a row at a time.

use urlslice_core::Tokenizer;
use urlslice_parts::{Field, Value, ValueType};

use super::plan::Prepared;
use super::strings::{Strings, Values};
use crate::bind::CellSource;
use crate::data::escape;
use crate::error::Error;

impl Prepared {
    /// Calls `each` with the URL's value in each column, or not at all if it fails a condition. Text
    /// is UTF-8, as in [`values`](Self::values). `base` is `Some(None)` for a null in a column of bases.
    ///
    /// # Errors
    /// As for `values`.
    #[doc(hidden)]
    #[inline]
    pub fn values_of_one(
        &self,
        url: Option<&[u8]>,
        base: Option<Option<&[u8]>>,
        mut each: impl FnMut(Value<'_>),
    ) -> Result<(), Error> {
        // A batch of one row would allocate each of its columns.
        if let Some(url) = url.filter(|_| base.is_none() && self.0.is_direct) {
            let fields =
                self.0.plain.headings.iter().filter_map(|heading| match &heading.content {
                    CellSource::Field(field) => Some(field),
                    _ => None,
                });
            self.extract(fields, url, each);
            return Ok(());
        }
        for (values, (_, value_type)) in
            self.values(&one_row(url, base))?.iter().zip(self.headings())
        {
            match values {
                Values::Texts(texts) => {
                    texts
                        .ranges()
                        .for_each(|cell| each(cell.map(|cell| &texts.text()[cell]).into()));
                }
                Values::Numbers(numbers) => numbers.iter().for_each(|&number| match number {
                    Some(truth) if value_type == ValueType::Boolean => {
                        each(Value::Boolean(truth > 0))
                    }
                    number => each(number.into()),
                }),
            }
        }
        Ok(())
    }

    /// Whether one URL passes the plan's conditions.
    ///
    /// # Errors
    /// As for [`values`](Self::values).
    #[doc(hidden)]
    pub fn matches_one(
        &self,
        url: Option<&[u8]>,
        base: Option<Option<&[u8]>>,
    ) -> Result<bool, Error> {
        self.any_passes(&one_row(url, base))
    }

    /// Calls `each` with these fields of the URL, in place of the plan's. Its rewrites and conditions are
    /// not applied.
    #[doc(hidden)]
    #[inline]
    pub fn extract<'f>(
        &self,
        fields: impl IntoIterator<Item = &'f Field>,
        url: &[u8],
        mut each: impl FnMut(Value<'_>),
    ) {
        let (plan, kernel) = (&self.0.plain.goal.plan, self.0.plain.kernel);
        let reading = plan.reading.unwrap_or_default();
        let (split, is_ascii) =
            (Tokenizer::new().kernel(kernel).reading(reading).split(url), url.is_ascii());
        let mut extractor = None;
        for field in fields {
            let value = match field.part() {
                Some(part) => split.part(part).into(),
                None => extractor
                    .get_or_insert_with(|| plan.extractor.clone().kernel(kernel).reading(reading))
                    .get(field, &split),
            };
            match value {
                Value::Text(text) if !(is_ascii && field.part().is_some()) => {
                    each(Value::Text(escape::utf8(text).as_bytes()));
                }
                value => each(value),
            }
        }
    }
}

fn one_row(url: Option<&[u8]>, base: Option<Option<&[u8]>>) -> Strings {
    let mut strings = Strings::default();
    strings.push(url);
    base.into_iter().for_each(|base| strings.push_base(base));
    strings
}
