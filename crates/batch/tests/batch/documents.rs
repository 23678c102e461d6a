//! Text, HTML and sitemaps: files in which URLs must be found.

use urlslice_batch::{Format, Reader};
use urlslice_core::Kernel;

use crate::{cells, hints, keeping, read_as, urls};

/// Each case is a text in which `⟦` and `⟧` enclose the URLs.
#[track_caller]
fn check_text(reader: Reader, cases: &[&str]) {
    for case in cases {
        let want: Vec<_> =
            case.split('⟦').skip(1).map(|rest| rest.split('⟧').next().unwrap()).collect();
        // Each case crosses a chunk's border at another place.
        for (kernel, indent) in Kernel::variants().zip((50..).step_by(3)) {
            let text = " ".repeat(indent) + &case.replace(['⟦', '⟧'], "");
            assert_eq!(
                cells(&reader.clone().format(Format::Text).kernel(kernel), "in", text),
                want,
                "{kernel}"
            );
        }
    }
}

#[test]
fn a_url_in_a_text_ends_where_a_reader_would_end_it() {
    check_text(
        Reader::new(),
        &[
            "(see ⟦http://a.example/b_(c)⟧), or **⟦WWW.b.example/?c=d⟧**!",
            "[⟦https://a.example⟧](⟦https://b.example/{c}⟧) <⟦ftp://[::1]/⟧> \"⟦s3://a/b⟧\"",
            "看⟦http://a.example/路径⟧。或“⟦http://b.example/々⟧”，⟦http://c.example⟧\u{a0}d ⟦http://e.example⟧…",
            "['⟦http://a.example⟧','⟦http://b.example⟧'] `⟦http://c.example⟧`s ⟦http://d.example/it's⟧",
            "end.⟦http://a.example⟧ here⟦https://b.example⟧ ⟦git+https://c.example⟧ ⟦sftp://d⟧ 1.⟦chrome-extension://e⟧",
            "⟦https://a.example/r?to=http://www.b.example⟧ ...⟦www.c.example⟧",
            "⟦http://a.example⟧,⟦http://b.example/c,d;e⟧ **⟦www.f.example⟧**g ⟦http://h.example⟧—i |⟦x://j/k⟧|⟦x://l⟧|",
            "⟦https://*.a.example/⟧ ⟦x://kim:a,b*c@d.example/⟧ ⟦http://e.example/f⟧|g ⟦file:///a,b⟧",
            "kim@www.example.com awww.no a.www.no www. http:// ://a http://... a[.]example hxxp[:]//a",
        ],
    );
}

#[test]
fn a_host_ends_where_words_follow_it() {
    check_text(
        Reader::new(),
        &[
            "⟦https://example.com⟧をご覧 ⟦www.example.com.cn⟧去下载 ⟦http://example.org:8080⟧에서",
            "⟦https://例え.テスト/パス⟧ ⟦http://www.中国.cn/⟧ ⟦http://example.comédie.fr⟧ ⟦http://i❤.ws⟧",
            "⟦http://example.com⟧'s ⟦http://example.com⟧(mirror) ⟦http://example.org⟧😀 _⟦http://example.com⟧_",
            "⟦s3://raw.data_2024/k⟧ ⟦http://svc.app_1:80⟧ ⟦https://bank.comа.evil.net/⟧ ⟦www.a.com⟧和⟦www.b.com⟧",
            r"⟦http://CORP\tom:pw@a.com/⟧ ⟦http://kim:p\tw@a.com⟧ ⟦http://a.com⟧\nkim@b.com ⟦http://a.com:80⟧\nkim@b.com",
            "⟦http://my_site.example.com⟧ ⟦http://a.com_b.example.org⟧ ⟦http://kim:p!w@example.com⟧!Try",
        ],
    );
}

#[test]
fn markup_and_escapes_are_no_part_of_a_url() {
    check_text(
        Reader::new(),
        &[
            "{{cite| url = ⟦http://a.example/t?id=1⟧|title=Why}} <⟦http://a.example/?d⟧|b> ⟦http://a.example/?f=Aa|Bb⟧",
            r#""⟦http://a.example/b⟧\n⟦http://c.example⟧\t⟦www.d.example⟧\"" ⟦http://e.example/f\g⟧"#,
            "&quot;⟦http://a.example/?b&c;d⟧&quot; ⟦http://e.example/f⟧&nbsp; [url]⟦http://g.example/h[1]⟧[/url]",
            "\u{202a}⟦http://a.example/b⟧\u{202c} ⟦http://c.example/d⟧، ⟦http://e.example/f⟧।",
            "[a](⟦http://b.example/Inc.⟧) <⟦http://c.example/Oh!⟧> (⟦http://d.example/Inc⟧.)",
        ],
    );
}

#[test]
fn a_long_feed_gives_its_permalinks_in_any_blocks() {
    let item = |n| {
        let guid = format!("<guid>http://g.example/{n}</guid><title>{}</title>", "x".repeat(n));
        format!("<item>{guid}</item><item>{guid}<link>http://l.example/{n}</link></item>")
    };
    let feed = format!("<rss><channel>{}</channel></rss>", String::from_iter((0..200).map(item)));
    let want = (0..200).flat_map(|n| ["g", "l"].map(|host| format!("http://{host}.example/{n}")));
    assert_eq!(urls(feed), Vec::from_iter(want));
}

#[test]
fn defanged_urls_are_found_if_asked_for() {
    check_text(
        Reader::new().for_links(None, true),
        &[
            "⟦hxxp[:]//a[.]example/b⟧, ⟦hxxp[s][://]c(.)example⟧ (⟦d.e[dot]example⟧) and ⟦192.0.2[.]1:80⟧.",
            "⟦a[.]example⟧,⟦b[.]example⟧;⟦c[.]example⟧",
            "kim@a[.]b[.]example, kim[@]c[.]example, [.] a[.] f(x) a[1].b",
        ],
    );
}

/// Each row's line, after checking that its offset leads to the start of its URL.
#[track_caller]
fn lines_of(reader: &Reader, text: &str) -> Vec<u64> {
    let (rows, _) = read_as(reader, "in", text);
    let line = |row: &crate::Row| {
        let (before, rest) = text.split_at(row.offset.unwrap() as usize);
        assert!(rest.starts_with(row.cells.split('&').next().unwrap()), "{row:?} at {rest:.20}");
        assert_eq!(row.line, 1 + before.matches('\n').count() as u64);
        row.line
    };
    rows.iter().map(line).collect()
}

#[test]
fn offset_and_line_tell_where_a_url_was_found() {
    assert_eq!(
        lines_of(&Reader::new().format(Format::Text), "a\r\nwww.b.example x://c\n\n(x://d)"),
        [2, 2, 4]
    );
    let page = "<html>\r\n<a\nhref='\r\n &#32;a&amp;b'><img src=c srcset=\"d&amp;e 1x,\r\nf,, g 2x\">\n\
                <meta content='0;URL=h' http-equiv=Refresh>";
    assert_eq!(lines_of(&Reader::new(), page), [4, 4, 4, 5, 5, 6]);
    let sitemap =
        "<urlset>\n<url><loc>\n a&amp;b</loc></url><url><loc><![CDATA[\nc]]></loc></url></urlset>";
    assert_eq!(lines_of(&Reader::new(), sitemap), [3, 4]);
}

#[test]
fn a_line_without_end_is_cut_between_urls() {
    let text = "see http://a.example/b ".repeat(100_000);
    for block_bytes in [100_000, 4 << 20] {
        let reader = Reader::new().format(Format::Text).block_bytes(block_bytes);
        let (rows, _) = crate::collect(&reader, [urlslice_batch::Input::bytes("in", text.clone())]);
        assert_eq!(rows.len(), 100_000);
        let is_right = |(index, row): (u64, &crate::Row)| {
            (row.line, row.offset, &*row.cells) == (1, Some(23 * index + 4), "http://a.example/b")
        };
        assert!((0..).zip(&rows).all(is_right));
    }
}

#[test]
fn a_page_gives_the_urls_of_its_attributes() {
    let page = r#"<!DOCTYPE html><title><a href=no></title><base href=/no/ src=no>
        <LINK REL=" icon " HREF=a HREF=no><script src=b>"<a href=no>"</script><style><a href=no></style>
        <!-- <a href=no> --><a href="">no</a><a name=no>no</a><a href="c?d&copy=1&eacute;"> One&amp;
          <b>two</b><script>no</script> <img src=e alt=no></a>
        <form action=f><video poster=g><object data=h><div data=no content="0;url=no">
        <noscript><a href=i>Three<a href=j>Four</a></noscript><textarea><a href=no></textarea>
        <svg><style/><a href=k /></svg><source srcset="l,m 1x (a,b), n"><meta http-equiv=refresh content="5">"#;
    let want = [
        "a|link|icon",
        "b|script",
        "c?d&copy=1é|a|One& two",
        "e|img",
        "f|form",
        "g|video",
        "h|object",
        "i|a|Three",
        "j|a|Four",
        "k|a",
        "l,m|source",
        "n|source",
    ];
    assert_eq!(keeping("tag rel anchor", page), want);
}

#[test]
fn a_long_page_gives_the_same_links_in_any_blocks() {
    let piece =
        "<p><a href=a>b<img src=c><!-- <a href=no> --></a><script>a<b</script>\n<a href=d>open ";
    let page = format!("<html>{}", piece.repeat(14_000));
    let [small, large] = [997, 8 << 20].map(|block_bytes| {
        let reader = Reader::new().keep(["anchor"]).block_bytes(block_bytes);
        crate::collect(&reader, [urlslice_batch::Input::bytes("in", page.clone())]).0
    });
    assert_eq!(small.len(), 3 * 14_000);
    assert!(small == large);
}

#[test]
fn a_page_is_read_in_its_charset_and_may_be_cut_short() {
    let page = b"<html><meta charset=koi8-r><a href=a>\xc4\xc1</a><a href='b";
    assert_eq!(keeping("anchor", page), ["a|да"]);
    assert!(matches!(&hints(&Reader::new(), "in", page)[..], [one] if one.contains("cut short")));
    assert!(hints(&Reader::new(), "in", "<html><a href=a><!-- b -->").is_empty());
    assert_eq!(cells(&Reader::new(), "part.html", "<p><a href=a>"), ["a"]);
}

#[test]
fn only_a_true_declaration_tells_the_charset() {
    for start in [
        "<html><!-- <meta charset=koi8-r> -->",
        "<html><meta name=description content='on charset=koi8-r'>",
        "\u{feff}<html><meta charset=koi8-r>",
    ] {
        assert_eq!(urls(format!("{start}<a href=é>")), ["é"], "{start}");
    }
    let page =
        b"<html><meta content='text/html; charset=koi8-r' http-equiv=content-type><a href=\xc4>";
    assert_eq!(urls(page), ["д"]);
}

#[test]
fn a_nested_svg_does_not_end_the_outer_one() {
    assert_eq!(urls("<html><svg><svg></svg><style/></svg><a href=a>"), ["a"]);
}

#[test]
fn sitemaps_and_feeds_give_their_pages() {
    let sitemap = "<?xml version='1.0'?><!-- a --><s:sitemapindex><s:sitemap><s:loc>é?a&b=&#49;;&c;</s:loc></s:sitemap></s:sitemapindex>";
    assert_eq!(urls(sitemap), ["é?a&b=1;&c;"]);
    let images = "<urlset><url><image:image><image:loc>no</image:loc></image:image><loc>a</loc><loc/></url></urlset>";
    assert_eq!(urls(images), ["a"]);
    let rss = "<rss><channel><link>no</link><image><url>no</url><link>no</link></image>\
               <item><atom:link href='no'/><description><![CDATA[<link>no</link>]]></description><link>a</link></item></channel></rss>";
    assert_eq!(keeping("tag", rss), ["a|link"]);
    let atom = "<feed><link href='no'/><entry><link rel='edit' href='no'/><link href='a&amp;b'/>\
                <source><link href='no'/></source></entry><entry><link rel='alternate' href='c'></link></entry></feed>";
    assert_eq!(urls(atom), ["a&b", "c"]);
    assert_eq!(
        urls(b"<?xml encoding='ISO-8859-1'?><urlset><url><loc>\xe9</loc></url></urlset>"),
        ["é"]
    );
}

#[test]
fn no_entity_of_a_document_is_expanded() {
    let sitemap = r#"<!DOCTYPE urlset [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;"><!ENTITY c SYSTEM "Cargo.toml">]>
                     <urlset><url><loc>/&b;&c;</loc></url></urlset>"#;
    assert_eq!(urls(sitemap), ["/&b;&c;"]);
}

#[test]
fn raw_html_in_a_feed_costs_no_link() {
    let items = ["a<br>b", "I <3 it's", "a < b"]
        .map(|title| format!("<item><title>{title}</title><link>a</link></item>"));
    assert_eq!(urls(format!("<rss><channel>{}</channel></rss>", items.concat())), ["a"; 3]);
}

#[test]
fn what_is_no_sitemap_gets_a_hint() {
    for text in ["<html><body>Not found</body></html>", "http://a.example/\n"] {
        let hints = hints(&Reader::new().format(Format::Sitemap), "in", text);
        assert!(matches!(&hints[..], [one] if one.contains("no XML sitemap")), "{hints:?}");
    }
}

#[test]
fn a_broken_sitemap_gives_the_urls_that_are_whole() {
    let sitemap = "<urlset><url><loc>a</loc></url><!oops><url><loc>b</loc></url><url><loc>c";
    assert_eq!(urls(sitemap), ["a", "b"]);
    assert!(
        matches!(&hints(&Reader::new(), "in", sitemap)[..], [one] if one.contains("cut short"))
    );
}

#[test]
fn every_kernel_finds_the_links_that_the_tokenizer_alone_finds() {
    const PIECES: &[&str] = &[
        "<a",
        "<a href=\"x\">",
        "</a>",
        "<img",
        "<svg>",
        "<style/>",
        "<script>",
        "</script>",
        "<!--",
        "-->",
        "<",
        ">",
        ">",
        "/>",
        " href=",
        " src='",
        " rel=\"",
        " b",
        " HREF=",
        "=",
        "\"",
        "'",
        " ",
        "\r\n",
        "\0",
        "&amp;",
        "text",
        "<p class=\"a long name, so that some runs cross the border between two chunks\">",
    ];
    let (mut random, mut links) = (fastrand::Rng::with_seed(15), 0);
    for _ in 0..1500 {
        let page: String = (0..60).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
        let read = |kernel| {
            let reader = Reader::new()
                .format(Format::Html)
                .keep(["tag", "rel", "anchor"])
                .threads(1)
                .kernel(kernel);
            crate::collect(&reader, [urlslice_batch::Input::bytes("in", page.clone())]).0
        };
        let want = read(Kernel::scalar());
        Kernel::variants()
            .for_each(|kernel| assert_eq!(read(kernel), want, "{page:?} on {kernel}"));
        links += want.len();
    }
    assert!(links > 1000);
}
