//! Over random plans, a row's result alone equals its result among any other rows.

use fastrand::Rng;
use serde_json::json;
use urlslice_batch::Input;
use urlslice_columns::{Output, OutputFormat, Spec};
use urlslice_parts::Field;

/// URLs that the readings, the resolvers and the rewrites disagree about.
const URLS: [&str; 26] = [
    "http://a.example/x/../y?utm_source=1&b=2&a=1#f",
    "HTTPS://u:p@B.example:443/%7e?token=s",
    "//a/./b",
    "//a//b?token=s#x",
    "/a/../b?q",
    "a.example/x",
    "shop.example:8080/a",
    "tel:123",
    "mailto:a/../b",
    "web+a:/.//b",
    "../up",
    "./a:b",
    "a:b:c",
    "?only=query",
    "#only",
    "",
    "hxxp://bad[.]example/",
    "https://www.google.com/url?q=http%3A%2F%2Fc.example%2F%3Ftoken%3Ds",
    "http://[::1]:80",
    "http://a b/",
    "http://0x7f.1\\a",
    "www.d.example",
    "http://h/#x",
    "http://h//a",
    "*",
    "é.example/é",
];

const BASES: [&str; 5] =
    ["http://p.example/d/e", " https://q.example/", "p.example:80", "", "data:,a"];

fn random_spec(rng: &mut Rng, has_links: bool) -> Spec {
    let names = Field::TABLE.iter().filter(|row| row.group != "place");
    let fields = names.map(|row| row.name.replace(":KEY", ":token").replace(":N", ":1"));
    let mut spec = Spec::default();
    spec.set("fields", Vec::from_iter(fields)).unwrap().set("links", has_links).unwrap();
    let mut readings = vec!["web", "reference", "target"];
    readings.extend(cfg!(feature = "browser").then_some("browser"));
    let choices = [
        ("reading", json!(rng.choice(readings))),
        ("base", json!("http://base.example/a/b")),
        ("base_column", json!("base")),
        ("refang", json!(true)),
        ("default_scheme", json!("https")),
        ("unwrap", json!(true)),
        ("drop_tracking", json!(true)),
        ("sort_params", json!(true)),
        ("redact", json!(["token"])),
        ("drop", json!([rng.choice(["scheme", "host", "path", "fragment"])])),
        ("set", json!([rng.choice([["port", "81"], ["query", "n"]])])),
        ("where", json!([rng.choice(["host", "valid", "!query"])])),
    ];
    for (name, value) in choices.into_iter().filter(|_| rng.u8(..4) == 0) {
        spec.set(name, value).unwrap();
    }
    spec
}

fn random_record(rng: &mut Rng) -> String {
    let [url, link, other] = [(); 3].map(|()| rng.choice(URLS).unwrap());
    let text = match rng.bool() {
        true => format!("<a href=\"{link}\">x</a><img src=\"{other}\">"),
        false => format!("see {link} and {other}"),
    };
    json!({"url": url, "base": rng.choice(BASES), "text": text}).to_string() + "\n"
}

#[test]
fn a_rows_result_does_not_depend_on_its_neighbours() {
    let (mut rng, mut rows) = (Rng::with_seed(21), 0);
    for round in 0..300 {
        let spec = random_spec(&mut rng, round % 2 == 0);
        let (plan, reader) = (spec.plan().unwrap(), spec.reader().unwrap().threads(1));
        let run = |text: &str| {
            let (output, mut out) = (Output::new(OutputFormat::Jsonl), Vec::new());
            plan.write(&reader, [Input::bytes("in", text)], &output, &mut out).unwrap();
            String::from_utf8(out).unwrap()
        };
        let records: Vec<String> = (0..rng.usize(2..12)).map(|_| random_record(&mut rng)).collect();
        let (together, alone) = (run(&records.concat()), records.iter().map(|record| run(record)));
        let alone: String = alone.collect();
        assert_eq!(together.lines().count(), alone.lines().count(), "{spec:?}");
        for (together, alone) in together.lines().zip(alone.lines()) {
            assert_eq!(together, alone, "{}", json!(spec));
            rows += 1;
        }
    }
    assert!(rows > 1500);
}
