//! `urlslice-core`.

use urlslice_core::{ByteSet, Columns, Kernel, Scan, Tokenizer, Vectors};

/// The masks of `a`, and of all but `a` and `b`. A new required item of `Scan` would break it.
struct Masks<'a>(&'a [u8; 64]);

impl Scan for Masks<'_> {
    type Output = (&'static str, [u64; 2]);

    fn scalar(self) -> Self::Output {
        let mask = |test: fn(u8) -> bool| (0..64).map(|at| u64::from(test(self.0[at])) << at).sum();
        ("scalar", [mask(|byte| byte == b'a'), mask(|byte| !b"ab".contains(&byte))])
    }

    #[inline(always)]
    fn vector(self, vectors: impl Vectors) -> Self::Output {
        ("vector", masks(vectors, self.0))
    }
}

#[inline(always)]
fn masks<V: Vectors>(vectors: V, bytes: &[u8; 64]) -> [u64; 2] {
    let chunk: V::Chunk = vectors.load(bytes);
    [vectors.equal(chunk, b'a'), vectors.members(chunk, &ByteSet::of(b"ab").complement())]
}

#[test]
fn a_scan_of_ones_own() {
    let mut bytes = [b'b'; 64];
    (bytes[0], bytes[2], bytes[63]) = (b'a', b'c', b'a');
    let variants: Vec<Kernel> = Kernel::variants().collect();
    assert!(variants[0] == Kernel::best() && Kernel::available().all(|it| variants.contains(&it)));
    for kernel in variants {
        let path = if kernel == Kernel::scalar() { "scalar" } else { "vector" };
        assert_eq!(kernel.scan::<Masks<'_>>(Masks(&bytes)), (path, [1 << 63 | 1, 4]), "{kernel}");
    }
}

#[test]
fn heads_only() {
    let (url, mut columns) = ("http://a.com/%41?b#c", Columns::new());
    let ends = |columns: &Columns| {
        let cuts = columns.cuts(0);
        ([cuts.host_end, cuts.path_end, cuts.query_end, cuts.length], cuts.escaped)
    };
    for (heads_only, want) in [(true, ([12, 20, 20, 20], false)), (false, ([12, 16, 18, 20], true))]
    {
        let tokenizer: Tokenizer = Tokenizer::new().heads_only(heads_only);
        tokenizer.split_lines(url, &mut columns).unwrap();
        assert_eq!(ends(&columns), want);
        tokenizer.split_ranges(url, std::iter::once(0..url.len()), &mut columns).unwrap();
        assert_eq!(ends(&columns), want);
        assert_eq!(tokenizer.split(url).query(), Some("b"));
    }
}
