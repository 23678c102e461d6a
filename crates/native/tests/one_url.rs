//! One URL at a time gives what a batch gives, with each option and for any bytes.

use serde_json::json;
use urlslice_columns::{Prepared, Strings, Values};
use urlslice_native::sql::prepare;
use urlslice_parts::{Field, Value};

const PIECES: &[&[u8]] = &[
    b"http://",
    b"HTTPS://",
    b"//",
    b"www.",
    b"Example",
    b".co.uk",
    b".com",
    b":80",
    b":",
    b"@",
    b"/",
    b"/../",
    b"/./",
    b"?",
    b"q=",
    b"&",
    b";",
    b"utm_source=x",
    b"#",
    b"%41",
    b"%E9",
    b"%",
    b"+",
    b" ",
    b"12",
    b"[::1]",
    b"\xc3\xa9",
    b"\xff",
    b"\0",
    b"\\",
];

type Cell = Option<Vec<u8>>;

fn random_urls() -> Vec<Cell> {
    let mut random = fastrand::Rng::with_seed(26);
    let url = |row| {
        let pieces = (0..random.usize(..9)).flat_map(|_| PIECES[random.usize(..PIECES.len())]);
        Some(pieces.copied().collect()).filter(|_| row % 50 > 0)
    };
    (0..2000).map(url).collect()
}

fn rows_of_batch(plan: &Prepared, urls: &[Cell]) -> Vec<Vec<Cell>> {
    let mut strings = Strings::default();
    urls.iter().for_each(|url| strings.push(url.as_deref()));
    let mut rows = vec![Vec::new(); urls.len()];
    for column in plan.values(&strings).unwrap() {
        let cells: Vec<Cell> = match column {
            Values::Texts(texts) => {
                texts.ranges().map(|cell| Some(texts.text()[cell?].into())).collect()
            }
            Values::Numbers(numbers) => {
                numbers.into_iter().map(|it| Some(it?.to_string().into())).collect()
            }
        };
        rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
    }
    rows
}

fn cell_of(value: Value<'_>) -> Cell {
    Some(match value {
        Value::Null => return None,
        Value::Text(text) => str::from_utf8(text).unwrap().into(),
        Value::Integer(number) => number.to_string().into(),
        Value::Boolean(truth) => u8::from(truth).to_string().into(),
    })
}

#[test]
fn one_url_gives_the_row_of_a_batch() {
    let name = |name: &str| name.replace(":KEY", ":q").replace(":N", ":-1");
    let fields = Vec::from_iter(Field::TABLE.iter().map(|info| name(info.name)));
    let urls = random_urls();
    for mut options in [
        json!({}),
        json!({"reading": "reference", "kernel": "scalar"}),
        json!({"reading": "target", "charset": "latin1", "separators": ";"}),
        json!({"reading": "browser"}),
        json!({"base": "http://a.example/b/"}),
        json!({"redact": []}),
        json!({"drop_tracking": true}),
        json!({"default_scheme": "https"}),
        json!({"refang": true}),
        json!({"unwrap": true}),
    ] {
        options["fields"] = json!(fields);
        let plan = prepare(&options.to_string()).unwrap();
        for (url, want) in urls.iter().zip(rows_of_batch(&plan, &urls)) {
            let mut row = Vec::new();
            plan.values_of_one(url.as_deref(), None, |value| row.push(cell_of(value))).unwrap();
            assert_eq!(
                row,
                want,
                "{:?} with {options}",
                url.as_deref().map(String::from_utf8_lossy)
            );
        }
    }
}
