//! Any block size against one block, in every format. Bytes in memory take the path of a large
//! plain file, whose pieces are loaded by position; gzip takes that of a stream.

#![no_main]

use std::io::Write;
use std::ops::ControlFlow;

use libfuzzer_sys::fuzz_target;
use urlslice_batch::{Block, Input, Reader};

type Row = (u64, Option<u64>, Option<Vec<u8>>, Option<Vec<u8>>);

fn read(reader: Reader, text: &[u8]) -> (Vec<Row>, Result<u64, Option<u64>>) {
    let rows_of = |block: &Block<'_>| -> Vec<Row> {
        let row = |(row, url): (usize, Option<urlslice_core::Url<'_>>)| {
            (
                block.line(row),
                block.offset(row),
                url.map(|url| url.text().into()),
                block.record(row).map(Vec::from),
            )
        };
        block.urls().enumerate().map(row).collect()
    };
    let mut rows = Vec::new();
    let outcome = reader.run([Input::bytes("input", text)], rows_of, |more| {
        rows.extend(more);
        ControlFlow::Continue(())
    });
    (rows, outcome.map(|summary| summary.malformed).map_err(|error| error.line()))
}

fn gzip(text: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

fuzz_target!(|data: &[u8]| {
    let [format, options, size, text @ ..] = data else { return };
    let reader = urlslice_fuzz::reader(*format, *options);
    let (in_blocks, whole) = (reader.clone().block_bytes(usize::from(*size)), read(reader, text));
    assert_eq!(read(in_blocks.clone(), text), whole);

    // This layer must not be the one too many.
    if !matches!(text, [0x1f | 0x28 | b'B' | b'P' | 0xfd, ..] | [_, 0x2a, 0x4d, ..]) {
        assert_eq!(read(in_blocks, &gzip(text)), whole);
    }
});
