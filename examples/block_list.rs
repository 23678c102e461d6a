//! Prints the URLs of some files that are not on a block list.
//!
//! `cargo run -p urlslice-examples --bin block-list datasets/samples/blocklist.txt datasets/samples/links.csv`

use std::error::Error;

use urlslice::arrow_array::cast::AsArray;
use urlslice::{Condition, Input, Plan, Reader};

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths = std::env::args().skip(1);
    let list = paths.next().ok_or("name a block list, and then the files to filter")?;
    // The list may be one of names, a hosts file, or an Adblock list.
    let plan = Plan::fields(["url"])?.filter(!Condition::sites([format!("@{list}")])?);

    let mut batches = plan.read(&Reader::new(), paths.map(Input::path))?;
    for batch in &mut batches {
        batch?["url"].as_string::<i32>().iter().flatten().for_each(|url| println!("{url}"));
    }
    for warning in batches.report().iter().flat_map(|report| report.warnings()) {
        eprintln!("warning: {}", warning.message);
    }
    Ok(())
}
