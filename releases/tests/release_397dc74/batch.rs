//! `urlslice-batch`.

use std::io::{self, Read};
use std::ops::ControlFlow::Continue;
use std::path::PathBuf;

use urlslice_batch::{
    Block, Description, Error, ErrorKind, Format, Found, Input, Message, Monitor, Reader, Setting,
    Summary, expand,
};

use crate::{folder_of, is_copied, is_exact, is_setting};

/// What `map` gives for all blocks of one input, joined.
fn run<T: Send>(
    reader: Reader,
    input: Input,
    map: impl Fn(&Block<'_>) -> Vec<T> + Sync,
) -> (Vec<T>, Summary) {
    let mut all = Vec::new();
    let summary = reader.run([input], map, |some| {
        all.extend(some);
        Continue(())
    });
    (all, summary.unwrap())
}

fn urls(block: &Block<'_>) -> Vec<String> {
    block.urls().flatten().map(|url| String::from_utf8_lossy(url.text()).into()).collect()
}

#[test]
fn settings() -> Result<(), Error> {
    let new = Reader::new;
    for (reader, text, want) in [
        (new().links(true), &br#"{"text": "see http://a.com/b now"}"#[..], "http://a.com/b"),
        (new().links(false), br#"{"url": "/a", "text": "http://a.com/b"}"#, "/a"),
        (new().encoding("windows-1252")?, b"/\x80", "/€"),
        (new().log_format("$status|$request_uri")?, b"200|/a", "/a"),
        (new().log_format(r#"%h "%r""#)?, br#"192.0.2.1 "GET /a HTTP/1.1""#, "/a"),
        (new().unescape(true), b"id\turl\n1\t/a\\tb", "/a\tb"),
        (new().unescape(false), b"id\turl\n1\t/a\\tb", "/a\\tb"),
    ] {
        assert_eq!(run(reader, Input::bytes("t", text), urls).0, [want]);
    }
    assert!(new().encoding("unheard-of").is_err() && new().log_format("$status").is_err());

    for (heads_only, want) in [(true, 9), (false, 7)] {
        let ends = |block: &Block<'_>| block.columns().path_end().to_vec();
        assert_eq!(
            run(new().heads_only(heads_only), Input::bytes("t", "a.com/b?c"), ends).0,
            [want]
        );
    }
    let monitor = Monitor::default();
    monitor.add_bytes(3_u64);
    assert_eq!(monitor.bytes(), 3);
    Ok(())
}

#[test]
fn blocks() {
    let facts = |block: &Block<'_>| {
        let facts: (Format, usize, bool) = (block.format(), block.null_count(), block.has_links());
        if block.is_empty() { vec![] } else { vec![facts] }
    };
    for (text, want) in [
        ("id,url\n1,\n2,/a\n", (Format::Csv, 1, false)),
        ("<html><a href=/a>b</a>", (Format::Html, 0, true)),
    ] {
        assert_eq!(run(Reader::new(), Input::bytes("t", text), facts).0, [want]);
    }
}

#[test]
fn formats() {
    use Format::*;
    for (name, format, has_text_records) in [
        ("hosts", Hosts, true),
        ("adblock", Adblock, true),
        ("arc", Arc, false),
        ("json", Json, false),
        ("log", Log, true),
        ("words", Words, true),
        ("zeek", Zeek, true),
        ("text", Text, true),
        ("html", Html, false),
        ("sitemap", Sitemap, false),
    ] {
        assert!(Format::ALL.contains(&(name, format)) && format.to_string() == name);
        assert_eq!(name.parse::<Format>().unwrap(), format);
        assert_eq!(format.has_text_records(), has_text_records, "{name}");
    }
    assert!(Csv.has_text_records() && !Parquet.has_text_records());
}

#[test]
fn inputs() {
    let text = b"a.com\nb.com\n";
    let input = Input::ranges("r", 12_u64, |buffer: &mut [u8], at: u64| -> io::Result<usize> {
        (&text[at as usize..]).read(buffer)
    });
    assert_eq!((input.name(), input.is_stream()), ("r", false));
    assert_eq!(run(Reader::new(), input, urls).0, ["a.com", "b.com"]);
    assert!(Input::reader("t", io::empty()).is_stream());
}

#[test]
fn descriptions() -> Result<(), Error> {
    let mut input = Input::reader("t", &b"id,link\n7,a.com/x\n"[..]);
    let description: Description = Reader::new().describe(&mut input)?;
    let Description { format, url_column, columns, compression, .. } = description.clone();
    assert_eq!((format, compression), (Format::Csv, None::<&'static str>));
    assert_eq!(
        (url_column, columns),
        (Some("link".to_owned()), vec!["id".to_owned(), "link".into()])
    );
    let (urls, summary) = run(Reader::new(), input, urls);
    assert_eq!((urls, summary.descriptions), (vec!["a.com/x".into()], vec![description]));

    for (text, want) in [
        (r#"{"url": "/a"}"#, [true, false, false]),
        ("<html><a href=/a>", [false, true, false]),
        ("", [false, false, true]),
    ] {
        let Description { has_open_columns, has_links, is_empty, .. } =
            Reader::new().describe(&mut Input::bytes("t", text))?;
        assert_eq!([has_open_columns, has_links, is_empty], want, "{text}");
    }
    let _ = [is_setting::<Description>, is_exact::<Description>];
    Ok(())
}

#[test]
fn directories_and_patterns() -> Result<(), Error> {
    let folder = folder_of(&[("b.txt", ""), ("a/c.csv", ""), ("_SUCCESS", "")]);
    let found = |name: &str| -> Result<Vec<PathBuf>, Error> {
        let all: Vec<Found> = expand(folder.path().join(name))?;
        assert!(all.iter().all(|Found { path, .. }| PathBuf::as_path(path).is_file()));
        Ok(all.into_iter().map(|found| found.relative_name).collect())
    };
    assert_eq!(found("")?, ["a/c.csv", "b.txt"].map(PathBuf::from));
    assert_eq!(found("**/*.csv")?, [PathBuf::from("a/c.csv")]);
    assert_eq!(found("a/c.csv")?, [PathBuf::from("c.csv")]);
    assert_eq!(expand("no/such").unwrap_err().kind(), ErrorKind::Io(io::ErrorKind::NotFound));
    let _ = [is_setting::<Found>, is_exact::<Found>];
    Ok(())
}

#[test]
fn messages() {
    let spell = |Setting { name, value, .. }: Setting| {
        let (name, value): (&'static str, Option<&'static str>) = (name, value);
        format!("<{name} {}>", value.unwrap_or("?"))
    };
    let message = Message::new("{a}").with_advice("; {format=lines} or {skip}");
    assert_eq!(message.spelled(spell), "{a}; <format lines> or <skip ?>");
    assert_eq!(message.to_string(), "{a}; `format=lines` or `skip`");
    assert_eq!(Message::new(String::from("a")).to_string(), "a");

    let short = Reader::new().max_line_bytes(1);
    let error = short.run([Input::bytes("t", "a.com")], |_| (), Continue).unwrap_err();
    let message: Message = error.message();
    assert!(message.spelled(spell).contains("<max_line_bytes "), "{message}");
    let hints: Vec<Message> = run(Reader::new(), Input::bytes("t", "# a\na.com\n"), urls).1.hints;
    assert!(hints.iter().any(|hint| hint.spelled(spell).contains("<comment ")), "{hints:?}");
    let _ = [is_setting::<Message>, is_setting::<Setting>, is_copied::<Setting>];
}
