//! Whether two shards' columns hold the same kind of value, however their writers have laid it out.

use arrow_schema::{DataType, Field, FieldRef};

use crate::data::annotation::type_metadata;
use crate::data::nested;

/// `own`, widened so that `other`'s values can be cast to it without loss. With `is_exact`, they
/// must also agree in what their metadata says of the type, such as an extension's name.
pub(crate) fn common_field(own: &Field, other: &Field, is_exact: bool) -> Option<FieldRef> {
    let data_type = common_type(own.data_type(), other.data_type(), is_exact)?;
    let typed = match (own.data_type(), other.data_type()) {
        (DataType::Null, _) => other.clone().with_name(own.name()),
        (_, DataType::Null) => own.clone(),
        _ if is_exact && !type_metadata(own).eq(type_metadata(other)) => return None,
        _ => own.clone(),
    };
    let is_nullable = own.is_nullable() || other.is_nullable();
    Some(typed.with_data_type(data_type).with_nullable(is_nullable).into())
}

/// The type for a message, with what the metadata says of it.
pub(crate) fn type_name(field: &Field) -> String {
    const MAX_CHARS: usize = 40;
    let notes = nested::descendants(field).into_iter().flat_map(type_metadata);
    let notes = notes.map(|(_, note)| format!(" ({note:.MAX_CHARS$})"));
    [field.data_type().to_string()].into_iter().chain(notes).collect()
}

fn common_type(own: &DataType, other: &DataType, is_exact: bool) -> Option<DataType> {
    let common_type = |own, other| common_type(own, other, is_exact);
    let common_field = |own, other| common_field(own, other, is_exact);
    use DataType::{
        Binary, BinaryView, Date32, Date64, Dictionary, FixedSizeList, LargeBinary, LargeList,
        LargeListView, LargeUtf8, List, ListView, Map, Null, Struct, Utf8, Utf8View,
    };
    Some(match (own, other) {
        _ if own == other => own.clone(),
        // A shard whose values are all null may not know their type.
        (Null, known) | (known, Null) => known.clone(),
        (Dictionary(_, values), Dictionary(_, others)) => {
            Dictionary(DataType::Int32.into(), common_type(values, others)?.into())
        }
        (Dictionary(_, values), _) => common_type(values, other)?,
        (_, Dictionary(_, values)) => common_type(own, values)?,
        (Utf8 | LargeUtf8 | Utf8View, Utf8 | LargeUtf8 | Utf8View)
        | (Binary | LargeBinary | BinaryView, Binary | LargeBinary | BinaryView) => own.clone(),
        // pyarrow reads its `date64` back from Parquet as `date32`.
        (Date32, Date64) | (Date64, Date32) => Date64,
        (List(item), List(other) | LargeList(other)) => List(common_field(item, other)?),
        (LargeList(item), List(other) | LargeList(other)) => LargeList(common_field(item, other)?),
        (ListView(item), ListView(other)) => ListView(common_field(item, other)?),
        (LargeListView(item), LargeListView(other)) => LargeListView(common_field(item, other)?),
        (FixedSizeList(item, length), FixedSizeList(other, others)) if length == others => {
            FixedSizeList(common_field(item, other)?, *length)
        }
        (Map(entry, is_sorted), Map(other, _)) => Map(common_field(entry, other)?, *is_sorted),
        (Struct(members), Struct(others))
            if members
                .iter()
                .map(|member| member.name())
                .eq(others.iter().map(|other| other.name())) =>
        {
            let pairs = members.iter().zip(others);
            Struct(pairs.map(|(member, other)| common_field(member, other)).collect::<Option<_>>()?)
        }
        _ => return None,
    })
}
