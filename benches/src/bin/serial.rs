//! Measures the share of a run that more threads cannot divide, and prints it as a table.
//!
//! usage: serial FOLDER_OF_INPUTS

use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use urlslice_batch::{Input, Reader};
use urlslice_columns::{Output, OutputFormat, Plan};

const ROUNDS: usize = 7;
const BLOCK_BYTES: usize = 256 << 10;

/// A file that adds up the time spent in writing to it.
struct TimedFile {
    file: File,
    millis: f64,
}

impl Write for TimedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let start = Instant::now();
        let written = self.file.write(bytes);
        self.millis += millis_since(start);
        written
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn millis_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}

fn least(mut job: impl FnMut()) -> f64 {
    let once = |_| {
        let start = Instant::now();
        job();
        millis_since(start)
    };
    (0..ROUNDS).map(once).fold(f64::INFINITY, f64::min)
}

/// The milliseconds that a run took.
struct Timing {
    total: f64,
    writing: f64,
}

/// Times the best of several runs.
fn run(plan: &Plan, threads: usize, input: &Path, output: &Path) -> Timing {
    let once = |_| {
        let mut sink = TimedFile { file: File::create(output).expect("writable"), millis: 0.0 };
        let (start, reader) = (Instant::now(), Reader::new().block_bytes(BLOCK_BYTES));
        let (plan, format) = (plan.clone().threads(threads), Output::new(OutputFormat::Tsv));
        plan.write(&reader, [Input::path(input)], &format, &mut sink).expect("readable");
        Timing { total: millis_since(start), writing: sink.millis }
    };
    (0..ROUNDS).map(once).min_by(|a, b| a.total.total_cmp(&b.total)).expect("there are rounds")
}

/// Handing out and ordering a block costs at most what all work on a tiny block does.
fn millis_per_block(input: &Path) -> f64 {
    let (reader, mut blocks) = (Reader::new().threads(1).block_bytes(64), 0);
    let millis = least(|| {
        blocks = 0;
        let count = |()| {
            blocks += 1;
            ControlFlow::Continue(())
        };
        reader.run([Input::path(input)], |_| (), count).expect("readable");
    });
    millis / f64::from(blocks)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name the folder of inputs")?);
    let [mix, big, zipped, file] =
        ["mix.txt", "big-mix.txt", "big-mix.txt.gz", "serial.tsv"].map(|name| folder.join(name));
    let null = Path::new("/dev/null");
    let ordering = millis_per_block(&mix) * big.metadata()?.len() as f64 / BLOCK_BYTES as f64;

    let (hosts, count) = (Plan::fields(["host"])?, Plan::count(["host"])?.top(20));
    let six = Plan::fields(["scheme", "host", "port", "path", "query", "fragment"])?;
    // The mix has the big mix's hosts, so counting it takes longer than merging their tallies.
    let merging = run(&count, 2, &mix, null).total;
    let inflating = least(|| {
        let mut text = flate2::read::MultiGzDecoder::new(File::open(&zipped).expect("readable"));
        let mut block = vec![0; BLOCK_BYTES];
        while io::Read::read(&mut text, &mut block).expect("gzip") > 0 {}
    });

    println!("\n### Serial share\n");
    println!("| job | one thread, ms | serial, ms | share | more threads stop paying at |");
    println!("|---|--:|--:|--:|--:|");
    for (name, plan, input, output, other) in [
        ("hosts to /dev/null", &hosts, &big, null, 0.0),
        ("six parts to a TSV file", &six, &big, &file, 0.0),
        ("top hosts", &count, &big, null, merging),
        ("hosts of one gzip file", &hosts, &zipped, null, inflating),
    ] {
        let Timing { total, writing } = run(plan, 1, input, output);
        let serial = ordering + writing + other;
        let (share, threads) = (100.0 * serial / total, (total / serial).ceil());
        println!("| {name} | {total:.0} | {serial:.1} | {share:.0}% | {threads} |");
    }
    Ok(fs::remove_file(file)?)
}
