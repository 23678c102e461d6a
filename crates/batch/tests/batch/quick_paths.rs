//! The quick parsers against the references, which the scalar kernel uses, on random records.

use std::ops::ControlFlow;

use fastrand::Rng;
use urlslice_batch::{Block, Format, Input, Reader};
use urlslice_core::Kernel;

use crate::rows_of;

const ROUNDS: u64 = 150;

/// All that a run shows: a line for each row, and one for the summary or the error.
fn transcript(reader: &Reader, kept: usize, text: &[u8]) -> Vec<String> {
    let describe = |block: &Block<'_>| -> Vec<String> {
        let rows = rows_of(block).into_iter().enumerate().map(|(index, row)| {
            let cells = (0..kept).map(|column| block.kept(index, column));
            let url = block.urls().nth(index).flatten().map(|url| url.text());
            let texts = [block.record(index), url].into_iter().chain(cells);
            let texts = texts.map(|text| text.map(|text| text.escape_ascii().to_string()));
            format!("{row:?} {:?}", texts.collect::<Vec<_>>())
        });
        rows.collect()
    };
    let mut lines = Vec::new();
    let outcome = reader.run([Input::bytes("input", text)], describe, |more| {
        lines.extend(more);
        ControlFlow::Continue(())
    });
    lines.push(format!("{outcome:?}"));
    lines
}

fn assert_kernels_agree(rng: &mut Rng, reader: Reader, keep: &[&str], text: &[u8]) {
    let reader = (reader.threads(1).keep(keep.iter().copied()))
        .comment(pick(rng, &["", "", "#", "{\"a"]))
        .max_line_bytes(pick(rng, &[1 << 20, 1 << 20, 1 << 20, 400]))
        .block_bytes(pick(rng, &[1 << 20, 300, 40]));
    let expected = transcript(&reader.clone().kernel(Kernel::scalar()), keep.len(), text);
    for kernel in Kernel::variants().filter(|&kernel| kernel != Kernel::scalar()) {
        let found = transcript(&reader.clone().kernel(kernel), keep.len(), text);
        for (found, expected) in found.iter().zip(&expected) {
            assert_eq!(found, expected, "{kernel:?}, keeping {keep:?}");
        }
    }
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// Some of `pieces`, among runs of letters that move them across the chunks' borders.
fn content(rng: &mut Rng, pieces: &[&str]) -> String {
    let mut content = String::new();
    for _ in 0..pick(rng, &[0, 1, 1, 2, 8]) {
        match rng.u8(..3) {
            0 => content += &"u".repeat(rng.usize(..70)),
            _ => content += pick(rng, pieces),
        }
    }
    content
}

/// Up to 40 records, of which some have a byte added, changed or removed, or are cut short.
fn damaged_lines(rng: &mut Rng, mut record: impl FnMut(&mut Rng) -> String) -> Vec<u8> {
    let mut text = Vec::new();
    for _ in 0..rng.usize(1..40) {
        let mut line = record(rng).into_bytes();
        while !line.is_empty() && rng.u8(..4) == 0 {
            let at = rng.usize(..line.len());
            let byte = pick(rng, b"\"\"\\{}[],: \t\r\n\0\xff#!0.eu");
            match rng.u8(..7) {
                0 | 1 => line.insert(at, byte),
                2 | 3 => line[at] = byte,
                4 | 5 => _ = line.remove(at),
                _ => line.truncate(at),
            }
        }
        text.extend(line);
        text.extend(pick(rng, &["\n", "\n", "\n", "\r\n", " \r\r\n", "\n\n", ""]).bytes());
    }
    text
}

fn json_value(rng: &mut Rng, depth: usize) -> String {
    let pieces: Vec<_> =
        r#"a.org/ é } \" \\ \/ \n \b\f\r\t \u00E9 \ud83d \ude00 \u12"#.split(' ').collect();
    match rng.u8(..if depth < 3 { 10 } else { 7 }) {
        0..=2 => format!("\"{}\"", content(rng, &["https://a.org/"])),
        3..=4 => format!("\"{}\"", content(rng, &pieces)),
        5 => pick(rng, &["null", "true", "false"]).into(),
        6 => pick(rng, &["0", "-12", "0.25", "1e5", "-3.5E-2", "01", "1.", "-"]).into(),
        7 => {
            let items: Vec<_> = (0..rng.u8(..4)).map(|_| json_value(rng, depth + 1)).collect();
            let brackets = pick(rng, &[1, 1, 1, 40]);
            format!("{}{}{}", "[".repeat(brackets), items.join(", "), "]".repeat(brackets))
        }
        _ => json_object(rng, depth + 1),
    }
}

fn json_object(rng: &mut Rng, depth: usize) -> String {
    let keys = ["url", "url", "URL", "\\u0075rl", "urls", "a", "A", "b", "a.b", "", "é", "x", "x"];
    let (colon, comma) = pick(rng, &[(":", ","), (": ", ", "), (" :\t", " , ")]);
    let count = rng.u8(..6);
    let member = |_| format!("\"{}\"{colon}{}", pick(rng, &keys), json_value(rng, depth));
    format!("{{{}}}", (0..count).map(member).collect::<Vec<_>>().join(comma))
}

fn assert_json_agrees(format: Format, starts: &[&str]) {
    for seed in 0..ROUNDS {
        let rng = &mut Rng::with_seed(seed);
        let text = damaged_lines(rng, |rng| pick(rng, starts).to_owned() + &json_object(rng, 0));
        let column = pick(rng, &["url", "url", "url", "a.b", "a.url", "é", "timestamp"]);
        let keeps: [&[&str]; 6] =
            [&[], &[], &["a"], &["b", "a.b"], &["urlkey", "timestamp", "url"], &["a.", "a.a.b"]];
        let keep = pick(rng, &keeps);
        assert_kernels_agree(rng, Reader::new().format(format).column(column), keep, &text);
    }
}

#[test]
fn json_lines_read_alike_on_every_kernel() {
    assert_json_agrees(Format::Jsonl, &["", "", "", " "]);
}

#[test]
fn cdxj_reads_alike_on_every_kernel() {
    let usual = "org,a)/ 20260101000000 ";
    let starts = [usual, usual, usual, "k 1 type ", "k{\"\\ 1 ", "k 1", "k ", " ", "\t ", "!k 1 "];
    assert_json_agrees(Format::Cdxj, &starts);
}

fn table_cell(rng: &mut Rng, delimiter: &str) -> String {
    let quoted = content(rng, &["a.org/", "\"\"", delimiter, "\n", "\r\n", " ", "\n#"]);
    match rng.u8(..10) {
        0..=3 => content(rng, &["a.org/", " ", "é"]),
        4 => content(rng, &["5\"", "\"\"", "#"]),
        5 => format!("  \"{quoted}\""),
        6 => format!("\"{quoted}\"{}", content(rng, &[" ", "x\""])),
        _ => format!("\"{quoted}\""),
    }
}

#[test]
fn tables_read_alike_on_every_kernel() {
    let headers =
        [("id,url,x", ","), ("url;id;x", ";"), ("x\tid\turl", "\t"), ("# a\nid,url,x", ",")];
    for seed in 0..ROUNDS {
        let rng = &mut Rng::with_seed(seed);
        let (header, delimiter) = if seed % 8 == 0 { ("url", ",") } else { pick(rng, &headers) };
        let rows = damaged_lines(rng, |rng| {
            let cells: Vec<_> = (0..rng.u8(1..6)).map(|_| table_cell(rng, delimiter)).collect();
            if rng.u8(..30) == 0 { header.into() } else { cells.join(delimiter) }
        });
        let keep: &[&str] = if header != "url" && rng.bool() { &["x", "id", "url"] } else { &[] };
        let text = [header.as_bytes(), b"\n", &rows].concat();
        assert_kernels_agree(rng, Reader::new().format(Format::Csv), keep, &text);
    }
}
