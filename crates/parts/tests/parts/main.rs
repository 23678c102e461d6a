//! Fields against known answers, independent libraries and their own promises.

#[cfg(feature = "browser")]
mod browser;
mod bulk;
mod editing;
mod hosts;
mod paths_and_queries;
mod references;
mod whole;

use urlslice_core::{Columns, Kernel, Reading, Tokenizer};
use urlslice_datasets::Shape;
use urlslice_parts::{Basis, Extractor, Field, Value};

/// The values of a comma-separated list of fields, with `~` for null.
fn describe_with(extractor: Extractor, reading: Reading, fields: &str, url: &[u8]) -> String {
    let mut extractor = extractor.reading(reading);
    let url = Tokenizer::new().reading(reading).split(url);
    let values = fields.split(',').map(|name| match extractor.get(&name.parse().unwrap(), &url) {
        Value::Null => "~".to_owned(),
        Value::Text(text) => String::from_utf8_lossy(text).into_owned(),
        Value::Integer(number) => number.to_string(),
        Value::Boolean(truth) => truth.to_string(),
    });
    values.collect::<Vec<_>>().join(" ")
}

fn describe(fields: &str, url: &str) -> String {
    describe_with(Extractor::default(), Reading::Web, fields, url.as_bytes())
}

#[track_caller]
fn check(fields: &str, cases: &[(&str, &str)]) {
    for (url, want) in cases {
        assert_eq!(describe(fields, url), *want, "{fields} of {url}");
    }
}

#[test]
fn every_field_parses_from_its_name_and_displays_as_it() {
    for info in Field::TABLE {
        let name = info.name.replace(":N", ":-2");
        let field: Field = name.parse().unwrap();
        assert_eq!((field.to_string(), field.info().name), (name, info.name));
    }
    let error = |name: &str| name.parse::<Field>().unwrap_err().to_string();
    for (given, near) in
        [("ext", "extension"), ("URL", "url"), ("params:q", "param:KEY"), ("url_path", "path")]
    {
        assert!(error(given).ends_with(&format!("the nearest is '{near}'")), "{}", error(given));
    }
    for far in ["status", "timestamp", "referrer", "title", "x", ""] {
        assert_eq!(error(far), format!("there is no field '{far}'"));
    }
    assert_eq!(error("domian"), "there is no field 'domian'; the nearest is 'domain'");
    assert!(error("param").ends_with("'param:KEY'"));
    assert!(error("segment:0").contains("needs a position"));
}

#[test]
fn each_field_is_made_from_its_basis() {
    let url = urlslice_core::split(b"https://kim:pw@WWW.Example.com:81/a/b.c?KEY=1#top");
    let same_host = urlslice_core::split(b"//www.example.com.");
    let (mut extractor, mut other) = (Extractor::default(), Extractor::default());
    for info in Field::TABLE {
        let field: Field = info.name.replace(":N", ":1").parse().unwrap();
        let value = extractor.get(&field, &url);
        match field.basis() {
            Basis::Raw => {
                let start = value.as_bytes().unwrap().as_ptr();
                assert!(url.text().as_ptr_range().contains(&start), "{field}");
            }
            Basis::Place => assert_eq!(value, Value::Null, "{field}"),
            Basis::Hostname => assert_eq!(value, other.get(&field, &same_host), "{field}"),
            basis => assert_eq!(basis, Basis::Derived),
        }
    }
}

#[test]
fn a_field_of_many_rows_is_that_of_each_row() {
    let mut text: Vec<u8> = Shape::ALL.iter().flat_map(|(_, shape)| shape.lines(200, 7)).collect();
    text.extend((50..70).flat_map(|length| format!("//{}.com\n", "a".repeat(length)).into_bytes()));
    let mut columns = Columns::new();
    Tokenizer::new().split_lines(&text, &mut columns).unwrap();
    for (info, kernel) in
        Field::TABLE.iter().flat_map(|info| Kernel::variants().map(move |kernel| (info, kernel)))
    {
        let field: Field = info.name.replace(":N", ":1").parse().unwrap();
        let (mut rows, mut alone) = (columns.rows(&text[..]), Extractor::default());
        Extractor::default().kernel(kernel).for_each_value(&field, &text, &columns, |value| {
            let url = rows.next().unwrap();
            assert_eq!(value, alone.get(&field, &url), "{field} on {kernel} of {url:?}");
        });
        assert!(rows.next().is_none());
    }
}
