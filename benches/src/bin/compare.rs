//! Times all contenders side by side, and prints tab-separated rows for `scripts/bench`.
//!
//! Optional arguments keep only the corpora and the contenders whose names contain them. `|`
//! separates alternatives and `$` stands for the end of a name, as in `compare mix 'avx2$|oxiri'`.

use std::time::{Duration, Instant};

use urlslice_benches::Contender;
use urlslice_benches::corpus::Corpus;

/// Contenders take turns, so that a noisy moment costs each of them one round at most.
const ROUNDS: usize = 15;

/// A contender on a corpus, with its answer and its best time so far.
struct Entry<'a> {
    corpus: &'a Corpus,
    contender: Contender<'a>,
    sum: u64,
    best: Duration,
}

fn is_chosen(name: &str, filter: &str) -> bool {
    filter.split('|').any(|wanted| format!("{name}$").contains(wanted))
}

fn main() {
    let mut filters = std::env::args().skip(1);
    let (corpora, names) = (filters.next().unwrap_or_default(), filters.next().unwrap_or_default());
    let all = Corpus::all();
    let mut entries = Vec::new();
    for corpus in all.iter().filter(|corpus| is_chosen(corpus.name, &corpora)) {
        let contenders = urlslice_benches::contenders(corpus);
        for mut contender in
            contenders.into_iter().filter(|contender| is_chosen(&contender.name, &names))
        {
            let sum = (contender.run)();
            entries.push(Entry { corpus, contender, sum, best: Duration::MAX });
        }
    }
    for _ in 0..ROUNDS {
        for Entry { contender, sum, best, .. } in &mut entries {
            // An untimed pass gives every contender the corpus in the same level of cache.
            (contender.run)();
            let start = Instant::now();
            assert_eq!((contender.run)(), *sum, "{} changed its answer", contender.name);
            *best = start.elapsed().min(*best);
        }
    }
    println!("corpus\tcontender\tns_per_url\tgb_per_s");
    for Entry { corpus, contender, best, .. } in entries {
        let nanos = best.as_secs_f64() * 1e9;
        let (per_url, rate) =
            (nanos / corpus.ranges.len() as f64, corpus.text.len() as f64 / nanos);
        println!("{}\t{}\t{per_url:.3}\t{rate:.3}", corpus.name, contender.name);
    }
}
