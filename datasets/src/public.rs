//! Corpora from the public files that the datasets README lists.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use fastrand::Rng;

const URL_FILES: [&str; 3] = ["crawl-10k", "directory-48k", "dbpedia-30k"];
const SEED: u64 = 3986;

/// The folder that `URLSLICE_DATA` names. If it is unset, says on stderr that `what` is skipped.
pub fn data_dir(what: &str) -> Option<PathBuf> {
    let dir = std::env::var_os("URLSLICE_DATA").filter(|dir| !dir.is_empty());
    if dir.is_none() {
        // Unlike `eprintln!`, this gets past the test harness's capture.
        let _ = writeln!(io::stderr(), "SKIPPED {what}: URLSLICE_DATA is not set");
    }
    dir.map(PathBuf::from)
}

fn read(path: PathBuf) -> io::Result<Vec<u8>> {
    let named = |error: io::Error| io::Error::other(format!("{}: {error}", path.display()));
    std::fs::read(&path).map_err(named)
}

/// The name and text of each real URL file, without any byte order mark.
pub fn real_files(data: &Path) -> io::Result<Vec<(&'static str, Vec<u8>)>> {
    let load = |name| {
        let text = read(data.join(format!("urls/{name}.txt")))?;
        Ok((name, text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text).to_vec()))
    };
    URL_FILES.into_iter().map(load).collect()
}

/// Every line of the real URL files and every referrer of the access log, shuffled.
pub fn mix(data: &Path) -> io::Result<Vec<u8>> {
    let files = real_files(data)?;
    let log = read(data.join("logs/apache-combined-10k.log"))?;
    let referrers = lines(&log).filter_map(|line| line.split(|&byte| byte == b'"').nth(3));
    let mut urls: Vec<&[u8]> = files.iter().flat_map(|(_, text)| lines(text)).collect();
    urls.extend(referrers.filter(|referrer| *referrer != b"-"));
    Rng::with_seed(SEED).shuffle(&mut urls);
    Ok([urls.join(&b'\n'), vec![b'\n']].concat())
}

/// The URLs that a browser requested while it loaded popular sites.
pub fn requests(data: &Path) -> io::Result<Vec<u8>> {
    read(data.join("requests/requests-15k.txt"))
}

/// Writes `count` lines: the ASCII lines of the mix, reshuffled for each round.
pub fn big_mix(data: &Path, count: usize, out: &mut impl Write) -> io::Result<()> {
    repeat_shuffled(&[mix(data)?], count, out)
}

/// Writes `count` lines: the ASCII lines of the requests and the crawl, reshuffled for each round.
pub fn long_mix(data: &Path, count: usize, out: &mut impl Write) -> io::Result<()> {
    repeat_shuffled(&[requests(data)?, read(data.join("urls/crawl-10k.txt"))?], count, out)
}

fn repeat_shuffled(texts: &[Vec<u8>], count: usize, out: &mut impl Write) -> io::Result<()> {
    let all = texts.iter().flat_map(|text| lines(text));
    let mut urls: Vec<&[u8]> = all.filter(|line| line.is_ascii()).collect();
    let mut rng = Rng::with_seed(SEED);
    for written in (0..count).step_by(urls.len()) {
        rng.shuffle(&mut urls);
        for url in urls.iter().take(count - written) {
            out.write_all(url)?;
            out.write_all(b"\n")?;
        }
    }
    Ok(())
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n').filter(|line| !line.is_empty())
}

/// A JSON file of the URL Standard's cases. Each lone surrogate becomes U+FFFD, as it does in a
/// browser, since no Rust string can hold one.
#[doc(hidden)]
pub fn standard_cases(data: &Path, name: &str) -> io::Result<String> {
    let text = std::fs::read_to_string(data.join("wpt").join(name))?;
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::new(), &text[..]);
    while let Some(at) = rest.find('\\') {
        let (length, is_lone) = match (unit(&rest[at..]), rest.get(at + 6..).and_then(unit)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (12, false),
            (Some(0xd800..0xe000), _) => (6, true),
            _ => (2, false),
        };
        mended += &rest[..at];
        mended += if is_lone { "\u{fffd}" } else { &rest[at..at + length] };
        rest = &rest[at + length..];
    }
    Ok(mended + rest)
}
