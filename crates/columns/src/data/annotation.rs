//! Types that an Arrow data type alone cannot express. They travel in metadata.

use arrow_schema::Field;
use arrow_schema::extension::{EXTENSION_TYPE_METADATA_KEY, EXTENSION_TYPE_NAME_KEY};

/// Names a type for which Arrow has no canonical extension.
pub(crate) const TYPE_KEY: &str = "urlslice.type";

/// The parameters of a geometry or geography, as Parquet has them.
#[cfg(feature = "parquet")]
pub(crate) const CRS_KEY: &str = "urlslice.crs";
#[cfg(feature = "parquet")]
pub(crate) const EDGES_KEY: &str = "urlslice.edges";

/// The keys of a schema's metadata under which pandas and Spark describe its columns.
pub(crate) const PANDAS_KEY: &str = "pandas";
pub(crate) const SPARK_KEY: &str = "org.apache.spark.sql.parquet.row.metadata";

/// The start of the keys under which Polars lists the values of an Enum.
pub(crate) const ENUM_VALUES_KEY: &str = "_PL_ENUM_VALUES";

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Annotation {
    Uuid,
    Json,
    Variant,
    Bson,
    Enum,
    File,
    Geometry,
    Geography,
    /// Parquet's INTERVAL: months, days and whole milliseconds.
    Interval,
    /// DuckDB's time of day with a zone, which it stores in UTC.
    TimeTz,
    /// Spark's INT96 timestamp. It states no zone, and is in UTC.
    Instant,
    /// The 128-bit integers of Polars, which are decimals in memory.
    Int128,
    UInt128,
    /// A Parquet column that the library cannot decode.
    Unreadable,
}

const ENTRIES: [(Annotation, &str, &str); 14] = [
    (Annotation::Uuid, EXTENSION_TYPE_NAME_KEY, "arrow.uuid"),
    (Annotation::Json, EXTENSION_TYPE_NAME_KEY, "arrow.json"),
    (Annotation::Variant, EXTENSION_TYPE_NAME_KEY, "arrow.parquet.variant"),
    (Annotation::Bson, TYPE_KEY, "BSON"),
    (Annotation::Enum, TYPE_KEY, "ENUM"),
    (Annotation::File, TYPE_KEY, "FILE"),
    (Annotation::Geometry, TYPE_KEY, "GEOMETRY"),
    (Annotation::Geography, TYPE_KEY, "GEOGRAPHY"),
    (Annotation::Interval, TYPE_KEY, "INTERVAL"),
    (Annotation::TimeTz, TYPE_KEY, "TIMETZ"),
    (Annotation::Instant, TYPE_KEY, "INT96 in UTC"),
    (Annotation::Int128, TYPE_KEY, "Int128"),
    (Annotation::UInt128, TYPE_KEY, "UInt128"),
    (Annotation::Unreadable, TYPE_KEY, "unreadable"),
];

impl Annotation {
    pub fn of(field: &Field) -> Option<Self> {
        let is_set = |key, name| field.metadata().get(key).is_some_and(|own| own == name);
        ENTRIES.iter().find(|(_, key, name)| is_set(key, name)).map(|entry| entry.0)
    }

    /// A field that is of another extension type already stays so.
    pub fn mark(self, mut field: Field) -> Field {
        for (_, key, name) in ENTRIES.into_iter().filter(|entry| entry.0 == self) {
            if key == TYPE_KEY {
                field.metadata_mut().insert(key, name);
            } else if field.extension_type_name().is_none() {
                field.metadata_mut().extend([(key, name), (EXTENSION_TYPE_METADATA_KEY, "")]);
            }
        }
        field
    }
}

/// The metadata that is part of a field's type.
pub(crate) fn type_metadata(field: &Field) -> impl Iterator<Item = (&String, &String)> {
    const PREFIXES: [&str; 3] = ["ARROW:extension:", "urlslice.", ENUM_VALUES_KEY];
    field.metadata().iter().filter(|(key, value)| {
        !value.is_empty() && PREFIXES.iter().any(|prefix| key.starts_with(prefix))
    })
}
