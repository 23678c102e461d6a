//! Counts a column's categories before any is written. pandas gives a few categories keys of one
//! byte, which may be too narrow for those of all shards and row groups together.

use std::collections::HashSet;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_schema::{DataType, Field};
use urlslice_batch::schema::ColumnId;

use super::decoder::ArrowFile;
use crate::data::{Column, arrays, nested};

/// The most that narrow keys can number.
const MAX_COUNTED: usize = 1 << 16;

/// For each leaf of a column, the values in its dictionaries.
#[derive(Clone, Default)]
pub(crate) struct Categories(Vec<HashSet<Box<[u8]>>>);

fn has_narrow_keys(leaf: &Field) -> bool {
    matches!(leaf.data_type(), DataType::Dictionary(keys, _) if arrays::is_narrow(keys))
}

impl Categories {
    pub fn may_overflow(column: &Field) -> bool {
        nested::leaves(column).any(has_narrow_keys)
    }

    /// Reads the column, if it has narrow keys. Any damage is left for the run to report.
    pub fn add(&mut self, file: &ArrowFile, id: &ColumnId) {
        let field = file.field(id);
        if !Self::may_overflow(&field) {
            return;
        }
        let leaves = nested::leaves(&field).count();
        self.0.resize_with(leaves.max(self.0.len()), HashSet::new);
        let mut latest: Vec<Option<ArrayRef>> = vec![None; leaves];
        let _ = file.visit_dictionaries(id, &mut |column| {
            let mut states = self.0.iter_mut().zip(&mut latest);
            let _ = nested::map_arrays(column, &field, &mut |array, leaf| {
                if let Some((seen, latest)) = states.next()
                    && has_narrow_keys(leaf)
                    && seen.len() <= MAX_COUNTED
                    && let Some(values) = array.as_any_dictionary_opt().map(|own| own.values())
                    && !latest.as_ref().is_some_and(|own| own.to_data().ptr_eq(&values.to_data()))
                    && let Ok(texts) = Column::Arrow(values.clone()).into_texts()
                {
                    seen.extend(texts.iter().flatten().map(Box::from));
                    *latest = Some(values.clone());
                }
                Ok(array)
            });
        });
    }

    /// The column with wider keys wherever its own cannot number the categories.
    pub fn widen(&self, column: &Field) -> Field {
        let mut counts = self.0.iter().map(HashSet::len);
        nested::map_leaves(column, &mut |leaf| match (leaf.data_type(), counts.next()) {
            (DataType::Dictionary(keys, values), Some(count))
                if count > arrays::key_capacity(keys) =>
            {
                let wider = DataType::Dictionary(DataType::Int32.into(), values.clone());
                leaf.clone().with_data_type(wider)
            }
            _ => leaf.clone(),
        })
    }
}
