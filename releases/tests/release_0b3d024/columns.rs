//! `urlslice-columns`.

use std::ops::ControlFlow::Continue;
use std::path::Path;

use arrow_array::cast::AsArray;
use arrow_array::{Int32Array, RecordBatch, StringArray};
use urlslice_batch::{Input, Reader};
use urlslice_columns::{
    Compression, Condition, Error, Output, OutputFormat, Plan, Report, with_columnar,
};
use urlslice_core::{Kernel, Reading};
use urlslice_parts::{Extractor, Field};

use crate::{is_error, is_setting, is_shared, is_value};

fn table() -> [Input; 1] {
    [Input::bytes("t", "url,page\nhttp://a.com/?k=v,\nx,http://b.org/\nx,http://b.org/\n")]
}

fn text(plan: Plan, format: OutputFormat) -> String {
    let output = Output::new(format).compression(None).header(None).null("~").formula_guard(true);
    let mut out = Vec::new();
    let report = plan.write(&Reader::new(), table(), &output.terminal(false), &mut out).unwrap();
    let Report { input, guarded_cells, lacks_hosts, .. } = report;
    assert_eq!(
        (input.rows, guarded_cells, lacks_hosts),
        (3, Report::default().guarded_cells, false)
    );
    String::from_utf8(out).unwrap()
}

#[test]
fn plans() -> Result<(), Error> {
    let plan = (Plan::fields([Field::Host])?.keep(["page"]).with_source(true).unique(true))
        .base("http://c.net/")?
        .base_column("page")
        .extractor(Extractor::default())
        .reading(Reading::Reference)
        .kernel(Kernel::scalar())
        .threads(2);
    let csv = "source,host,page\nt,a.com,~\nt,b.org,http://b.org/\n";
    assert_eq!(text(plan, OutputFormat::Csv), csv);
    assert_eq!(text(Plan::count(["host"])?.top(1), OutputFormat::Tsv), "count\thost\n2\t~\n");
    let pair = r#"{"tld":"com","line":2,"key":"k","value":"v"}"#;
    assert_eq!(text(Plan::params(["tld"])?, OutputFormat::Jsonl).trim(), pair);
    let kept = Plan::records().filter("query".parse()?).filter(!Condition::sites(["b.org"])?);
    assert_eq!(text(kept, OutputFormat::Lines), "url,page\nhttp://a.com/?k=v,\n");

    let names = |plan: Plan| -> Vec<String> {
        let schema: arrow_schema::SchemaRef = plan.schema().unwrap();
        schema.fields().iter().map(|field| field.name().clone()).collect()
    };
    let cuts =
        "scheme_end authority_start host_start host_end path_start path_end query_end length";
    assert_eq!(
        names(Plan::offsets().with_url(true)).join(" "),
        format!("offset {cuts} escaped url")
    );
    let defaults = names(Plan::fields(Plan::DEFAULT_FIELDS)?);
    assert_eq!(defaults.join(" "), "scheme userinfo host port path query fragment");
    Ok(())
}

#[test]
fn arrays_and_batches() -> Result<(), Error> {
    let (links, bases) = (StringArray::from(vec!["//a/"]), StringArray::from(vec!["ftp://b/"]));
    let plan = Plan::fields(["resolved", "host"])?;
    let batch: RecordBatch = plan.record_batch_with_bases(&links, &bases)?;
    assert_eq!(batch["resolved"].as_string::<i32>().value(0), "ftp://a/");
    let views = plan.clone().string_views(true).record_batch(&links)?;
    assert_eq!(views["host"].as_string_view().value(0), "a");
    assert!(matches!(plan.record_batch(&Int32Array::from(vec![1])), Err(Error::NotText(_))));

    let mut rows = 0;
    let report: Report = plan.scan(&Reader::new(), table(), |batch| {
        rows += batch.num_rows();
        Continue(())
    })?;
    assert_eq!((rows, report.input.rows), (3, 3));

    for format in [OutputFormat::Arrow, OutputFormat::Parquet] {
        let mut file = Vec::new();
        Plan::fields(["url"])?.write(&Reader::new(), table(), &Output::new(format), &mut file)?;
        let summary =
            with_columnar(Reader::new()).run([Input::bytes("t", file)], |_| (), Continue)?;
        assert!(summary.rows == 3 && format.is_binary());
    }
    Ok(())
}

#[test]
fn outputs_and_errors() {
    use OutputFormat::*;
    let names = ["tsv", "csv", "jsonl", "lines", "arrow", "parquet"];
    for (name, format) in names.into_iter().zip([Tsv, Csv, Jsonl, Lines, Arrow, Parquet]) {
        assert!(OutputFormat::ALL.contains(&(name, format)) && format.to_string() == name);
        let by_path = OutputFormat::of_path(Path::new(&format!("a.{name}")));
        assert_eq!([name.parse().ok(), by_path], [Some(format); 2]);
    }
    for (name, compression) in [("a.gz", Compression::Gzip), ("a.zst", Compression::Zstd)] {
        assert_eq!(Compression::of_path(Path::new(name)), Some(compression));
        let (output, mut file) =
            (Output::new(Csv).compression(compression).header(true), Vec::new());
        Plan::fields(["url"]).unwrap().write(&Reader::new(), table(), &output, &mut file).unwrap();
        assert_eq!(Reader::new().run([Input::bytes("t", file)], |_| (), Continue).unwrap().rows, 3);
    }

    let unknown_field = "x".parse::<Field>().unwrap_err();
    assert!(matches!(Error::from(unknown_field), Error::Usage(_)));
    assert!(matches!(Error::from(std::io::Error::other("x")), Error::Output(_)));
    assert!(matches!(Condition::sites(["@no/such"]), Err(Error::Input(_))));
    assert_ne!(Error::BadList("x".into()).to_string(), Error::TooLarge.to_string());

    let _ = [is_value::<OutputFormat>, is_value::<Compression>, is_error::<Error>];
    let _ =
        [is_setting::<Plan>, is_setting::<Output>, is_setting::<Condition>, is_shared::<Report>];
}
