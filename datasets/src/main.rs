//! Writes a corpus to standard output.

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use urlslice_datasets::{Generator, Shape, big_mix, data_dir, long_mix, mix};

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    let shapes: Vec<&str> = Shape::ALL.iter().map(|(name, _)| *name).collect();
    eprintln!(
        "{error}\nusage: scripts/corpus mix|big-mix|long-mix|{} [LINES] [SEED]",
        shapes.join("|")
    );
    ExitCode::FAILURE
}

fn run() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let name = args.next().ok_or("name a corpus")?;
    let count = args.next().map_or(Ok(4_000_000), |count| count.parse())?;
    let seed = args.next().map_or(Ok(1), |seed| seed.parse())?;
    let data = || data_dir(&name).ok_or("this corpus is built from the public files");

    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match Shape::ALL.iter().find(|(shape, _)| *shape == name) {
        Some(&(_, shape)) => {
            let (mut generator, mut line) = (Generator::new(shape, seed), Vec::new());
            for _ in 0..count {
                line.clear();
                generator.line(&mut line);
                out.write_all(&line)?;
            }
        }
        None if name == "mix" => out.write_all(&mix(&data()?)?)?,
        None if name == "big-mix" => big_mix(&data()?, count, &mut out)?,
        None if name == "long-mix" => long_mix(&data()?, count, &mut out)?,
        None => return Err(format!("there is no corpus '{name}'").into()),
    }
    Ok(out.flush()?)
}
