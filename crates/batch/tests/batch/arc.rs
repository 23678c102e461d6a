//! ARC, in both versions.

use urlslice_batch::{Input, Reader};

use crate::warc::salvage;
use crate::{cells, collect, read_as, refusal, urls};

const DESCRIPTION: &str = "filedesc://t.arc 0.0.0.0 20260102030405 text/plain 65\n\
                           1 0 Test\nURL IP-address Archive-date Content-type Archive-length\n\n";

fn record(url: &str, middle: &str, content: &str) -> String {
    format!("{url} 192.0.2.1 20260102030405 {middle} {}\n{content}\n", content.len())
}

#[test]
fn each_record_but_the_description_gives_a_row() {
    let page =
        format!("HTTP/1.0 404 No\r\nContent-Type: a/b; c\r\n\r\n{}", record("http://in/", "-", ""));
    let text = [
        DESCRIPTION,
        &record("dns:a.example", "text/dns", "20260102030405"),
        &record("http://a/b c 1", "text/html; charset=x", &page),
        DESCRIPTION,
        &record("ftp://b/", "no-type", ""),
        &record("ftp://c/", "a/b 226 SUM - 70 t.arc", "file"),
    ]
    .concat();
    assert_eq!(
        cells(&Reader::new().keep(["status", "mime", "filename"]), "t", &text),
        ["dns:a.example|text/dns", "http://a/b c 1|404|a/b", "ftp://b/", "ftp://c/|226|a/b|t.arc"]
    );
    let offset = read_as(&Reader::new(), "t", &text).0[1].offset.unwrap();
    assert!(text[offset as usize..].starts_with("http://a/b"));
    assert!(refusal(&Reader::new().keep(["colour"]), "t", &text).contains("there are: url, ip"));
}

#[test]
fn a_head_is_needed_to_tell_an_arc_from_a_list() {
    assert_eq!(urls("filedesc://t.arc\nhttp://a/\n"), ["filedesc://t.arc", "http://a/"]);
    assert_eq!(urls(record("http://a/", "a/b", "HTTP/1.1 200 OK\r\n\r\n")), ["http://a/"]);
}

#[test]
fn no_false_length_loses_a_record_or_cuts_a_url() {
    let records = ["http://a/", "http://b/", "http://c/"].map(|url| record(url, "a/b", "12345"));
    let text = DESCRIPTION.to_owned() + &records.concat();
    for length in (0..200).map(|length| length.to_string()).chain(["-1".into(), "x".into()]) {
        let text = text.replacen("a/b 5", &format!("a/b {length}"), 1);
        let (rows, malformed) = salvage(&Reader::new(), &text);
        // A length that ends between two records cannot be told from a true one.
        let after = length
            .parse()
            .ok()
            .and_then(|length| text[text.find("12345").unwrap()..].get(length..));
        if !after.is_some_and(|after| after.trim().is_empty() || after.trim().starts_with("http")) {
            assert_eq!(
                (rows.concat(), malformed),
                ("http://a/http://b/http://c/".into(), 1),
                "{length}"
            );
        }
    }
    for length in ["0", "60", "80", "-1"] {
        let text = text.replace("plain 65", &format!("plain {length}"));
        assert!(salvage(&Reader::new(), text).0.concat().ends_with("http://a/http://b/http://c/"));
    }
}

#[test]
fn a_head_and_the_search_for_a_type_end_at_64_kib() {
    for (kib, want) in [(63, "200|a/b"), (64, "200")] {
        let filler = "x".repeat(kib << 10);
        let response = format!("HTTP/1.1 200 OK\r\nX: {filler}\r\nContent-Type: a/b\r\n\r\n");
        let text = DESCRIPTION.to_owned()
            + &record("http://a/", "-", &response)
            + &record(&format!("http://b/{filler}"), "-", "");
        let reader = Reader::new().keep(["status", "mime"]).block_bytes(5000);
        let (rows, malformed) = collect(&reader, [Input::bytes("t", text)]);
        assert_eq!(rows[0].cells, format!("http://a/|{want}"));
        assert_eq!((rows.len(), malformed.unwrap()), (2, kib as u64 - 63));
    }
}

#[test]
fn a_cut_file_is_an_error() {
    let last = record("http://a/", "a/b", "12345");
    for length in 1..last.len() - 1 {
        let message = refusal(&Reader::new(), "t", DESCRIPTION.to_owned() + &last[..length]);
        assert!(message.starts_with("t: record 2: the file ends"), "{message}");
    }
}

#[test]
fn a_real_arc_gives_its_captures() {
    let Some(data) = urlslice_datasets::data_dir("a real ARC") else { return };
    let text = std::fs::read(data.join("warc/blackbook.arc")).unwrap();
    let rows = cells(&Reader::new().keep(["status", "mime"]), "t", text);
    assert_eq!(
        rows[..2],
        ["dns:www.archive.org|text/dns", "http://www.archive.org/robots.txt|200|text/plain"]
    );
    assert_eq!(rows.len(), 8);
}
