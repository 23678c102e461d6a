//! `urlslice-datasets`.

use urlslice_datasets::{Generator, Shape, big_mix, data_dir, mix, real_files};

use crate::{is_shared, is_value};

#[test]
fn shapes() {
    use Shape::*;
    let names = ["crawl", "query-heavy", "bare-hosts", "targets", "crlf", "hostile"];
    for (name, shape) in
        names.into_iter().zip([Crawl, QueryHeavy, BareHosts, Targets, Crlf, Hostile])
    {
        let (mut generator, mut text) = (Generator::new(shape, 7_u64), Vec::new());
        generator.line(&mut text);
        generator.url(&mut text);
        assert!(Shape::ALL.contains(&(name, shape)) && shape.lines(2, 7).starts_with(&text));
    }
    let _ = [is_value::<Shape>, is_shared::<Generator>];
}

#[test]
fn public_files() {
    let Some(data) = data_dir("the released corpora") else { return };
    let names: Vec<&str> = real_files(&data).unwrap().iter().map(|(name, _)| *name).collect();
    assert_eq!(names, ["crawl-10k", "directory-48k", "dbpedia-30k"]);
    let lines = |text: &[u8]| text.iter().filter(|&&byte| byte == b'\n').count();
    let mut big = Vec::new();
    big_mix(&data, 5, &mut big).unwrap();
    assert_eq!((lines(&mix(&data).unwrap()), lines(&big)), (93_937, 5));
}
