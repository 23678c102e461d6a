//! Splits a file's lines some number of times, so that a profiler sees little but one kernel.
//!
//! usage: split_file FILE KERNEL ROUNDS [FIELD...]

use std::hint::black_box;

use urlslice_core::{Columns, Tokenizer};
use urlslice_parts::{Extractor, Field};

const BLOCK_BYTES: usize = 256 << 10;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [file, kernel, rounds, fields @ ..] = &std::env::args().skip(1).collect::<Vec<_>>()[..]
    else {
        return Err("usage: split_file FILE KERNEL ROUNDS [FIELD...]".into());
    };
    let (text, tokenizer) = (std::fs::read(file)?, Tokenizer::new().kernel(kernel.parse()?));
    let fields: Vec<Field> = fields.iter().map(|name| name.parse()).collect::<Result<_, _>>()?;
    let (mut columns, mut extractor) =
        (Columns::new(), Extractor::default().kernel(kernel.parse()?));
    for _ in 0..rounds.parse()? {
        let mut rest = &text[..];
        while !rest.is_empty() {
            let end = memchr::memrchr(b'\n', &rest[..rest.len().min(BLOCK_BYTES)]);
            let (block, after) = rest.split_at(end.map_or(rest.len(), |end| end + 1));
            tokenizer.split_lines(block, black_box(&mut columns))?;
            for field in &fields {
                extractor.for_each_value(field, block, &columns, |value| _ = black_box(value));
            }
            rest = after;
        }
    }
    Ok(())
}
