//! The second vector stage gives what the fields' own functions give, above all where it gives up.

use urlslice_core::{Columns, Kernel, Reading, Tokenizer};
use urlslice_parts::{Charset, Editor, Extractor, Field};

const FIELDS: &str = "valid problem problem_at normalized origin extension route canonical surt \
    domain private_domain suffix subdomain hostname host_reversed host_type param:id param:q param:%i param:i+ param:é param:long_key_1";

#[rustfmt::skip]
const HEADS: &[&str] = &[
    "http://a.example", "https://www.a.co.uk", "https://www2.b.example", "http://www.com", "//www.a.ck",
    "ftp://a.example", "HTTP://A.example", "http://a.example.", "http://a..example", "http://1.2.3.4",
    "http://u@a.example", "http://a.example:80", "http://[::1]", "http://", "a.example", "mailto:",
    "http://%61.example", "http://www.", "https://kim.github.io", "file://", "x:", "",
];

/// Most are harmless, so that many URLs have just one oddity.
#[rustfmt::skip]
const USUAL: &[&str] = &[
    "/", "/", "a", "Bc", "12", "x.pdf", "?", "&", "&", "=", "id=", "q=", "long_key_1=", "long_key_2", "%20",
    "%C3%A9", "0123456789abcdef", "some-words-that-fill-a-chunk-soon",
];

#[rustfmt::skip]
const ODD: &[&str] = &[
    "%", "%4", "%41", "%2e", "%2E", "%2F", "%2f", "%25", "%2525", "%23", "%26", "%3D", "%7E", "%7F", "%28", "%0A",
    "%69d", "i%64", "%25i", "i%2B", "+", ".", "..", "/.", "//", "(", "#", "#!", "#/", ";", ":", "@", "[", " ",
    "\n", "\t", "\0", "é", "%E9", "utm_source=", "%75tm_x", "gclid", "-", "cfid=1&cftoken=2",
    "sid=0123456789abcdef0123456789abcdef", "123e4567-e89b-12d3-a456-426614174000",
    "/(0123456789abcdef01234567)/a.aspx", "1111111111111111111111111111111111111111111111111111111111111111",
];

fn url(random: &mut fastrand::Rng) -> String {
    let heads = if random.bool() { &HEADS[..3] } else { HEADS };
    let mut url =
        format!("{}{}", random.choice(heads).unwrap(), ["/", "/", "?", ""][random.usize(..4)]);
    let most = [4, 12, 90][random.usize(..3)];
    for _ in 0..random.usize(..most) {
        let pieces = if random.usize(..most) < 2 { ODD } else { USUAL };
        url += random.choice(pieces).unwrap();
    }
    url
}

/// Rows lie back to back as in Arrow, or apart as in a table. Some are out of order, or a part of another.
fn block(random: &mut fastrand::Rng, rows: usize) -> (String, Vec<std::ops::Range<usize>>) {
    let gap = ["", "", "\n", "41/.&id=", &" ".repeat(700)][random.usize(..5)].to_owned();
    let (mut text, mut ranges) = (String::new(), Vec::new());
    for _ in 0..rows {
        let start = text.len();
        text += &url(random);
        ranges.push(start..text.len());
        if random.u8(..8) == 0 {
            ranges.push(start..random.usize(start..=text.len()));
        }
        text += &gap;
    }
    if random.u8(..4) == 0 {
        random.shuffle(&mut ranges);
    }
    (text, ranges)
}

#[test]
fn every_kernel_gives_each_row_the_value_that_it_has_alone() {
    let mut random = fastrand::Rng::with_seed(23);
    for round in 0..60 {
        // One block has more rows than are answered at a time.
        let (text, ranges) = block(&mut random, if round == 0 { 9000 } else { round * 8 });
        let reading = [Reading::Web, Reading::Reference, Reading::Target][round % 3];
        let extractor = Extractor::default()
            .reading(reading)
            .charset([Charset::Auto, Charset::Latin1][round % 2])
            .separators(["", "", ";", "?=", "%i"][round % 5].parse().unwrap());
        let mut columns = Columns::new();
        Tokenizer::new().reading(reading).split_ranges(&text, ranges, &mut columns).unwrap();

        let mut expected = Vec::new();
        for (row, url) in columns.rows(text.as_bytes()).enumerate() {
            extractor.clone().for_each_pair(&url, |key, value| {
                expected.push((row, Vec::from(key), Vec::from(value)))
            });
        }
        for kernel in Kernel::variants() {
            let (mut extractor, mut pairs) = (extractor.clone().kernel(kernel), expected.iter());
            extractor.for_each_pair_of_rows(text.as_bytes(), &columns, |row, key, value| {
                assert_eq!(
                    Some(&(row, key.into(), value.into())),
                    pairs.next(),
                    "on {kernel} in round {round}"
                );
            });
            assert_eq!(pairs.next(), None);
        }

        for field in FIELDS.split_whitespace().map(|name| name.parse::<Field>().unwrap()) {
            let mut alone = extractor.clone().kernel(Kernel::scalar());
            for kernel in Kernel::variants() {
                let mut urls = columns.rows(text.as_bytes());
                extractor.clone().kernel(kernel).for_each_value(
                    &field,
                    text.as_bytes(),
                    &columns,
                    |value| {
                        let url = urls.next().unwrap();
                        assert_eq!(
                            value,
                            alone.get(&field, &url),
                            "{field} on {kernel} in round {round} of {url:?}"
                        );
                    },
                );
                assert!(urls.next().is_none());
            }
        }
    }
}

#[test]
fn no_row_that_an_editor_changes_is_passed_over() {
    let mut random = fastrand::Rng::with_seed(24);
    let editors = [
        Editor::default().drop_tracking(true),
        Editor::default().drop_params(["ID", "é"]),
        Editor::default().drop_params(["*_1", " "]),
        Editor::default().redact(["q"]),
        Editor::default().sort_params(true),
    ];
    let mut changed = editors.each_ref().map(|_| 0);
    for (round, editor) in editors.iter().cycle().take(30).enumerate() {
        let ((text, ranges), mut columns) = (block(&mut random, 600), Columns::new());
        Tokenizer::new().split_ranges(&text, ranges, &mut columns).unwrap();
        let extractor = Extractor::default().separators(["", ";"][round % 2].parse().unwrap());
        for kernel in Kernel::variants() {
            let mut editor = editor.clone().like(&extractor.clone().kernel(kernel));
            let listed = editor.rows_to_edit(text.as_bytes(), &columns);
            for (row, url) in columns.rows(text.as_bytes()).enumerate() {
                if editor.edit(&url).is_some() {
                    assert!(listed.contains(&row), "on {kernel} in round {round}: {url:?}");
                    changed[round % editors.len()] += 1;
                }
            }
            assert!(listed.len() < columns.len(), "round {round}");
        }
    }
    assert!(changed.iter().all(|&rows| rows > 20), "{changed:?}");
}

#[test]
fn a_name_at_or_below_any_rule_has_the_domain_that_it_has_alone() {
    let list = include_str!("../../data/public_suffix_list.dat").lines();
    let rules = list.filter(|line| !line.is_empty() && !line.starts_with("//"));
    let names = rules.map(|rule| rule.replace('*', "any").replace('!', ""));
    let text: String =
        names.map(|name| format!("//{name}\n//a.{name}\n//www.abc.{name}\n")).collect();
    let mut columns = Columns::new();
    Tokenizer::new().split_lines(&text, &mut columns).unwrap();
    for field in [Field::Domain, Field::PrivateDomain] {
        let (mut alone, mut urls) = (Extractor::default(), columns.rows(text.as_bytes()));
        Extractor::default().for_each_value(&field, text.as_bytes(), &columns, |value| {
            let url = urls.next().unwrap();
            assert_eq!(value, alone.get(&field, &url), "{field} of {url:?}");
        });
    }
}
