//! Resolving links against a base.

use urlslice_core::{Reading, Tokenizer};

use crate::check;

fn resolve(base: &str, link: &str) -> Option<String> {
    let tokenizer = Tokenizer::new().reading(Reading::Reference);
    let (base, link) = (tokenizer.split(base.as_bytes()), tokenizer.split(link.as_bytes()));
    let mut out = Vec::new();
    urlslice_parts::resolve(&base, &link, &mut out).then(|| String::from_utf8(out).unwrap())
}

/// RFC 3986 section 5.4, as link and result. `@` stands for `http://a`.
const EXAMPLES: &str = "
    g:h g:h  g @/b/c/g  ./g @/b/c/g  g/ @/b/c/g/  /g @/g  //g http://g  ?y @/b/c/d;p?y
    g?y @/b/c/g?y  #s @/b/c/d;p?q#s  g#s @/b/c/g#s  g?y#s @/b/c/g?y#s  ;x @/b/c/;x  g;x @/b/c/g;x
    g;x?y#s @/b/c/g;x?y#s  . @/b/c/  ./ @/b/c/  .. @/b/  ../ @/b/  ../g @/b/g  ../.. @/
    ../../ @/  ../../g @/g

    ../../../g @/g  ../../../../g @/g  /./g @/g  /../g @/g  g. @/b/c/g.  .g @/b/c/.g  g.. @/b/c/g..
    ..g @/b/c/..g  ./../g @/b/g  ./g/. @/b/c/g/  g/./h @/b/c/g/h  g/../h @/b/c/h
    g;x=1/./y @/b/c/g;x=1/y  g;x=1/../y @/b/c/y  g?y/./x @/b/c/g?y/./x  g?y/../x @/b/c/g?y/../x
    g#s/./x @/b/c/g#s/./x  g#s/../x @/b/c/g#s/../x  http:g http:g";

#[test]
fn the_examples_of_rfc_3986_resolve() {
    let words: Vec<&str> = EXAMPLES.split_whitespace().chain(["", "@/b/c/d;p?q"]).collect();
    assert_eq!(words.len(), 2 * 42);
    for &[link, want] in words.as_chunks().0 {
        assert_eq!(resolve("http://a/b/c/d;p?q", link), Some(want.replace('@', "http://a")));
    }
}

#[test]
fn unusual_bases_resolve() {
    assert_eq!(resolve("http://a#f", "g").unwrap(), "http://a/g");
    assert_eq!(resolve("urn:a", "../../g").unwrap(), "urn:g");
    assert_eq!(resolve("x:/a", "..//g").unwrap(), "x:/.//g");
    assert_eq!(resolve("/a", "g"), None);
}

#[test]
fn without_a_base_only_absolute_urls_resolve() {
    check(
        "kind,resolved",
        &[
            ("http://a/b/../c", "absolute http://a/c"),
            ("a.com/b", "bare-host ~"),
            ("//a", "network-path ~"),
            ("/a", "absolute-path ~"),
            ("?a", "relative-path ~"),
        ],
    );
}
