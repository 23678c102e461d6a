//! All rewrites and `edit`, on files of any format: no panic, and a record for each record.

#![no_main]

use libfuzzer_sys::fuzz_target;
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
    let run = |plan: Plan, output| {
        let (reader, input) = (urlslice_fuzz::reader(*format, *options), Input::bytes("in", text));
        let report =
            with_rewrites(plan).write(&reader, [input], &Output::new(output), std::io::sink());
        report.ok().map(|report| report.input.rows)
    };
    let (edited, read) = (
        run(Plan::edit(), OutputFormat::Lines),
        run(Plan::select(["*", "canonical"]), OutputFormat::Jsonl),
    );
    assert!(edited.zip(read).is_none_or(|(edited, read)| edited == read));
});
