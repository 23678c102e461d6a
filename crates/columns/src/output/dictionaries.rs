//! An Arrow file has one dictionary for a column, which may only grow. Shards and row groups each
//! have their own, so their values are added to that one.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, DictionaryArray, Int64Array, RecordBatch};
use arrow_schema::{ArrowError, DataType};

use crate::data::{Column, arrays};
use crate::error::Error;

#[derive(Default)]
pub(super) struct Dictionaries(HashMap<usize, FileDictionary>);

struct FileDictionary {
    values: ArrayRef,
    /// Maps each value's text to its index. It is built when a second dictionary arrives.
    keys: Option<HashMap<Option<Vec<u8>>, i64>>,
}

impl Dictionaries {
    pub fn continue_in(&mut self, batch: RecordBatch) -> Result<RecordBatch, Error> {
        let (schema, mut columns, _) = batch.into_parts();
        for (index, column) in columns.iter_mut().enumerate() {
            if let Some(own) = column.as_any_dictionary_opt() {
                let first = || FileDictionary { values: own.values().clone(), keys: None };
                *column = self.0.entry(index).or_insert_with(first).continue_in(column)?;
            }
        }
        RecordBatch::try_new(schema, columns).map_err(unfit)
    }
}

impl FileDictionary {
    fn continue_in(&mut self, column: &ArrayRef) -> Result<ArrayRef, Error> {
        let own = column.as_any_dictionary();
        if own.values().to_data().ptr_eq(&self.values.to_data()) {
            return Ok(column.clone());
        }
        let texts_of = |values: &ArrayRef| Column::Arrow(values.clone()).into_texts();
        let keys = match &mut self.keys {
            Some(keys) => keys,
            none => none.insert(
                texts_of(&self.values)?.iter().map(|text| text.map(Vec::from)).zip(0..).collect(),
            ),
        };
        let (mut added, mut new_keys) = (Vec::new(), Vec::new());
        for (text, position) in texts_of(own.values())?.iter().zip(0..) {
            new_keys.push(*keys.entry(text.map(Vec::from)).or_insert_with(|| {
                added.push(position);
                (self.values.len() + added.len() - 1) as i64
            }));
        }
        if !added.is_empty() {
            let added = arrays::select(own.values(), &added);
            self.values = arrow_select::concat::concat(&[&self.values, &added]).map_err(unfit)?;
        }
        let new_keys: ArrayRef = Arc::new(Int64Array::from(new_keys));
        let rows = arrays::cast(&own.with_values(new_keys), &DataType::Int64)?;
        let wide = DictionaryArray::try_new(
            rows.as_primitive::<arrow_array::types::Int64Type>().clone(),
            self.values.clone(),
        );
        arrays::cast(&(Arc::new(wide.map_err(unfit)?) as ArrayRef), column.data_type())
    }
}

fn unfit(error: ArrowError) -> Error {
    Error::BadColumn(format!("the dictionaries of a column cannot be joined: {error}"))
}
