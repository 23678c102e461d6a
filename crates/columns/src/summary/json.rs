//! An overview as one JSON object.

use serde_json::{Value, json};
use urlslice_batch::Description;

use super::frequent::Top;
use super::lengths::Lengths;
use super::overview::Overview;

impl Overview {
    /// One JSON object, on one line, as `urlslice summary --json` writes it.
    pub fn to_json(&self) -> String {
        let input = &self.report.input;
        let mut formats = input.descriptions.iter().map(description);
        let first = formats.next().unwrap_or_default();
        let object = json!({
            "format": first["format"],
            "url_column": first["url_column"],
            "columns": first["columns"].as_array().unwrap_or(&Vec::new()),
            "other_formats": formats.collect::<Value>(),
            "rows": input.rows,
            "null": input.null_rows,
            "malformed": input.malformed,
            "invalid": self.invalid,
            "escaped": self.escaped,
            "lengths": self.lengths.as_ref().map(lengths),
            "schemes": top(&self.schemes),
            "domains": top(&self.domains),
            "extensions": top(&self.extensions),
            "query_keys": top(&self.query_keys),
        });
        object.to_string()
    }
}

fn description(Description { format, url_column, columns, .. }: &Description) -> Value {
    json!({ "format": format.to_string(), "url_column": url_column, "columns": columns })
}

fn lengths(Lengths { min, median, mean, p99, max, histogram }: &Lengths) -> Value {
    let classes = histogram
        .iter()
        .map(|(class, count)| json!({ "from": class.start(), "to": class.end(), "count": count }));
    let histogram: Value = classes.collect();
    json!({ "min": min, "median": median, "mean": mean, "p99": p99, "max": max, "histogram": histogram })
}

fn top(Top { values, total, max_error }: &Top) -> Value {
    let values = values.iter().map(|(value, count)| json!({ "value": value, "count": count }));
    let values: Value = values.collect();
    json!({ "top": values, "total": total, "estimated": *max_error > 0, "max_error": max_error })
}
