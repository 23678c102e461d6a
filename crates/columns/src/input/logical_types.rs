//! Notes in a Parquet file's Arrow schema the logical types that the library leaves out of it.

use std::collections::HashMap;

use arrow_schema::{DataType, Field, IntervalUnit, Schema};
use parquet::basic::{
    ConvertedType, EdgeInterpolationAlgorithm, LogicalType, Type as PhysicalType,
};
use parquet::file::metadata::FileMetaData;
use parquet::schema::types::{ColumnDescriptor, Type};

use super::geometry::{self, GeoColumns};
use crate::data::annotation::{Annotation, CRS_KEY, EDGES_KEY};
use crate::data::{nested, wide_integers};

pub(crate) const EDGE_ALGORITHMS: [(EdgeInterpolationAlgorithm, &str); 5] = [
    (EdgeInterpolationAlgorithm::SPHERICAL, "spherical"),
    (EdgeInterpolationAlgorithm::VINCENTY, "vincenty"),
    (EdgeInterpolationAlgorithm::THOMAS, "thomas"),
    (EdgeInterpolationAlgorithm::ANDOYER, "andoyer"),
    (EdgeInterpolationAlgorithm::KARNEY, "karney"),
];

/// The library writes a time of day as adjusted to UTC if its field has this key.
const ADJUSTED_KEY: &str = "adjusted_to_utc";

/// `decoded` is the schema that the library makes of `file`.
pub(super) fn annotated(decoded: &Schema, file: &FileMetaData, unreadable: &[String]) -> Schema {
    let mut walk = Walk {
        file,
        is_from_spark: decoded.metadata().keys().any(|key| key.starts_with("org.apache.spark.")),
        groups: HashMap::new(),
        next_leaf: 0,
    };
    find_groups(file.schema(), &mut 0, &mut walk.groups);
    let geo_columns = GeoColumns::of(decoded);
    let fields = decoded.fields().iter().map(|column| {
        let field = walk.annotate(column);
        match unreadable.contains(column.name()) {
            true => {
                nested::map_leaves(column, &mut |leaf| Annotation::Unreadable.mark(leaf.clone()))
            }
            false => geo_columns.mark(field),
        }
    });
    Schema::new_with_metadata(fields.collect::<Vec<_>>(), decoded.metadata().clone())
}

/// The annotated groups, by their first leaf and their name.
type Groups<'a> = HashMap<(usize, &'a str), Annotation>;

fn find_groups<'a>(node: &'a Type, next_leaf: &mut usize, groups: &mut Groups<'a>) {
    if node.is_primitive() {
        *next_leaf += 1;
        return;
    }
    let annotation = match node.get_basic_info().logical_type_ref() {
        Some(LogicalType::Variant(_)) => Some(Annotation::Variant),
        Some(LogicalType::File) => Some(Annotation::File),
        _ => None,
    };
    groups.extend(annotation.map(|annotation| ((*next_leaf, node.name()), annotation)));
    node.get_fields().iter().for_each(|member| find_groups(member, next_leaf, groups));
}

struct Walk<'a> {
    file: &'a FileMetaData,
    is_from_spark: bool,
    groups: Groups<'a>,
    next_leaf: usize,
}

impl Walk<'_> {
    fn annotate(&mut self, field: &Field) -> Field {
        let (first_leaf, children) = (self.next_leaf, nested::children(field.data_type()));
        if children.is_empty() {
            self.next_leaf += 1;
            return self.annotate_leaf(field.clone(), &self.file.schema_descr().column(first_leaf));
        }
        let data_type = nested::map_children(field.data_type(), |child| self.annotate(child));
        // A struct around a variant may have its name, but then lacks the variant's member.
        let has_metadata = children.iter().any(|child| child.name() == "metadata");
        let is_struct = matches!(data_type, DataType::Struct(_));
        let field = field.clone().with_data_type(data_type);
        match self.groups.get(&(first_leaf, field.name())).filter(|_| is_struct) {
            Some(&own) if has_metadata || own != Annotation::Variant => own.mark(field),
            _ => field,
        }
    }

    fn annotate_leaf(&self, mut field: Field, leaf: &ColumnDescriptor) -> Field {
        let mut note = |key: &str, value: Option<&str>| {
            field.metadata_mut().extend(value.map(|value| (key, value)));
        };
        let annotation = match (leaf.logical_type_ref(), leaf.converted_type()) {
            (Some(LogicalType::Uuid), _) => Annotation::Uuid,
            (_, ConvertedType::JSON) => Annotation::Json,
            (_, ConvertedType::BSON) => Annotation::Bson,
            (_, ConvertedType::ENUM) => Annotation::Enum,
            (Some(LogicalType::Geometry(own)), _) => {
                note(CRS_KEY, own.crs.as_deref());
                field = geometry::of_logical_type(field, own.crs.as_deref(), None);
                Annotation::Geometry
            }
            (Some(LogicalType::Geography(own)), _) => {
                let edges = EDGE_ALGORITHMS.iter().find(|known| Some(known.0) == own.algorithm());
                let edges = edges.map(|&(_, name)| name);
                note(CRS_KEY, own.crs.as_deref());
                note(EDGES_KEY, edges);
                field = geometry::of_logical_type(field, own.crs.as_deref(), edges);
                Annotation::Geography
            }
            (Some(LogicalType::Time(time)), _) if time.is_adjusted_to_u_t_c => {
                note(ADJUSTED_KEY, Some(""));
                // Other writers set the flag on times that have no zone.
                if !self.file.created_by().is_some_and(|writer| writer.starts_with("DuckDB")) {
                    return field;
                }
                Annotation::TimeTz
            }
            (_, ConvertedType::INTERVAL) if *field.data_type() == DataType::FixedSizeBinary(12) => {
                field.set_data_type(DataType::Interval(IntervalUnit::MonthDayNano));
                Annotation::Interval
            }
            _ if leaf.physical_type() == PhysicalType::INT96 && self.is_from_spark => {
                Annotation::Instant
            }
            _ => return wide_integers::in_memory(&field),
        };
        annotation.mark(field)
    }
}
