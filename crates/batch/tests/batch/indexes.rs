//! CDX without a legend, OpenWayback's CDXJ, and ZipNum indexes.

use urlslice_batch::{Format, Reader};

use crate::{cells, refusal, urls};

fn cdx(tail: &str) -> String {
    format!("example,a)/ 20260102030405 http://a/ a/b 200 SUM {tail}\n")
}

#[test]
fn a_line_without_a_legend_has_only_the_columns_that_its_layout_shows() {
    let layouts = [
        ("- - 512 70 f.gz", "|512|70|f.gz"),
        ("512", "|512"),
        ("512 3", "|512"),
        ("512 3 20260102030406", "|512"),
        ("512 3 4 20260102030406", "|512"),
        ("- 70 f.gz", "|70|f.gz"),
        ("- A 70 f.gz", "|70|f.gz"),
        ("- - 512 70 f.gz 9 9 g.gz", "|512|70|f.gz"),
        ("70 f.gz", ""),
        ("http://a b 512 70 f.gz more", ""),
    ];
    let text: String = layouts.iter().map(|(tail, _)| cdx(tail)).collect();
    let reader = Reader::new().keep(["status", "length", "offset", "filename"]);
    assert_eq!(cells(&reader, "t", text), layouts.map(|(_, rest)| format!("http://a/|200{rest}")));
    for (tail, _) in layouts {
        assert_eq!(
            cells(&Reader::new().keep(["mime", "s"]), "t", cdx(tail).replace("//a/", "//a./")),
            ["http://a./|a/b|200"]
        );
    }

    let counted = cdx("512 3 4").replace("//a/", "//a.example/");
    assert_eq!(cells(&Reader::new().keep(["9"]), "t", &counted), ["http://a.example/|4"]);
    assert!(refusal(&Reader::new().keep(["filename"]), "t", counted).ends_with("digest, length"));
    let shifted = cdx("- 70 f.gz") + &cdx("- 70 f.gz").replace("a/b", "a/b; c=d");
    assert_eq!(
        cells(&Reader::new().keep(["status"]), "t", shifted),
        ["http://a/|200", "http://a/"]
    );
}

#[test]
fn openwayback_members_have_their_usual_names_too() {
    let records = "(example,a,)/ 2026-01-02T03:04:05Z request {\"uri\":\"http://a/\"}\n\
        (example,a,)/ 2026-01-02T03:04:05Z response {\"uri\":\"http://a/\",\"hsc\":200,\"mct\":\"a/b\",\"rle\":9}\n";
    let reader = Reader::new().keep(["record_type", "status", "mime", "length"]);
    for header in ["!OpenWayback-CDXJ 1.0\n", ""] {
        assert_eq!(
            cells(&reader, "t", format!("{header}{records}")),
            ["http://a/|request", "http://a/|response|200|a/b|9"]
        );
    }
    assert_eq!(urls("!OpenWayback-CDXJ 1.0\nkey 2026 {\"url\":\"http://a/\"}\n"), ["http://a/"]);
}

#[test]
fn a_zipnum_index_is_refused() {
    for text in [
        "example,a)/ 20260102030405\tcdx-00000.gz\t0\t188224\t1\n",
        "example,a)/ 20260102030405\tpart\t0\t275\n",
        "!meta 0 {\"format\": \"cdxj-gzip-1.0\", \"filename\": \"i.gz\"}\nkey 2026 {\"offset\": 0}\n",
    ] {
        let message = refusal(&Reader::new(), "t", text);
        assert!(message.contains("ZipNum") && message.ends_with("`format=lines`"), "{message}");
        assert_eq!(
            cells(&Reader::new().format(Format::Lines), "t", text).len(),
            text.lines().count()
        );
    }
}

#[test]
fn a_space_inside_a_field_moves_no_column_under_a_legend() {
    let text = " CDX N b a m s g\n\
                example,a)/ 2026 http://a.example/ text/html; charset=x 200 a.gz\n\
                example,b)/ 2026 http://b.example/ text/html 404 b.gz extra\n";
    let rows = cells(&Reader::new().keep(["timestamp", "status"]), "t", text);
    assert_eq!(rows, ["http://a.example/|2026", "http://b.example/|2026|404"]);
}
