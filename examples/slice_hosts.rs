//! Slices the hosts out of a mapped file, by the offsets that the command has written for it.
//!
//! usage: urlslice offsets urls.txt -o offsets.arrow && slice-hosts urls.txt offsets.arrow

use std::error::Error;
use std::fs::File;
use std::io::{self, BufWriter, Write};

use arrow_ipc::reader::FileReader;
use memmap2::Mmap;
use urlslice::arrow_array::cast::AsArray;
use urlslice::arrow_array::types::{Int32Type, Int64Type};

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().collect();
    let [_, urls, offsets] = &args[..] else { return Err("name a file and its offsets".into()) };
    #[expect(unsafe_code)]
    // SAFETY: the file must not change while it is mapped, and its offsets would be wrong if it did.
    let text = unsafe { Mmap::map(&File::open(urls)?)? };

    let mut out = BufWriter::new(io::stdout().lock());
    for batch in FileReader::try_new(File::open(offsets)?, None)? {
        let batch = batch?;
        let [starts, ends] =
            ["host_start", "host_end"].map(|name| batch[name].as_primitive::<Int32Type>());
        for (row, offset) in batch["offset"].as_primitive::<Int64Type>().iter().enumerate() {
            // The offset is null where the URL does not stand in the file as plain bytes.
            if let Some(offset) = offset {
                let url = &text[offset as usize..];
                out.write_all(&url[starts.value(row) as usize..ends.value(row) as usize])?;
            }
            out.write_all(b"\n")?;
        }
    }
    Ok(out.flush()?)
}
