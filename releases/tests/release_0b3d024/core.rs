//! `urlslice-core`.

use std::ops::Range;

use urlslice_core::{
    ByteSet, Columns, Cuts, Error, Kernel, Part, Reading, Text, Tokenizer, Url, split,
};

use crate::{is_error, is_key, is_setting, is_value};

const URL: &str = "https://kim:pw@example.com:8080/a/b?x=1#top";

#[test]
fn one_url() {
    fn length<T: Text + ?Sized>(text: &T) -> usize {
        let url: Url<'_, T::Slice> = split(text);
        url.cuts().length
    }
    let bytes = [length(&b"ab"[..]), length(&b"ab".to_vec()), length(b"ab")];
    assert_eq!((length("ab"), length(&"ab".to_owned()), bytes), (2, 2, [2; 3]));

    let url: Url<'_, str> = Tokenizer::default().split(URL);
    let (copy, bytes): (Url<'_, str>, Url<'_>) = (url, url.to_bytes());
    assert_eq!((copy.text(), url.path(), bytes.path()), (URL, "/a/b", &b"/a/b"[..]));
    assert_eq!((url.user(), url.password()), (Some("kim"), Some("pw")));
    for (part, got, want) in [
        (Part::Scheme, url.scheme(), "https"),
        (Part::Authority, url.authority(), "kim:pw@example.com:8080"),
        (Part::Userinfo, url.userinfo(), "kim:pw"),
        (Part::Host, url.host(), "example.com"),
        (Part::Port, url.port(), "8080"),
        (Part::Path, Some(url.path()), "/a/b"),
        (Part::Query, url.query(), "x=1"),
        (Part::Fragment, url.fragment(), "top"),
    ] {
        let range: Range<usize> = url.cuts().range(part).unwrap();
        assert_eq!([got, url.part(part), URL.get(range)], [Some(want); 3], "{url:?}");
    }
    let Cuts { scheme_end, authority_start, host_start, host_end, .. } = *url.cuts();
    let Cuts { path_start, path_end, query_end, length, escaped, .. } = *url.cuts();
    assert_eq!([scheme_end, authority_start, host_start, host_end], [5_usize, 8, 15, 26]);
    assert_eq!(([path_start, path_end, query_end, length], escaped), ([31, 35, 39, 43], false));
    assert_eq!(Cuts::default().length, 0);
}

#[test]
fn many_urls() {
    let tokenizer =
        Tokenizer::new().kernel(Kernel::scalar()).reading(Reading::Web).keep_blank(false);
    let (text, mut columns) = (format!("\n{URL}\n"), Columns::new());
    assert!(columns.is_empty() && columns == Columns::default());
    tokenizer.split_lines(&text, &mut columns).unwrap();
    assert_eq!((columns.len(), columns.line_count(), columns.escaped()), (1, 2, &[false][..]));
    let head = [columns.offset(), columns.scheme_end(), columns.authority_start()];
    let host = [columns.host_start(), columns.host_end(), columns.path_start()];
    let tail = [columns.path_end(), columns.query_end(), columns.length()];
    assert_eq!([head, host, tail].concat().concat(), [1_u32, 5, 8, 15, 26, 31, 35, 39, 43]);
    assert_eq!(columns.cuts(0), *columns.row(&text, 0).cuts());
    assert_eq!((columns.rows(&text).len(), columns.ranges(Part::Port).len()), (1, 1));
    assert_eq!(columns.ranges(Part::Port).next(), Some(Some(28..32)));
    assert_eq!(tokenizer.split_ranges("a", [0..1, 0..2], &mut columns), Err(Error::BadRange(0..2)));
}

#[test]
fn kernels_and_byte_sets() {
    const SETS: [ByteSet; 2] = [ByteSet::of(b"a"), ByteSet::of(b"a").complement()];
    const SCALAR: Kernel = Kernel::scalar();
    const { assert!(ByteSet::of(b"a").contains(b'a')) };
    assert_eq!([Kernel::default(), "auto".parse().unwrap()], [Kernel::best(); 2]);
    assert_eq!((SCALAR.name(), SCALAR.to_string()), ("scalar", "scalar".into()));
    for kernel in Kernel::available() {
        let description: &'static str = kernel.description();
        assert_eq!(kernel.find(&SETS[0], b"baa"), Some(1), "{description}");
        assert_eq!((kernel.count(&SETS[0], b"baa"), kernel.masks(&SETS, b"baa")), (2, [6, 1]));
        let mut masks = Vec::new();
        kernel.masks_at(&SETS, b"baa", [0..1, 1..3].into_iter(), &mut masks);
        assert_eq!(masks, [[0, 1], [3, 0]]);
    }
}

#[test]
fn readings_and_errors() {
    let readings = ["web", "reference", "target"].map(|name| name.parse::<Reading>().unwrap());
    assert_eq!(readings, [Reading::default(), Reading::Reference, Reading::Target]);
    assert_eq!("x".parse::<Reading>(), Err(Error::UnknownReading("x".into())));
    assert_eq!("x".parse::<Kernel>(), Err(Error::UnknownKernel("x".into())));
    assert_ne!(Error::UnsupportedKernel("x".into()), Error::BufferTooLarge(1_usize));

    let _ = [is_value::<Cuts>, is_value::<Part>, is_value::<Kernel>, is_value::<Reading>];
    let _ = [is_key::<Cuts>, is_key::<Part>, is_key::<Reading>, is_error::<Error>];
    let _ = [
        is_setting::<ByteSet>,
        is_setting::<Columns>,
        is_setting::<Tokenizer>,
        is_setting::<Error>,
    ];
}
