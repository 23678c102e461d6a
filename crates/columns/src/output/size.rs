//! Estimates the size of rows in memory, which decides where a row group or a spill ends.

use arrow_array::cast::AsArray;
use arrow_array::{Array, GenericListArray, OffsetSizeTrait};
use arrow_schema::DataType;

const VIEW_BYTES: usize = 16;

/// About the size of an array's own rows. A slice or a view shares buffers with other rows.
pub(super) fn own_bytes(array: &dyn Array) -> usize {
    let of_views = |lengths: &mut dyn Iterator<Item = u32>| {
        lengths.map(|length| length as usize + VIEW_BYTES).sum()
    };
    match array.data_type() {
        DataType::Utf8View => of_views(&mut array.as_string_view().lengths()),
        DataType::BinaryView => of_views(&mut array.as_binary_view().lengths()),
        DataType::Struct(_) => {
            array.as_struct().columns().iter().map(|member| own_bytes(member)).sum()
        }
        DataType::Dictionary(..) => {
            let (keys, values) =
                (array.as_any_dictionary().keys(), array.as_any_dictionary().values());
            let value_bytes = values.get_buffer_memory_size() / values.len().max(1);
            own_bytes(keys) + value_bytes * values.len().min(keys.len())
        }
        DataType::List(_) => items_bytes(array.as_list::<i32>()),
        DataType::LargeList(_) => items_bytes(array.as_list::<i64>()),
        _ => array
            .to_data()
            .get_slice_memory_size()
            .unwrap_or_else(|_| array.get_array_memory_size()),
    }
}

fn items_bytes<O: OffsetSizeTrait>(list: &GenericListArray<O>) -> usize {
    let (first, last) =
        (list.value_offsets()[0].as_usize(), list.value_offsets()[list.len()].as_usize());
    size_of_val(list.value_offsets()) + own_bytes(&list.values().slice(first, last - first))
}
