//! Every contender on every corpus, with criterion's statistics.

use std::time::Duration;

use criterion::{Criterion, Throughput};
use urlslice_benches::corpus::Corpus;

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    for corpus in &Corpus::all() {
        let mut group = criterion.benchmark_group(corpus.name);
        group.throughput(Throughput::Bytes(corpus.text.len() as u64));
        for mut contender in urlslice_benches::contenders(corpus) {
            group.bench_function(&contender.name, |bencher| bencher.iter(&mut contender.run));
        }
    }
    criterion.final_summary();
}
