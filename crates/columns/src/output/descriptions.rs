//! pandas and Spark describe their columns in a file's metadata, and take types from there: a
//! nullable integer, an index, an interval. This rewrites those lists for the output's columns.

use arrow_schema::{DataType, Field, Schema};
use serde_json::{Value, json};

use crate::bind::Heading;
use crate::data::Type;
use crate::data::annotation::{PANDAS_KEY, SPARK_KEY};

/// A column of the output, and its name in the input if it has kept its type.
type Origin<'a> = (&'a Field, Option<&'a str>);

/// `schema` with the descriptions that the input's `metadata` has of its columns.
pub(super) fn described(
    schema: &Schema,
    headings: &[Heading],
    metadata: &[(String, String)],
) -> Schema {
    let names = headings.iter().map(|heading| match &heading.cell_type {
        Type::Arrow(field) => Some(field.name().as_str()).filter(|name| !name.is_empty()),
        _ => None,
    });
    let columns: Vec<Origin<'_>> =
        schema.fields().iter().map(|field| &**field).zip(names).collect();
    let mut described = schema.metadata().clone();
    for (key, text) in metadata.iter().filter(|_| columns.iter().any(|(_, name)| name.is_some())) {
        let rewrite = match key.as_str() {
            PANDAS_KEY => for_pandas,
            SPARK_KEY => for_spark,
            _ => continue,
        };
        if let Some(new) = serde_json::from_str(text).ok().and_then(|old| rewrite(old, &columns)) {
            described.insert(key, new.to_string());
        }
    }
    schema.clone().with_metadata(described)
}

/// The entry of `list` whose member `key` is `name`.
fn entry(list: &Value, key: &str, name: Option<&str>) -> Option<Value> {
    let name = name?;
    list.as_array()?.iter().find(|entry| entry[key] == name).cloned()
}

/// pandas infers the columns that are not listed.
fn for_pandas(mut description: Value, columns: &[Origin<'_>]) -> Option<Value> {
    let mut entries = Vec::new();
    for &(field, name) in columns {
        if let Some(mut entry) = entry(&description["columns"], "field_name", name) {
            if name != Some(field.name()) {
                entry["name"] = json!(field.name());
                entry["field_name"] = json!(field.name());
            }
            entries.push(entry);
        }
    }
    // A range index is an object here. It is left out, as it states the number of rows.
    let mut index = description["index_columns"].as_array()?.clone();
    index.retain(|name| entries.iter().any(|entry| entry["field_name"] == *name));
    if entries.len() < columns.len() {
        // This gives the labels' type, and the new labels are strings.
        description["column_indexes"] = json!([]);
    }
    description["index_columns"] = index.into();
    description["columns"] = entries.into();
    Some(description)
}

/// Spark reads only the columns that are listed, so it is `None` if one cannot be.
fn for_spark(description: Value, columns: &[Origin<'_>]) -> Option<Value> {
    let describe = |&(field, name): &Origin<'_>| {
        // A later shard may have given a type to a column of nulls.
        let own = entry(&description["fields"], "name", name).filter(|own| own["type"] != "void");
        let mut entry = own.or_else(|| spark_field(field))?;
        entry["name"] = json!(field.name());
        Some(entry)
    };
    let fields: Vec<_> = columns.iter().map(describe).collect::<Option<_>>()?;
    Some(json!({"type": "struct", "fields": fields}))
}

fn spark_field(field: &Field) -> Option<Value> {
    let spark_type = spark_type(field.data_type())?;
    Some(json!({"name": field.name(), "type": spark_type, "nullable": true, "metadata": {}}))
}

fn spark_type(data_type: &DataType) -> Option<Value> {
    Some(match data_type {
        DataType::Null => json!("void"),
        DataType::Boolean => json!("boolean"),
        DataType::Int8 => json!("byte"),
        DataType::Int16 => json!("short"),
        DataType::Int32 => json!("integer"),
        DataType::Int64 => json!("long"),
        DataType::Float32 => json!("float"),
        DataType::Float64 => json!("double"),
        DataType::Utf8 => json!("string"),
        DataType::Binary => json!("binary"),
        DataType::Date32 => json!("date"),
        DataType::Decimal128(precision, scale) => json!(format!("decimal({precision},{scale})")),
        _ => return None,
    })
}
