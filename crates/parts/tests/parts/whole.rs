//! Validity, normal forms and archive keys, and what fields may cost.

use urlslice_core::{Kernel, Reading, Tokenizer, Url};
use urlslice_datasets::Shape;
use urlslice_parts::{Extractor, Field, Value};

use crate::{check, describe};

/// Generated lines, and the mix if it is at hand.
fn corpus(test: &str) -> Vec<u8> {
    let mix = urlslice_datasets::data_dir(test).map(|data| urlslice_datasets::mix(&data).unwrap());
    [Shape::Hostile.lines(60_000, 1), mix.unwrap_or_default()].concat()
}

#[test]
fn the_first_problem_is_named_and_placed() {
    check(
        "valid,problem,problem_at",
        &[
            ("http://u:p@[v1.a:b]:/a:@?/?#/?", "true ~ ~"),
            ("a.com:80/x", "true ~ ~"),
            ("http://a@b@c/", "false illegal-byte 8"),
            ("http://a/[ %", "false illegal-byte 9"),
            ("http://a/#a#", "false illegal-byte 11"),
            ("http://a/%41%4?1", "false bad-escape 12"),
            ("http://[::1]x/ ", "false bad-ip-literal 7"),
            ("http://a:8o/", "false bad-port 10"),
            ("http://a:65536/", "false bad-port 9"),
            ("1:a", "false colon-in-first-segment 1"),
            ("1 :a", "false illegal-byte 1"),
        ],
    );
}

#[test]
fn validity_agrees_with_fluent_uri() {
    let tokenizer = Tokenizer::new().reading(Reading::Reference);
    let mut extractors: Vec<_> =
        Kernel::variants().map(|kernel| Extractor::default().kernel(kernel)).collect();
    for line in corpus("validity on the mix").split(|&byte| byte == b'\n') {
        let want = str::from_utf8(line).is_ok_and(|line| {
            let port_fits = |url: fluent_uri::UriRef<&str>| {
                url.authority().is_none_or(|authority| authority.port_to_u16().is_ok())
            };
            fluent_uri::UriRef::parse(line).is_ok_and(port_fits)
        });
        let url = tokenizer.split(line);
        for extractor in &mut extractors {
            assert_eq!(extractor.get(&Field::Valid, &url), Value::Boolean(want), "{url:?}");
        }
    }
}

#[test]
fn normalising_follows_rfc_3986() {
    check(
        "normalized",
        &[
            ("HTTP://U%73er@B%C3%BCcher.DE:080", "http://User@xn--bcher-kva.de/"),
            ("https://a:/%2e%2E/b/%2f?%7e%2b[#|#", "https://a/b/%2F?~%2B%5B#%7C%23"),
            ("http://A%2fB@@[::A]:443/%", "http://A%2FB%40@[::a]:443/%25"),
            ("ftp://a:21", "ftp://a"),
            ("../a/./b", "../a/./b"),
            ("x:/a/..//b", "x:/.//b"),
            ("%61:b", "./a:b"),
            ("a%2Eb", "./a.b"),
            ("Example.com:80", "example.com:80"),
        ],
    );
}

#[test]
fn normalising_is_idempotent_and_keeps_the_parts() {
    let shape = |url: Url<'_>| {
        [url.scheme(), url.userinfo(), url.host(), url.query(), url.fragment()]
            .map(|part| part.is_some())
    };
    let text = corpus("normalising the mix");
    for reading in [Reading::Web, Reading::Reference, Reading::Target] {
        let tokenizer = Tokenizer::new().reading(reading);
        let mut extractor = Extractor::default().reading(reading);
        for url in text.split(|&byte| byte == b'\n').map(|line| tokenizer.split(line)) {
            let once = extractor.get(&Field::Normalized, &url).as_bytes().unwrap().to_vec();
            let normal = tokenizer.split(&once);
            assert_eq!(shape(normal), shape(url), "{url:?} became {normal:?}");
            assert_eq!(extractor.get(&Field::Normalized, &normal), Value::Text(&once), "{url:?}");
        }
    }
}

#[test]
fn archive_keys_drop_what_does_not_name_the_page() {
    let id = "0123456789abcdef0123456789abcdef";
    check(
        "surt",
        &[
            ("https://u@www2.A.com.:443/X//y/./?b=1&a-b=1&a=2#f", "com,a)/x/y?a=2&a-b=1&b=1"),
            ("ftp://a.com:21", "com,a:21)/"),
            ("http://a.com/../%2541%20ä%", "com,a)/../a%20%c3%a4%25"),
            ("http://010.1/", "1,0,0,8)/"),
            (&format!("a.com/?x=1&PHPSESSID={id}&CFID=1&CFTOKEN=2&b"), "com,a)/?b&x=1"),
            (&format!("a.com/(S({}))/a.aspx", &id[..24]), "com,a)/a.aspx"),
            ("mailto:Kim@A.com", "mailto:kim@a.com"),
            ("/a", "~"),
            ("http://a.com:x/", "~"),
        ],
    );
}

/// Quadratic work on any of these would take hours.
#[test]
fn a_million_pieces_in_one_url_take_linear_time() {
    const MILLION: usize = 1_000_000;
    let climb = format!("http://a.com{}{}/b", "/a".repeat(MILLION), "/..".repeat(MILLION));
    assert_eq!(
        describe("resolved,normalized,surt", &climb),
        "http://a.com/b http://a.com/b com,a)/b"
    );
    let pairs = format!("//a.com?{}z=1", "cfid=1&".repeat(MILLION));
    assert!(describe("param:z,surt", &pairs).starts_with("1 com,a)/?cfid=1&"));
    let labels = format!("//{}kim.github.io", "a.".repeat(MILLION));
    assert!(describe("domain,host_reversed", &labels).starts_with("github.io io.github.kim.a."));
    assert_eq!(describe("hostname", &format!("//{}", "é".repeat(MILLION))), "~");
    assert_eq!(describe("surt", &format!("//a/%{}41", "25".repeat(MILLION))), "a)/a");
}

#[test]
fn ordinary_urls_allocate_nothing_once_the_buffers_have_grown() {
    let text = [Shape::Crawl.lines(2000, 1), Shape::QueryHeavy.lines(500, 1)].concat();
    let names = Field::TABLE.iter().map(|info| info.name.replace(":N", ":1").replace("KEY", "q"));
    let (mut columns, mut extractor) = (urlslice_core::Columns::new(), Extractor::default());
    for field in names.map(|name| name.parse::<Field>().unwrap()) {
        let mut pass = || {
            Tokenizer::new().split_lines(&text, &mut columns).unwrap();
            for url in columns.rows(&text) {
                std::hint::black_box(extractor.get(&field, &url));
            }
        };
        pass();
        assert_eq!(allocation_counter::measure(pass).count_total, 0, "{field}");
    }
}

#[test]
fn canonical_is_the_same_for_duplicates() {
    check(
        "canonical",
        &[
            (
                "HTTPS://kim@WWW.Example.com.:443/A/./b//?z=1&&utm_source=x&%61=2&a=1#top",
                "example.com/A/b?a=2&a=1&z=1",
            ),
            ("http://example.com", "example.com"),
            ("www.example.com/?gclid=1#!/a", "example.com#!/a"),
            ("//www.co.uk:81/#/a", "www.co.uk:81#/a"),
            ("ftp://www.example.com/a/", "ftp://example.com/a"),
            ("mailto:Kim@example.com", "mailto:Kim@example.com"),
            ("/", "/"),
        ],
    );
}

#[test]
fn origin_needs_scheme_and_host() {
    let cases = [
        ("HTTP://kim@Bücher.example:80/a", "http://xn--bcher-kva.example"),
        ("ws://[::1]:81", "ws://[::1]:81"),
    ];
    check("origin", &cases);
    check("origin", &[("a.example", "~"), ("file:///a", "~"), ("tel:1", "~")]);
}
