//! The input's columns in place of fields; limits by key; sums and distinct values.

use std::collections::{HashMap, HashSet};

use urlslice_batch::{Input, Reader};
use urlslice_columns::{Condition, Error, Output, OutputFormat, Plan};
use urlslice_core::Kernel;

use crate::{rows, write};

fn select(list: &str) -> Plan {
    Plan::select(list.split(','))
}

fn passing(test: &str, text: &str) -> String {
    rows(&select("path").filter(Condition::of_row(test).unwrap()), text).concat()
}

fn jsonl(plan: &Plan, text: &str) -> String {
    let output = Output::new(OutputFormat::Jsonl);
    let written = write(plan, &output, text);
    assert_eq!(write(&plan.clone().kernel(Kernel::scalar()), &output, text), written);
    String::from_utf8(written).unwrap()
}

/// The warnings.
fn run(plan: &Plan, format: OutputFormat, text: &str) -> Result<Vec<String>, Error> {
    let report = plan.write(
        &Reader::new(),
        [Input::bytes("input", text)],
        &Output::new(format),
        Vec::new(),
    )?;
    Ok(report.warnings().iter().map(|warning| warning.message.to_string()).collect())
}

#[test]
fn comparisons_are_exact_and_pass_only_numbers() {
    let text =
        "url,n\n/a,-2\n/b,0.10\n/c,1e3\n/d,9007199254740993\n/e,NaN\n/f,\n/g,12 kB\n/h,1e400\n";
    for (test, want) in [
        ("n<0", "/a"),
        ("n<=0.1", "/a/b"),
        ("n<0.1", "/a"),
        ("n >= 1000", "/c/d/h"),
        ("n>9007199254740992", "/d/h"),
        ("n>-1e9", "/a/b/c/d/h"),
    ] {
        assert_eq!(passing(test, text), want, "{test}");
    }
    assert!(Condition::of_row("n>many").is_err());
}

#[test]
fn a_key_may_hold_the_signs_of_comparisons() {
    let text = "/a?p=5\n/b?p>=3\n/c?p=2\n";
    assert_eq!(passing("param:p >=3", text), "/a");
    assert_eq!(passing("param:p>=3", text), "/b");
    assert_eq!(passing("query=p>=3", text), "/b");
}

#[test]
fn a_column_of_each_format_can_be_tested() {
    let log = |status| {
        format!("::1 - - [03/Mar/2026:09:14:02 +0000] \"GET /{status} HTTP/1.1\" {status} 1\n")
    };
    let warc = |status| {
        format!(
            "WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: /{status}\r\nContent-Length: 16\r\n\r\n\
             HTTP/1.1 {status}\r\n\r\n\r\n\r\n"
        )
    };
    for text in [
        log(200) + &log(404),
        warc(200) + &warc(404),
        "status\turl\n200\t/200\n404\t/404\n".into(),
        "{\"url\": \"/200\", \"status\": 200}\n{\"url\": \"/404\", \"status\": \"404\"}\n".into(),
        "[{\"request\": {\"url\": \"/404\"}, \"response\": {\"status\": 404}}]".into(),
        "#Fields: cs-uri-stem sc-status\n/200 200\n/404 404\n".into(),
        "a)/ 20260101000000 {\"url\": \"/404\", \"status\": \"404\"}\n".into(),
        "a)/ 20260101000000 http://a.com/404 text/html 404 X 1\n".into(),
    ] {
        for test in ["status=404", "status>=400", "status!~^2"] {
            assert_eq!(passing(test, &text), "/404", "{test}: {text}");
        }
        let typo = select("path").filter(Condition::of_row("stauts=404").unwrap());
        assert!(matches!(run(&typo, OutputFormat::Tsv, &text), Err(Error::Usage(_))), "{text}");
    }
    let flags =
        "{\"url\": \"/a\", \"ok\": true}\n{\"url\": \"/b\", \"ok\": false}\n{\"url\": \"/c\"}\n";
    assert_eq!((passing("ok", flags), passing("!ok", flags)), ("/a".into(), "/b/c".into()));
    assert!("status=404".parse::<Condition>().is_err() && Plan::fields(["status"]).is_err());
}

#[test]
fn a_field_hides_a_column_and_a_hint_says_so() {
    let text = "url,path\n/a,p\n";
    assert_eq!(rows(&select("path,input_path"), text), ["/a p"]);
    let hints = |list| run(&select(list), OutputFormat::Tsv, text).unwrap();
    assert!(hints("path")[0].ends_with("'input_path'"));
    assert!(hints("path,input_path").is_empty() && hints("url,host").is_empty());
}

#[test]
fn all_columns_come_in_order_and_yield_their_names() {
    let text = ",url,n,n,domain,input_domain\n0,/a,1,2,3,4\n";
    let header = |plan: &Plan| {
        String::from_utf8(write(plan, &Output::new(OutputFormat::Csv), text)).unwrap()
    };
    let want = ",url,n,input_n,input_input_domain,input_domain,domain\n0,/a,1,2,3,4,\n";
    assert_eq!(header(&select("*,domain")), want);
    assert!(
        header(&select("path").keep(["*", "n"]))
            .starts_with("path,,url,input_n,input_input_n,domain,input_domain,n\n")
    );
    assert_eq!(rows(&select("*,host"), "http://a/\n"), ["http://a/ a"]);
}

#[test]
fn json_values_stay_as_they_are_written() {
    let members = r#""url":"/a","big":123456789012345678901234567890,"x":-1.50e3,"s":"7\u00e9\n","o":{"a": [true, null]},"no":null"#;
    let text = format!("{{{members}}}\n");
    assert_eq!(jsonl(&select("*"), &text), text);
    assert_eq!(
        jsonl(&select("o.a.0,s").keep(["x"]), &text),
        "{\"o.a.0\":true,\"s\":\"7\\u00e9\\n\",\"x\":\"-1.50e3\"}\n"
    );
    assert_eq!(rows(&select("x,s,o,no"), &text), [r#"-1.50e3 7é\n {"a": [true, null]} ~"#]);
    let indented = "[\n {\n  \"url\": \"/a\",\n  \"o\": {\n   \"a\": \"b  c\"\n  }\n }\n]";
    assert_eq!(jsonl(&select("o"), indented), "{\"o\":{\"a\": \"b  c\"}}\n");
    let index = "a)/ 20260101000000 {\"url\": \"/a\", \"n\": 1}\n";
    assert_eq!(
        jsonl(&select("*"), index),
        "{\"urlkey\":\"a)/\",\"timestamp\":\"20260101000000\",\"url\":\"/a\",\"n\":1}\n"
    );
    let counted =
        "{\"url\":\"/\",\"v\":\"a\"}\n{\"url\":\"/\",\"v\":\"\\u0061\"}\n{\"url\":\"/\",\"v\":1}\n";
    assert_eq!(
        jsonl(&Plan::count_by(["v"]), counted),
        "{\"count\":2,\"v\":\"a\"}\n{\"count\":1,\"v\":1}\n"
    );
}

#[test]
fn a_late_member_is_written_to_json_and_is_an_error_elsewhere() {
    let text = "{\"url\":\"/a\"}\n".repeat(6000) + "{\"url\":\"/b\",\"late\":[1],\"path\":2}\n";
    let last = jsonl(&select("*,path"), &text).lines().last().unwrap().to_owned();
    assert_eq!(last, r#"{"url":"/b","path":"/b","late":[1],"input_path":2}"#);
    let error = run(&select("*"), OutputFormat::Csv, &text).unwrap_err().message().to_string();
    assert!(error.starts_with("input: line 6001: the member 'late'") && error.contains("`keep`"));
    run(&select("*").keep(["late", "path"]), OutputFormat::Csv, &text).unwrap();
    run(&select("*").filter("path=/a".parse().unwrap()), OutputFormat::Csv, &text).unwrap();
}

#[test]
fn limits_and_measures_agree_with_a_plain_loop() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
    let paths: Vec<&str> = "abcdefghijkl".split_inclusive(|_| true).collect();
    let table: Vec<[&str; 3]> = (0..600)
        .map(|_| [pick(&["a", "A", "b", "c", ""]), pick(&paths), pick(&["1", "-2", "30", ""])])
        .collect();
    let url = |host: &str, path| {
        if host.is_empty() { format!("/{path}") } else { format!("//{host}/{path}") }
    };
    let lines: String =
        table.iter().map(|[host, path, n]| format!("{},{n}\n", url(host, path))).collect();
    let text = format!("url,n\n{lines}");

    let (mut seen, mut taken, mut kept) = (HashSet::new(), HashMap::new(), Vec::new());
    let mut totals: HashMap<String, (u64, i64, HashSet<&str>)> = HashMap::new();
    for (line, [host, path, n]) in (2..).zip(&table) {
        let host = host.to_lowercase();
        let (count, sum, distinct) = totals.entry(host.clone()).or_default();
        (*count, *sum) = (*count + 1, *sum + n.parse().unwrap_or(0));
        distinct.insert(path);
        if seen.insert((path, n)) {
            let taken = taken.entry(host.clone()).or_insert(0);
            *taken += 1;
            kept.extend((host.is_empty() || *taken <= 5).then(|| line.to_string()));
        }
    }
    assert_eq!(rows(&select("line").unique_by(["path", "n"]).max_per(["host"], 5), &text), kept);

    let counted: HashSet<String> =
        rows(&Plan::count_by(["host"]).sum("n").distinct("path"), &text).into_iter().collect();
    let row = |(host, (count, sum, paths)): (String, (u64, i64, HashSet<_>))| {
        format!("{count} {} {sum} {}", if host.is_empty() { "~" } else { &host }, paths.len())
    };
    assert_eq!(counted, totals.into_iter().map(row).collect());
}

#[test]
fn sums_are_exact_and_tell_of_what_is_no_number() {
    let sums = |cells: &str| {
        let text: String = cells.split(' ').map(|cell| format!("/a,{cell}\n")).collect();
        let (plan, text) =
            (Plan::count_by(["path"]).sum("n").distinct("n"), format!("url,n\n{text}/b,\n"));
        (run(&plan, OutputFormat::Tsv, &text), text, plan)
    };
    for (cells, want) in [
        ("0.1 0.2 -1", "3 /a -0.7 3"),
        ("9223372036854775807 1e1", "2 /a 9223372036854775817 2"),
        ("1 x", "2 /a 1 2"),
    ] {
        let (warnings, text, plan) = sums(cells);
        assert_eq!(rows(&plan, &text), [want, "1 /b ~ 0"]);
        assert_eq!(warnings.unwrap().len(), usize::from(cells.contains('x')));
    }
    assert!(matches!(sums("1e37 1e-9").0, Err(Error::BadColumn(_))));
    assert_eq!(rows(&Plan::count_by(["host"]).sum("depth"), "//a/b/c\n//a/d\n"), ["2 a 3"]);
}

#[test]
fn rows_that_a_limit_has_passed_are_written_before_a_fault() {
    let text: String = (0..300).map(|row| format!("{{\"url\": \"/{row}\"}}\n")).collect::<String>()
        + "{\"url\": 5}\n";
    let (reader, mut out) = (Reader::new().strict(true).threads(3).block_bytes(100), Vec::new());
    let plan = select("path").unique_by(["path"]);
    assert!(
        plan.write(
            &reader,
            [Input::bytes("input", text)],
            &Output::new(OutputFormat::Tsv),
            &mut out
        )
        .is_err()
    );
    assert_eq!(out.iter().filter(|&&byte| byte == b'\n').count(), 300);
}
