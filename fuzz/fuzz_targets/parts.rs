//! Decoding, resolving, normalising, and every other field.

#![no_main]

use libfuzzer_sys::fuzz_target;
use urlslice_core::{Columns, Kernel, Reading, Tokenizer};
use urlslice_fuzz::READINGS;
use urlslice_parts::{Basis, Charset, Extractor, Field};

fuzz_target!(|data: &[u8]| {
    let [choice, text @ ..] = data else { return };
    let reading = READINGS[usize::from(choice % 3)];
    let charset = [Charset::Auto, Charset::Utf8, Charset::Latin1][usize::from(choice / 3 % 3)];
    let tokenizer = Tokenizer::new().reading(reading);
    let url = tokenizer.split(text);

    // The second vector stage needs bytes around a row, and must not take them for the row's own.
    let block = [&[b'.'; 64], text, b"41/.&a=", text, &[b'1'; 80]].concat();
    let mut row = Columns::new();
    tokenizer.split_ranges(&block, std::iter::once(64..64 + text.len()), &mut row).unwrap();

    let mut extractor = Extractor::default().reading(reading).charset(charset);
    let mut scalar = extractor.clone().kernel(Kernel::scalar());
    let mut in_bulk = extractor.clone();
    for info in Field::TABLE {
        let field: Field = info.name.replace(":N", ":-1").replace("KEY", "a").parse().unwrap();
        let value = extractor.get(&field, &url);
        assert_eq!(value, scalar.get(&field, &url), "{field}");
        in_bulk.for_each_value(&field, &block, &row, |same| assert_eq!(same, value, "{field}"));
        if field.basis() == Basis::Hostname || info.group == "decoded" {
            assert_eq!(
                value.as_str().is_some(),
                value.as_bytes().is_some(),
                "{field} is not UTF-8"
            );
        }
    }

    let normal = tokenizer.split(extractor.get(&Field::Normalized, &url).as_bytes().unwrap());
    assert_eq!(scalar.get(&Field::Normalized, &normal).as_bytes(), Some(normal.text()));
    let parts = |url: &urlslice_core::Url<'_>| {
        [url.scheme(), url.authority(), url.userinfo(), url.query(), url.fragment()]
            .map(|part| part.is_some())
    };
    assert_eq!(parts(&normal), parts(&url));

    let (base, link) =
        text.split_at(text.iter().position(|&byte| byte == b' ').map_or(0, |at| at + 1));
    let links = Tokenizer::new().reading(Reading::Reference);
    let (base, link, mut resolved) = (links.split(base), links.split(link), Vec::new());
    if urlslice_parts::resolve(&base, &link, &mut resolved) {
        let resolved = links.split(&resolved);
        let stands_alone = link.scheme().or(link.authority()).is_some();
        assert_eq!(resolved.scheme(), link.scheme().or(base.scheme()));
        assert_eq!(
            resolved.authority(),
            if stands_alone { link.authority() } else { base.authority() }
        );
        assert_eq!(resolved.fragment(), link.fragment());
    }
});
