//! Format detection, decompression and each parser, through to the text writers.

#![no_main]

use libfuzzer_sys::fuzz_target;
use urlslice_batch::Input;
use urlslice_columns::{Output, OutputFormat, Plan};

fuzz_target!(|data: &[u8]| {
    let [format, options, choice, text @ ..] = data else { return };
    let keep = [&[][..], &["timestamp", "status"], &["1"]][usize::from(choice % 3)];
    let plan = Plan::fields(["url", "line", "offset", "host", "path", "query_decoded"])
        .unwrap()
        .keep(keep.iter().copied());
    let output = Output::new(if *choice > 127 { OutputFormat::Jsonl } else { OutputFormat::Tsv });

    let (reader, mut out) = (urlslice_fuzz::reader(*format, *options), Vec::new());
    match plan.write(&reader, [Input::bytes("input", text)], &output.header(false), &mut out) {
        // No row is lost, and no cell spills into the next row.
        Ok(report) => {
            assert_eq!(out.iter().filter(|&&byte| byte == b'\n').count() as u64, report.input.rows)
        }
        Err(error) => assert!(error.to_string().starts_with("input: "), "{error}"),
    }
});
