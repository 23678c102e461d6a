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
use urlslice_parts::{Extractor, Field};

use crate::command::args::InputArgs;
use crate::command::failure::{Failure, tell};

const SAMPLE_LINES: usize = 100_000;
const MAX_BYTES: usize = 256 << 20;

const DEFAULT_FIELDS: [&str; 4] = ["domain", "valid", "param:id", "normalized"];

/// Kernels take turns, so that a noisy moment costs each of them one round at most.
const ROUNDS: usize = 9;

/// A round repeats a small input until the clock can tell.
const ROUND_BYTES: usize = 1 << 20;
const MAX_PASSES: usize = 200;

/// URLs as lines, in blocks of the size that real runs use.
struct Corpus {
    blocks: Vec<(Reading, Vec<u8>)>,
    bytes: usize,
}

pub fn run(spec: &Spec, args: &InputArgs, as_json: bool) -> Result<(), Failure> {
    // Programs that read the JSON expect one object for each kernel, unless they name fields.
    let defaults = DEFAULT_FIELDS.into_iter().filter(|_| spec.fields.is_empty() && !as_json);
    let names = spec.fields.iter().map(String::as_str).chain(defaults);
    let fields: Vec<Field> =
        names.map(str::parse).collect::<Result<_, _>>().map_err(Error::from)?;
    let (corpus, named) = (Corpus::load(spec, args)?, spec.named_kernel()?);
    let kernels: Vec<Kernel> = Kernel::available()
        .filter(|&kernel| named.is_none_or(|named| named == kernel) || kernel == Kernel::scalar())
        .collect();
    let urls = corpus.check(&kernels)?;
    if urls == 0 {
        return Err(Failure::Data("there are no URLs to time".into()));
    }

    let (bytes, mut out) = (corpus.bytes, io::stdout().lock());
    if !as_json {
        let what = if args.files.is_empty() { "generated URLs" } else { "URLs" };
        writeln!(out, "{urls} {what}, {bytes} bytes; the kernels agree on them")?;
        writeln!(out, "This times splitting alone, on one thread: no reading, fields or output.")?;
    }
    for field in [None].into_iter().chain(fields.iter().map(Some)) {
        if !as_json {
            field
                .iter()
                .try_for_each(|field| write!(out, "\nSplitting, and the field {field}:"))?;
            writeln!(
                out,
                "\n{:8}{:>8}{:>12}{:>8}{:>10}",
                "kernel", "ns/URL", "M URLs/s", "GB/s", "speedup"
            )?;
        }
        let times = corpus.best_nanos(&kernels, field);
        // The scalar path is the last.
        let scalar = times.last().copied().unwrap_or_default();
        let member = field
            .map(|field| format!(r#""field":{},"#, serde_json::Value::from(field.to_string())));
        for (kernel, nanos) in kernels.iter().zip(times) {
            let (per_url, rate, speedup) =
                (nanos / urls as f64, bytes as f64 / nanos, scalar / nanos);
            if as_json {
                let field = member.as_deref().unwrap_or_default();
                writeln!(
                    out,
                    r#"{{"kernel":"{kernel}",{field}"urls":{urls},"bytes":{bytes},"ns_per_url":{per_url:.4},"gb_per_s":{rate:.4},"speedup":{speedup:.4}}}"#
                )?;
            } else {
                writeln!(
                    out,
                    "{kernel:8}{per_url:8.1}{:12.1}{rate:8.2}{speedup:9.1}x",
                    1e3 / per_url
                )?;
            }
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
        ROUND_BYTES.div_ceil(self.bytes).min(MAX_PASSES)
    }

    /// Each kernel's time for one pass.
    fn best_nanos(&self, kernels: &[Kernel], field: Option<&Field>) -> Vec<f64> {
        let (mut best, mut columns) = (vec![Duration::MAX; kernels.len()], Columns::new());
        for _ in 0..ROUNDS {
            for (&kernel, best) in kernels.iter().zip(&mut best) {
                *best = self.time(kernel, field, &mut columns).min(*best);
            }
        }
        best.iter().map(|time| time.as_secs_f64() * 1e9 / self.passes() as f64).collect()
    }

    fn time(&self, kernel: Kernel, field: Option<&Field>, columns: &mut Columns) -> Duration {
        let (mut extractor, start) = (Extractor::default().kernel(kernel), Instant::now());
        for block @ (reading, text) in
            self.blocks.iter().cycle().take(self.passes() * self.blocks.len())
        {
            split(block, kernel, black_box(&mut *columns));
            if let Some(field) = field {
                extractor = extractor.reading(*reading);
                extractor.for_each_value(field, text, columns, |value| _ = black_box(value));
            }
        }
        start.elapsed()
    }
}

fn split((reading, text): &(Reading, Vec<u8>), kernel: Kernel, columns: &mut Columns) {
    let tokenizer = Tokenizer::new().kernel(kernel).reading(*reading);
    tokenizer.split_lines(text, columns).expect("the reader has split a block of this size");
}
