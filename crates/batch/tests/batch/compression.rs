use std::io::{Cursor, Read, Write};

use urlslice_batch::{Input, Reader};
use urlslice_datasets::Shape;

use crate::warc::captures;
use crate::{Trickle, collect, refusal, urls};

fn all(mut encoder: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    encoder.read_to_end(&mut bytes).unwrap();
    bytes
}

pub fn gzip(text: &[u8]) -> Vec<u8> {
    all(flate2::read::GzEncoder::new(text, flate2::Compression::fast()))
}

pub fn zstd(text: &[u8]) -> Vec<u8> {
    let mut encoder = zstd::stream::read::Encoder::new(text, 1).unwrap();
    encoder.include_checksum(true).unwrap();
    all(encoder)
}

fn bzip2(text: &[u8]) -> Vec<u8> {
    all(bzip2::read::BzEncoder::new(text, bzip2::Compression::fast()))
}

fn xz(text: &[u8]) -> Vec<u8> {
    all(liblzma::read::XzEncoder::new(text, 0))
}

fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn zip(text: &[u8]) -> Vec<u8> {
    zip_of(&[("list", text)])
}

#[test]
fn every_member_is_read_though_a_line_spans_two() {
    for pack in [gzip, zstd, bzip2, xz] {
        let packed = [pack(b"a.com\nb."), pack(b""), pack(b"com\n")].concat();
        assert_eq!(urls(&packed), ["a.com", "b.com"]);
        let (rows, _) =
            collect(&Reader::new(), [Input::reader("pipe", Trickle(Cursor::new(packed), false))]);
        assert_eq!(rows[1].offset, Some(6));
    }
}

#[test]
fn a_zip_must_hold_one_file_whose_name_tells_the_format() {
    assert_eq!(
        urls(zip_of(&[("top.csv", b"a.com,1\nb.com,2\n"), ("__MACOSX/._top.csv", b"")])),
        ["a.com", "b.com"]
    );
    assert!(refusal(&Reader::new(), "t", zip_of(&[("a", b""), ("b", b"")])).contains("2 files"));
}

#[test]
fn a_cut_or_corrupt_file_is_an_error_and_gives_no_partial_row() {
    let text = Shape::Crawl.lines(3000, 1);
    let (whole, _) = collect(&Reader::new(), [Input::bytes("t", &*text)]);
    for pack in [gzip, zstd, bzip2, xz, zip] {
        let mut packed = pack(&text);
        for length in [12, packed.len() / 2, packed.len() - 3] {
            let (rows, outcome) = collect(&Reader::new(), [Input::bytes("cut", &packed[..length])]);
            assert_eq!(outcome.unwrap_err().input(), "cut");
            assert!(whole.starts_with(&rows));
        }
        packed[5000] ^= 0x55;
        assert!(collect(&Reader::new(), [Input::bytes("bad", packed)]).1.is_err());
    }
}

#[test]
fn zeros_may_follow_the_data_but_nothing_else() {
    for pack in [gzip, zstd, bzip2, xz] {
        let packed = pack(b"a.com\n");
        assert_eq!(urls([&packed[..], &[0; 512]].concat()), ["a.com"]);
        for trailer in [&b"x"[..], b"\0\0\0\0x", b"words that are no member"] {
            let input = Input::bytes("t", [&packed, trailer].concat());
            assert!(collect(&Reader::new(), [input]).1.is_err());
        }
    }
}

#[test]
fn three_layers_are_undone_and_a_fourth_is_refused() {
    let packed = gzip(&zip(&xz(captures("a").as_bytes())));
    assert_eq!(urls(&packed), ["a"]);
    assert_eq!(
        refusal(&Reader::new(), "t", zstd(&packed)),
        "t: over 3 layers of compression (zstd, gzip, zip, xz); unpack it first"
    );
}

#[test]
fn a_zip_may_use_deflate64() {
    // Without a match of 258 bytes, Deflate is also Deflate64, so only the method is changed.
    let mut packed = zip(b"a.example\na.example\n");
    let directory = packed.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    for method in [8, directory + 10] {
        assert_eq!(std::mem::replace(&mut packed[method], 9), 8);
    }
    assert_eq!(urls(packed), ["a.example"; 2]);
}

#[test]
fn a_wacz_gives_its_warcs_in_the_order_of_their_names() {
    let last = gzip(captures("c d").as_bytes());
    let wacz = |last: &[u8]| {
        zip_of(&[
            ("datapackage.json", b"{}"),
            ("archive/2.warc.gz", last),
            ("archive/1.warc", captures("a b").as_bytes()),
            ("archive/0.warc.gz", b""),
            ("indexes/index.cdxj", b"key 2026 {\"url\": \"no\"}\n"),
        ])
    };
    assert_eq!(urls(wacz(&last)), ["a", "b", "c", "d"]);
    let message = refusal(&Reader::new(), "t", wacz(&last[..last.len() - 3]));
    assert!(message.ends_with("archive/2.warc.gz: the gzip data is cut short"), "{message}");
}

#[test]
fn a_huge_window_is_refused() {
    // A frame that asks for 2 GiB, and holds nothing.
    let frame = [0x28, 0xb5, 0x2f, 0xfd, 0, 21 << 3, 1, 0, 0];
    assert!(
        refusal(&Reader::new(), "t", frame)
            .ends_with("the zstd window is over the limit of 128 MiB")
    );

    // The block header's dictionary size, and the checksum that covers it.
    let mut packed = xz(b"a.com\n");
    packed[16] = 38;
    let mut checksum = flate2::Crc::new();
    checksum.update(&packed[12..20]);
    packed[20..24].copy_from_slice(&checksum.sum().to_le_bytes());
    assert!(
        refusal(&Reader::new(), "t", packed)
            .ends_with("the xz window is over the limit of 128 MiB")
    );
}
