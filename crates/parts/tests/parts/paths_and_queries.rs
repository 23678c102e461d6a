//! Pieces of paths, decoding and query pairs.

use urlslice_core::Reading;
use urlslice_datasets::Shape;
use urlslice_parts::{Charset, Extractor, encode};

use crate::{check, describe_with};

#[test]
fn paths_have_directories_files_and_segments() {
    check(
        "directory,file,extension,depth,segment:1,segment:-1",
        &[
            ("/a/b/c.tar.gz", "/a/b/ c.tar.gz gz 3 a c.tar.gz"),
            ("/a.b//c/", "/a.b//c/ ~ ~ 2 a.b c"),
            ("/.profile", "/ .profile ~ 1 .profile .profile"),
            ("/a.", "/ a. ~ 1 a. a."),
            ("README", "~ README ~ 1 README README"),
            ("http://a.com", "~ ~ ~ 0 ~ ~"),
            ("mailto:kim@a.org", "~ ~ ~ 1 kim@a.org kim@a.org"),
        ],
    );
}

#[test]
fn each_charset_reads_bytes_its_own_way() {
    for (charset, want) in [
        (Charset::Auto, "/Ä+%%zz Ä %"),
        (Charset::Utf8, "/\u{fffd}+%%zz Ä %"),
        (Charset::Latin1, "/Ä+%zz Ã\u{84} %"),
    ] {
        let (extractor, url) = (Extractor::default().charset(charset), b"/%C4+%%zz?%C3%84+%");
        assert_eq!(describe_with(extractor, Reading::Web, "path_decoded,query_decoded", url), want);
    }
    assert_eq!(describe_with(Extractor::default(), Reading::Web, "path_decoded", b"/\xe9"), "/é");
}

#[test]
fn parameters_are_found_by_their_decoded_key() {
    check("param:a b,param:é,param:", &[("?a+b=1&a%20b=2&%C3%A9&=x", "1  x"), ("?&&", "~ ~ ~")]);
    let extractor = Extractor::default().separators(";".parse().unwrap());
    assert_eq!(describe_with(extractor, Reading::Web, "param:b,param:c", b"?a=1;b=2&c=3"), "2 3");
}

#[test]
fn decoding_undoes_encoding() {
    for text in String::from_utf8_lossy(&Shape::Hostile.lines(2_000, 1)).lines() {
        let mut encoded = Vec::new();
        encode(text.as_bytes(), &mut encoded);
        assert_eq!(Charset::Utf8.decode_query(&encoded, &mut Vec::new()), text);
    }
}

#[test]
fn a_route_hides_identifiers() {
    check(
        "route",
        &[
            ("/1//v2/0123456789abcdeF/0123456789abcde/?2", "/:id//v2/:id/0123456789abcde/"),
            ("/550E8400-e29b-41d4-a716-446655440000/550e8400-e29b-41d4", "/:id/550e8400-e29b-41d4"),
            ("tel:911", "911"),
        ],
    );
}
