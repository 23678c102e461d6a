//! Files of many gzip members or zstd frames, against the same bytes read as one stream.

use std::io::{Cursor, Write};

use fastrand::Rng;
use urlslice_batch::{Format, Input, Monitor, Reader};
use urlslice_datasets::Shape;

use crate::compression::{gzip, zstd};
use crate::{Row, collect};

/// A member that holds its text as it is, signatures and all.
fn stored(text: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

/// Members that start and end anywhere. Some are empty.
fn in_members(mut text: &[u8], pack: fn(&[u8]) -> Vec<u8>, rng: &mut Rng) -> Vec<u8> {
    let mut packed = Vec::new();
    while !text.is_empty() {
        let longest = *rng.choice(&[1, 300, 5000]).unwrap();
        packed.extend(pack(text.split_off(..rng.usize(..longest).min(text.len())).unwrap()));
    }
    packed
}

/// Returns the rows, and the error without its line: how much text precedes an error depends on
/// where a decoder's reads end.
fn read(reader: &Reader, input: Input) -> (Vec<Row>, Option<String>) {
    let (rows, outcome) = collect(reader, [input]);
    (
        rows,
        outcome.err().map(|error| {
            error.to_string().split(": ").filter(|part| !part.starts_with("line ")).collect()
        }),
    )
}

#[track_caller]
fn assert_reads_as_stream(reader: &Reader, packed: &[u8]) -> Option<String> {
    let (want, want_error) = read(reader, Input::reader("t", Cursor::new(packed.to_vec())));
    for (block_bytes, threads) in [(100, 3), (3000, 2), (1 << 18, 1)] {
        let reader = reader.clone().block_bytes(block_bytes).threads(threads);
        let (rows, error) = read(&reader, Input::bytes("t", packed));
        assert_eq!(error, want_error, "in blocks of {block_bytes}");
        assert!(
            rows == want
                || (error.is_some() && (rows.starts_with(&want) || want.starts_with(&rows)))
        );
    }
    want_error
}

#[test]
fn members_give_the_rows_and_places_of_their_text() {
    let mut rng = Rng::with_seed(1);
    let rows: String =
        (0..3000).map(|row| format!("\"a\n{row}\",http://a.example/{row}\n")).collect();
    let record = |row| {
        format!(
            "WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: /{row}\r\nContent-Length: 2\r\n\r\nab\r\n\r\n"
        )
    };
    for text in [
        Shape::Crlf.lines(3000, 1),
        format!("\u{feff}note,url\n{rows}").into(),
        (0..3000).map(record).collect::<String>().into(),
    ] {
        let (want, _) = read(&Reader::new(), Input::bytes("t", &*text));
        for pack in [gzip, zstd] {
            let (packed, monitor) = (in_members(&text, pack, &mut rng), Monitor::default());
            assert_eq!(assert_reads_as_stream(&Reader::new(), &packed), None);
            let (rows, _) =
                read(&Reader::new().monitor(monitor.clone()), Input::bytes("t", &*packed));
            assert!(rows == want && rows.len() == 3000);
            assert_eq!(monitor.bytes(), packed.len() as u64);
        }
    }
}

#[test]
fn a_member_inside_a_member_is_not_taken_for_one() {
    let mut rng = Rng::with_seed(2);
    let inner = [gzip(b"inner.example\n"), gzip(b"too.example\n")].concat();
    let line = |row: usize| {
        [format!("a.example/{row}").as_bytes(), &inner[..row % (inner.len() + 1)], b"\n"].concat()
    };
    let packed = in_members(&(0..3000).flat_map(line).collect::<Vec<u8>>(), stored, &mut rng);
    assert_eq!(assert_reads_as_stream(&Reader::new().format(Format::Lines), &packed), None);
}

#[test]
fn a_member_that_is_too_large_for_a_piece_is_streamed() {
    let line = [b"a".repeat(1 << 20), b"\n".to_vec()].concat();
    for pack in [gzip, zstd] {
        let small = pack(b"a.example\n").repeat(50);
        let packed = [&small[..], &pack(&line.repeat(9)), &small].concat();
        assert_eq!(read(&Reader::new(), Input::bytes("t", packed)).0.len(), 109);
    }
}

#[test]
fn damage_anywhere_gives_the_error_of_a_stream() {
    let (mut rng, reader) = (Rng::with_seed(3), Reader::new().format(Format::Lines));
    for pack in [gzip, zstd] {
        let packed = in_members(&Shape::Crawl.lines(2000, 1), pack, &mut rng);
        let mut errors = 0;
        for round in 0..45 {
            let (mut damaged, at) = (packed.clone(), rng.usize(20..packed.len()));
            match round % 3 {
                0 => damaged.truncate(at),
                1 => damaged[at] ^= 1 << rng.u8(..8),
                _ => damaged.extend(&b"trailing bytes"[..1 + at % 13]),
            }
            errors += usize::from(assert_reads_as_stream(&reader, &damaged).is_some());
        }
        assert!(errors > 40);
    }
}

#[test]
fn damage_near_the_start_gives_no_rows_of_another_format() {
    let packed = gzip(crate::warc::captures("a b c").as_bytes());
    for at in 10..packed.len() {
        let mut damaged = packed.clone();
        damaged[at] ^= 0x55;
        let rows_in = |block_bytes| {
            read(&Reader::new().block_bytes(block_bytes), Input::bytes("t", &*damaged)).0
        };
        assert_eq!(rows_in(9), rows_in(1 << 18), "{at}");
    }
}

#[test]
fn padding_ends_a_file_of_members() {
    let (mut rng, reader) = (Rng::with_seed(4), Reader::new());
    for pack in [gzip, zstd] {
        let packed = in_members(&Shape::Crawl.lines(500, 1), pack, &mut rng);
        for zeros in [1, 512, 100_000] {
            let padded = [packed.clone(), vec![0; zeros]].concat();
            assert_eq!(assert_reads_as_stream(&reader, &padded), None);
            let error = assert_reads_as_stream(&reader, &[padded, packed.clone()].concat());
            assert!(error.unwrap().ends_with("more data follows zero padding"));
        }
    }
}

fn dictionary_frame(content: &[u8]) -> Vec<u8> {
    [b"\x5d\x2a\x4d\x18", &(content.len() as u32).to_le_bytes(), content].concat()
}

/// Each line is a frame that only points into the dictionary, and has no checksum.
fn with_dictionary(text: &[u8], store: fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let mut compressor = zstd::bulk::Compressor::with_dictionary(3, text).unwrap();
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let frames = lines.flat_map(|line| compressor.compress(line).unwrap());
    dictionary_frame(&store(text)).into_iter().chain(frames).collect()
}

#[test]
fn frames_are_read_with_the_dictionary_before_them() {
    let (first, second) = (Shape::Crawl.lines(1500, 1), Shape::Crawl.lines(1500, 2));
    let (want, _) = read(&Reader::new(), Input::bytes("t", [&first[..], &second].concat()));
    for store in [<[u8]>::to_vec, zstd] {
        let packed = [with_dictionary(&first, store), with_dictionary(&second, store)].concat();
        assert_eq!(assert_reads_as_stream(&Reader::new(), &packed), None);
        assert!(read(&Reader::new(), Input::bytes("t", &*packed)).0 == want);
        let error = assert_reads_as_stream(&Reader::new(), &packed[..100]);
        assert!(error.unwrap().ends_with("cut short"));
    }
}

#[test]
fn a_huge_or_damaged_dictionary_is_refused() {
    let huge = vec![b'a'; (16 << 20) + 1];
    for (dictionary, cause) in [
        (zstd(&huge), "over the limit of 16 MiB"),
        (huge, "over the limit of 16 MiB"),
        (b"\x37\xa4\x30\xec and no tables".to_vec(), "is damaged"),
    ] {
        let packed = [dictionary_frame(&dictionary), zstd(b"a.example\n")].concat();
        assert!(assert_reads_as_stream(&Reader::new(), &packed).unwrap().ends_with(cause));
    }
}

#[test]
fn a_long_run_of_members_without_a_signature_is_read() {
    let skippable = [0x50, 0x2a, 0x4d, 0x18, 0, 0, 0, 0];
    let packed = [zstd(b"a.example\n"), skippable.repeat(150_000), zstd(b"b.example\n")].concat();
    assert_eq!(read(&Reader::new(), Input::bytes("t", packed)).0.len(), 2);
}
