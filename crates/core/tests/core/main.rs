//! Every kernel, through every call, against the scalar path and against known answers.

mod cases;
mod guard_page;
mod properties;
mod rfc3986;
mod usage;

use std::io::Write;
use std::ops::Range;

use urlslice_core::{Columns, Kernel, Reading, Tokenizer};

const READINGS: [Reading; 3] = [Reading::Web, Reading::Reference, Reading::Target];

fn lines(tokenizer: Tokenizer, text: &[u8]) -> Columns {
    let mut columns = Columns::new();
    tokenizer.split_lines(text, &mut columns).unwrap();
    columns
}

fn ranges(tokenizer: Tokenizer, text: &[u8], ranges: &[Range<usize>]) -> Columns {
    let mut columns = Columns::new();
    tokenizer.split_ranges(text, ranges.iter().cloned(), &mut columns).unwrap();
    columns
}

fn assert_same_rows(kernel: Kernel, text: &[u8], got: &Columns, want: &Columns) {
    for (got, want) in got.rows(text).zip(want.rows(text)) {
        assert_eq!((got.text(), got.cuts()), (want.text(), want.cuts()), "{kernel:?}: {want:?}");
    }
    assert_eq!(got.offset(), want.offset(), "{kernel:?}");
    assert_eq!(got.line_count(), want.line_count(), "{kernel:?}");
}

/// `got` must have the rows and heads of `whole`, and empty tails.
fn assert_heads_only(kernel: Kernel, got: &Columns, whole: &Columns) {
    assert_eq!(got.offset(), whole.offset(), "{kernel:?}, heads only");
    for row in 0..whole.len() {
        let mut want = whole.cuts(row);
        (want.path_end, want.query_end, want.escaped) = (want.length, want.length, false);
        assert_eq!(got.cuts(row), want, "{kernel:?}, heads only, row {row}");
    }
}

/// Splits `text` as lines, as ranges, as separate strings and a URL at a time, on every kernel and in every reading.
fn assert_kernels_agree(text: &[u8]) {
    for (reading, keep_blank) in READINGS.into_iter().zip([false, true, false]) {
        let scalar =
            Tokenizer::new().kernel(Kernel::scalar()).reading(reading).keep_blank(keep_blank);
        let want = lines(scalar, text);
        let urls: Vec<_> = (want.offset().iter().zip(want.length()))
            .map(|(&start, &length)| start as usize..(start + length) as usize)
            .collect();
        for kernel in Kernel::variants() {
            let tokenizer = scalar.kernel(kernel);
            assert_same_rows(kernel, text, &lines(tokenizer, text), &want);
            assert!(ranges(tokenizer, text, &urls) == want, "{kernel:?}, as ranges");
            let mut each = want.clone();
            tokenizer.split_each(want.rows(text).map(|url| url.text()), &mut each).unwrap();
            assert_eq!(each.offset(), vec![0; want.len()], "{kernel:?}");
            for (row, url) in want.rows(text).enumerate() {
                assert_eq!(tokenizer.split(url.text()).cuts(), url.cuts(), "{kernel:?}: {url:?}");
                assert_eq!(&each.cuts(row), url.cuts(), "{kernel:?}, separately: {url:?}");
            }
            let heads = lines(tokenizer.heads_only(true), text);
            assert_heads_only(kernel, &heads, &want);
            assert_eq!(heads.line_count(), want.line_count(), "{kernel:?}");
            assert_heads_only(kernel, &ranges(tokenizer.heads_only(true), text, &urls), &want);
        }
    }
}

/// CI sets `URLSLICE_EXPECT_KERNELS`, so that a kernel cannot go untested in silence.
#[test]
fn the_expected_kernels_ran() {
    let names: Vec<_> = Kernel::available().map(Kernel::name).collect();
    writeln!(std::io::stderr(), "kernels under test: {}", names.join(" ")).unwrap();
    assert_eq!(Kernel::best().name(), names[0]);
    if let Ok(expected) = std::env::var("URLSLICE_EXPECT_KERNELS") {
        assert_eq!(names.join(" "), expected);
    }
}

#[test]
fn real_files_split_alike_on_every_kernel() {
    let Some(data) = urlslice_datasets::data_dir("real files on every kernel") else { return };
    let files = urlslice_datasets::real_files(&data).unwrap();
    for ((_, text), rows) in files.iter().zip([10_000, 48_010, 30_000]) {
        assert_eq!(lines(Tokenizer::new(), text).len(), rows);
        assert_kernels_agree(text);
    }
}
