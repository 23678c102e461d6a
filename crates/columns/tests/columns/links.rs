//! Plans on rows that are links: their bases, their pages' fields, and their records.

use urlslice_batch::{Format, Input, Reader};
use urlslice_columns::{Condition, Output, OutputFormat, Plan};

const DOCUMENTS: &str = r#"{"url": "https://WWW.p.example/a/b", "n": 1, "text": "<base href=../c/><a href=d.html>e</a><a href='\\\\q.example'>"}
{"url": "http://r.example/", "n": 2, "text": "see www.s.example/t and http://q.example/a^b"}
{"url": "http://u.example/", "n": 3, "text": "nothing"}
"#;

fn written(plan: &Plan, reader: &Reader, format: OutputFormat, input: impl AsRef<[u8]>) -> Vec<u8> {
    let (mut out, output) = (Vec::new(), Output::new(format).header(false).null("~"));
    plan.write(reader, [Input::bytes("in", input.as_ref())], &output, &mut out).unwrap();
    out
}

/// The rows, with spaces between their cells. Blocks must make no difference.
fn rows(
    plan: &Plan,
    reader: &Reader,
    format: OutputFormat,
    input: impl AsRef<[u8]>,
) -> Vec<String> {
    let [whole, pieces] = [1 << 20, 30]
        .map(|bytes| written(plan, &reader.clone().block_bytes(bytes), format, &input));
    assert_eq!(whole, pieces);
    String::from_utf8(whole).unwrap().lines().map(|row| row.replace('\t', " ")).collect()
}

fn of_links(plan: &Plan, input: impl AsRef<[u8]>) -> Vec<String> {
    rows(plan, &Reader::new().links(true), OutputFormat::Tsv, input)
}

#[cfg(feature = "browser")]
#[test]
fn a_link_in_a_page_is_read_by_a_browser_and_one_in_a_text_as_it_is() {
    let plan = Plan::select(["kind", "rewritten", "valid", "page:host", "n"]);
    let want = [
        "relative-path https://www.p.example/c/d.html 1 WWW.p.example 1",
        "relative-path https://q.example/ 1 WWW.p.example 1",
        "bare-host www.s.example/t 1 r.example 2",
        "absolute http://q.example/a^b 0 r.example 2",
    ];
    assert_eq!(of_links(&plan, DOCUMENTS), want);
    let counted = Plan::count_by(["page:host", "domain"])
        .filter(Condition::of_row("page:domain=P.example").unwrap());
    assert_eq!(
        of_links(&counted, DOCUMENTS),
        ["1 www.p.example p.example", "1 www.p.example q.example"]
    );
}

#[test]
fn a_chosen_reading_resolves_by_the_rfc() {
    let plan = Plan::select(["resolved"]).reading(urlslice_core::Reading::Reference);
    assert_eq!(
        of_links(&plan, DOCUMENTS)[..2],
        ["https://WWW.p.example/c/d.html", r"https://WWW.p.example/c/\\\\q.example"]
    );
}

#[test]
fn a_base_counts_for_a_whole_page() {
    let (plan, page) =
        (Plan::select(["resolved"]), "<html><a href=a><base href=/b/><base href=/no/>");
    assert_eq!(
        of_links(&plan.clone().base("http://p.example").unwrap(), page),
        ["http://p.example/b/a"]
    );
    assert!(
        matches!(&crate::warnings(&plan, page)[..], [one] if one.starts_with("1 relative link has no base"))
    );
    assert!(crate::warnings(&Plan::select(["url"]), page).is_empty());

    // Far from the start, it can no longer be waited for.
    let page =
        format!("<html><a href=a>{}<a href=b></a><base href=/c/><a href=d>", "<p>".repeat(400_000));
    for block_bytes in [1000, 4 << 20] {
        let reader = Reader::new().block_bytes(block_bytes);
        let out =
            written(&plan.clone().base("http://p").unwrap(), &reader, OutputFormat::Lines, &page);
        assert_eq!(out, b"http://p/a\nhttp://p/b\nhttp://p/c/d\n");
    }
}

#[test]
fn a_record_is_written_once_if_any_link_passes() {
    let (reader, lines) = (Reader::new().links(true), Vec::from_iter(DOCUMENTS.lines()));
    assert_eq!(rows(&Plan::records(), &reader, OutputFormat::Lines, DOCUMENTS), lines[..2]);
    let plan = Plan::records().filter(Condition::sites(["s.example"]).unwrap());
    assert_eq!(rows(&plan, &reader, OutputFormat::Lines, DOCUMENTS), [lines[1]]);
    assert_eq!(rows(&plan, &reader, OutputFormat::Tsv, DOCUMENTS), ["http://r.example/"]);

    let (reader, text) = (
        Reader::new().format(Format::Text),
        "a www.s.example www.s.example\nwww.t.example\nb x://s.example",
    );
    assert_eq!(
        rows(&plan, &reader, OutputFormat::Lines, text),
        ["a www.s.example www.s.example", "b x://s.example"]
    );
}

#[cfg(feature = "parquet")]
#[test]
fn typed_columns_stand_beside_each_link() {
    let table =
        written(&Plan::select(["*", "line"]), &Reader::new(), OutputFormat::Parquet, DOCUMENTS);
    let reader = Reader::new().links(true);
    let plan = Plan::select(["url", "input_line", "tag", "page:domain", "line"])
        .filter("url~^[dw]".parse().unwrap());
    let want = [
        r#"{"url":"d.html","input_line":1,"tag":"a","page:domain":"p.example","line":1}"#,
        r#"{"url":"www.s.example/t","input_line":2,"tag":null,"page:domain":"r.example","line":2}"#,
    ];
    assert_eq!(rows(&plan, &reader, OutputFormat::Jsonl, &table), want);

    let kept = written(&Plan::records().keep(["*"]), &reader, OutputFormat::Parquet, &table);
    let whole = |file| rows(&Plan::select(["*"]), &Reader::new(), OutputFormat::Jsonl, file);
    assert_eq!(whole(&kept), whole(&table)[..2]);

    let graph = written(&Plan::count_by(["page:domain"]), &reader, OutputFormat::Parquet, &table);
    let again = Plan::select(["page:domain"]);
    assert_eq!(
        rows(&again, &Reader::new().column("page:domain"), OutputFormat::Tsv, graph),
        ["p.example", "r.example"]
    );
}
