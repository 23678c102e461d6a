//! `urlslice-parts`.

use urlslice_core::{Columns, Kernel, Part, Reading, Tokenizer, split};
use urlslice_parts::{
    Charset, Error, Extractor, Field, FieldInfo, Scheme, Separators, SuffixList, Value, ValueType,
};

use crate::{is_error, is_key, is_setting, is_value};

#[test]
fn fields() {
    for (field, name, value_type) in [
        (Field::Url, "url", ValueType::Text),
        (Field::Scheme, "scheme", ValueType::Text),
        (Field::Authority, "authority", ValueType::Text),
        (Field::Userinfo, "userinfo", ValueType::Text),
        (Field::User, "user", ValueType::Text),
        (Field::Password, "password", ValueType::Text),
        (Field::Host, "host", ValueType::Text),
        (Field::Port, "port", ValueType::Text),
        (Field::Path, "path", ValueType::Text),
        (Field::Query, "query", ValueType::Text),
        (Field::Fragment, "fragment", ValueType::Text),
        (Field::Source, "source", ValueType::Text),
        (Field::Line, "line", ValueType::Int64),
        (Field::Offset, "offset", ValueType::Int64),
        (Field::PortNumber, "port_number", ValueType::Int32),
        (Field::EffectivePort, "effective_port", ValueType::Int32),
        (Field::Hostname, "hostname", ValueType::Text),
        (Field::HostnameUnicode, "hostname_unicode", ValueType::Text),
        (Field::HostReversed, "host_reversed", ValueType::Text),
        (Field::HostType, "host_type", ValueType::Text),
        (Field::Tld, "tld", ValueType::Text),
        (Field::TldType, "tld_type", ValueType::Text),
        (Field::Suffix, "suffix", ValueType::Text),
        (Field::Domain, "domain", ValueType::Text),
        (Field::Subdomain, "subdomain", ValueType::Text),
        (Field::PrivateSuffix, "private_suffix", ValueType::Text),
        (Field::PrivateDomain, "private_domain", ValueType::Text),
        (Field::Directory, "directory", ValueType::Text),
        (Field::File, "file", ValueType::Text),
        (Field::Extension, "extension", ValueType::Text),
        (Field::Depth, "depth", ValueType::Int32),
        (Field::Segment(2_i32), "segment:2", ValueType::Text),
        (Field::PathDecoded, "path_decoded", ValueType::Text),
        (Field::QueryDecoded, "query_decoded", ValueType::Text),
        (Field::FragmentDecoded, "fragment_decoded", ValueType::Text),
        (Field::Param("q".to_owned()), "param:q", ValueType::Text),
        (Field::Kind, "kind", ValueType::Text),
        (Field::Resolved, "resolved", ValueType::Text),
        (Field::Normalized, "normalized", ValueType::Text),
        (Field::Surt, "surt", ValueType::Text),
        (Field::Valid, "valid", ValueType::Boolean),
        (Field::Problem, "problem", ValueType::Text),
        (Field::ProblemAt, "problem_at", ValueType::Int32),
    ] {
        assert_eq!((name.parse(), field.to_string()), (Ok(field.clone()), name.to_owned()));
        let info: &'static FieldInfo = field.info();
        assert!(info.value_type == value_type && !info.meaning.is_empty());
        assert!(Field::TABLE.iter().any(|row| row.name == info.name && row.group == info.group));
    }
    assert_eq!((Field::Host.part(), Field::Domain.info().group), (Some(Part::Host), "host"));
}

#[test]
fn the_extractor() {
    let mut extractor = (Extractor::default().kernel(Kernel::best()).reading(Reading::Web))
        .charset(Charset::Utf8)
        .separators(";".parse::<Separators>().unwrap())
        .suffix_list(SuffixList::parse("b.com").unwrap());
    let (text, mut columns, mut seen) = (b"http://a.b.com/?k=v;l=w", Columns::new(), Vec::new());
    assert_eq!(extractor.get(&Field::Domain, &split(text)), Value::Text(b"a.b.com"));
    Tokenizer::new().split_lines(text, &mut columns).unwrap();
    extractor.for_each_value(&Field::Tld, text, &columns, |value| {
        seen.extend(value.as_str().map(String::from))
    });
    extractor
        .for_each_pair(&split(text), |key: &str, value: &str| seen.push(key.to_owned() + value));
    assert_eq!(seen, ["com", "kv", "lw"]);
}

#[test]
fn values_and_their_types_are_exhaustive() {
    let type_of = |value: Value<'_>| match value {
        Value::Null => None,
        Value::Text(_) => Some(ValueType::Text),
        Value::Integer(_) => Some(ValueType::Int64),
        Value::Boolean(_) => Some(ValueType::Boolean),
    };
    let (ValueType::Text | ValueType::Int32 | ValueType::Int64 | ValueType::Boolean) =
        ValueType::Text;
    assert_eq!(type_of(Some(1_i64).into()), Some(ValueType::Int64));
    assert_eq!(Value::from(Some(&b"a"[..])).as_bytes(), Some(&b"a"[..]));
}

#[test]
fn functions() {
    let mut out = Vec::new();
    assert!(urlslice_parts::resolve(&split(b"http://a/b/"), &split(b"c"), &mut out));
    urlslice_parts::encode(b" ", &mut out);
    assert_eq!(out, b"http://a/b/c%20");
    assert_eq!(Charset::Latin1.decode(b"%C4+", &mut out), "Ä+");
    assert_eq!(Charset::Auto.decode_query(b"%C4+", &mut out), "Ä ");
    assert_eq!(urlslice_parts::hostname(b"A.com."), Some("a.com".to_owned()));
    assert_eq!(urlslice_parts::segments(b"/a/b").next_back(), Some(&b"b"[..]));
    assert!(urlslice_parts::pairs(b"a=b").eq(Separators::default().pairs(b"a=b")));
    let https: &'static Scheme = Scheme::named(b"HTTPS").unwrap();
    assert_eq!((https.name, https.default_port), ("https", Some(443_u16)));
    assert!(Scheme::TABLE.contains(https) && !https.description.is_empty());
    assert!(SuffixList::BUILT_IN.contains('.'));
}

#[test]
fn errors() {
    let Err(Error::UnknownField { name, nearest, .. }) = "hots".parse::<Field>() else { panic!() };
    let nearest: &'static str = nearest;
    assert_eq!((name, nearest), ("hots".to_owned(), "host"));
    assert_eq!("segment:0".parse::<Field>(), Err(Error::BadSegment("0".into())));
    assert_eq!("x".parse::<Charset>(), Err(Error::UnknownCharset("x".into())));
    assert_eq!("auto".parse(), Ok(Charset::default()));
    assert_eq!("é".parse::<Separators>().err(), Some(Error::BadSeparators("é".into())));
    assert!(matches!(SuffixList::parse("/"), Err(Error::BadSuffixList(_))));

    let _ = [is_value::<Charset>, is_value::<Value<'static>>, is_value::<ValueType>];
    let _ = [is_setting::<Extractor>, is_setting::<Separators>, is_setting::<SuffixList>];
    let _ = [is_setting::<Field>, is_setting::<Error>, is_key::<Field>, is_error::<Error>];
    let _: fn() -> SuffixList = Default::default;
}
