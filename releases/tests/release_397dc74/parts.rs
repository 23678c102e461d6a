//! `urlslice-parts`.

use urlslice_core::{Columns, Kernel, Part, Reading, Tokenizer, split};
use urlslice_parts::{Basis, Browser, Editor, Error, Extractor, Field, ValueType};

use crate::{is_copied, is_key, is_setting};

#[test]
fn fields() {
    let url = "HTTPS://www.Example.co.uk:443/user/42?utm_source=a&z=1&b=2#top";
    for (field, name, basis, url, want) in [
        (Field::DomainLabel, "domain_label", Basis::Hostname, url, "example"),
        (Field::IpScope, "ip_scope", Basis::Hostname, "http://10.0.0.1/", "private"),
        (Field::Route, "route", Basis::Derived, url, "/user/:id"),
        (Field::Rewritten, "rewritten", Basis::Derived, url, url),
        (Field::Origin, "origin", Basis::Derived, url, "https://www.example.co.uk"),
        (Field::Canonical, "canonical", Basis::Derived, url, "example.co.uk/user/42?b=2&z=1"),
    ] {
        assert_eq!((name.parse(), field.to_string()), (Ok(field.clone()), name.to_owned()));
        assert_eq!((field.basis(), field.info().value_type), (basis, ValueType::Text), "{name}");
        assert!(Field::TABLE.iter().any(|row| row.name == name));
        assert_eq!(Extractor::default().get(&field, &split(url.as_bytes())).as_str(), Some(want));
    }
    assert_eq!([Field::Host.basis(), Field::Line.basis()], [Basis::Raw, Basis::Place]);
    let _ = [is_setting::<Basis>, is_copied::<Basis>, is_key::<Basis>];
}

#[test]
fn the_editor() -> Result<(), Error> {
    let (url, new) = (split(b"http://u:p@a.com/b?z=1&gclid=2&Key=3;k=4#f"), Editor::default);
    let semicolons = Extractor::default().separators(";".parse()?);
    for (mut editor, want) in [
        (new().drop_tracking(true), "http://u:p@a.com/b?z=1&Key=3;k=4#f"),
        (
            new().drop_params(["k*"]).drop_params(vec!["z".to_owned()]),
            "http://u:p@a.com/b?gclid=2#f",
        ),
        (new().drop_params(["k"]).like(&semicolons), "http://u:p@a.com/b?z=1&gclid=2&Key=3#f"),
        (new().redact(["key"]), "http://u:REDACTED@a.com/b?z=1&gclid=2&Key=REDACTED#f"),
        (new().sort_params(true), "http://u:p@a.com/b?Key=3;k=4&gclid=2&z=1#f"),
        (new().set(Part::Path, "c?")?.drop(Part::Query)?, "http://u:p@a.com/c%3F#f"),
    ] {
        assert!(!editor.is_empty());
        let edited: Option<&[u8]> = editor.edit(&url);
        assert_eq!(str::from_utf8(edited.unwrap()), Ok(want));
    }
    let mut idle = new().drop_tracking(false).sort_params(false);
    assert!(idle.is_empty() && idle.edit(&url).is_none());

    let Err(Error::BadEdit(why)) = new().set(Part::Port, "x") else { panic!() };
    assert_ne!(why, String::new());
    assert!(matches!(new().drop(Part::Authority), Err(Error::BadEdit(_))));
    is_setting::<Editor>();
    Ok(())
}

#[test]
fn the_browser() {
    let mut browser = Browser::default().kernel(Kernel::scalar()).reading(Reading::Reference);
    let base = Some(&b"http://a.com/b/c"[..]);
    assert_eq!(browser.read(b"HTTP://0x7f.1:80\\a", None), Some(&b"http://127.0.0.1/a"[..]));
    assert_eq!(browser.read(b"../d", base), Some(&b"http://a.com/d"[..]));
    assert_eq!(browser.read(b"http://a b/", None), None);
    let mut of_targets = browser.clone().reading(Reading::Target);
    assert_eq!(of_targets.read(b"//d/e", base), Some(&b"http://a.com//d/e"[..]));

    let (text, mut columns, mut seen) = (b"http://a.com/\n/d\n/e\n", Columns::new(), Vec::new());
    Tokenizer::new().reading(Reading::Reference).split_lines(text, &mut columns).unwrap();
    browser.for_each_change(
        text,
        &columns,
        |row: usize| base.filter(|_| row == 1),
        |row: usize, url: Option<&[u8]>| seen.push((row, url.map(<[u8]>::to_vec))),
    );
    assert_eq!(seen, [(1, Some(b"http://a.com/d".to_vec())), (2, None)]);
    is_setting::<Browser>();
}
