//! The schemas of a Parquet output: its own, and the Arrow schema in its metadata.

use arrow_schema::{Schema, SchemaRef};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use parquet::arrow::{ARROW_SCHEMA_META_KEY, encode_arrow_schema};
use parquet::file::metadata::KeyValue;
use parquet::schema::types::TypePtr;

use super::copying::Copying;
use super::types::{root, stored_type};
use crate::data::wide_integers;
use crate::error::Error;
use crate::output::stored_types::declared;

/// The bytes before a message: a marker, and its length.
const MESSAGE_PREFIX_BYTES: usize = 8;

pub(super) struct FileSchema {
    pub root: TypePtr,
    pub metadata: Vec<KeyValue>,
    /// The columns that are encoded rather than copied: as they are in memory, as the library
    /// gets them, and in Parquet.
    pub in_memory: SchemaRef,
    pub encoded: SchemaRef,
    pub encoded_root: TypePtr,
}

impl FileSchema {
    /// Refuses a column that Parquet cannot hold.
    pub fn new(schema: &Schema, copying: Option<&Copying>) -> Result<Self, Error> {
        let (mut fields, mut nodes, mut encoded) = (Vec::new(), Vec::new(), Vec::new());
        for (index, column) in schema.fields().iter().enumerate() {
            let (field, node) = stored_type(column)?;
            let copied = copying.and_then(|copying| copying.stored_type(index));
            encoded.extend(copied.is_none().then_some(index));
            fields.push(field);
            nodes.push(copied.unwrap_or(node));
        }
        let stored = Schema::new_with_metadata(fields, schema.metadata().clone());
        // Readers that know nothing of Arrow's schema find its metadata here.
        let own = schema.metadata().iter().map(|(key, value)| (key.as_str(), value.clone()));
        let metadata = own.chain([(ARROW_SCHEMA_META_KEY, serialized(&stored))]);
        let encoded_nodes = encoded.iter().map(|&index| nodes[index].clone()).collect();
        let of_encoded = |schema: &Schema| schema.project(&encoded).map_err(std::io::Error::other);
        Ok(Self {
            metadata: metadata.map(|(key, value)| KeyValue::new(key.into(), value)).collect(),
            in_memory: of_encoded(schema)?.into(),
            encoded: of_encoded(&stored)?.into(),
            encoded_root: root(encoded_nodes).map_err(std::io::Error::other)?,
            root: root(nodes).map_err(std::io::Error::other)?,
        })
    }
}

fn serialized(schema: &Schema) -> String {
    let text = encode_arrow_schema(&declared(schema));
    let patched = || {
        let mut bytes = BASE64_STANDARD.decode(&text).ok()?;
        let message = bytes.get_mut(MESSAGE_PREFIX_BYTES..)?;
        let schema = arrow_ipc::root_as_message(message).ok()?.header_as_schema()?;
        for (position, byte) in wide_integers::patches_to_write(schema) {
            message[position] = byte;
        }
        Some(BASE64_STANDARD.encode(bytes))
    };
    patched().unwrap_or(text)
}
