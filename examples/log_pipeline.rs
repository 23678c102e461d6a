//! Counts the domains that refer to a site, from an access log on standard input.
//!
//! `cargo run -p urlslice-examples --bin log-pipeline < datasets/samples/access.log`

use std::cmp::Reverse;
use std::collections::HashMap;
use std::error::Error;
use std::ops::ControlFlow;

use urlslice::{Block, Extractor, Field, Input, Reader};

/// Each worker has its own, so counting takes no lock.
#[derive(Default)]
struct Tally {
    extractor: Extractor,
    counts: HashMap<String, u64>,
}

impl Tally {
    fn add(&mut self, block: &Block<'_>) {
        for url in block.urls().flatten() {
            let Some(domain) = self.extractor.get(&Field::Domain, &url).as_str() else { continue };
            match self.counts.get_mut(domain) {
                Some(count) => *count += 1,
                None => drop(self.counts.insert(domain.to_owned(), 1)),
            }
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let reader = Reader::new().column("referrer");
    let (summary, tallies) =
        reader.run_with([Input::stdin()], Tally::default, Tally::add, ControlFlow::Continue)?;

    let mut totals = HashMap::<String, u64>::new();
    for (domain, count) in tallies.into_iter().flat_map(|tally| tally.counts) {
        *totals.entry(domain).or_default() += count;
    }
    let mut ranking: Vec<_> = totals.into_iter().map(|(name, n)| (Reverse(n), name)).collect();
    ranking.sort();
    for (Reverse(count), domain) in ranking {
        println!("{count}\t{domain}");
    }
    eprintln!("{} records, {} malformed", summary.rows, summary.malformed);
    Ok(())
}
