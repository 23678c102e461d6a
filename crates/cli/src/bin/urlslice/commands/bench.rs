//! Times every kernel against the scalar path.

use std::hint::black_box;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use urlslice_batch::Input;
use urlslice_columns::Error;
use urlslice_columns::Spec;
use urlslice_core::{Columns, Kernel, Reading, Tokenizer};
use urlslice_datasets::Shape;

use crate::args::InputArgs;
use crate::failure::{Failure, tell};

const SAMPLE_LINES: usize = 100_000;
const MAX_BYTES: usize = 256 << 20;

/// Kernels take turns, so that a noisy moment costs each of them one round at most.
const ROUNDS: usize = 9;

/// A round repeats a small input until the clock can tell.
const ROUND_BYTES: usize = 1 << 20;

/// URLs as lines, in blocks of the size that real runs use.
struct Corpus {
    blocks: Vec<(Reading, Vec<u8>)>,
    bytes: usize,
}

pub fn run(spec: &Spec, args: &InputArgs, as_json: bool) -> Result<(), Failure> {
    let (corpus, named) = (Corpus::load(spec, args)?, spec.named_kernel()?);
    let kernels: Vec<Kernel> = Kernel::available()
        .filter(|&kernel| named.is_none_or(|named| named == kernel) || kernel == Kernel::scalar())
        .collect();
    let urls = corpus.check(&kernels)?;
    if urls == 0 {
        return Err(Failure::Data("there are no URLs to time".into()));
    }

    let (mut best, mut columns) = (vec![Duration::MAX; kernels.len()], Columns::new());
    for _ in 0..ROUNDS {
        for (&kernel, best) in kernels.iter().zip(&mut best) {
            *best = corpus.time(kernel, &mut columns).min(*best);
        }
    }

    let nanos = |time: &Duration| time.as_secs_f64() * 1e9 / corpus.passes() as f64;
    // The scalar path is the last.
    let (scalar, bytes, mut out) =
        (best.last().map_or(0.0, nanos), corpus.bytes, io::stdout().lock());
    if !as_json {
        let what = if args.files.is_empty() { "generated URLs" } else { "URLs" };
        writeln!(out, "{urls} {what}, {bytes} bytes; the kernels agree on them")?;
        writeln!(
            out,
            "This times splitting alone, on one thread: no reading, fields or output.\n"
        )?;
        writeln!(
            out,
            "{:8}{:>8}{:>12}{:>8}{:>10}",
            "kernel", "ns/URL", "M URLs/s", "GB/s", "speedup"
        )?;
    }
    for (kernel, nanos) in kernels.iter().zip(best.iter().map(nanos)) {
        let (per_url, rate, speedup) = (nanos / urls as f64, bytes as f64 / nanos, scalar / nanos);
        if as_json {
            writeln!(
                out,
                r#"{{"kernel":"{kernel}","urls":{urls},"bytes":{bytes},"ns_per_url":{per_url:.4},"gb_per_s":{rate:.4},"speedup":{speedup:.4}}}"#
            )?;
        } else {
            writeln!(out, "{kernel:8}{per_url:8.1}{:12.1}{rate:8.2}{speedup:9.1}x", 1e3 / per_url)?;
        }
    }
    Ok(())
}

impl Corpus {
    fn load(spec: &Spec, args: &InputArgs) -> Result<Self, Failure> {
        let inputs = match args.files[..] {
            [] => vec![Input::bytes("sample", Shape::LongCrawl.lines(SAMPLE_LINES, 1))],
            _ => args.inputs()?.0,
        };
        let mut corpus = Self { blocks: Vec::new(), bytes: 0 };
        urlslice_columns::with_columnar(spec.reader_without_rewrites()?)
            .run(
                inputs,
                |block| {
                    let lines = block.urls().flatten().flat_map(|url| [url.text(), b"\n"]);
                    (block.reading(), lines.collect::<Vec<_>>().concat())
                },
                |block| {
                    corpus.bytes += block.1.len();
                    corpus.blocks.push(block);
                    if corpus.bytes < MAX_BYTES {
                        ControlFlow::Continue(())
                    } else {
                        ControlFlow::Break(())
                    }
                },
            )
            .map_err(Error::Input)?;
        if corpus.bytes >= MAX_BYTES && !args.quiet {
            tell("only the first 256 MiB of URLs are timed");
        }
        Ok(corpus)
    }

    /// Returns the number of URLs.
    fn check(&self, kernels: &[Kernel]) -> Result<usize, Failure> {
        let (mut want, mut got, mut urls) = (Columns::new(), Columns::new(), 0);
        for block in &self.blocks {
            split(block, Kernel::scalar(), &mut want);
            for &kernel in kernels {
                split(block, kernel, &mut got);
                if got != want {
                    return Err(Failure::Data(format!(
                        "{kernel} differs from the scalar path, which is a bug"
                    )));
                }
            }
            urls += want.len();
        }
        Ok(urls)
    }

    fn passes(&self) -> usize {
        ROUND_BYTES.div_ceil(self.bytes)
    }

    fn time(&self, kernel: Kernel, columns: &mut Columns) -> Duration {
        let start = Instant::now();
        for _ in 0..self.passes() {
            self.blocks.iter().for_each(|block| split(block, kernel, black_box(&mut *columns)));
        }
        start.elapsed()
    }
}

fn split((reading, text): &(Reading, Vec<u8>), kernel: Kernel, columns: &mut Columns) {
    let tokenizer = Tokenizer::new().kernel(kernel).reading(*reading);
    tokenizer.split_lines(text, columns).expect("the reader has split a block of this size");
}
