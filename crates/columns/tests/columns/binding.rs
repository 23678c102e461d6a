//! An input is opened once, and a plan is bound once.

use std::error::Error as _;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use arrow_array::cast::AsArray;
use arrow_array::{RecordBatch, RecordBatchReader, StringArray};
use arrow_schema::ArrowError;
use urlslice_batch::{Input, Reader};
use urlslice_columns::{Condition, Error, Output, OutputFormat, Plan};

const TABLE: &str = "id,url,n,lang\n1,http://a.example/,5,de\n2,http://b.example/?q=1,7,en\n";

fn table_as(format: OutputFormat, plan: &Plan) -> Vec<u8> {
    let mut out = Vec::new();
    plan.write(&Reader::new(), [Input::bytes("in", TABLE)], &Output::new(format), &mut out)
        .unwrap();
    out
}

fn texts(batch: &RecordBatch, name: &str) -> Vec<String> {
    batch[name].as_string::<i32>().iter().map(|cell| cell.unwrap_or("~").into()).collect()
}

#[test]
fn naming_columns_costs_no_further_read() {
    let all = Plan::select(["*"]);
    for format in
        [OutputFormat::Csv, OutputFormat::Jsonl, OutputFormat::Parquet, OutputFormat::Arrow]
    {
        let bytes: Arc<[u8]> = table_as(format, &all).into();
        let reads_of_start = |plan: Plan| {
            let (reads, bytes) = (Arc::new(AtomicUsize::new(0)), bytes.clone());
            let counted = reads.clone();
            let input = Input::ranges("in", bytes.len() as u64, move |out, at| {
                counted.fetch_add((at == 0).into(), Relaxed);
                (&bytes[at as usize..]).read(out)
            });
            plan.write(&Reader::new(), [input], &Output::new(OutputFormat::Tsv), io::sink())
                .unwrap();
            reads.load(Relaxed)
        };
        let named =
            Plan::select(["id", "n", "lang", "*"]).filter(Condition::of_row("n>1").unwrap());
        assert_eq!(reads_of_start(named), reads_of_start(Plan::select(["host"])), "{format}");
    }
}

#[test]
fn no_format_needs_a_url_column_for_a_plan_without_fields() {
    let without_urls = Plan::select(["n", "lang"]);
    for format in [
        OutputFormat::Csv,
        OutputFormat::Tsv,
        OutputFormat::Jsonl,
        OutputFormat::Parquet,
        OutputFormat::Arrow,
    ] {
        let file = table_as(format, &without_urls);
        let run = |plan: Plan| {
            // Without this name, lines with commas could as well be a list of URLs.
            let name = if format == OutputFormat::Csv { "in.csv" } else { "in" };
            let (input, mut out) = (Input::bytes(name, &file[..]), Vec::new());
            let report =
                plan.write(&Reader::new(), [input], &Output::new(OutputFormat::Csv), &mut out)?;
            assert!(report.warnings().is_empty(), "{format}: {:?}", report.warnings());
            Ok::<_, Error>(String::from_utf8(out).unwrap())
        };
        assert_eq!(run(Plan::select(["*"])).unwrap(), "n,lang\n5,de\n7,en\n", "{format}");
        assert_eq!(run(Plan::count_by(["lang"]).top(1)).unwrap(), "count,lang\n1,de\n", "{format}");
    }
}

#[test]
fn a_prepared_plan_gives_for_arrays_and_blocks_what_a_run_gives() {
    let urls = ["http://www.a.example/x?q=1", "../b?utm_source=1", "c.html", "//d.example"];
    let plan = Plan::fields(["rewritten", "domain"]).unwrap().drop_tracking(true);
    let plan = plan.base("https://p.example/1/2/").unwrap().filter("!query".parse().unwrap());
    let (prepared, text) = (plan.prepare().unwrap(), urls.join("\n") + "\n");

    let of_run =
        plan.read(&Reader::new(), [Input::bytes("in", &*text)]).unwrap().next().unwrap().unwrap();
    assert_eq!(texts(&of_run, "domain"), ["p.example", "p.example", "d.example"]);
    assert_eq!(prepared.apply(&StringArray::from(urls.to_vec())).unwrap(), of_run);
    let mut parser = prepared.reader(&Reader::new()).line_parser(text.as_bytes()).unwrap();
    let block = parser.parse(text.as_bytes()).unwrap();
    assert_eq!(prepared.apply_block(&block).unwrap(), of_run);
    assert_eq!(prepared.passing_rows(&block).unwrap(), [1, 2, 3]);
}

#[test]
fn a_plan_for_lines_may_name_their_columns_but_not_span_batches() {
    let plan = Plan::select(["lang", "host"]).filter(Condition::of_row("n>5").unwrap());
    let (mut parser, prepared) = plan.prepare_lines(&Reader::new(), TABLE.as_bytes()).unwrap();
    for (lines, want) in [(TABLE, "en"), ("3,http://c.example/,9,\"f\"\"r\"", "f\"r")] {
        let batch = prepared.apply_block(&parser.parse(lines.as_bytes()).unwrap()).unwrap();
        assert_eq!(texts(&batch, "lang"), [want]);
    }
    assert!(prepared.apply(&StringArray::from(vec!["a"])).is_err());
    for plan in [plan.unique(true), Plan::count_by(["lang"]), Plan::edit(), Plan::select(["lnag"])]
    {
        assert!(matches!(
            plan.prepare_lines(&Reader::new(), TABLE.as_bytes()),
            Err(Error::Usage(_))
        ));
    }
}

#[test]
fn files_come_as_record_batches_with_their_schema_first() {
    let input = || [Input::bytes("in", TABLE)];
    let mut batches = Plan::count_by(["lang"]).sum("n").read(&Reader::new(), input()).unwrap();
    let schema = batches.schema();
    assert_eq!(batches.next().unwrap().unwrap().schema(), schema);
    assert!(batches.next().is_none() && batches.next().is_none());
    assert_eq!(batches.report().unwrap().input.rows, 2);
    assert!(matches!(Plan::select(["lnag"]).read(&Reader::new(), input()), Err(Error::Usage(_))));
}

#[derive(Debug)]
struct Expired;

impl std::fmt::Display for Expired {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the token has expired")
    }
}

impl std::error::Error for Expired {}

impl Read for Expired {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other(Self))
    }
}

#[test]
fn an_error_keeps_its_source() {
    let long = "http://a.example/\n".repeat(20_000);
    for input in [
        Input::reader("stream", Expired),
        Input::reader("later", io::Cursor::new(long).chain(Expired)),
        Input::ranges("ranges", 9, |out, _| Expired.read(out)),
    ] {
        let name = input.name().to_owned();
        let mut batches = Plan::select(["host"]).read(&Reader::new(), [input]).unwrap();
        let Some(ArrowError::ExternalError(error)) = batches.find_map(Result::err) else {
            panic!("{name}")
        };
        let cause = error.downcast_ref::<Error>().unwrap().source().unwrap();
        assert!(
            cause.downcast_ref::<io::Error>().unwrap().get_ref().unwrap().is::<Expired>(),
            "{name}"
        );
    }
}
