//! Any log template, on any lines. The first line of the data is the template.

#![no_main]

use std::ops::ControlFlow;

use libfuzzer_sys::fuzz_target;
use urlslice_batch::{Input, Reader};

fuzz_target!(|data: &[u8]| {
    let mut halves = data.splitn(2, |&byte| byte == b'\n');
    let (Some(template), Some(text)) = (halves.next(), halves.next()) else { return };
    let Ok(reader) = Reader::new().threads(1).log_format(&String::from_utf8_lossy(template)) else {
        return;
    };
    for keep in [&[][..], &["status"], &["2", "4"]] {
        let (reader, input) =
            (reader.clone().keep(keep.iter().copied()), Input::bytes("input", text));
        if let Err(error) = reader.run([input], |_| (), ControlFlow::Continue) {
            assert!(error.to_string().starts_with("input: "), "{error}");
        }
    }
});
