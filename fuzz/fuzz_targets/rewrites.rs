//! All rewrites and `edit`, on files of any format: no panic, a record for each record, output that
//! parses, and the same output however the rows fall into blocks.

#![no_main]

use std::collections::HashMap;

use libfuzzer_sys::fuzz_target;
use serde_json::value::RawValue;
use urlslice_batch::Input;
use urlslice_columns::{Output, OutputFormat, Plan};
use urlslice_core::Part;

fuzz_target!(|data: &[u8]| {
    let [format, options, choice, text @ ..] = data else { return };
    let is_set = |bit: u8| choice & (1 << bit) != 0;
    let with_rewrites = |plan: Plan| {
        let mut plan = plan.refang(is_set(0)).unwrap_redirects(is_set(0)).as_browser(is_set(1));
        plan = plan.drop_tracking(is_set(2)).sort_params(is_set(2)).drop_params(["q"]).unwrap();
        plan = if is_set(3) { plan.set_part(Part::Query, "a,b").unwrap() } else { plan };
        plan = if is_set(4) { plan.set_part(Part::Host, "h").unwrap() } else { plan };
        plan = if is_set(5) { plan.base("http://b.example/a \"b\"").unwrap() } else { plan };
        if is_set(6) { plan.redact(["*"]).unwrap() } else { plan }
    };
    let run = |plan: Plan, output, block_bytes| {
        let reader = urlslice_fuzz::reader(*format, *options).block_bytes(block_bytes);
        let (input, mut out) = (Input::bytes("in", text), Vec::new());
        let report = with_rewrites(plan).write(&reader, [input], &Output::new(output), &mut out);
        report.ok().map(|report| (report.input.rows, out))
    };
    let checked = |plan: Plan, output| {
        let (whole, alone) = (run(plan.clone(), output, 1 << 20), run(plan, output, 1));
        assert!(whole == alone, "a row's result depends on its neighbours");
        whole
    };
    let edited = checked(Plan::edit(), OutputFormat::Lines);
    let names = ["*", "rewritten", "resolved", "normalized", "canonical", "valid"];
    let Some((rows, read)) = checked(Plan::select(names), OutputFormat::Jsonl) else { return };
    assert!(edited.is_none_or(|(edited, _)| edited == rows));

    let lines: Vec<_> = read.split_inclusive(|&byte| byte == b'\n').collect();
    assert_eq!(lines.len() as u64, rows);
    for line in lines {
        let row: HashMap<String, &RawValue> =
            serde_json::from_slice(line).expect("a row is a JSON object");
        let Ok(url) = serde_json::from_str::<String>(row["rewritten"].get()) else { continue };
        let url = urlslice_core::split(&url);
        if let Some(query) = url.query().filter(|_| !is_set(3)) {
            assert!(!query.split('&').any(|pair| pair.starts_with("q=")), "{url:?} still has q");
        }
        assert!(!is_set(3) || url.query() == Some("a,b"), "{url:?} lacks the query that was set");
    }
});
