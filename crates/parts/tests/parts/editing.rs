//! Cleaning and editing: known answers, and what holds for any URL.

use urlslice_core::{Part, Reading, Tokenizer, Url};
use urlslice_datasets::Shape;
use urlslice_parts::{Editor, Extractor, pairs};

fn edited(editor: &mut Editor, url: &Url<'_>) -> Vec<u8> {
    editor.edit(url).unwrap_or(url.text()).to_vec()
}

#[track_caller]
fn check(mut editor: Editor, cases: &[(&str, &str)]) {
    for (url, want) in cases {
        let result = edited(&mut editor, &urlslice_core::split(url.as_bytes()));
        assert_eq!(String::from_utf8(result).unwrap(), *want, "of {url}");
    }
}

fn set(part: Part, text: &str) -> Editor {
    Editor::default().set(part, text).unwrap()
}

#[test]
fn a_dropped_pair_takes_one_separator_and_the_last_its_question_mark() {
    check(
        Editor::default().drop_tracking(true).drop_params(["s*d", "É", "a b"]),
        &[
            ("/?utm_source=a&b=%41+&FBCLID=1#utm_x=1", "/?b=%41+#utm_x=1"),
            ("/?b&&utm%5Fid&gclid=&", "/?b&&"),
            ("/?gclid=1&#a", "/#a"),
            ("/?", "/?"),
            ("/?sid=1&sd&sessionID=2&side=3&%C3%A9=4&a+b=5", "/?side=3"),
            ("/?utm=1&xgclid=2&next=utm_a=1", "/?utm=1&xgclid=2&next=utm_a=1"),
        ],
    );
    let extractor = Extractor::default().separators(";".parse().unwrap());
    check(Editor::default().drop_tracking(true).like(&extractor), &[("/?a;gclid=1&b", "/?a&b")]);
}

#[test]
fn sorting_is_stable_and_by_decoded_key() {
    check(
        Editor::default().sort_params(true),
        &[
            ("/?b=2&%61=2&a=1&", "/?%61=2&a=1&b=2&"),
            ("/?a-b=1&a=2", "/?a=2&a-b=1"),
            ("/?same_start_b&same_start_a", "/?same_start_a&same_start_b"),
        ],
    );
}

#[test]
fn redacting_covers_query_fragment_and_password() {
    check(
        Editor::default().redact(["*token"]),
        &[
            (
                "ftp://kim:a:b@h/?Access%5FToken=1&token",
                "ftp://kim:REDACTED@h/?Access%5FToken=REDACTED&token",
            ),
            ("//kim@h/#/route?token=a?b&c=1", "//kim@h/#/route?token=REDACTED&c=1"),
        ],
    );
    check(Editor::default().redact(["token"]), &[("#!token=1", "#!token=REDACTED")]);
}

#[test]
fn a_text_stays_in_its_part() {
    check(set(Part::Path, "a?b#c %41%"), &[("http://h/p?q", "http://h/a%3Fb%23c%20%41%25?q")]);
    check(
        set(Part::Path, "//evil.example"),
        &[("/p", "/.//evil.example"), ("x:y", "x:/.//evil.example")],
    );
    check(set(Part::Path, "evil.example/a"), &[("/p", "./evil.example/a")]);
    check(set(Part::Userinfo, "a@b/c:d"), &[("http://h/", "http://a%40b%2Fc:d@h/"), ("/p", "/p")]);
    check(set(Part::Query, "a=#"), &[("/p#f", "/p?a=%23#f")]);
    check(
        set(Part::Scheme, "https"),
        &[("a.example/p", "https://a.example/p"), ("/p", "/p"), ("tel:1", "tel:1")],
    );
    check(
        set(Part::Host, "intranet"),
        &[("a.example:1/p", "//intranet:1/p"), ("/p", "//intranet/p"), ("../p", "../p")],
    );
    let without = |part| Editor::default().drop(part).unwrap();
    check(without(Part::Scheme), &[("http://h/p", "//h/p")]);
    check(
        without(Part::Host).drop(Part::Scheme).unwrap(),
        &[("http://kim@h:1/p?q", "/p?q"), ("http://h?q", "?q")],
    );

    let bad = [
        (Part::Scheme, "a:b"),
        (Part::Scheme, ""),
        (Part::Host, "a/b"),
        (Part::Host, "a@b"),
        (Part::Host, "a:1"),
    ];
    for (part, text) in bad.into_iter().chain([
        (Part::Host, "[::1]@a"),
        (Part::Port, "65536"),
        (Part::Authority, "a"),
    ]) {
        assert!(Editor::default().set(part, text).is_err(), "{text}");
    }
    assert!(set(Part::Port, "1").drop(Part::Port).is_err());
}

fn corpus() -> Vec<Vec<u8>> {
    const PIECES: &[&str] = &[
        "http://",
        "//",
        "a.b",
        "k:SECRET@",
        ":1",
        "/",
        "?",
        "#",
        "&",
        "=",
        "a",
        "b=1",
        "utm_a=1",
        "&token=SECRET&",
        "%",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    let mut url = |_| {
        (0..random.usize(..9)).flat_map(|_| PIECES[random.usize(..PIECES.len())].bytes()).collect()
    };
    let shaped: Vec<u8> = Shape::ALL.iter().flat_map(|(_, shape)| shape.lines(300, 3)).collect();
    (0..10_000).map(&mut url).chain(shaped.split(|&byte| byte == b'\n').map(Vec::from)).collect()
}

#[test]
fn an_edit_is_idempotent_and_changes_no_other_part() {
    use Part::{Fragment, Host, Path, Port, Query, Scheme, Userinfo};
    let texts = [
        (Scheme, "x"),
        (Userinfo, "a:@"),
        (Host, "h"),
        (Port, "8"),
        (Path, "//a:?"),
        (Path, "a.b:1"),
        (Query, "#"),
    ];
    let mut edits = vec![
        (Editor::default().drop_tracking(true).drop_params(["b"]), vec![Query]),
        (Editor::default().sort_params(true), vec![Query]),
        (Editor::default().redact(["token"]), vec![Userinfo, Query, Fragment]),
        (Editor::default().drop(Host).unwrap(), vec![Userinfo, Host, Port]),
    ];
    edits.extend(
        texts
            .into_iter()
            .chain([(Fragment, "#")])
            .map(|(part, text)| (set(part, text), vec![part])),
    );
    edits.extend(
        [Scheme, Userinfo, Port, Path, Query, Fragment]
            .map(|part| (Editor::default().drop(part).unwrap(), vec![part])),
    );

    let corpus = corpus();
    for reading in [Reading::Web, Reading::Reference, Reading::Target] {
        for (editor, concerned) in &edits {
            let mut editor = editor.clone().like(&Extractor::default().reading(reading));
            for text in &corpus {
                let url = Tokenizer::new().reading(reading).split(&text[..]);
                let after = editor.reading_after(&url);
                let mut again = editor.clone().like(&Extractor::default().reading(after));
                let Some(result) = editor.edit(&url) else { continue };
                let result = Tokenizer::new().reading(after).split(result);
                let about = format!("{concerned:?} of {url:?} gives {result:?} in {reading:?}");
                assert!(again.edit(&result).is_none(), "{about}");
                for part in [Scheme, Userinfo, Host, Port, Path, Query, Fragment] {
                    let [old, new] =
                        [url, result].map(|url| Some(&url.text()[url.cuts().range(part)?]));
                    // Only a path that has lost what preceded it needs that.
                    let is_shielded = part == Path
                        && (url.host().is_some()
                            || url.scheme().is_some()
                            || reading != Reading::Target
                            || !url.path().starts_with(b"/"))
                        && matches!(new.unwrap().strip_suffix(old.unwrap()), Some(b"/." | b"./"));
                    assert!(
                        old == new || concerned.contains(&part) || is_shielded,
                        "{part:?}: {about}"
                    );
                }
            }
        }
    }
}

#[test]
fn cleaning_equals_a_plain_model() {
    let mut editor = Editor::default().drop_params(["b"]).redact(["token"]);
    let mut concerned = 0;
    for text in corpus().iter().filter(|text| !text.contains(&b'%')) {
        let url = urlslice_core::split(&text[..]);
        let result = edited(&mut editor, &url);
        let [old, new] = [url, urlslice_core::split(&result[..])]
            .map(|url| Vec::from_iter(pairs(url.query().unwrap_or_default())));
        let kept = old.iter().filter(|(key, _)| !key.eq_ignore_ascii_case(b"b"));
        let want =
            kept.map(|&(key, value)| (key, if key == b"token" { b"REDACTED" } else { value }));
        assert_eq!(new, Vec::from_iter(want), "{url:?}");
        let has_secret = url.password().is_some()
            || url.fragment().is_some_and(|fragment| fragment.contains(&b'='));
        assert!(result == *text || old != new || has_secret, "{url:?}");
        concerned += usize::from(result != *text);
    }
    assert!(concerned > 500);
}
