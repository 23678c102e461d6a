//! Records that are written again with other URLs, in every format that allows it.

use urlslice_batch::{Input, Reader};
use urlslice_columns::{Output, OutputFormat, Plan};
use urlslice_core::Part;

use crate::{fields, rows, write};

/// `[` and `]` enclose what dropping the tracking takes out, and `{old|new}` what it replaces.
const FILES: &[&str] = &[
    "  http://a.example/[?gclid=1] \r\nhttp://a.example/?b[&utm_id=1]#c\r\n",
    "copy,url,n\r\nhttp://a.example/?gclid=1,\"http://a.example/\"\"q\"\",[?gclid=1]\",1\r\nx, http://b.example/[?fbclid] ,\"a\nb\"\r\n",
    "n\turl\n1\thttp://a.example/a\\b[?gclid=1]\n2\t\"http://b.example/\"\"[?gclid=1]\"\n",
    r#"{"copy": "/?gclid=1", "url" : "http:\/\/a.example\/\"\u00e9\u003c\ud800[?gclid=1]", "n": 1.50}"#,
    r#"192.0.2.1 - - <02/Jan/2026:03:04:05 +0000> "GET /\xc3\xA9\"\t?a[&gclid=1] HTTP/1.1" 200 5 "http://r.example/[?utm_a=1]" "/?gclid=1""#,
    r#"192.0.2.1 - - <02/Jan/2026:03:04:05 +0000> "GET /\x22 b[?gclid=1] HTTP/1.1" 200 5"#,
    r#"proxy: 192.0.2.1 up 3ms "GET /a[?gclid=1] HTTP/1.1" done"#,
    r#"https 2026-01-02T03:04:05.1Z lb 192.0.2.1:1 10.0.0.1:80 0 0 0 200 200 1 2 "GET https://a.example:443/[?gclid=1] HTTP/1.1" "curl""#,
    "1767323045.123     12 192.0.2.1 TCP_MISS/200 5 GET http://a.example/[?gclid=1] - DIRECT/10.0.0.1 text/html",
    "   7 http://a.example/[?gclid=1]\n  12 http://b.example/",
    "#Software: Microsoft Internet Information Services 10.0\n#Fields: date cs-uri-stem cs-uri-query cs(Referer) sc-status\n\
     2026-01-02 /100% {gclid=1|-} http://r.example/[?gclid=1] 200\n#Fields: cs-uri-query cs-uri-stem\n[gclid=1&]a=1 /b",
    "#Version: 1.0\n#Fields: x-edge-location cs(Host) cs-uri-stem cs-uri-query cs(Referer)\nFRA\ta.example\t/a%2520\tq=%2520%26%7B[&gclid=1]\t-",
    "#separator \\x09\n#fields\tts\thost\turi\treferrer\n#types\ttime\tstring\tstring\tstring\n1.5\ta.example\t/a[?gclid=1]\thttp://r.example/[?gclid=1]",
    r#"{"request": {"method": "GET", "host": "a.example", "uri": "/?a[\u0026gclid=1]", "headers": {"Referer": <"http://r.example/[?gclid=1]">}}}"#,
    r#"{"url": {"domain": "a.example", "path": "/a", "query": "b[&gclid=1]", "original": "/a?b[&gclid=1]"}}"#,
    r#"{"log": "192.0.2.1 - \u003c\ud83d\ude00 <02/Jan/2026:03:04:05 +0000> \"GET /a[?gclid=1] HTTP/1.1\" 200 5 \"http://r.example/[?gclid=1]\" \"-\"\n", "stream": "stdout"}"#,
];

/// The file before and after.
fn both(marked: &str) -> [String; 2] {
    let (mut old, mut new) =
        (marked.replace("{gclid=1|-}", "gclid=1"), marked.replace("{gclid=1|-}", "-"));
    while let (Some(open), Some(close)) = (new.find('['), new.find(']')) {
        new.replace_range(open..=close, "");
    }
    old.retain(|letter| !"[]".contains(letter));
    [old, new].map(|text| {
        text.replace('<', "[").replace('>', "]") + if text.ends_with('\n') { "" } else { "\n" }
    })
}

fn edit(plan: &Plan, text: &str) -> String {
    String::from_utf8(write(plan, &Output::new(OutputFormat::Lines), text)).unwrap()
}

/// The output and the warnings, or the error.
fn attempt(plan: &Plan, reader: &Reader, text: &str) -> Result<(String, String), String> {
    let (mut out, output) = (Vec::new(), Output::new(OutputFormat::Lines));
    let report = plan
        .write(reader, [Input::bytes("in", text)], &output, &mut out)
        .map_err(|error| error.to_string())?;
    let warnings = report.warnings().iter().map(|warning| warning.message.to_string()).collect();
    Ok((String::from_utf8(out).unwrap(), warnings))
}

#[test]
fn only_the_urls_change() {
    let plan = Plan::edit().drop_tracking(true);
    for [old, new] in FILES.iter().map(|marked| both(marked)) {
        assert_eq!(edit(&plan, &old), new);
        assert_eq!(edit(&plan, &new), new);
    }
}

#[test]
fn the_result_is_read_back_whatever_it_holds() {
    for [old, _] in FILES.iter().map(|marked| both(marked)) {
        let [plan, results] = [Plan::edit(), fields("rewritten")]
            .map(|plan| plan.set_part(Part::Query, "a='%20").unwrap());
        assert_eq!(rows(&fields("url"), &edit(&plan, &old)), rows(&results, &old), "{old}");
    }
    let held = "https://google.com/url?q=http://a.example/%22%5C,";
    let plan = Plan::edit().unwrap_redirects(true);
    assert_eq!(
        edit(&plan, &format!("n;url\n1;{held}%3B\n")),
        "n;url\n1;\"http://a.example/\"\"\\,;\"\n"
    );
    assert_eq!(
        edit(&plan, &format!("{{\"url\": \"{held}\"}}")),
        "{\"url\": \"http://a.example/\\\"\\\\,\"}\n"
    );
}

#[test]
fn what_cannot_be_redacted_is_left_out_and_counted() {
    let start = r#"192.0.2.1 - - [02/Jan/2026:03:04:05 +0000] "GET /?key=1"#;
    let log = format!(
        "{start} HTTP/1.1\" 200 5 \"-\" \"-\"\n{start}\n{start} HTTP/1.1\" 200 5 \"http://r/?key=2\n"
    );
    let (out, warnings) =
        attempt(&Plan::edit().redact(["key"]).unwrap(), &Reader::new(), &log).unwrap();
    assert_eq!(out, log.lines().next().unwrap().replace("key=1", "key=REDACTED") + "\n");
    assert!(warnings.contains("2 records were left out"), "{warnings}");
    assert_eq!(edit(&Plan::edit().drop_tracking(true), &log), log);

    let unknown = "proxy: up \"GET /?key=1 HTTP/1.1\" \"http://r/?key=2\"\n";
    let (_, warnings) =
        attempt(&Plan::edit().redact(["key"]).unwrap(), &Reader::new(), unknown).unwrap();
    assert!(warnings.contains("none was redacted"), "{warnings}");
}

#[test]
fn a_chosen_column_is_the_only_one_that_changes() {
    let [old, _] = both(FILES[4]);
    let (out, _) =
        attempt(&Plan::edit().drop_tracking(true), &Reader::new().column("referrer"), &old)
            .unwrap();
    assert_eq!(out, old.replace("?utm_a=1", ""));
}

#[test]
fn what_cannot_hold_the_result_is_refused() {
    let plan = Plan::edit().set_part(Part::Scheme, "https").unwrap();
    let refusal = |text: &str| attempt(&plan, &Reader::new(), text).unwrap_err();
    assert!(
        refusal(&both(FILES[12])[0]).starts_with("in: line 4: this log joins its URL from pieces")
    );
    assert!(
        refusal("com,a)/ 20260102030405 {\"url\": \"http://a.com/\"}").contains("an index cannot")
    );
    assert!(refusal("0.0.0.0 a.example\n0.0.0.0 b.example").contains("a block list cannot"));
    let warc = "WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: http://a/\r\nContent-Length: 0\r\n\r\n\r\n\r\n";
    assert!(refusal(warc).contains("an archive cannot"));
    assert!(
        attempt(&Plan::records().redact(["key"]).unwrap(), &Reader::new(), "/")
            .unwrap_err()
            .contains("edit")
    );
}

#[cfg(feature = "parquet")]
#[test]
fn typed_rows_keep_their_other_columns() {
    let table = "copy,url\n/?gclid=1,/?gclid=1\nx,\n";
    for format in [OutputFormat::Parquet, OutputFormat::Arrow] {
        let output = Output::new(format);
        let file = write(&Plan::select(["*", "line"]), &output, table);
        let edited = write(&Plan::edit().drop_tracking(true), &output, file);
        let json = write(&Plan::select(["*"]), &Output::new(OutputFormat::Jsonl), edited);
        let want = "{\"copy\":\"/?gclid=1\",\"url\":\"/\",\"line\":2}\n{\"copy\":\"x\",\"url\":null,\"line\":3}\n";
        assert_eq!(String::from_utf8(json).unwrap(), want);
    }
}

#[test]
fn a_copy_of_a_secret_is_redacted_and_another_value_is_told_of() {
    let plan = Plan::edit().redact(["token"]).unwrap();
    let copies = [
        r#"{"host": "a.example", "request_uri": "/a?b&token=SEC/RET", "args": "b\u0026token=SEC\/RET"}"#,
        "#Fields: date cs-uri cs-uri-stem cs-uri-query\n2026 /a?token=SEC,RET /a token=SEC,RET",
        "url,copy\nhttp://k:SEC@a/?token=SEC,//k:SEC@a?token=SEC",
    ];
    for text in copies {
        let (out, warnings) = attempt(&plan, &Reader::new(), text).unwrap();
        let want =
            text.replace(r"SEC\/RET", "SEC").replace("SEC/RET", "SEC").replace("SEC,RET", "SEC");
        assert_eq!((out.trim_end(), &*warnings), (&*want.replace("SEC", "REDACTED"), ""));
    }
    let others = "url,note\n/?token=1,mytoken=1 /?token=12\n";
    let (out, warnings) = attempt(&plan, &Reader::new(), others).unwrap();
    assert_eq!(out, others.replacen("=1", "=REDACTED", 1));
    assert!(warnings.starts_with("1 place still has"), "{warnings}");
}

#[test]
fn a_result_that_would_be_misread_leaves_its_record_as_it_is() {
    let log = "192.0.2.1 - - [02/Jan/2026:03:04:05 +0000] \"GET /a HTTP/1.1\" 200 5\n";
    let cases = [
        (Plan::edit().set_part(Part::Host, "b.example").unwrap(), log),
        (Plan::edit().drop_part(Part::Path).unwrap(), log),
        (Plan::edit().drop_tracking(true), "?gclid=1\n"),
        (Plan::edit().drop_tracking(true), "#Fields: cs-uri-stem cs-uri-query\n/a -&gclid=1\n"),
    ];
    for (plan, text) in cases {
        let (out, warnings) = attempt(&plan, &Reader::new(), text).unwrap();
        assert!(out == text && warnings.starts_with("1 record was not edited"), "{out}{warnings}");
    }
    let plan = Plan::edit().drop_part(Part::Userinfo).unwrap().drop_part(Part::Query).unwrap();
    assert_eq!(edit(&plan, &log.replace("/a", "//a?b")), log.replace("/a", "//a"));
}
