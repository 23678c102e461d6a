//! Walks the leaves of nested Arrow fields and arrays. A dictionary counts as one leaf.

use arrow_array::{Array, ArrayRef, make_array};
use arrow_schema::{ArrowError, DataType, Field, FieldRef};

/// The fields directly inside a type, in the order of an array's children.
pub(crate) fn children(data_type: &DataType) -> Vec<&FieldRef> {
    match data_type {
        DataType::Struct(members) => members.iter().collect(),
        DataType::Union(members, _) => members.iter().map(|(_, member)| member).collect(),
        DataType::RunEndEncoded(ends, values) => vec![ends, values],
        DataType::List(item)
        | DataType::LargeList(item)
        | DataType::ListView(item)
        | DataType::LargeListView(item)
        | DataType::FixedSizeList(item, _)
        | DataType::Map(item, _) => vec![item],
        _ => Vec::new(),
    }
}

/// The same type with each of its [`children`] replaced.
pub(crate) fn map_children(
    data_type: &DataType,
    mut change: impl FnMut(&FieldRef) -> Field,
) -> DataType {
    let mut change = |field: &FieldRef| FieldRef::new(change(field));
    match data_type {
        DataType::Struct(members) => DataType::Struct(members.iter().map(change).collect()),
        DataType::Union(members, mode) => DataType::Union(
            members.iter().map(|(id, member)| (id, change(member))).collect(),
            *mode,
        ),
        DataType::RunEndEncoded(ends, values) => {
            DataType::RunEndEncoded(change(ends), change(values))
        }
        DataType::List(item) => DataType::List(change(item)),
        DataType::LargeList(item) => DataType::LargeList(change(item)),
        DataType::ListView(item) => DataType::ListView(change(item)),
        DataType::LargeListView(item) => DataType::LargeListView(change(item)),
        DataType::FixedSizeList(item, length) => DataType::FixedSizeList(change(item), *length),
        DataType::Map(entry, is_sorted) => DataType::Map(change(entry), *is_sorted),
        leaf => leaf.clone(),
    }
}

/// The field and all fields inside it, each before its children.
pub(crate) fn descendants(field: &Field) -> Vec<&Field> {
    let inside = children(field.data_type()).into_iter().flat_map(|child| descendants(child));
    [field].into_iter().chain(inside).collect()
}

pub(crate) fn leaves(field: &Field) -> impl Iterator<Item = &Field> {
    descendants(field).into_iter().filter(|field| children(field.data_type()).is_empty())
}

/// The same field with each leaf replaced, in order.
pub(crate) fn map_leaves(field: &Field, change: &mut dyn FnMut(&Field) -> Field) -> Field {
    if children(field.data_type()).is_empty() {
        return change(field);
    }
    field.clone().with_data_type(map_children(field.data_type(), |child| map_leaves(child, change)))
}

/// Replaces an array. It also gets the array's field.
type ChangeArray<'a> = dyn FnMut(ArrayRef, &Field) -> Result<ArrayRef, ArrowError> + 'a;

/// The same array with each leaf replaced, in order. `field` is nested as the array is, though
/// its leaves may have other types.
pub(crate) fn map_arrays(
    array: ArrayRef,
    field: &Field,
    change: &mut ChangeArray<'_>,
) -> Result<ArrayRef, ArrowError> {
    if children(field.data_type()).is_empty() {
        return change(array, field);
    }
    map_child_arrays(array, field, &mut |child, field| map_arrays(child, field, change))
}

/// The same array with each of its children replaced.
pub(crate) fn map_child_arrays(
    array: ArrayRef,
    field: &Field,
    change: &mut ChangeArray<'_>,
) -> Result<ArrayRef, ArrowError> {
    let fields = children(field.data_type());
    if fields.is_empty() {
        return Ok(array);
    }
    let (data, mut changed) = (array.to_data(), Vec::new());
    for (child, field) in data.child_data().iter().zip(fields) {
        changed.push(change(make_array(child.clone()), field)?.to_data());
    }
    let mut types = changed.iter().map(|child| child.data_type().clone());
    let data_type = map_children(data.data_type(), |child| {
        Field::clone(child).with_data_type(types.next().unwrap_or(DataType::Null))
    });
    Ok(make_array(data.into_builder().data_type(data_type).child_data(changed).build()?))
}
