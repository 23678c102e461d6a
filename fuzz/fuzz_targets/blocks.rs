//! Any block size against one block, in every format.

#![no_main]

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
                url.map(|it| it.text().into()),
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

fuzz_target!(|data: &[u8]| {
    let [format, options, size, text @ ..] = data else { return };
    let reader = urlslice_fuzz::reader(*format, *options);
    assert_eq!(read(reader.clone().block_bytes(usize::from(*size)), text), read(reader, text));
});
