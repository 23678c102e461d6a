//! The reference reading against an independent parser of RFC 3986.

use fluent_uri::UriRef;
use urlslice_core::{Kernel, Reading, Tokenizer};
use urlslice_datasets::Shape;

#[test]
fn the_scalar_path_agrees_with_fluent_uri_on_valid_references() {
    let tokenizer = Tokenizer::new().kernel(Kernel::scalar()).reading(Reading::Reference);
    let text = [Shape::Hostile.lines(100_000, 6), Shape::Crawl.lines(2_000, 6)].concat();
    let mut valid = 0;
    for line in String::from_utf8_lossy(&text).split('\n') {
        let Ok(theirs) = UriRef::parse(line) else { continue };
        let (ours, authority) = (tokenizer.split(line), theirs.authority());
        assert_eq!(ours.scheme(), theirs.scheme().map(|scheme| scheme.as_str()), "{line}");
        assert_eq!(ours.userinfo(), authority.and_then(|a| Some(a.userinfo()?.as_str())), "{line}");
        assert_eq!(ours.host(), authority.map(|a| a.host()), "{line}");
        assert_eq!(ours.port(), authority.and_then(|a| Some(a.port()?.as_str())), "{line}");
        assert_eq!(ours.path(), theirs.path().as_str(), "{line}");
        assert_eq!(ours.query(), theirs.query().map(|query| query.as_str()), "{line}");
        assert_eq!(ours.fragment(), theirs.fragment().map(|part| part.as_str()), "{line}");
        valid += 1;
    }
    assert!(valid > 20_000, "only {valid} references were valid");
}
