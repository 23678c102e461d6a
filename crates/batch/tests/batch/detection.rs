use std::io::{self, Read};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use urlslice_batch::{Format, Input, Reader};

use crate::{cells, cells_and_malformed, collect, hints, keeping, read_as, refusal, summary, urls};

const A: &str = "https://a.example/x?y=1,2";
const B: &str = "http://b.example/";

#[test]
fn columns_of_words_give_their_first_urls() {
    for text in [
        format!("     12 {A}\n      3 {B}\n"),
        format!("{A} [200] [A, page]\n{B} [301] []\n"),
        format!("{A} 20260102030405 text/html\n{B} 20260102030406 image/png\n"),
        format!("20260102030405 {A} 200\n20260102030406 {B} -\n"),
        format!("{A} text/html\n{B} warc/revisit\n"),
        format!("{A} {B}\n{B} {A}\n"),
        format!("{A} 200 text/html\n{B} - warc/revisit\n"),
        format!("{A} text/html\n{B} unk\n"),
        format!("{A} {0}\n{B} {0}\n", "A2".repeat(16)),
        format!("{A} [A title]\n{B}\n"),
        format!("200 GET {A}\n301 GET {B} => {A}\n"),
        format!("12 \"{A}\"\n3 \"{B}\"\n"),
        format!("1 {A}\n# a remark\n2 {B}\n"),
        format!("count url\n1 {A}\n2 {B}\n"),
        format!("# made today\n1 {A}\n# more\n2 {B}\n"),
        format!(
            "2026-01-02T03:04:05.1Z   200  512 {A} L {B} text/html #042 sha1:X - -\n\
             2026-01-02T03:04:06.1Z -9998    - {B} - - unknown #001 - - 2t,x\n"
        ),
    ] {
        assert_eq!(urls(&text), [A, B], "{text}");
        assert_eq!(summary(&Reader::new(), "t", &text).descriptions[0].format, Format::Words);
    }
    assert_eq!(urls("12 a.example\n3 b.example\n"), ["a.example", "b.example"]);
    assert_eq!(urls("12 /a\n3 /b c\n1 /d\n"), ["/a", "/b c", "/d"]);
    assert_eq!(
        cells(&Reader::new().column("2").keep(["1"]), "t", format!("{B} {A}\n")),
        [format!("{A}|{B}")]
    );
}

#[test]
fn counted_values_are_read_whatever_some_of_them_are() {
    assert_eq!(
        urls("9 /\n8 *\n7 -\n6 \n5 /a [1].pdf\n4 /b\n"),
        ["/", "*", "~", "~", "/a [1].pdf", "/b"]
    );
    assert_eq!(urls("9 a.example\n8 192.0.2.1\n"), ["a.example", "192.0.2.1"]);
    assert_eq!(urls("9 http://a/b,c\n8 http://a/d;e\n"), ["http://a/b,c", "http://a/d;e"]);
}

#[test]
fn a_referrer_among_words_is_not_taken_for_the_url() {
    let crawled = ["dns:a.example", "mailto:kim@a.example", "whois:a.example", A];
    assert_eq!(urls(crawled.map(|url| format!("03:04 200 {url} L {B}\n")).concat()), crawled);
    assert_eq!(
        urls(format!("::1 GET /a 200 {B} two words\n::1 GET /b 200 {B} one\n")),
        ["/a", "/b"]
    );
    assert_eq!(urls(format!("::1|GET /a HTTP/1.1|{B}\n").repeat(2)), ["/a"; 2]);
}

#[test]
fn a_w3c_log_without_its_header_gets_a_hint() {
    let text = "2026-01-02 03:04:05 192.0.2.1 GET /a x=1 443\n";
    assert_eq!(urls(text), ["/a"]);
    assert!(hints(&Reader::new(), "t", text)[0].contains("without its #Fields line"));
}

#[test]
fn a_url_in_the_prose_of_a_table_does_not_make_it_words() {
    let rows = format!("1,see {A} now,{B}\n").repeat(2);
    assert_eq!(urls(&rows), [B; 2]);
    assert_eq!(urls(format!("id,text,page\n{}", rows.replace(B, "/b"))), ["/b"; 2]);
}

#[test]
fn a_url_among_words_may_hold_spaces() {
    let most = |line: &str| line.repeat(10);
    assert_eq!(keeping("1", most("1 http://a/\n") + "2 http://a/b c\n")[10], "http://a/b c|2");
    assert_eq!(
        keeping("2", most("1 http://a/ 5\n") + "2 http://a/b c 6\n")[10],
        "http://a/b c|http://a/b c"
    );
    assert_eq!(keeping("3", most("1 http://a/ 5\n") + "2 http://a/b c 6\n")[10], "http://a/b c|6");
    let (rows, malformed) =
        cells_and_malformed(&Reader::new(), most(&most("1 http://a/\n")) + "1 x http://b/\n1\n");
    assert_eq!((rows[100..].concat(), malformed), ("~~".into(), 1));
}

#[test]
fn a_list_or_a_table_with_blanks_is_not_taken_for_words() {
    for lines in [
        ["http://a/My Report.pdf", "http://a/Your Report.pdf"],
        ["http://a/photo 1", "http://a/photo"],
        ["/my files/a.pdf", "/my files/b.pdf"],
        ["My Report.pdf", "Your Report.pdf"],
    ] {
        assert_eq!(urls(lines.join("\n")), lines);
    }
    for text in ["1, http://a/, x\n2, http://b/, y\n", "1 | http://a/ | x\n2 | http://b/ | y\n"] {
        assert_eq!(urls(text), ["http://a/", "http://b/"]);
    }
}

#[test]
fn a_list_of_other_things_is_read_with_a_warning() {
    let text = format!("{A}\n\nthe service started\n<b>\n/path\nsee example.com now\n");
    let [hint] = &hints(&Reader::new(), "t", &text)[..] else { panic!() };
    assert!(
        hint.starts_with("t: read as a list of URLs, but 3 of 5 rows") && hint.contains("line 3")
    );
    assert_eq!(urls(&text).len(), 5);
    assert!(hints(&Reader::new().format(Format::Lines), "t", text).is_empty());
    // A fifth is not over a fifth, and a URL with a host may hold anything.
    assert!(hints(&Reader::new(), "t", "a b\nhttp://a/ b\nhttp://a/\nb.com/<\nodd\n").is_empty());
}

#[test]
fn a_list_that_opens_with_comments_gets_a_hint() {
    for sign in ["#", "!"] {
        let text = format!("{sign}feed\n{A}\n");
        assert!(
            hints(&Reader::new(), "t", &text)[0]
                .ends_with(&format!("`comment='{sign}'` skips them"))
        );
        assert!(hints(&Reader::new().comment(sign), "t", text).is_empty());
    }
}

#[test]
fn documents_are_refused_but_odd_strings_are_not() {
    for text in ["<?xml version=\"1.0\"?>\n<a/>", "\n<!-- c -->\n<!DOCTYPE svg>", "%PDF-1.7\n"] {
        assert!(refusal(&Reader::new(), "t", text).ends_with("`format=lines` reads it as it is)"));
        assert!(!cells(&Reader::new().format(Format::Lines), "t", text).is_empty());
    }
    assert_eq!(urls("<script>x</script>\n<http://a/>\n").len(), 2);
    assert_eq!(urls("<header>\n/a\n"), ["<header>", "/a"]);
}

#[test]
fn invisible_characters_are_dropped_around_the_urls_of_a_detected_list() {
    let text = "http://a/é\n\u{feff}http://b/\n\u{a0} http://c/\u{200b}\u{a0}\r\n\u{200b}\nhttp://d/\u{a0}x à\n";
    let want = ["http://a/é", "http://b/", "http://c/", "http://d/\u{a0}x à"];
    assert_eq!(urls(text), want);
    assert_eq!(cells(&Reader::new().comment("#"), "t", text), want);
    assert_eq!(read_as(&Reader::new(), "t", text).0[1].offset, Some(15));
    assert_eq!(cells(&Reader::new().format(Format::Lines), "t", text)[1], "\u{feff}http://b/");
}

#[test]
fn legacy_text_is_read_in_its_encoding() {
    let table = b"url,title\nhttp://a/caf\xe9,\x80\n";
    let reader = Reader::new().encoding("Windows-1252").unwrap().keep(["title"]);
    assert_eq!(cells(&reader, "t", table), ["http://a/café|€"]);
    assert_eq!(cells(&reader, "t", "\u{feff}url,title\nhttp://a/é,€\n"), ["http://a/é|€"]);
    assert!(hints(&Reader::new(), "t", table)[0].contains("`encoding=windows-1252`"));
    assert!(hints(&reader, "t", table).is_empty());

    // The second byte of this letter is a backslash.
    let shift_jis = Reader::new().encoding("shift_jis").unwrap();
    assert_eq!(cells(&shift_jis, "t", b"{\"url\": \"/\x95\x5c\"}"), ["/表"]);
    assert_eq!(cells(&Reader::new().encoding("utf-16le").unwrap(), "t", b"/\0a\0\n\0"), ["/a"]);
    assert!(Reader::new().encoding("klingon").is_err());
}

/// Gives each text in a read of its own, after a pause that is longer than any that is waited out.
struct Slow(Receiver<&'static str>);

impl Read for Slow {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        std::thread::sleep(Duration::from_millis(150));
        self.0.recv().unwrap_or_default().as_bytes().read(out)
    }
}

#[test]
fn a_title_that_comes_alone_does_not_decide_the_format() {
    for texts in [
        ["Links of example.com, March\n", "id,address\n", "1,http://a/\n"],
        ["Report:\n\n", "id;url\n", "1;http://a/\n"],
        ["[\n", "{\n", "\"url\": \"http://a/\"}]\n"],
    ] {
        let (sender, receiver) = channel();
        texts.into_iter().for_each(|text| sender.send(text).unwrap());
        drop(sender);
        let (rows, _) = collect(&Reader::new(), [Input::reader("-", Slow(receiver))]);
        assert_eq!(rows.iter().map(|row| &*row.cells).collect::<Vec<_>>(), ["http://a/"]);
    }
}
