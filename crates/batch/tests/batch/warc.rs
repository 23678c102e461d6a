//! WARC, WAT and WET, whole and damaged.

use std::ops::ControlFlow;

use urlslice_batch::{Input, Reader};

use crate::{cells, collect, read_as, refusal, urls};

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

/// The cells of all rows, and how many are malformed.
pub fn salvage(reader: &Reader, text: impl AsRef<[u8]>) -> (Vec<String>, u64) {
    let (rows, malformed) = read_as(reader, "t", text);
    (rows.into_iter().map(|row| row.cells).collect(), malformed.unwrap())
}

pub fn captures(urls: &str) -> String {
    urls.split(' ').map(|url| capture("response", url, "<html>")).collect()
}

#[test]
fn no_false_length_loses_a_record() {
    let text = captures("a") + &capture("response", "b", "12345") + &captures("c d");
    let lengths = (0..text.len()).map(|length| length.to_string());
    for length in
        lengths.chain(["99999999999999", "-1", "", "5, 6", &u64::MAX.to_string()].map(String::from))
    {
        let text = text.replace("Length: 5", &format!("Length: {length}"));
        let (rows, malformed) = salvage(&Reader::new(), &text);
        // A length that ends between two records cannot be told from a true one.
        let after = length
            .parse()
            .ok()
            .and_then(|length| text[text.find("12345").unwrap()..].get(length..));
        if after.is_some_and(|after| after.trim().is_empty() || after.trim().starts_with("WARC/")) {
            assert_eq!(malformed, 0, "{length}");
        } else {
            assert_eq!((rows.concat(), malformed), ("abcd".into(), 1), "{length}");
            assert!(refusal(&Reader::new().strict(true), "t", &text).starts_with("t: record 2: "));
        }
    }
}

#[test]
fn a_broken_header_costs_one_record() {
    let bad = capture("response", "bad", "<html>");
    for bad in [
        bad.replace("WARC/1.1", "WARX/1.1"),
        bad.replace("WARC-Type:", "WARC-Type"),
        bad.replace("URI: bad", "URI: bad\r\nWARC-Target-URI: other"),
        bad.replace("\r\n\r\n<html>\r\n\r\n", "\r\n"),
        bad.replace("response", "request").replace("Length: 6", "Length: 2"),
        "junk\r\n".into(),
    ] {
        let (rows, malformed) = salvage(&Reader::new(), captures("a") + &bad + &captures("c"));
        assert_eq!((rows.concat(), malformed), ("a~c".into(), 1), "{bad}");
    }
}

#[test]
fn a_cut_file_is_an_error_but_records_appended_to_it_are_read() {
    let (first, cut) = (captures("a"), capture("response", "b", "0123456789"));
    for length in 1..cut.trim_end().len() {
        let text = first.clone() + &cut[..length];
        let (rows, outcome) = read_as(&Reader::new(), "t", &text);
        assert_eq!(rows.len(), 1);
        assert!(outcome.unwrap_err().starts_with("t: record 2: the file ends"), "{text}");
        let rows = salvage(&Reader::new(), text + &captures("c d")).0.concat();
        assert!(rows.starts_with('a') && rows.ends_with("cd"), "{length}: {rows}");
    }
}

#[test]
fn a_length_may_be_too_long_by_16_mib_without_loss() {
    let filler = capture("response", "b", &"x".repeat(1 << 20));
    for (excess, rows, cause) in [(15 << 20, 21, "is false"), (17 << 20, 3, "are lost")] {
        let false_length =
            captures("a").replace("Length: 6", &format!("Length: {}", excess + 5000));
        let text = false_length + &filler.repeat(20);
        for block_bytes in [1 << 16, 1 << 25] {
            let reader = Reader::new().block_bytes(block_bytes);
            let summary =
                reader.run([Input::bytes("t", &*text)], |_| (), ControlFlow::Continue).unwrap();
            assert_eq!((summary.rows, summary.malformed), (rows, 1));
            assert!(summary.first_malformed[0].to_string().ends_with(cause));
        }
    }
    // A true length may cover any amount of archive.
    let nested = capture("response", "outer", &filler.repeat(20));
    let (rows, malformed) = collect(&Reader::new(), [Input::bytes("t", nested)]);
    assert_eq!((rows.len(), malformed.unwrap()), (1, 0));
}

#[test]
fn a_repeated_header_is_a_list_unless_it_frames_the_record() {
    let headers = "WARC-Type: response\r\nWARC-Target-URI: a\r\nWARC-Protocol: h2\r\n\
                   WARC-Target-URI: a\r\nwarc-protocol: tls/1.3\r\n folded\r\nContent-Length: 0";
    let reader = Reader::new().keep(["WARC-Protocol", "Content-Length"]);
    assert_eq!(cells(&reader, "t", record(headers, "")), ["a|h2, tls/1.3 folded|0"]);
}

#[test]
fn status_and_mime_come_from_the_response() {
    let typed = |record_type, mime, content| {
        record(
            &format!("WARC-Type: {record_type}\r\nWARC-Target-URI: u\r\nContent-Type: {mime}"),
            content,
        )
    };
    let http = "application/http; msgtype=response";
    let text = [
        typed("response", http, "HTTP/1.1 404 No\r\ncontent-type:text/html; charset=x\r\n\r\n"),
        typed("response", http, "HTTP/1.1 100 Go\r\n\r\nHTTP/2 201\nContent-Type:\n a/b\n\n"),
        typed("response", http, "HTTP/1.1 301 Moved\r\n\r\nContent-Type: in/body\r\n"),
        typed("revisit", http, "HTTP/1.1 304 Same\r\nContent-Type: image/png"),
        typed("revisit", http, ""),
        typed("response", "text/dns", "20260102030405\n"),
        typed("resource", "text/plain; charset=x", "HTTP/1.1 200 OK\r\n\r\n"),
        typed("conversion", "text/plain", "words"),
    ];
    assert_eq!(
        cells(&Reader::new().keep(["status", "MIME"]), "t", text.concat()),
        [
            "u|404|text/html",
            "u|201|a/b",
            "u|301",
            "u|304|image/png",
            "u",
            "u|text/dns",
            "u|text/plain",
            "u|text/plain"
        ]
    );
}

#[test]
fn a_wat_has_the_status_of_the_response_that_it_describes() {
    let response = |url: &str, status: u16| {
        let http = format!(
            r#"{{"Response-Message":{{"Status":"{status}"}},"Headers":{{"content-type":["a/b; c","d"]}}}}"#
        );
        let json = format!(
            r#"{{"Envelope":{{"WARC-Header-Metadata":{{"WARC-Type":"response"}},"Payload-Metadata":{{"HTTP-Response-Metadata":{http}}}}}}}"#
        );
        let headers = "WARC-Type: metadata\r\nContent-Type: application/json\r\nWARC-Target-URI: ";
        record(&format!("{headers}{url}"), &json)
    };
    let request = |url| described("request", url);
    let text = [
        request("a"),
        response("a", 200),
        request("b"),
        response("c", 404),
        request("c"),
        request("d"),
    ];
    assert_eq!(
        cells(&Reader::new().keep(["status", "mime"]), "t", text.concat()),
        ["a|200|a/b", "b", "c|404|a/b", "d"]
    );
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

#[test]
fn a_file_in_which_every_length_is_false_still_gives_its_urls() {
    let record = "WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: http://a/\r\nContent-Length: 2\r\n\r\n<html>\r\n\r\n";
    let (rows, malformed) = crate::cells_and_malformed(&Reader::new(), record.repeat(2));
    assert_eq!((rows.concat(), malformed), ("http://a/http://a/".into(), 2));
    let hints = crate::hints(&Reader::new().keep(["WARC-Tpye"]), "t", record);
    assert!(hints[0].contains("no record has 'WARC-Tpye'") && hints[0].contains("WARC-Type"));
}
