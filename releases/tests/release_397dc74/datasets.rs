//! `urlslice-datasets`.

use std::io;

use urlslice_datasets::{Shape, long_mix, requests};

use crate::folder_of;

#[test]
fn shapes() {
    assert!(Shape::ALL.contains(&("long-crawl", Shape::LongCrawl)));
    let text = String::from_utf8(Shape::LongCrawl.lines(1000, 7)).unwrap();
    assert!(text.lines().count() == 1000 && (100_000..120_000).contains(&text.len()));
}

#[test]
fn public_files() -> io::Result<()> {
    let data = folder_of(&[("requests/requests-15k.txt", "a\né\n"), ("urls/crawl-10k.txt", "b\n")]);
    let (requested, mut long): (Vec<u8>, _) = (requests(data.path())?, Vec::new());
    assert_eq!(requested, "a\né\n".as_bytes());
    long_mix(data.path(), 4_usize, &mut long)?;
    long.sort_unstable();
    assert_eq!(long, b"\n\n\n\naabb");
    Ok(())
}
