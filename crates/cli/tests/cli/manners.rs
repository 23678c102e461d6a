//! What the command says when a run may not be what its user meant.

use std::fs;

use crate::Folder;

fn folder_with(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    files.iter().for_each(|(name, text)| fs::write(folder.path(name), text).unwrap());
    folder
}

#[test]
fn filter_writes_one_header_for_tables() {
    let folder = folder_with(&[
        ("a.csv", "url,n\na.com,1\n"),
        ("quoted.csv", "\"URL\",\"n\"\nb.com,2\n"),
        ("other.csv", "n,url\n3,c.com\n"),
        ("list", "d.com\n"),
    ]);
    assert_eq!(folder.run("filter a.csv quoted.csv", "").ok(), "url,n\na.com,1\nb.com,2\n");
    assert_eq!(folder.run("filter --site a.com a.csv other.csv", "").ok(), "url,n\na.com,1\n");
    assert_eq!(folder.run("filter --no-header a.csv other.csv", "").ok(), "a.com,1\n3,c.com\n");
    folder.run("filter a.csv other.csv", "").ends(1, "other.csv has other columns than a.csv");
    folder.run("filter list a.csv", "").ends(1, "a.csv has other columns than list");
}

#[test]
fn filter_repeats_the_header_of_a_log_that_changes_its_fields() {
    let log =
        "#Fields: date cs-uri-stem\n2026-01-02 /a\n#Fields: cs-uri-stem date\n/b 2026-01-02\n";
    assert_eq!(Folder::new().run("filter", log).ok(), log);
}

#[test]
fn filter_gives_each_name_of_a_hosts_line_its_own() {
    let hosts = "0.0.0.0 a.com b.com\n0.0.0.0\tc.com # why\n";
    let kept = Folder::new().run("filter --not-site a.com", hosts).ok();
    assert_eq!(kept, "0.0.0.0 b.com\n0.0.0.0\tc.com # why\n");
}

#[test]
fn an_output_whose_name_promises_something_else_gets_a_warning() {
    let folder = folder_with(&[("in.jsonl", "{\"url\":\"a.com\"}\n")]);
    for (args, telling) in [
        ("fields urls.txt -o out.json", "out.json holds tsv rows, not what .json promises; --to"),
        ("count -f host urls.txt -o out.XLSX", "holds tsv rows"),
        ("fields urls.txt -o out.csv.xz", "holds tsv rows, not what .xz"),
        ("filter urls.txt -o out.warc.gz", "holds one URL on each line, not what .warc"),
        ("filter links.csv -o out.jsonl", "holds csv records"),
        ("filter in.jsonl -o out.csv", "holds jsonl records"),
    ] {
        folder.run(args, "").ends(0, telling);
    }
    for args in [
        "fields urls.txt -o out.json --to jsonl",
        "fields urls.txt -o out.txt",
        "fields urls.txt -o out.ndjson.gz",
        "filter links.csv -o out.csv",
        "filter in.jsonl -o out.ndjson",
        "filter cdx-00000.gz -o out.cdxj",
        "filter access.log -o out.log",
    ] {
        folder.run(args, "").ok();
    }
}

#[test]
fn a_url_or_a_list_in_the_wrong_place_is_pointed_out() {
    let folder = Folder::new();
    folder.run("fields https://a.com/x", "").ends(1, "`urlslice explain URL`, or pipe");
    folder.run("fields https://a.com/x?y[]=*", "").ends(1, "`urlslice explain URL`, or pipe");
    folder.run("filter --site blocklist.txt urls.txt", "").ends(0, "write '@blocklist.txt'");
    folder.run("filter --site ./blocklist.txt urls.txt", "").ends(2, "write '@./blocklist.txt'");
}

#[test]
fn skipped_lines_of_a_block_list_are_told_or_refused() {
    let folder = folder_with(&[("list", "a.com\nb.com/ads\n")]);
    folder.run("filter --site @list", "").ends(0, "1 such line was skipped (--strict");
    folder.run("filter --strict --not-site @list", "").ends(1, "list: line 2: 'b.com/ads'");
}

#[cfg(unix)]
#[test]
fn a_block_list_may_come_through_a_pipe() {
    let script = "echo b.com | urlslice filter --site @<(yes 1,a.com | head -200000; echo 2,b.com)";
    assert_eq!(Folder::new().shell(script).ok(), "b.com\n");
}

#[test]
fn characters_that_reorder_a_line_are_escaped_for_people() {
    let folder = Folder::new();
    let drawn = folder.run("explain http://a.com/%E2%80%AEa\u{2066}", "").ok();
    assert!(drawn.contains(r"/\u{202e}a\u{2066}") && !drawn.contains(['\u{202e}', '\u{2066}']));
    folder.run("fields a\u{202e}b", "").ends(1, r"a\u{202e}b: ");
}
