//! Derives columns from an Arrow array of URLs, as a DataFusion function would.
//!
//! `cargo run -p urlslice-examples --bin arrow-pipeline`

use urlslice::arrow_array::StringArray;
use urlslice::arrow_array::cast::AsArray;
use urlslice::arrow_array::types::Int32Type;
use urlslice::{Error, Plan};

fn main() -> Result<(), Error> {
    // Prepare a plan once. It serves any number of arrays, on any threads.
    let plan = Plan::fields(["domain", "effective_port", "param:q"])?.prepare()?;

    let urls = StringArray::from(vec![
        Some("https://shop.example.co.uk/search?q=winter+boots"),
        None,
        Some("example.org:8080/status"),
    ]);
    let batch = plan.apply(&urls)?;

    let domains = batch["domain"].as_string::<i32>();
    let ports = batch["effective_port"].as_primitive::<Int32Type>();
    let searches = batch["param:q"].as_string::<i32>();
    for ((domain, port), search) in domains.iter().zip(ports).zip(searches) {
        println!("{domain:?} {port:?} {search:?}");
    }
    Ok(())
}
