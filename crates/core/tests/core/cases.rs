//! Known URLs, lines and readings, on every kernel.

use serde_json::{Value, json};
use urlslice_core::{Kernel, Reading, Tokenizer, Url};

fn parts(url: Url<'_, str>) -> Value {
    json!({
        "scheme": url.scheme(), "userinfo": url.userinfo(), "host": url.host(), "port": url.port(),
        "path": url.path(), "query": url.query(), "fragment": url.fragment(),
    })
}

#[test]
fn each_case_holds_at_every_position_of_a_chunk() {
    for case in include_str!("split.jsonl").lines() {
        let case: Value = serde_json::from_str(case).unwrap();
        let url = case["url"].as_str().unwrap();
        let reading = case["args"][1].as_str().unwrap().parse().unwrap();
        for kernel in Kernel::variants() {
            let tokenizer = Tokenizer::new().kernel(kernel).reading(reading);
            assert_eq!(parts(tokenizer.split(url)), case["want"], "{kernel:?}: {url}");
            let cuts = *tokenizer.split(url).cuts();
            for shift in 1..=130 {
                for after in ["", "\r", "\n", &format!("\r\n{}", "@:/?#%.".repeat(20))] {
                    let text = format!("{}\n{url}{after}", "?".repeat(shift));
                    let as_line = crate::lines(tokenizer, text.as_bytes());
                    let range = shift + 1..shift + 1 + url.len();
                    let as_range = crate::ranges(tokenizer, text.as_bytes(), &[range]);
                    assert_eq!(as_line.row(&text, 1).text(), url);
                    assert_eq!(as_line.cuts(1), cuts, "{kernel:?}: {text:?}");
                    assert_eq!(as_range.cuts(0), cuts, "{kernel:?}: {text:?}");
                }
            }
        }
    }
}

#[test]
fn the_cuts_are_those_of_the_diagram() {
    let c = *urlslice_core::split("https://kim:pw@example.com:8080/a/b?x=1#top").cuts();
    let head = [c.scheme_end, c.authority_start, c.host_start, c.host_end, c.path_start];
    assert_eq!((head, [c.path_end, c.query_end, c.length]), ([5, 8, 15, 26, 31], [35, 39, 43]));
    assert!(!c.escaped);
    assert!(urlslice_core::split("#%").cuts().escaped);
}

#[test]
fn each_reading_finds_its_own_hosts() {
    let readings = [Reading::Web, Reading::Reference, Reading::Target];
    for (url, hosts) in [
        ("kim@example.com", [Some("example.com"), None, None]),
        ("kim:pw@example.com", [None, None, None]),
        ("LOCALHOST/x", [Some("LOCALHOST"), None, None]),
        ("localhost:80", [Some("localhost"), None, Some("localhost")]),
        ("[::1]:443", [Some("[::1]"), None, Some("[::1]")]),
        ("example.com?x", [Some("example.com"), None, None]),
        ("example.com:", [None, None, None]),
        ("example.com:1?", [Some("example.com"), None, None]),
        ("example.com:1/", [Some("example.com"), None, None]),
        ("a@b:1", [None, None, None]),
        (":443", [None, None, None]),
        (".example.com", [None, None, None]),
        ("//", [Some(""), Some(""), None]),
        ("a.b://c", [Some("c"), Some("c"), Some("c")]),
        ("", [None, None, None]),
    ] {
        let found = readings.map(|reading| Tokenizer::new().reading(reading).split(url).host());
        assert_eq!(found, hosts, "{url}");
    }
}

#[test]
fn lines_are_trimmed_and_blank_ones_dropped() {
    let text = " a\t\r\n\n \t\r\nb c\r\r\n\rd\ne \r";
    for kernel in Kernel::variants() {
        let urls = |keep_blank| {
            let tokenizer = Tokenizer::new().kernel(kernel).keep_blank(keep_blank);
            let columns = crate::lines(tokenizer, text.as_bytes());
            assert_eq!(columns.line_count(), 6);
            columns.rows(text).map(|url| url.text()).collect::<Vec<_>>()
        };
        assert_eq!(urls(false), ["a", "b c\r", "\rd", "e"]);
        assert_eq!(urls(true), ["a", "", "", "b c\r", "\rd", "e"]);
    }
}
