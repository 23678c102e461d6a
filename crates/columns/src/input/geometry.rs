//! Marks geometries with GeoArrow's extension type, by which readers of Arrow know them.

use arrow_schema::extension::{EXTENSION_TYPE_METADATA_KEY, EXTENSION_TYPE_NAME_KEY};
use arrow_schema::{Field, Schema};
use serde_json::{Map, Value};

/// GeoParquet assumes this where a column names no reference system.
const DEFAULT_CRS: &str = "OGC:CRS84";

/// For a leaf of Parquet's own types. Its `crs` is a name, or PROJJSON.
pub(super) fn of_logical_type(field: Field, crs: Option<&str>, edges: Option<&str>) -> Field {
    let projjson = crs.and_then(|crs| serde_json::from_str(crs).ok()).filter(Value::is_object);
    marked(field, projjson.unwrap_or_else(|| crs.into()), edges)
}

/// The columns that GeoParquet describes in a schema's metadata.
pub(super) struct GeoColumns(Value);

impl GeoColumns {
    pub fn of(schema: &Schema) -> Self {
        let text = schema.metadata().get("geo");
        Self(text.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default())
    }

    pub fn mark(&self, column: Field) -> Field {
        let entry = &self.0["columns"][column.name()];
        if entry["encoding"] != "WKB" {
            return column;
        }
        let crs = entry.get("crs").cloned().unwrap_or_else(|| DEFAULT_CRS.into());
        marked(column, crs, entry["edges"].as_str().filter(|&edges| edges != "planar"))
    }
}

fn marked(mut field: Field, crs: Value, edges: Option<&str>) -> Field {
    if field.extension_type_name().is_none() {
        let members = [("crs", crs), ("edges", edges.into())].into_iter();
        let members = members.filter(|(_, value)| !value.is_null());
        let parameters = Map::from_iter(members.map(|(key, value)| (key.to_owned(), value)));
        let metadata = field.metadata_mut();
        metadata.insert(EXTENSION_TYPE_NAME_KEY, "geoarrow.wkb");
        metadata.insert(EXTENSION_TYPE_METADATA_KEY, Value::from(parameters).to_string());
    }
    field
}
