//! The browser's fast path against Ada. Most bytes of the input stand for pieces of URLs, so that
//! it stays near that path's border.

#![no_main]

use libfuzzer_sys::fuzz_target;
use urlslice_core::{Columns, Kernel, Reading, Tokenizer};
use urlslice_parts::Browser;

/// For the bytes from 128 on, but for the last, which stay themselves.
const PIECES: [&str; 24] = [
    "http://",
    "https://",
    "//",
    "http://a.example",
    "https://www.example.com/",
    "example",
    ".com",
    "/a",
    "/.",
    "/..",
    "../",
    "./",
    "%2e",
    "%2E",
    "%41",
    "xn--",
    "0x7f",
    ".1",
    ":80",
    ":443",
    "?a=b",
    "é",
    "file:",
    "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
];

const BASES: [Option<&str>; 4] = [
    None,
    Some("https://b.example"),
    Some("http://kim:pw@b.example:81/c//d;e?f#g"),
    Some("ws://b/c"),
];

fuzz_target!(|data: &[u8]| {
    let [choice, coded @ ..] = data else { return };
    let mut text = Vec::new();
    for &byte in coded {
        match byte {
            128..248 => text.extend(PIECES[usize::from(byte - 128) % PIECES.len()].bytes()),
            _ => text.push(byte),
        }
    }
    // What precedes a zero is the base. It also puts other bytes around the URL.
    let start =
        text.iter().position(|&byte| byte == 0).filter(|_| choice & 4 != 0).map_or(0, |at| at + 1);
    let own_base = (start > 0).then(|| String::from_utf8_lossy(&text[..start - 1]).into_owned());
    let base = own_base.as_deref().or(BASES[usize::from(choice & 3)]);
    let end = text.len().saturating_sub(usize::from(choice >> 4)).max(start);
    // The fast path needs a whole chunk from the URL's start.
    text.extend([b'.'; 64]);
    let url = &text[start..end];

    let by_ada = ada_url::Url::parse(String::from_utf8_lossy(url), base).ok();
    let reading = if choice & 8 == 0 { Reading::Reference } else { Reading::Web };
    let mut columns = Columns::new();
    Tokenizer::new()
        .reading(reading)
        .split_ranges(&text, std::iter::once(start..end), &mut columns)
        .unwrap();
    for kernel in Kernel::variants() {
        let (mut browser, mut result) =
            (Browser::default().kernel(kernel).reading(reading), Some(url.to_vec()));
        browser.for_each_change(
            &text,
            &columns,
            |_| base.map(str::as_bytes),
            |_, new| result = new.map(Vec::from),
        );
        assert_eq!(
            result.as_deref().map(String::from_utf8_lossy).as_deref(),
            by_ada.as_ref().map(ada_url::Url::href),
            "{:?} against {base:?} on {kernel}",
            String::from_utf8_lossy(url)
        );

        let mut head = Some(url.to_vec());
        let base_of = |_| base.map(str::as_bytes);
        browser
            .heads_only(true)
            .for_each_change(&text, &columns, base_of, |_, new| head = new.map(Vec::from));
        let before_path =
            |url: Vec<u8>| url[..urlslice_core::split(&url).cuts().path_start].to_vec();
        assert_eq!(head.map(before_path), result.map(before_path), "the head on {kernel}");
    }
});
