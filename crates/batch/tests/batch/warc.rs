use urlslice_batch::Reader;

use crate::{cells, read_as, refusal, urls};

fn record(headers: &str, content: &str) -> String {
    format!("WARC/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{content}\r\n\r\n", content.len())
}

fn capture(record_type: &str, url: &str, content: &str) -> String {
    record(&format!("WARC-Type: {record_type}\r\nWARC-Target-URI: {url}"), content)
}

fn described(record_type: &str, url: &str) -> String {
    let json =
        format!(r#"{{"Envelope":{{"WARC-Header-Metadata":{{"WARC-Type":"{record_type}"}}}}}}"#);
    record(
        &format!("WARC-Type: metadata\r\nContent-Type: application/json\r\nWARC-Target-URI: {url}"),
        &json,
    )
}

#[test]
fn a_capture_gives_one_row_whatever_its_content_holds() {
    let text = [
        record("WARC-Type: warcinfo", ""),
        capture("request", "http://a/", "GET /"),
        capture("response", "<http://a/>", &capture("response", "http://inner/", "")),
        capture("metadata", "http://a/", ""),
        record("warc-type: Revisit\r\nwarc-date: 2026\r\nwarc-target-uri:http://b/", ""),
    ];
    let text = text.concat();
    assert_eq!(
        cells(&Reader::new().keep(["timestamp"]), "t", &text),
        ["http://a/", "http://b/|2026"]
    );
    let offset = read_as(&Reader::new(), "t", &text).0[0].offset.unwrap();
    assert!(text[offset as usize..].starts_with("http://a/>"));
}

#[test]
fn a_wat_gives_one_row_for_each_capture_that_it_describes() {
    let all = |url| ["request", "response", "metadata"].map(|kind| described(kind, url)).concat();
    let text = [
        described("warcinfo", "file.gz"),
        all("a"),
        all("a"),
        described("response", "b"),
        described("request", "b"),
        described("request", "c"),
    ];
    assert_eq!(urls(text.concat()), ["a", "a", "b", "c"]);
}

#[test]
fn a_false_content_length_is_an_error() {
    let text = capture("response", "http://a/", "12345") + &capture("response", "http://b/", "");
    for (length, cause) in
        [("2", "may be false"), ("99999999999999", "ends before"), ("-1", "no valid")]
    {
        let message =
            refusal(&Reader::new(), "t", text.replace("Length: 5", &format!("Length: {length}")));
        assert!(message.starts_with("t: record ") && message.contains(cause), "{message}");
    }
}

#[cfg(feature = "compression")]
#[test]
fn real_warcs_give_their_captures() {
    let Some(data) = urlslice_datasets::data_dir("real WARCs") else { return };
    let urls_of = |name: &str| urls(std::fs::read(data.join("warc").join(name)).unwrap());
    for name in ["whirlwind.warc.gz", "whirlwind.warc.wat.gz", "whirlwind.warc.wet.gz"] {
        assert_eq!(urls_of(name), ["https://an.wikipedia.org/wiki/Escopete"], "{name}");
    }
    assert_eq!(urls_of("example.warc.gz"), ["http://example.com/"; 2]);
    assert_eq!(urls_of("example-wget-bad-target-uri.warc.gz")[0], "http://example.com/");
    assert_eq!(urls_of("example-space-in-target-uri.warc.gz"), ["file:///example with spaces.png"]);
}
