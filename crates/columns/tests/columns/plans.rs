use std::collections::BTreeMap;

use urlslice_batch::{Format, Input, Reader};
use urlslice_columns::{Output, OutputFormat, Plan};
use urlslice_core::{Columns, Tokenizer};
use urlslice_datasets::Shape;
use urlslice_parts::{Extractor, Field, Value};

use crate::{fields, rows, write};

#[test]
fn every_column_equals_its_field_of_each_url() {
    let text = [Shape::Crawl.lines(300, 1), Shape::Hostile.lines(3000, 1)].concat();
    let (mut columns, mut extractor) = (Columns::new(), Extractor::default());
    Tokenizer::new().split_lines(&text, &mut columns).unwrap();
    for info in Field::TABLE.iter().filter(|info| info.group != "place") {
        let field: Field = info.name.replace(":N", ":2").replace("KEY", "id").parse().unwrap();
        let mut want = Vec::new();
        for url in columns.rows(&text) {
            match extractor.get(&field, &url) {
                Value::Null => want.push(b'~'),
                Value::Integer(number) => want.extend(number.to_string().bytes()),
                Value::Boolean(truth) => want.push(b'0' + u8::from(truth)),
                Value::Text(text) => text.iter().for_each(|byte| match byte {
                    b'\t' | b'\n' | b'\r' | b'\\' => want.extend(byte.escape_ascii()),
                    _ => want.push(*byte),
                }),
            }
            want.push(b'\n');
        }
        let (reader, mut got) = (Reader::new().format(Format::Lines), Vec::new());
        let output = Output::new(OutputFormat::Tsv).null("~");
        Plan::fields([&field])
            .unwrap()
            .write(&reader, [Input::bytes("t", &*text)], &output, &mut got)
            .unwrap();
        assert!(got == want, "{field}");
    }
}

#[test]
fn offsets_are_the_cuts_and_a_row_without_a_url_is_all_null() {
    let plan = Plan::offsets().with_source(true).with_url(true);
    let text = format!(
        "{{\"url\":\"https://kim:pw@example.com:8080/a/b?x=1#top\"}}\n{{}}\n{{\"url\":\"\\/{}%\"}}",
        "a".repeat(12_000)
    );
    let rows = rows(&plan, &text);
    assert_eq!(
        rows[0],
        "input 8 5 8 15 26 31 35 39 43 0 https://kim:pw@example.com:8080/a/b?x=1#top"
    );
    assert_eq!(rows[1], "input ~ ~ ~ ~ ~ ~ ~ ~ ~ ~ ~");
    assert!(rows[2].starts_with("input ~ 0 0 0 0 0 12002 12002 12002 1 /a"));
}

#[test]
fn params_gives_a_row_for_each_pair() {
    let plan = Plan::params(["host"]).unwrap().filter("host!=c.com".parse().unwrap());
    let text = "c.com/?z\na.com/?x=1+1&&x=%C4&y\n\nb.com/\nb.com/?=2\n";
    assert_eq!(rows(&plan, text), ["a.com 2 x 1 1", "a.com 2 x Ä", "a.com 2 y ", "b.com 5  2"]);
}

#[test]
fn a_long_url_beside_each_of_its_pairs_is_written_in_pieces() {
    struct Largest(usize, usize);
    impl std::io::Write for Largest {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            *self = Self(self.0.max(bytes.len()), self.1 + bytes.len());
            Ok(bytes.len())
        }
        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    let (url, mut sink) = (format!("?{}", "a&".repeat(5000)), Largest(0, 0));
    let output = Output::new(OutputFormat::Tsv).header(false);
    Plan::params(["url"])
        .unwrap()
        .write(&Reader::new(), [Input::bytes("t", &*url)], &output, &mut sink)
        .unwrap();
    assert_eq!(sink.1, 5000 * (url.len() + "\t1\ta\t\n".len()));
    assert!(sink.0 < 20 << 20);
}

#[test]
fn counts_come_largest_first_and_then_by_bytes() {
    let text =
        "HTTP://B.com\nhttp://b.com:\nhttp://a.com:9\nhttp://a.com:10\n/x\n//\nhttp://b.com\n";
    let count = |list: &str| Plan::count(list.split(',')).unwrap();
    assert_eq!(rows(&count("host"), text), ["3 b.com", "2 a.com", "1 ~", "1 "]);
    assert_eq!(
        rows(&count("scheme,port,port_number").top(4), text),
        ["2 ~ ~ ~", "2 http ~ ~", "1 http  ~", "1 http 10 10"]
    );
    assert_eq!(rows(&count("host").top(0), text), [""; 0]);
}

#[test]
fn keys_that_differ_only_in_length_or_last_byte_stay_apart() {
    let keys = (0..40)
        .flat_map(|zeros| ["", "a", "\x1f"].map(|end| format!("/{}{end}", "\0".repeat(zeros))));
    let mut keys: Vec<String> = keys.collect();
    let text = (keys.join("\n") + "\n").repeat(3);
    let listed = |plan: Plan| {
        let (reader, mut out) = (Reader::new().format(urlslice_batch::Format::Lines), Vec::new());
        let output = Output::new(OutputFormat::Tsv).header(false);
        plan.write(&reader, [Input::bytes("keys", text.clone())], &output, &mut out).unwrap();
        String::from_utf8(out).unwrap()
    };
    assert_eq!(listed(fields("path").unique(true)), keys.join("\n") + "\n");
    keys.sort();
    assert_eq!(listed(Plan::count(["path"]).unwrap()), format!("3\t{}\n", keys.join("\n3\t")));
}

#[test]
fn counts_are_exact_when_workers_hand_their_tallies_over() {
    let key = |row: u64| format!("/{:080}", row * row % 400_009);
    let (mut want, mut text) = (BTreeMap::new(), String::new());
    for row in 0..300_000 {
        *want.entry(key(row)).or_insert(0) += 1;
        text += &(key(row) + "\n");
    }
    let mut want: Vec<_> = want.into_iter().collect();
    want.sort_by_key(|&(_, count)| std::cmp::Reverse(count));

    let (output, mut got) = (Output::new(OutputFormat::Tsv).header(false), Vec::new());
    Plan::count(["path"])
        .unwrap()
        .write(&Reader::new().threads(2), [Input::bytes("t", text)], &output, &mut got)
        .unwrap();
    assert!(
        got == want
            .iter()
            .flat_map(|(key, count)| format!("{count}\t{key}\n").into_bytes())
            .collect::<Vec<_>>()
    );
}

#[test]
fn unique_keeps_the_first_of_each_row() {
    let text = "B.com/x\na.com\n/\nb.com/X\n".repeat(20) + "//\nc.com\n";
    assert_eq!(rows(&fields("host").unique(true), &text), ["b.com", "a.com", "~", "", "c.com"]);
    assert_eq!(rows(&fields("host,path").unique(true), &text).len(), 6);
}

#[test]
fn with_a_base_fields_describe_the_resolved_url() {
    let plan = fields("url,kind,offset,resolved,host,path").base("https://a.com/b/c").unwrap();
    assert_eq!(
        rows(&plan, "../d.html\n"),
        ["../d.html relative-path 0 https://a.com/d.html a.com /d.html"]
    );
    let log = "::1 - - [03/Mar/2026:09:14:02 +0000] \"GET //x/y HTTP/1.1\" 200 1\n";
    assert_eq!(rows(&plan, log), ["//x/y absolute-path 42 https://a.com//x/y a.com //x/y"]);
    assert!(fields("url").base("a.com:80/b").is_err());
}

#[test]
fn each_row_may_have_its_own_base() {
    let text = "page,url,n\nhttp://a/b/,c,1\n,d,2\n,ftp://e/,3\nhttp://a/,,4\n";
    let plan = fields("resolved").base_column("page").keep(["n"]);
    assert_eq!(rows(&plan, text), ["http://a/b/c 1", "~ 2", "ftp://e/ 3", "~ 4"]);
    assert_eq!(rows(&plan.base("http://z/").unwrap(), text)[1], "http://z/d 2");
}

#[test]
fn records_are_written_as_they_came_under_one_header() {
    let plan = Plan::records().filter("tld=org".parse().unwrap());
    let text = "url,note\r\na.com,x\r\nb.org,\"two\nlines\"\r\nc.org,\t\r\n";
    assert_eq!(
        write(&plan, &Output::new(OutputFormat::Lines), text),
        b"url,note\nb.org,\"two\nlines\"\nc.org,\t\n"
    );
    assert_eq!(write(&plan, &Output::new(OutputFormat::Lines), "a.com\n b.org \n"), b" b.org \n");
}

#[test]
fn a_kept_column_does_not_take_a_fields_name() {
    let csv = write(
        &fields("host").keep(["host"]),
        &Output::new(OutputFormat::Csv),
        "url,host\na.com,h1\n",
    );
    assert_eq!(csv, b"host,input_host\na.com,h1\n");
}

/// Keys of many lengths, with null among them, and enough to fill several buckets and pages.
#[test]
fn every_top_is_the_start_of_the_whole_ranking() {
    let query = |row: usize| {
        (!row.is_multiple_of(50))
            .then(|| format!("{}{}", row * row % 20_011, "x".repeat([0, 9, 250, 253][row % 4])))
    };
    let queries = (0..40_000)
        .map(query)
        .chain([70_000, 70_000, 140_000].map(|length| Some("y".repeat(length))));
    let (mut counts, mut text) = (BTreeMap::new(), String::new());
    for query in queries {
        text += &query.as_ref().map_or("/\n".into(), |query| format!("/?{query}\n"));
        *counts.entry(query).or_insert(0) += 1;
    }
    let mut ranked: Vec<_> = counts.into_iter().collect();
    ranked.sort_by_key(|&(_, count)| std::cmp::Reverse(count));

    for (list, path) in [("query", ""), ("path,query", "/\t")] {
        for top in [1, 70, 9000, usize::MAX] {
            let row = |(query, count): &(Option<String>, u32)| {
                format!("{count}\t{path}{}\n", query.as_deref().unwrap_or("~"))
            };
            let (plan, mut got) = (Plan::count(list.split(',')).unwrap().top(top), Vec::new());
            let output = Output::new(OutputFormat::Tsv).header(false).null("~");
            plan.write(&Reader::new(), [Input::bytes("t", &*text)], &output, &mut got).unwrap();
            assert!(
                got == ranked.iter().take(top).map(row).collect::<String>().as_bytes(),
                "{list}, top {top}"
            );
        }
    }
}

#[test]
fn pairs_of_long_queries_come_out_as_those_of_short_ones() {
    let query: String = (0..150_000).map(|number| format!("k{number}=v+w&")).collect();
    let text = format!("//a.com/?x\n//b.com/?{query}#f\n//c.com/?drop\n//d.com/?y=1\n");
    let plan = Plan::params(["host"]).unwrap().filter("host!=c.com".parse().unwrap());
    let long = (0..150_000).map(|number| format!("b.com 2 k{number} v w"));
    let want = ["a.com 1 x ".to_owned()].into_iter().chain(long).chain(["d.com 4 y 1".to_owned()]);
    assert!(rows(&plan, &text).into_iter().eq(want));
}
