//! The calls for one URL.

use std::borrow::Cow;

use urlslice::{Field, parse, parse_target};

#[test]
fn a_field_is_borrowed_where_it_stands_in_the_url() {
    let (domain, plain) = (parse("http://a.b.example/?k=v").domain(), parse("?k=v").param("k"));
    assert!(matches!(
        (domain, plain),
        (Some(Cow::Borrowed("b.example")), Some(Cow::Borrowed("v")))
    ));

    let url = parse("HTTP://Bücher.Example.:80/?a+b=%C3%A9&e=");
    assert_eq!(url.hostname().as_deref(), Some("xn--bcher-kva.example"));
    let params = ["a b", "e", "x"].map(|key| url.param(key).map(Cow::into_owned));
    assert_eq!(params, [Some("é".into()), Some(String::new()), None]);
    assert_eq!((url.port(), url.field(&Field::Valid).as_deref()), (Some("80"), Some("false")));
}

#[test]
fn a_target_has_no_host() {
    assert_eq!(parse("//a.example/./b").domain().as_deref(), Some("a.example"));
    let target = parse_target("//a.example/./b");
    assert_eq!(
        (target.domain(), target.field(&Field::Normalized)),
        (None, Some("//a.example/b".into()))
    );
}
