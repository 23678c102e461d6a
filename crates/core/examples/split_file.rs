//! Splits a file's lines some number of times, so that a profiler sees little but one kernel.
//!
//! usage: split_file FILE KERNEL ROUNDS

use std::hint::black_box;

use urlslice_core::{Columns, Tokenizer};

const BLOCK_BYTES: usize = 256 << 10;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [file, kernel, rounds] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: split_file FILE KERNEL ROUNDS".into());
    };
    let (text, tokenizer) = (std::fs::read(file)?, Tokenizer::new().kernel(kernel.parse()?));
    let mut columns = Columns::new();
    for _ in 0..rounds.parse()? {
        let mut rest = &text[..];
        while !rest.is_empty() {
            let end = memchr::memrchr(b'\n', &rest[..rest.len().min(BLOCK_BYTES)]);
            let (block, after) = rest.split_at(end.map_or(rest.len(), |end| end + 1));
            tokenizer.split_lines(block, black_box(&mut columns))?;
            rest = after;
        }
    }
    Ok(())
}
