use urlslice_batch::{Format, Input, Reader};
use urlslice_core::Kernel;
use urlslice_datasets::Shape;

use crate::{Trickle, cells, collect, read_as, refusal, urls};

fn lines() -> Reader {
    Reader::new().format(Format::Lines)
}

#[test]
fn every_kind_of_line_end_ends_a_line() {
    for text in
        ["a\nb\n", "a\r\nb\r\n", "a\nb", "a\nb\r", "a\rb\r", "a\rb", " a\t\n\n \r\n\tb \r\n"]
    {
        assert_eq!(urls(text), ["a", "b"], "{text:?}");
    }
    assert_eq!(urls("a\rb\nc"), ["a\rb", "c"]);
    assert_eq!(urls(""), [""; 0]);
}

#[test]
fn rows_know_their_line_and_byte() {
    let places = |reader: &Reader, text: &str| -> Vec<_> {
        read_as(reader, "input", text).0.iter().map(|row| (row.line, row.offset.unwrap())).collect()
    };
    assert_eq!(places(&lines(), "\u{feff}a\n\n  b\r\nc"), [(1, 3), (3, 8), (4, 11)]);
    assert_eq!(places(&lines().skip(1).comment("#"), "title\n# c\na\n #\nb"), [(3, 10), (5, 15)]);
    assert_eq!(cells(&lines().keep_blank(true), "input", "a\n\n \nb\n"), ["a", "", "", "b"]);
}

#[test]
fn utf16_is_read_as_its_text_and_has_no_offsets() {
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let text: Vec<u8> = "\u{feff}a.com/ü\r\nb.com".encode_utf16().flat_map(to_bytes).collect();
        assert_eq!(urls(&text), ["a.com/ü", "b.com"]);
        assert_eq!(read_as(&lines(), "input", &text).0[1].offset, None);
    }
}

#[test]
fn a_header_is_guessed_only_in_auto() {
    assert_eq!(urls("URL\nhttp://a/\n"), ["http://a/"]);
    assert_eq!(cells(&lines(), "input", "URL\nhttp://a/\n"), ["URL", "http://a/"]);
}

#[test]
fn a_long_line_is_refused_after_the_rows_before_it() {
    let reader = lines().max_line_bytes(5);
    assert_eq!(cells(&reader, "input", "12345\r\n12345"), ["12345", "12345"]);
    let (rows, outcome) = read_as(&reader, "input", "a\n\n123456\nb\n");
    assert_eq!(rows.len(), 1);
    assert_eq!(
        outcome.unwrap_err(),
        "input: line 3: the line is longer than 5 bytes (`max_line_bytes`)"
    );
}

#[test]
fn an_endless_line_is_refused() {
    let endless = Input::reader("endless", std::io::repeat(b'a'));
    let error = collect(&Reader::new().max_line_bytes(1 << 20), [endless]).1.unwrap_err();
    assert_eq!((error.input(), error.line()), ("endless", Some(1)));
}

#[test]
fn binary_files_are_refused_with_the_setting_that_reads_them() {
    let noise: Vec<u8> = (0..4000_u32).map(|index| (index * 7 % 40) as u8).collect();
    assert!(refusal(&Reader::new(), "input", noise).contains("`format=lines`"));
}

#[test]
fn files_streams_kernels_threads_and_block_sizes_agree() {
    let long_line = [b"http://a/".repeat(20_000), b"\n".to_vec()].concat();
    let text =
        [Shape::Crlf.lines(2000, 1), long_line, Shape::Hostile.lines(3000, 2), b"end".to_vec()]
            .concat();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &text).unwrap();
    let (want, _) =
        collect(&lines().kernel(Kernel::scalar()).threads(1), [Input::bytes("all", &*text)]);
    assert_eq!(want.last().unwrap().offset, Some(text.len() as u64 - 3));

    for (kernel, (threads, block_bytes)) in std::iter::repeat_with(Kernel::variants)
        .flatten()
        .zip([(1, 13), (2, 64), (3, 1000), (8, 4096), (2, 70_000)])
    {
        let reader = lines().kernel(kernel).threads(threads).block_bytes(block_bytes);
        let trickle = Trickle(std::io::Cursor::new(text.clone()), false);
        for input in [Input::path(file.path()), Input::reader("trickle", trickle)] {
            let (rows, outcome) = collect(&reader, [input]);
            assert!(
                outcome.is_ok() && rows == want,
                "{kernel}, {threads} threads, blocks of {block_bytes}"
            );
        }
    }
}
