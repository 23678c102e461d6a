//! What urlslice writes, it reads back.

use serde_json::{Value, json};
use urlslice_batch::{Input, Reader};
use urlslice_columns::{Output, OutputFormat, Plan};

/// Pieces of cells, with all that means something in one of the formats.
const PIECES: [&str; 24] = [
    "http://a.example/",
    "b.example",
    "/c",
    "url",
    "7",
    "é",
    " ",
    "\t",
    "\n",
    "\r",
    "\\",
    "\\t",
    "\"",
    "\"",
    "\"\"",
    ",",
    ";",
    "|",
    "#",
    "=",
    "-",
    "{",
    "[",
    "<",
];

/// A table that a plan has written, and the JSON Lines that it was made from.
struct Written {
    kept: &'static [&'static str],
    rows: Vec<Value>,
    name: String,
    bytes: Vec<u8>,
}

fn write(plan: &Plan, reader: &Reader, input: Input, format: OutputFormat) -> Vec<u8> {
    let mut bytes = Vec::new();
    let report = plan.write(reader, [input], &Output::new(format), &mut bytes).unwrap();
    assert_eq!(report.input.malformed, 0);
    bytes
}

impl Written {
    /// Text formats write an empty cell as they write null, so no cell is empty.
    fn random(
        seed: u64,
        (name, format): (&str, OutputFormat),
        pieces: &[&str],
        url_start: &str,
    ) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let kept = &["title", "note"][..random.usize(..=2)];
        let count = random.usize(1..12);
        let mut cell = |start: &str| {
            let text: String =
                (0..random.usize(..4)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            if text.is_empty() { Value::Null } else { json!(start.to_owned() + &text) }
        };
        let rows: Vec<Value> = (0..count)
            .map(|_| {
                let url = cell(url_start);
                // Only a URL tells a row of TSV from a line of a quoted cell.
                let is_null = url.is_null() && !url_start.is_empty();
                let others =
                    kept.iter().map(|&name| (name, if is_null { Value::Null } else { cell("") }));
                [("url", url)].into_iter().chain(others).collect()
            })
            .collect();
        let source =
            Input::bytes("source", rows.iter().map(|row| format!("{row}\n")).collect::<String>());
        let output = Output::new(format).header(true);
        let mut bytes = Vec::new();
        Self::plan(kept).write(&Reader::new(), [source], &output, &mut bytes).unwrap();
        Self { kept, rows, name: format!("table.{name}"), bytes }
    }

    fn plan(kept: &[&str]) -> Plan {
        Plan::fields(["url"]).unwrap().keep(kept.iter().copied())
    }

    fn read(&self, reader: &Reader) -> Vec<Value> {
        let input = Input::bytes(&self.name, &*self.bytes);
        let lines =
            write(&Self::plan(self.kept), &reader.clone().threads(1), input, OutputFormat::Jsonl);
        serde_json::Deserializer::from_slice(&lines).into_iter().map(Result::unwrap).collect()
    }

    fn shown(&self) -> String {
        format!("{}: {:?}", self.name, String::from_utf8_lossy(&self.bytes))
    }
}

fn table_formats() -> impl Iterator<Item = (&'static str, OutputFormat)> {
    let is_built = |format: OutputFormat| !format.is_binary() || cfg!(feature = "parquet");
    OutputFormat::ALL
        .iter()
        .copied()
        .filter(move |&(_, format)| format != OutputFormat::Lines && is_built(format))
}

#[test]
fn every_table_format_gives_back_its_values() {
    for (format, seed) in
        table_formats().flat_map(|format| (0..300).map(move |seed| (format, seed)))
    {
        let table = Written::random(seed, format, &PIECES, "");
        assert_eq!(table.read(&Reader::new().unescape(true)), table.rows, "{}", table.shown());
    }
}

#[test]
fn without_the_flag_no_row_is_lost_and_no_url_changed() {
    let in_urls: Vec<_> =
        PIECES.into_iter().filter(|piece| !piece.contains([' ', '\t', '\n', '\r', '\\'])).collect();
    for (format, seed) in
        table_formats().flat_map(|format| (0..300).map(move |seed| (format, seed)))
    {
        let table = Written::random(seed, format, &in_urls, "http://a.example/");
        let urls = |rows: &[Value]| rows.iter().map(|row| row["url"].clone()).collect::<Vec<_>>();
        assert_eq!(urls(&table.read(&Reader::new())), urls(&table.rows), "{}", table.shown());
    }
}

#[test]
fn one_column_without_a_header_gives_back_its_rows() {
    let source =
        || Input::bytes("source", "{}\n{\"url\": \"localhost\"}\n{\"url\": \"\\\"a.com\"}\n{}\n");
    let plan = Plan::fields(["url"]).unwrap();
    for (name, format, reader) in [
        ("one.tsv", OutputFormat::Tsv, Reader::new().unescape(true)),
        ("one.txt", OutputFormat::Lines, Reader::new().keep_blank(true)),
    ] {
        let written = write(&plan, &Reader::new(), source(), format);
        assert_eq!(written, b"\nlocalhost\n\"a.com\n\n");
        assert_eq!(write(&plan, &reader, Input::bytes(name, &*written), format), written);
    }
}

#[test]
fn the_dirty_real_list_comes_back_whole_from_tsv_and_csv() {
    let Some(data) = urlslice_datasets::data_dir("the real list's round trip") else { return };
    let list = || Input::path(data.join("urls/directory-48k.txt"));
    let hosts =
        write(&Plan::fields(["host"]).unwrap(), &Reader::new(), list(), OutputFormat::Jsonl);
    let count_lines = |text: &[u8]| text.iter().filter(|&&byte| byte == b'\n').count();
    for format in [OutputFormat::Tsv, OutputFormat::Csv] {
        let table =
            write(&Plan::fields(Plan::DEFAULT_FIELDS).unwrap(), &Reader::new(), list(), format);
        for reader in [Reader::new(), Reader::new().unescape(true)] {
            let plan = Plan::fields(["line"]).unwrap();
            let rows = write(&plan, &reader, Input::bytes("table", &*table), OutputFormat::Jsonl);
            assert_eq!(count_lines(&rows), count_lines(&hosts));
        }
    }
}
