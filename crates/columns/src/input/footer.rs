//! Reads a Parquet footer so that no column's type makes the other columns unreadable.

use std::sync::Arc;

use arrow_schema::{DataType, Field, FieldRef, IntervalUnit, Schema};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions};
use parquet::arrow::{ARROW_SCHEMA_META_KEY, encode_arrow_schema, parquet_to_arrow_schema};
use parquet::basic::{ConvertedType, LogicalType};
use parquet::errors::Result as ParquetResult;
use parquet::file::metadata::{FileMetaData, KeyValue, ParquetMetaData};
use parquet::schema::types::{SchemaDescriptor, Type, TypePtr};

use crate::data::{nested, wide_integers};

/// The Arrow schema that the writer has left in the metadata, if it can be read.
pub(super) fn writers_schema(footer: &ParquetMetaData) -> Option<Schema> {
    let entries = footer.file_metadata().key_value_metadata()?;
    let entry = entries.iter().rfind(|entry| entry.key == ARROW_SCHEMA_META_KEY)?;
    let bytes = BASE64_STANDARD.decode(entry.value.as_ref()?).ok()?;
    // A marker and a length may precede the message.
    let message = bytes.strip_prefix(&[0xff; 4]).map_or(Some(&bytes[..]), |rest| rest.get(4..))?;
    let original = arrow_ipc::root_as_message(message).ok()?.header_as_schema()?;
    let mut patched = message.to_vec();
    for (position, byte) in wide_integers::patches_to_read(original) {
        patched[position] = byte;
    }
    let parsed = arrow_ipc::convert::try_schema_from_flatbuffer_bytes(&patched).ok()?;
    Some(wide_integers::annotated(&parsed, original))
}

/// What the library needs to decode the file, and the names of the columns that it cannot.
///
/// The library drops the months of an INTERVAL, so such a leaf is declared as plain bytes.
pub(super) fn decodable(
    footer: &Arc<ParquetMetaData>,
    hints: Option<&Schema>,
) -> ParquetResult<(ArrowReaderMetadata, Vec<String>)> {
    let own = footer.file_metadata();
    let is_interval = |converted| converted == ConvertedType::INTERVAL;
    if !own.schema_descr().columns().iter().any(|leaf| is_interval(leaf.converted_type()))
        && let Ok(metadata) =
            ArrowReaderMetadata::try_new(footer.clone(), ArrowReaderOptions::new())
    {
        return Ok((metadata, Vec::new()));
    }

    let (mut nodes, mut fields, mut unreadable) = (Vec::new(), Vec::new(), Vec::new());
    for (index, node) in own.schema().get_fields().iter().enumerate() {
        let hint = hints.and_then(|hints| hints.fields().get(index));
        // These two units say which of an interval's parts are in use.
        let is_partial = |leaf: &Field| {
            use IntervalUnit::{DayTime, YearMonth};
            matches!(leaf.data_type(), DataType::Interval(YearMonth | DayTime))
        };
        let keeps_intervals = hint.is_some_and(|hint| nested::leaves(hint).any(is_partial));
        let mut node = stripped(node, &|converted| is_interval(converted) && !keeps_intervals)?;
        let field = field_of(&node, hint).or_else(|_| field_of(&node, None)).or_else(|_| {
            unreadable.push(node.name().to_owned());
            node = stripped(&node, &|_| true)?;
            field_of(&node, None)
        })?;
        // A group without leaves is no column.
        if let Some(field) = field {
            nodes.push(node);
            fields.push(field);
        }
    }

    let schema = descriptor(nodes)?.into();
    let with_hints = |hints: Schema| {
        let mut entries = own.key_value_metadata().cloned().unwrap_or_default();
        entries.retain(|entry| entry.key != ARROW_SCHEMA_META_KEY);
        entries.extend((!hints.fields().is_empty()).then(|| hint_entry(&hints)));
        let (writer, orders) = (own.created_by().map(str::to_owned), own.column_orders().cloned());
        let schema = Arc::clone(&schema);
        let file =
            FileMetaData::new(own.version(), own.num_rows(), writer, Some(entries), schema, orders);
        let footer = ParquetMetaData::new(file, footer.row_groups().to_vec());
        ArrowReaderMetadata::try_new(footer.into(), ArrowReaderOptions::new())
    };
    let metadata = hints.map(|hints| hints.metadata().clone()).unwrap_or_default();
    let hinted = with_hints(Schema::new_with_metadata(fields, metadata));
    Ok((hinted.or_else(|_| with_hints(Schema::empty()))?, unreadable))
}

fn hint_entry(hints: &Schema) -> KeyValue {
    KeyValue::new(ARROW_SCHEMA_META_KEY.into(), encode_arrow_schema(hints))
}

fn descriptor(columns: Vec<TypePtr>) -> ParquetResult<SchemaDescriptor> {
    let root = Type::group_type_builder("schema").with_fields(columns).build()?;
    Ok(SchemaDescriptor::new(root.into()))
}

/// The Arrow field of one column.
fn field_of(node: &TypePtr, hint: Option<&FieldRef>) -> ParquetResult<Option<FieldRef>> {
    let entries = hint.map(|hint| vec![hint_entry(&Schema::new([hint.clone()]))]);
    let schema = parquet_to_arrow_schema(&descriptor(vec![node.clone()])?, entries.as_ref())?;
    Ok(schema.fields().first().cloned())
}

/// The node without the annotations that `is_removed` picks by their converted type.
fn stripped(node: &TypePtr, is_removed: &dyn Fn(ConvertedType) -> bool) -> ParquetResult<TypePtr> {
    let info = node.get_basic_info();
    let members = if node.is_group() { node.get_fields() } else { &[] };
    let members = members.iter().map(|member| stripped(member, is_removed));
    let members = members.collect::<ParquetResult<_>>()?;
    match is_removed(info.converted_type()) {
        true => rebuilt(node, None, ConvertedType::NONE, members),
        false if node.is_primitive() => Ok(node.clone()),
        false => rebuilt(node, info.logical_type_ref().cloned(), info.converted_type(), members),
    }
}

/// The node with other annotations and, if it is a group, other members.
pub(crate) fn rebuilt(
    node: &Type,
    logical: Option<LogicalType>,
    converted: ConvertedType,
    members: Vec<TypePtr>,
) -> ParquetResult<TypePtr> {
    let info = node.get_basic_info();
    let id = info.has_id().then(|| info.id());
    let built = match *node {
        Type::PrimitiveType { physical_type, type_length, .. } => {
            Type::primitive_type_builder(node.name(), physical_type)
                .with_length(type_length)
                .with_repetition(info.repetition())
                .with_logical_type(logical)
                .with_converted_type(converted)
                .with_id(id)
                .build()
        }
        Type::GroupType { .. } => Type::group_type_builder(node.name())
            .with_fields(members)
            .with_repetition(info.repetition())
            .with_logical_type(logical)
            .with_converted_type(converted)
            .with_id(id)
            .build(),
    };
    built.map(Arc::new)
}
