//! Damaged Parquet and Arrow files.

#![no_main]

use libfuzzer_sys::fuzz_target;
use urlslice_batch::{Input, Reader};
use urlslice_columns::{Output, OutputFormat, Plan};

fuzz_target!(
    // The reader catches its libraries' panics, which the default hook would take for crashes.
    init: std::panic::set_hook(Box::new(|_| {})),
    |data: &[u8]| {
        let (plan, inputs) = (Plan::fields(["host"]).unwrap(), [Input::bytes("input", data)]);
        let output = Output::new(OutputFormat::Tsv);
        if let Err(error) = plan.write(&Reader::new().threads(1), inputs, &output, std::io::sink()) {
            assert!(error.to_string().starts_with("input: "), "{error}");
        }
    }
);
