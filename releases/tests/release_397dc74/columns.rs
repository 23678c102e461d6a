//! `urlslice-columns`, but for its plans.

use std::ops::RangeInclusive;

use urlslice_batch::{Input, Message, Reader};
use urlslice_columns::{
    Compression, Error, Lengths, Output, OutputFormat, Overview, Plan, Report, Top, Warning,
    for_terminal, read_suffix_list, summarize,
};
use urlslice_core::split;
use urlslice_parts::{Extractor, Field, SuffixList};

use crate::{folder_of, is_comparable, is_exact, is_setting, is_shared};

fn write(plan: &Plan, texts: &[&str], output: &Output) -> Result<(Vec<u8>, Report), Error> {
    let inputs = ["a", "b"].into_iter().zip(texts).map(|(name, text)| Input::bytes(name, *text));
    let mut out = Vec::new();
    let report = plan.write(&Reader::new(), inputs, output, &mut out)?;
    Ok((out, report))
}

#[test]
fn outputs_for_people() -> Result<(), Error> {
    let (plan, tsv) = (Plan::count(["tld"])?, || Output::new(OutputFormat::Tsv).terminal(true));
    let text = |output| {
        String::from_utf8(write(&plan, &["a.com\nb.com\nc.com\nd.org\n"], &output).unwrap().0)
            .unwrap()
    };
    assert_eq!(text(tsv().aligned(false).chart(false)), "count\ttld\n3\tcom\n1\torg\n");
    assert_eq!(text(tsv().aligned(true)), "count  tld\n    3  com\n    1  org\n");
    assert!(text(tsv().chart(true)).contains("75.0%"));
    let shown: String = for_terminal(b"a\t\x1b\xff\xe2\x80\xae");
    assert_eq!(shown, "a\t\\x1b\\xff\\u{202e}");
    Ok(())
}

#[test]
fn compressions() -> Result<(), Error> {
    for (compression, name, start) in
        [(Compression::Bzip2, "bzip2", &b"BZh"[..]), (Compression::Xz, "xz", b"\xfd7zXZ")]
    {
        let output = Output::new(OutputFormat::Csv).compression(compression);
        let (file, _) = write(&Plan::fields(["url"])?, &["a.com\n"], &output)?;
        assert!(file.starts_with(start));
        assert_eq!(Reader::new().describe(&mut Input::bytes("t", file))?.compression, Some(name));
    }
    Ok(())
}

#[test]
fn warnings() -> Result<(), Error> {
    let (plan, csv) = (Plan::fields(["url"])?, Output::new(OutputFormat::Csv));
    for (name, count) in [("a.csv", 0), ("a.xlsx", 1)] {
        let (_, report) = write(&plan, &["a.com\n"], &csv.clone().file_name(name))?;
        assert_eq!(report.warnings().len(), count, "{name}");
    }
    let (_, report) = write(&plan, &["{\"url\": \"/a\"}\n{\"url\n"], &csv)?;
    let warnings: Vec<Warning<'_>> = report.warnings();
    let [Warning { message, examples, .. }] = &warnings[..] else { panic!("{warnings:?}") };
    let (message, examples): (&Message, &[urlslice_batch::Error]) = (message, examples);
    assert!(message.to_string().contains("`strict=true`"));
    assert_eq!((examples.len(), examples[0].line()), (1, Some(2)));
    is_shared::<Warning<'static>>();
    Ok(())
}

#[test]
fn errors() {
    let failure =
        |plan, texts: &[&str], format| write(&plan, texts, &Output::new(format)).unwrap_err();
    let tables = ["url,m\n/a,1\n", "url,n\n/a,1\n"];
    let error = failure(Plan::records(), &tables, OutputFormat::Lines);
    let message: Message = error.message();
    assert!(message.to_string().starts_with(&error.to_string()));
    let Error::DifferentHeaders { first, second, .. } = error else { panic!("{error:?}") };
    assert_eq!([first, second], ["a", "b"].map(String::from));

    let error = failure(Plan::select(["*"]), &tables, OutputFormat::Csv);
    let Error::BadColumn(why) = error else { panic!("{error:?}") };
    assert_ne!(why, String::new());

    let late = "{\"url\": \"/a\"}\n".repeat(10_000) + "{\"url\": \"/a\", \"late\": 1}\n";
    let error = failure(Plan::select(["*"]), &[&late], OutputFormat::Csv);
    let Error::LateMember { input, line, name, .. } = error else { panic!("{error:?}") };
    assert_eq!((input, line, name), ("a".to_owned(), 10_001_u64, "late".to_owned()));
}

#[test]
fn a_suffix_list_from_a_file() -> Result<(), Error> {
    let list: SuffixList = read_suffix_list(folder_of(&[("list", "b.com\n")]).path().join("list"))?;
    let mut extractor = Extractor::default().suffix_list(list);
    assert_eq!(extractor.get(&Field::Suffix, &split(b"a.b.com")).as_str(), Some("b.com"));
    assert!(read_suffix_list("no/such").is_err());
    Ok(())
}

#[test]
fn summaries() -> Result<(), Error> {
    let urls = "http://a.com/b.pdf?k=%41\nHTTP://a.com/<\nhttp://a.com/%41\n";
    let overview: Overview = summarize(&Reader::new(), [Input::bytes("t", urls)])?;
    let json: String = overview.to_json();
    assert!(json.starts_with('{') && json.contains(r#""rows":3"#) && !json.contains('\n'));

    let Overview { report, invalid, escaped, lengths, .. } = overview;
    let (report, lengths): (Report, Option<Lengths>) = (report, lengths);
    assert_eq!([report.input.rows, invalid, escaped], [3_u64, 1, 2]);
    let Lengths { min, median, mean, p99, max, histogram, .. } = lengths.unwrap();
    assert_eq!(([min, median, p99, max], mean), ([14_u32, 16, 24, 24], 18.0_f64));
    let histogram: Vec<(RangeInclusive<u32>, u64)> = histogram;
    assert_eq!(histogram, [(0..=15, 1), (16..=31, 2)]);
    for (Top { values, total, max_error, .. }, value, count) in [
        (overview.schemes, "http", 3_u64),
        (overview.domains, "a.com", 3),
        (overview.extensions, "pdf", 1),
        (overview.query_keys, "k", 1),
    ] {
        assert_eq!((values, total, max_error), (vec![(value.to_owned(), count)], count, 0_u64));
    }
    let _ = [is_shared::<Overview>, is_setting::<Lengths>, is_comparable::<Lengths>];
    let _ = [is_setting::<Top>, is_exact::<Top>];
    Ok(())
}
