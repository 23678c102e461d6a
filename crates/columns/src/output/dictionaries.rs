//! Merges dictionaries. An Arrow file has one for a column, and Parquet one for a row group, while
//! each shard and row group of the input brings its own.

use std::collections::HashMap;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, RecordBatch, UInt32Array, make_array, new_empty_array};
use arrow_schema::{ArrowError, DataType, Field, Schema};

use super::record_batch::map_columns;
use crate::data::{Column, Texts, arrays, nested};
use crate::error::Error;

/// Values that no row uses are kept up to this size, since they are a categorical's categories.
/// Beyond it they would fill the memory with the cells of rows that were filtered out.
const MAX_UNUSED_VALUES: usize = 1 << 16;

pub(super) fn is_dictionary(leaf: &Field) -> bool {
    matches!(leaf.data_type(), DataType::Dictionary(..))
}

/// One `T` for each leaf of a schema that is a dictionary, in order.
pub(super) struct EachDictionary<T> {
    schema: Schema,
    leaves: Vec<T>,
}

pub(super) type MergedDictionaries = EachDictionary<MergedDictionary>;

impl MergedDictionaries {
    pub fn new(schema: &Schema) -> Self {
        let leaves = schema.fields().iter().flat_map(|column| nested::leaves(column));
        Self { schema: schema.clone(), leaves: leaves.filter_map(MergedDictionary::new).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.leaves.is_empty()
    }

    /// Adds a batch's values, and puts their keys in the place of each dictionary.
    pub fn take_values(&mut self, batch: &RecordBatch) -> Result<RecordBatch, Error> {
        map_dictionaries(batch, &self.schema, self.leaves.iter_mut(), |array, merged| {
            arrow_cast::cast(&merged.add(&array)?, array.as_any_dictionary().keys().data_type())
        })
    }

    /// The values that those keys stand for.
    pub fn finish(self) -> Result<EachDictionary<ArrayRef>, Error> {
        let leaves = self.leaves.iter().map(MergedDictionary::values).collect::<Result<_, _>>();
        let leaves = leaves.map_err(|error| Error::BadColumn(error.to_string()))?;
        Ok(EachDictionary { schema: self.schema, leaves })
    }
}

impl EachDictionary<ArrayRef> {
    /// Undoes [`take_values`](MergedDictionaries::take_values).
    pub fn with_values(&self, batch: &RecordBatch) -> Result<RecordBatch, Error> {
        map_dictionaries(batch, &self.schema, self.leaves.iter(), |keys, values| {
            let data_type = DataType::Dictionary(
                keys.data_type().clone().into(),
                values.data_type().clone().into(),
            );
            let data = keys.to_data().into_builder().data_type(data_type);
            Ok(make_array(data.child_data(vec![values.to_data()]).build()?))
        })
    }
}

/// Changes each leaf that is a dictionary in `schema`, with the next of `leaves`.
fn map_dictionaries<T>(
    batch: &RecordBatch,
    schema: &Schema,
    mut leaves: impl ExactSizeIterator<Item = T>,
    change: impl Fn(ArrayRef, T) -> Result<ArrayRef, ArrowError>,
) -> Result<RecordBatch, Error> {
    if leaves.len() == 0 {
        return Ok(batch.clone());
    }
    map_columns(batch, schema, |array, column| {
        if !nested::leaves(column).any(is_dictionary) {
            return Ok(array);
        }
        nested::map_arrays(array, column, &mut |array, leaf| match is_dictionary(leaf)
            .then(|| leaves.next())
            .flatten()
        {
            Some(own) => change(array, own),
            None => Ok(array),
        })
    })
}

pub(super) struct MergedDictionary {
    /// The order of the values has a meaning, so all are kept.
    is_ordered: bool,
    /// How many values the column's keys can number.
    capacity: usize,
    value_type: DataType,
    /// The values, in the pieces in which they were added.
    pieces: Vec<ArrayRef>,
    /// Maps each value's text to its key.
    keys: HashMap<Box<[u8]>, u32>,
    latest: Option<InputDictionary>,
}

/// Consecutive blocks usually share this.
struct InputDictionary {
    values: ArrayRef,
    texts: Texts<'static>,
    /// Each value's key in the merged dictionary, once it has one.
    merged_keys: Vec<Option<u32>>,
}

impl MergedDictionary {
    /// `None` if the field is no dictionary.
    pub fn new(field: &Field) -> Option<Self> {
        let DataType::Dictionary(key_type, value_type) = field.data_type() else { return None };
        Some(Self {
            is_ordered: field.dict_is_ordered() == Some(true),
            capacity: arrays::key_capacity(key_type),
            value_type: DataType::clone(value_type),
            pieces: Vec::new(),
            keys: HashMap::new(),
            latest: None,
        })
    }

    /// Adds the values of a dictionary array, and gives each row's key among all values.
    pub fn add(&mut self, array: &dyn Array) -> Result<UInt32Array, ArrowError> {
        let (dictionary, nulls) = (array.as_any_dictionary(), array.logical_nulls());
        let values = dictionary.values();
        if values.is_empty() {
            return Ok(UInt32Array::new_null(array.len()));
        }
        let is_same = |latest: &InputDictionary| latest.values.to_data().ptr_eq(&values.to_data());
        let mut input = match self.latest.take().filter(is_same) {
            Some(latest) => latest,
            None => self.start(values)?,
        };
        let is_valid = |row| nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row));
        let own_keys = dictionary.normalized_keys();
        let used = own_keys.iter().enumerate().filter(|&(row, _)| is_valid(row));
        self.merge(&mut input, used.map(|(_, &key)| key))?;
        let keys = own_keys.iter().map(|&key| input.merged_keys[key].unwrap_or(0)).collect();
        self.latest = Some(input);
        Ok(UInt32Array::new(keys, nulls))
    }

    pub fn values(&self) -> Result<ArrayRef, ArrowError> {
        match &Vec::from_iter(self.pieces.iter().map(|piece| piece as &dyn Array))[..] {
            [] => Ok(new_empty_array(&self.value_type)),
            pieces => arrow_select::concat::concat(pieces),
        }
    }

    fn start(&mut self, values: &ArrayRef) -> Result<InputDictionary, ArrowError> {
        let texts = Column::Arrow(values.clone()).into_texts();
        let mut input = InputDictionary {
            values: values.clone(),
            texts: texts.map_err(|error| ArrowError::ExternalError(error.into()))?,
            merged_keys: vec![None; values.len()],
        };
        if self.is_ordered || self.keys.len() + values.len() <= MAX_UNUSED_VALUES {
            self.merge(&mut input, 0..values.len())?;
        }
        Ok(input)
    }

    /// Gives these values of `input` a key, unless they are null.
    fn merge(
        &mut self,
        input: &mut InputDictionary,
        positions: impl Iterator<Item = usize>,
    ) -> Result<(), ArrowError> {
        let mut added = Vec::new();
        for position in positions {
            if input.merged_keys[position].is_none()
                && let Some(text) = input.texts.get(position)
            {
                let next = self.keys.len() as u32;
                let key = *self.keys.entry(text.into()).or_insert(next);
                added.extend((key == next).then_some(position as u32));
                input.merged_keys[position] = Some(key);
            }
        }
        if self.keys.len() > self.capacity {
            let cause = format!("its keys can number only {} categories", self.capacity);
            return Err(ArrowError::ExternalError(cause.into()));
        }
        if !added.is_empty() {
            self.pieces.push(arrays::own_views(arrays::select(&input.values, &added)));
        }
        Ok(())
    }
}
