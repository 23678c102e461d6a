//! Measures what a row costs in small and in large batches, and prints it as a table.
//!
//! usage: batches FOLDER_OF_INPUTS

use std::error::Error;
use std::fs::File;
use std::hint::black_box;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::Instant;

use arrow_array::StringArray;
use urlslice_batch::Reader;
use urlslice_columns::Plan;

const SIZES: [usize; 2] = [64, 8192];
const ROWS: usize = 8 * SIZES[1];
const ROUNDS: usize = 30;

fn first_lines(path: &Path) -> std::io::Result<Vec<String>> {
    let lines = BufReader::new(File::open(path)?).split(b'\n').take(ROWS);
    lines.map(|line| Ok(String::from_utf8_lossy(&line?).into_owned())).collect()
}

/// The two sizes take turns, so that a noisy moment costs each one round at most.
fn print_row<B>(job: &str, batches: &[Vec<B>; 2], mut work: impl FnMut(&B)) {
    let mut best = [f64::INFINITY; 2];
    for _ in 0..ROUNDS {
        for (best, batches) in best.iter_mut().zip(batches) {
            let start = Instant::now();
            batches.iter().for_each(&mut work);
            *best = best.min(start.elapsed().as_secs_f64() * 1e9 / ROWS as f64);
        }
    }
    let [small, large] = best;
    println!("| {job} | {small:.1} | {large:.1} | {:.2}x |", small / large);
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name the folder of inputs")?);
    let (log, urls) =
        (first_lines(&folder.join("big.log"))?, first_lines(&folder.join("big-long-mix.txt"))?);
    let messages = SIZES.map(|size| {
        log.chunks(size).map(|lines| lines.join("\n").into_bytes()).collect::<Vec<_>>()
    });
    let arrays = SIZES.map(|size| urls.chunks(size).map(StringArray::from_iter_values).collect());

    println!("\n### Small batches\n");
    println!("| job | ns a row in batches of 64 | of 8,192 | ratio |\n|---|--:|--:|--:|");
    let sample = &messages[0][0];
    let mut parser = Reader::new().line_parser(sample)?;
    print_row("log lines to rows", &messages, |lines| {
        _ = black_box(parser.parse(lines).expect("a log").len())
    });
    let (mut parser, plan) =
        Plan::select(["status", "path"]).prepare_lines(&Reader::new(), sample)?;
    print_row("log lines to `status,path`", &messages, |lines| {
        black_box(plan.apply_block(&parser.parse(lines).expect("a log")).expect("small"));
    });
    for names in ["host", "domain", "scheme,host,path,query,param:id"] {
        let plan = Plan::fields(names.split(','))?.prepare()?;
        print_row(&format!("an array to `{names}`"), &arrays, |urls| {
            _ = black_box(plan.apply(urls).expect("text"))
        });
    }
    Ok(())
}
