//! A spec is plain data, and takes its lists along.

use serde_json::{Value, json};
use urlslice_columns::{Kind, Spec};

use crate::rows;

#[test]
fn every_option_survives_serialising() {
    let mut all = serde_json::Map::new();
    for option in Spec::OPTIONS {
        let value = match option.kind {
            Kind::Flag => json!(true),
            Kind::Number(..) => json!(7),
            Kind::Text | Kind::Path | Kind::Column => json!("a"),
            Kind::Choice(choices) => json!(choices()[1]),
            Kind::Texts | Kind::Names | Kind::Columns => json!(["a", "b"]),
            Kind::Keys => json!([["a", "b"]]),
            Kind::Limits => json!([[["a"], 2]]),
            Kind::Settings => json!([["a", "b"]]),
        };
        all.insert(option.name.into(), value);
    }
    let spec: Spec = serde_json::from_value(all.clone().into()).unwrap();
    assert_eq!(json!(spec), Value::from(all));
    assert_eq!(json!(Spec::default()), json!({}));
}

#[test]
fn a_wrong_option_is_named() {
    for (spec, telling) in [
        (json!({"feilds": ["host"]}), "no option 'feilds'"),
        (json!({"links": "yes"}), "links: invalid type"),
        (json!({"threads": -1}), "threads must be from 0 to 1024"),
        (json!({"format": "xls"}), "no format 'xls'"),
    ] {
        let error = serde_json::from_value::<Spec>(spec).unwrap_err().to_string();
        assert!(error.contains(telling), "{error}");
    }
}

#[test]
fn every_list_travels_inside() {
    let folder = tempfile::tempdir().unwrap();
    let list = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).display().to_string()
    };
    let at = |name, text| format!("@{}", list(name, text));
    let mut spec: Spec = serde_json::from_value(json!({
        "fields": ["rewritten", "domain"],
        "redact": [at("secret", "token")],
        "drop_param": [at("dropped", "sid")],
        "where": [format!("path{}", at("paths", "/x"))],
        "site": [at("sites", "a.com")],
        "not_site": [at("blocked", "0.0.0.0 ads.a.com")],
        "suffix_list": list("suffixes", "com\na.com"),
    }))
    .unwrap();
    let unembedded = spec.clone();
    spec.embed_lists().unwrap();
    let sent = serde_json::to_string(&spec).unwrap();
    drop(folder);

    assert!(unembedded.plan().is_err());
    let plan = serde_json::from_str::<Spec>(&sent).unwrap().plan().unwrap();
    let urls =
        "http://w.b.a.com/x?token=1&sid=2\nhttp://b.a.com/y\nhttp://ads.a.com/x\nhttp://c.com/x";
    assert_eq!(rows(&plan, urls), ["http://w.b.a.com/x?token=REDACTED b.a.com"]);
}
