use std::path::Path;

use urlslice_batch::{Format, Input, Reader};

use crate::{cells, collect, read_as, refusal, urls};

fn input(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/batch").join(name)).unwrap()
}

#[test]
fn each_case_gives_its_urls_with_any_line_end_or_blank_lines() {
    for case in include_str!("inputs.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(case).unwrap();
        let name = case["file"].as_str().unwrap();
        let want: Vec<_> = case["urls"]
            .as_array()
            .unwrap()
            .iter()
            .map(|url| url.as_str().unwrap_or("~"))
            .collect();
        assert_eq!(cells(&Reader::new(), name, input(name)), want, "{name}");

        let Ok(text) = String::from_utf8(input(name)) else { continue };
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        for variant in [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace('\n', "\n\n"),
            format!("\u{feff}{text}"),
        ] {
            assert_eq!(cells(&Reader::new(), name, &variant), want, "{name}: {variant:?}");
        }
    }
}

#[test]
fn json_members_are_found_by_path_and_unescaped() {
    let text = "{\"urlkey\":\"no\",\"a\":{\"url\":\"in\",\"b\":\"a.com\\/\\u00fc\"},\"n\":7,\"url\":\"out\"}\n{}\n";
    assert_eq!(urls(text), ["out", "~"]);
    assert_eq!(cells(&Reader::new().column("a.b").keep(["n"]), "t", text), ["a.com/ü|7", "~"]);
}

#[test]
fn bad_json_is_malformed_unless_the_url_came_whole() {
    let deep = format!("{{\"x\":{}", "[".repeat(100_000));
    let text = format!("{{\"url\":\"a.com\",\"cut\n{{\"url\":\"b.c\n{{\"url\":5}}\n{deep}\n");
    let (rows, malformed) = read_as(&Reader::new(), "t", text);
    assert_eq!(
        (rows.iter().map(|row| &*row.cells).collect::<Vec<_>>(), malformed),
        (vec!["a.com", "~", "~", "~"], Ok(3))
    );
    assert!(
        refusal(&Reader::new().format(Format::Jsonl), "t", "a.com\nb.com\n")
            .contains("all 2 records are malformed")
    );
}

#[test]
fn cdx_follows_each_legend() {
    let text = " CDX a b a m s\nkey 20260101000000 http://a/ text/html 200\n CDX b s a\n20260102000000 404 http://b/\n";
    let reader = Reader::new().keep(["timestamp", "status"]);
    assert_eq!(
        cells(&reader, "t", text),
        ["http://a/|20260101000000|200", "http://b/|20260102000000|404"]
    );
    assert_eq!(urls("|CDX|b|a\n2026|http://a/b c\n"), ["http://a/b c"]);
    assert_eq!(
        urls("com,a)/ 20260101000000 http://a.com/ text/html 200 X - 1 f.gz\n"),
        ["http://a.com/"]
    );
    let cdxj = "com,a)/ 20260101000000 {\"status\":\"200\",\"url\":\"http://a.com/\"}\n";
    assert_eq!(cells(&reader, "t", cdxj), ["http://a.com/|20260101000000|200"]);
}

#[test]
fn access_logs_give_target_or_referrer() {
    let line = |rest: &str| format!("::1 - - [03/Mar/2026:09:14:02 +0000] {rest}\n");
    let text = [
        r#""GET /a\\b HTTP/1.1" 200 1 "http://r/\x22" "cut"#,
        r#""CONNECT a.com:443 HTTP/1.1" 200 1"#,
        r#""GET /old" 200 1 "-" "x""#,
        r#""\x16\x03\x01" 400 0 "-" "-""#,
        r#""" 400 0 "-" "-""#,
    ];
    let text = text.map(line).concat();
    assert_eq!(urls(&text), ["/a\\b", "a.com:443", "/old", "~", "~"]);
    assert_eq!(
        cells(&Reader::new().column("referrer").keep(["status"]), "t", &text)[..2],
        ["http://r/\"|200", "~|200"]
    );

    let cut = line(r#""GET / HTTP/1.1" 200 1 "http://r"#) + &line(r#""GET /cu"#) + &text;
    assert_eq!(read_as(&Reader::new(), "t", &cut).1, Ok(1));
    assert_eq!(read_as(&Reader::new().column("referrer"), "t", &cut).1, Ok(2));
}

#[test]
fn w3c_logs_follow_each_fields_line() {
    let text = "#Software: IIS\n#Fields: date cs-uri-stem cs-uri-query cs(Referer)\n2026-03-03 /a x=%20 http://r/\n\
                #Fields: cs-host s-port cs-uri-stem cs(Referer)\na.com 443 /b -\n";
    assert_eq!(urls(text), ["/a?x=%20", "https://a.com/b"]);
    assert_eq!(cells(&Reader::new().column("referrer"), "t", text), ["http://r/", "~"]);
    let padded = "#Fields: cs-host cs-uri-stem cs-protocol \n a.com\t/b \thttps \n";
    assert_eq!(urls(padded), ["https://a.com/b"]);
}

#[test]
fn the_real_access_log_has_no_malformed_line() {
    let Some(data) = urlslice_datasets::data_dir("the real access log") else { return };
    for (column, nulls) in [("target", 0), ("referrer", 4073)] {
        let log = Input::path(data.join("logs/apache-combined-10k.log"));
        let (rows, malformed) = collect(&Reader::new().column(column), [log]);
        assert_eq!((rows.len(), malformed.unwrap()), (10_000, 0));
        assert_eq!(rows.iter().filter(|row| row.cells == "~").count(), nulls);
    }
}
