//! The WHATWG standard's own cases, and the fast path against the full parser.

use serde_json::Value as Json;
use urlslice_core::{Columns, Kernel, Reading, Tokenizer};
use urlslice_datasets::{Shape, data_dir, mix, requests, standard_cases};
use urlslice_parts::Browser;

/// The objects of a file of cases.
fn cases(name: &str) -> Option<Vec<Json>> {
    let all: Vec<Json> =
        serde_json::from_str(&standard_cases(&data_dir(name)?, name).unwrap()).unwrap();
    Some(all.into_iter().filter(Json::is_object).collect())
}

/// The result, which every kernel and reading must agree on.
fn read(text: &str, base: Option<&str>) -> Option<String> {
    let mut results = Kernel::variants().flat_map(|kernel| {
        [Reading::Web, Reading::Reference].map(|reading| {
            let mut browser = Browser::default().kernel(kernel).reading(reading);
            let url = browser.read(text.as_bytes(), base.map(str::as_bytes))?;
            Some(String::from_utf8(url.to_vec()).unwrap())
        })
    });
    let first = results.next().unwrap();
    assert!(results.all(|other| other == first), "{text:?} against {base:?}");
    first
}

#[test]
fn every_case_of_the_standard_gives_its_url_and_its_parts() {
    let Some(cases) = cases("urltestdata.json") else { return };
    assert_eq!(cases.len(), 891);
    for case in cases {
        let result = read(case["input"].as_str().unwrap(), case["base"].as_str());
        assert_eq!(result.as_deref(), case["href"].as_str(), "{case}");
        let Some(result) = result else { continue };
        let url = Tokenizer::new().reading(Reading::Reference).split(&result);
        // `/.` keeps a path that starts with `//` from being read as a host.
        let path = url.path().strip_prefix("/.").filter(|path| path.starts_with("//"));
        let parts = [
            ("protocol", url.scheme()),
            ("username", url.user()),
            ("password", url.password()),
            ("hostname", url.host()),
            ("port", url.port()),
            ("pathname", path.or(Some(url.path()))),
            ("search", url.query()),
            ("hash", url.fragment()),
        ];
        for (name, part) in parts {
            let want = case[name].as_str().unwrap();
            let bare = match name {
                "protocol" => want.trim_end_matches(':'),
                "search" | "hash" => want.get(1..).unwrap_or_default(),
                _ => want,
            };
            assert_eq!(part.unwrap_or_default(), bare, "{name} of {case}");
        }
    }
}

#[test]
fn every_case_of_idna_gives_its_host() {
    let Some(cases) = cases("toascii.json") else { return };
    assert_eq!(cases.len(), 87);
    for case in cases {
        let want = case["output"].as_str().map(|host| format!("https://{host}/x"));
        assert_eq!(
            read(&format!("https://{}/x", case["input"].as_str().unwrap()), None),
            want,
            "{case}"
        );
    }
}

/// Reads all lines at once, compares each with Ada, and returns how many were left as they are.
fn compare_with_ada(text: &[u8], base: Option<&str>) -> usize {
    let mut columns = Columns::new();
    Tokenizer::new().reading(Reading::Reference).split_lines(text, &mut columns).unwrap();
    let by_ada = |url: urlslice_core::Url<'_>| {
        Some(
            ada_url::Url::parse(String::from_utf8_lossy(url.text()), base)
                .ok()?
                .href()
                .as_bytes()
                .to_vec(),
        )
    };
    let (want, mut kept): (Vec<_>, _) = (columns.rows(text).map(by_ada).collect(), 0);
    for kernel in Kernel::variants() {
        let mut results: Vec<_> = columns.rows(text).map(|url| Some(url.text().to_vec())).collect();
        kept = results.len();
        Browser::default().kernel(kernel).for_each_change(
            text,
            &columns,
            |_| base.map(str::as_bytes),
            |row, new| {
                (results[row], kept) = (new.map(Vec::from), kept - 1);
            },
        );
        for (row, (result, want)) in results.iter().zip(&want).enumerate() {
            assert!(result == want, "{:?} against {base:?} on {kernel}", columns.row(text, row));
        }

        let (tokenizer, mut heads) = (Tokenizer::new().reading(Reading::Reference), Columns::new());
        tokenizer.heads_only(true).split_lines(text, &mut heads).unwrap();
        let mut results: Vec<_> = heads.rows(text).map(|url| Some(url.text().to_vec())).collect();
        let mut browser =
            Browser::default().kernel(kernel).reading(Reading::Reference).heads_only(true);
        browser.for_each_change(
            text,
            &heads,
            |_| base.map(str::as_bytes),
            |row, new| results[row] = new.map(Vec::from),
        );
        let head = |url: &Option<Vec<u8>>| {
            url.as_ref().map(|url| url[..tokenizer.split(url).cuts().path_start].to_vec())
        };
        for (row, (result, want)) in results.iter().zip(&want).enumerate() {
            assert!(
                head(result) == head(want),
                "the head of {:?} on {kernel}",
                columns.row(text, row)
            );
        }
    }
    kept
}

#[test]
fn urls_near_the_border_of_the_fast_path_are_read_as_ada_reads_them() {
    const STARTS: &[&str] =
        &["http://", "https://", "//", "/", "", "http:", "HTTP://", "http:///", "?", "#"];
    const PIECES: &[&str] = &[
        "a",
        "example",
        "a.b",
        ".",
        "..",
        "/",
        "/",
        "/",
        "%2e",
        "%2E",
        "%41",
        "%",
        "1",
        "0x1",
        "xn--",
        "-",
        "_",
        "A",
        ":",
        ":80",
        "@",
        "?",
        "#",
        "\\",
        "'",
        "^",
        "`",
        "{",
        "|",
        "[",
        " ",
        "\t",
        "é",
        "aaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
    ];
    let (mut random, mut text) = (fastrand::Rng::with_seed(14), Shape::Hostile.lines(2000, 14));
    for _ in 0..20_000 {
        text.extend(STARTS[random.usize(..STARTS.len())].bytes());
        let count = random.usize(..8);
        text.extend((0..count).flat_map(|_| PIECES[random.usize(..PIECES.len())].bytes()));
        text.push(b'\n');
    }
    let bases = [
        "http://kim@b.example:81/c//d?e#f",
        "HTTPS://b.example",
        "ftp://b/c",
        "about:blank",
        "http://a b",
    ];
    assert!(compare_with_ada(&text, None) > 20);
    bases.into_iter().for_each(|base| _ = compare_with_ada(&text, Some(base)));
}

#[test]
fn real_urls_are_read_as_ada_reads_them() {
    let Some(data) = data_dir("real URLs in a browser") else { return };
    compare_with_ada(&mix(&data).unwrap(), None);
    compare_with_ada(&requests(&data).unwrap(), None);
}

#[test]
fn a_request_target_stays_a_path() {
    let mut browser = Browser::default().reading(Reading::Target);
    for (target, path) in [
        ("//evil.example/a", "//evil.example/a"),
        ("/\\evil/../a b", "//a%20b"),
        ("/a/%2e%2E/", "/"),
    ] {
        assert_eq!(browser.read(target.as_bytes(), None), Some(path.as_bytes()));
        let on_site = format!("https://a.example{path}");
        assert_eq!(
            browser.read(target.as_bytes(), Some(b"https://a.example/b")),
            Some(on_site.as_bytes())
        );
    }
}
