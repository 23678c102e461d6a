//! Whether two shards' columns hold the same kind of value, however their writers have laid it out.

use arrow_schema::{DataType, Field, FieldRef};

/// `own`, widened so that `other`'s values can be cast to it without loss.
pub(crate) fn common_field(own: &Field, other: &Field) -> Option<FieldRef> {
    let data_type = common_type(own.data_type(), other.data_type())?;
    Some(
        own.clone()
            .with_data_type(data_type)
            .with_nullable(own.is_nullable() || other.is_nullable())
            .into(),
    )
}

fn common_type(own: &DataType, other: &DataType) -> Option<DataType> {
    use DataType::{
        Binary, BinaryView, Dictionary, LargeBinary, LargeList, LargeUtf8, List, Map, Null, Struct,
        Utf8, Utf8View,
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
        (List(item), List(other) | LargeList(other)) => List(common_field(item, other)?),
        (LargeList(item), List(other) | LargeList(other)) => LargeList(common_field(item, other)?),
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
