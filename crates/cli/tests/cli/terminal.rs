//! What a terminal shows, through the pseudo-terminal of `script`.

use std::fs;

use unicode_width::UnicodeWidthStr;

use crate::Folder;

fn on_terminal(args: &str) -> String {
    let folder = Folder::new();
    let urls = "http://日本語.jp:8080/a\nhttp://a.example:80/\x1b?\nhttp://a.example\n";
    fs::write(folder.path("few"), urls).unwrap();
    let script = format!("NO_COLOR=1 script -qec 'urlslice {args}' /dev/null");
    folder.shell(&script).ok().replace("\r\n", "\n")
}

#[test]
fn fields_line_up_and_null_differs_from_empty() {
    let wanted = "\
host       port  path   query
日本語.jp  8080  /a     ∅
a.example    80  /\\x1b
a.example     ∅         ∅
";
    assert_eq!(on_terminal("fields -f host,port,path,query few"), wanted);
    assert_eq!(on_terminal("fields -f port few"), "8080\n80\n∅\n");
    assert_eq!(on_terminal("fields -f host,port -qw port=1 few"), "host  port\n");
}

#[test]
fn counts_line_up_beside_their_bars() {
    let wanted = "\
count   share                       host       query
    1   33.3% ████████████████████  a.example  ∅
";
    assert_eq!(on_terminal("count -f host,query --top 1 few"), wanted);
}

#[test]
fn flags_pipes_and_files_get_what_they_ask_for() {
    let fields = "fields -f host,port -w !port --no-header few";
    assert_eq!(on_terminal(&format!("{fields} --null NA")), "a.example  NA\n");
    assert_eq!(on_terminal(&format!("{fields} --null=")), "a.example\n");
    for rest in ["--to tsv", "| cat", "-o out; cat out"] {
        assert_eq!(on_terminal(&format!("{fields} {rest}")), "a.example\t\n");
    }
}

#[test]
fn filter_keeps_its_records_as_they_are() {
    let folder = Folder::new();
    let script =
        r"printf 'url\tn\na.com\t\n' > t.tsv; script -qec 'urlslice filter t.tsv' /dev/null";
    assert_eq!(folder.shell(script).ok(), "url\tn\r\na.com\t\r\n");
}

const LONG: &str = "https://kim@www.a-long-name.example.co.uk:8080/news/2026/03/日本語-harbour-bridge-reopens.html\
    ?utm_source=newsletter&utm_medium=email&redirect=https%3A%2F%2Fexample.org%2F&bad=%zz#top";

fn at_width(width: usize, args: &str) -> String {
    let folder = Folder::new();
    fs::write(folder.path("long"), format!("{LONG}\nhttp://{}.example/?{0}=1\n", "x".repeat(60)))
        .unwrap();
    let script =
        format!("NO_COLOR=1 script -qec 'stty cols {width} rows 24; urlslice {args}' /dev/null");
    folder.shell(&script).ok().replace("\r\n", "\n")
}

#[test]
fn no_line_is_wider_than_the_terminal() {
    for width in [40, 59, 60, 80, 123] {
        for args in [
            "explain $(head -1 long)",
            "count -f url long",
            "count -f host,path,query long",
            "count -f domain --sum length --distinct hostname cdx-00000.gz",
            "summary long",
        ] {
            let shown = at_width(width, args);
            assert!(shown.lines().all(|line| line.width() <= width), "{width}: {args}\n{shown}");
        }
    }
}

#[test]
fn bars_give_way_to_values() {
    let args = "count -f domain --sum length --distinct hostname --top 1 cdx-00000.gz";
    assert_eq!(
        at_width(60, args),
        "count   share  domain       sum:length  distinct:hostname\n    \
         3   75.0%  example.com        6411                  2\n"
    );
    assert!(at_width(80, args).contains('█'));
    assert_eq!(
        at_width(20, "explain --as browser http://a:b"),
        "A browser would\nrefuse this URL.\n"
    );
}

#[test]
fn a_wrapped_url_loses_nothing() {
    let drawing = at_width(80, "explain $(head -1 long)");
    let lines = drawing.lines().take_while(|line| !line.is_empty());
    assert_eq!(String::from_iter(lines.filter(|line| !line.contains(['└', '┬']))), LONG);

    let counted = at_width(80, "count -f url --where port long");
    let cells = counted.lines().skip(1).map(|line| line.rsplit(' ').next().unwrap());
    assert_eq!(String::from_iter(cells), LONG);
}
