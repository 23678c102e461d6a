//! Plans, through their public API.

#[cfg(feature = "parquet")]
mod arrow;
#[cfg(feature = "parquet")]
mod binding;
mod conditions;
mod editing;
mod independence;
mod links;
#[cfg(feature = "parquet")]
mod nested;
mod plans;
mod rewrites;
mod round_trip;
mod sites;
mod spec;
#[cfg(all(feature = "arrow", feature = "browser"))]
mod standard;
mod text;
mod whole_rows;

use urlslice_batch::{Input, Reader};
use urlslice_columns::{Output, OutputFormat, Plan};

fn fields(list: &str) -> Plan {
    Plan::fields(list.split(',')).unwrap()
}

/// Checks that blocks and threads make no difference.
fn write(plan: &Plan, output: &Output, text: impl AsRef<[u8]>) -> Vec<u8> {
    let [whole, pieces] =
        [Reader::new().threads(1), Reader::new().threads(3).block_bytes(40)].map(|reader| {
            let mut out = Vec::new();
            plan.write(&reader, [Input::bytes("input", text.as_ref())], output, &mut out).unwrap();
            out
        });
    assert!(whole == pieces);
    whole
}

/// Rows with spaces between their cells, and `~` for null.
fn rows(plan: &Plan, text: &str) -> Vec<String> {
    let tsv = write(plan, &Output::new(OutputFormat::Tsv).header(false).null("~"), text);
    String::from_utf8_lossy(&tsv).lines().map(|row| row.replace('\t', " ")).collect()
}

fn warnings(plan: &Plan, text: &str) -> Vec<String> {
    let (input, output) = (Input::bytes("input", text), Output::new(OutputFormat::Tsv));
    let report = plan.write(&Reader::new(), [input], &output, std::io::sink()).unwrap();
    report.warnings().iter().map(|warning| warning.message.to_string()).collect()
}
