//! `summary`, as JSON and as a picture.

use std::fmt::Write;
use std::fs;

use serde_json::{Value, json};

use crate::Folder;

fn summary(folder: &Folder, args: &str, stdin: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("summary --json -q {args}"), stdin).ok()).unwrap()
}

/// What `count` gives, in the shape of a summary's list.
fn counted(folder: &Folder, field: &str, input: &str) -> Value {
    let args = format!("count -q -f {field} -w {field} --top 10 --to jsonl {input}");
    let entry = |line| {
        let row: Value = serde_json::from_str(line).unwrap();
        json!({ "value": row[field], "count": row["count"] })
    };
    folder.run(&args, "").ok().lines().map(entry).collect()
}

#[test]
fn it_agrees_with_the_other_commands_on_any_number_of_threads() {
    let folder = Folder::new();
    fs::write(folder.path("big"), urlslice_datasets::Shape::Crawl.lines(20_000, 1)).unwrap();
    folder.run("fields -f url urls.txt -o urls.parquet", "").ok();
    folder.run("fields -f url urls.txt -o urls.arrow", "").ok();
    for input in ["big", "urls.parquet", "urls.arrow", "links.csv access.log cdx-*.gz"] {
        let seen = summary(&folder, &format!("-j 1 {input}"), "");
        assert_eq!(seen, summary(&folder, &format!("-j 4 {input}"), ""));
        for field in ["scheme", "domain", "extension"] {
            assert_eq!(seen[format!("{field}s")]["top"], counted(&folder, field, input), "{input}");
        }
        let rows = |args: &str| folder.run(&format!("{args} -q {input}"), "").ok().lines().count();
        assert_eq!(seen["rows"], rows("fields -f url"));
        assert_eq!(seen["invalid"], rows("fields -f url -w problem"));
        assert_eq!(seen["escaped"], rows("fields -f url -w url~%"));
        assert_eq!(seen["query_keys"]["total"], rows("params --no-header"));
    }
}

#[test]
fn null_rows_have_no_length_and_keys_are_decoded() {
    let long = "k".repeat(5000);
    let urls = ["HTTP://a.com/?a+b&a%20b=1", "http://a.com/ x", &format!("/?{long}")];
    let lines = urls.map(|url| format!("{{\"url\":\"{url}\"}}\n")).concat() + "{}\n{\"url\n";
    let seen = summary(&Folder::new(), "-", &lines);
    let counts = ["rows", "null", "malformed", "invalid", "escaped"].map(|key| seen[key].clone());
    assert_eq!(counts, [5, 2, 1, 1, 1]);
    let lengths = ["min", "median", "p99", "max"].map(|key| seen["lengths"][key].clone());
    assert_eq!(lengths, [15, 25, 5002, 5002]);
    assert_eq!(seen["lengths"]["histogram"][9], json!({ "from": 4096, "to": 8191, "count": 1 }));
    assert_eq!(seen["schemes"]["top"], json!([{ "value": "http", "count": 2 }]));
    let cut = format!("{}…", &long[..255]);
    let keys = json!([{ "value": "a b", "count": 2 }, { "value": cut, "count": 1 }]);
    assert_eq!(seen["query_keys"]["top"], keys);
}

#[test]
fn each_format_is_described() {
    let seen = summary(&Folder::new(), "links.csv urls.txt", "");
    assert_eq!([&seen["format"], &seen["url_column"]], ["csv", "url"]);
    assert!(seen["columns"].as_array().unwrap().contains(&json!("url")));
    assert_eq!(
        seen["other_formats"],
        json!([{ "format": "lines", "url_column": null, "columns": [] }])
    );
}

#[test]
fn empty_input_has_no_rows() {
    let folder = Folder::new();
    let seen = summary(&folder, "-", "");
    assert_eq!(json!([seen["format"], seen["rows"], seen["lengths"]]), json!(["lines", 0, null]));
    assert_eq!(folder.run("summary", "").ok(), "format   lines\nrows     0\n");
}

#[test]
fn counts_are_exact_up_to_the_limit_and_marked_beyond_it() {
    const LIMIT: usize = 65_536;
    let folder = Folder::new();
    // The frequent domain starts late, when the table may have been full already.
    let list = |distinct: usize| {
        let mut text = String::new();
        for number in 1..distinct {
            writeln!(text, "http://d{number}.com/").unwrap();
            if distinct - number <= 50_000 && number % 100 == 0 {
                text += "http://often.com/\n";
            }
        }
        fs::write(folder.path("list"), text).unwrap();
    };
    for (distinct, is_estimated) in [(LIMIT, false), (LIMIT + 1, true), (6 * LIMIT, true)] {
        list(distinct);
        for threads in [1, 4] {
            let domains = &summary(&folder, &format!("-j {threads} list"), "")["domains"];
            assert_eq!(domains["estimated"], is_estimated);
            assert_eq!(domains["total"], distinct - 1 + 500);
            assert_eq!(domains["top"][0]["value"], "often.com");
            let [count, error] =
                [&domains["top"][0]["count"], &domains["max_error"]].map(|n| n.as_u64().unwrap());
            assert!((count..=count + error).contains(&500) && error < 50, "{domains}");
        }
        let picture = folder.run("summary list", "").ok();
        assert_eq!(picture.contains("estimated: any count may be up to"), is_estimated);
        assert_eq!(picture.contains('~'), is_estimated);
    }
}

#[test]
fn no_value_steers_a_terminal() {
    let (folder, url) = (Folder::new(), "/?%1B[2J%C2%9B%E2%80%AE%0A");
    assert!(folder.run("summary", url).ok().contains(r"\x1b[2J\x9b\u{202e}\x0a"));
    assert!(folder.run("summary --json", url).ok().contains(r"\u001b[2J\u009b\u202e\n"));
}

#[test]
fn faults_are_told_as_by_other_commands() {
    let (folder, lines) = (Folder::new(), "{\"url\":\"a.com\"}\n{\"url\n");
    folder.run("summary", lines).ends(0, "1 of 2 records malformed");
    folder.run("summary --strict", lines).ends(1, "line 2");
}
