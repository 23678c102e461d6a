use std::io::{Cursor, Read, Write};

use urlslice_batch::{Input, Reader};
use urlslice_datasets::Shape;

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
