//! `filter` on whole rows, and `-o DIR/`.

use crate::Folder;

const SHARDS: &str = r#"
    mkdir -p shards/sub
    printf '%s\n' 'url;n' 'http://a.example/1;-1' 'http://b.example/1;2' | gzip > shards/a.csv.gz
    printf '%s\n' '{"url": "http://a.example/1"}' '{"url": "http://a.example/2",  "n": [3]}' > b.jsonl
    urlslice fields -q -f '*' b.jsonl -o shards/b.jsonl.zst
    echo '{"url": "http://c.example/1", "n": 4}' | urlslice fields -f '*' -o shards/sub/c.parquet
    printf 'http://a.example/3\nhttp://d.example/\n' > shards/sub/d
    : > shards/sub/empty.csv
"#;

fn with_shards() -> Folder {
    let folder = Folder::new();
    folder.shell(SHARDS).ok();
    folder
}

#[test]
fn each_output_keeps_its_name_format_and_compression_and_limits_span_them_all() {
    let folder = with_shards();
    for threads in [1, 3] {
        let filter = "filter --keep * --unique-by surt --max-per domain=2 shards -o kept/ -j";
        folder.run(&format!("{filter} {threads}"), "").ok();
        let shown = folder.shell(
            "cd kept; find . -type f | sort; gzip -dc a.csv.gz; head -c 4 b.jsonl.zst | tail -c 2 | head -c 1; echo
             urlslice filter b.jsonl.zst; head -c 4 sub/c.parquet; urlslice fields -f '*' sub/c.parquet
             cat sub/d sub/empty.csv",
        );
        let want = "./a.csv.gz\n./b.jsonl.zst\n./sub/c.parquet\n./sub/d\n./sub/empty.csv\n\
                    url;n\nhttp://a.example/1;-1\nhttp://b.example/1;2\n/\n\
                    {\"url\":\"http://a.example/2\",\"n\":[3]}\n\
                    PAR1url\tn\nhttp://c.example/1\t4\nhttp://d.example/\n";
        assert_eq!(shown.ok(), want);
    }
}

#[test]
fn another_format_changes_the_extension() {
    let folder = with_shards();
    let names = |args: &str| {
        folder
            .shell(&format!(
                "rm -rf o; urlslice {args} -q -o o/ && cd o && find . -type f | sort | xargs"
            ))
            .ok()
    };
    let all = "./a.parquet ./b.parquet ./sub/c.parquet ./sub/d.parquet ./sub/empty.parquet\n";
    assert_eq!(names("filter --keep '*' --to parquet shards"), all);
    let all = "./a.csv.gz ./b.jsonl.zst ./sub/c.parquet ./sub/d.tsv ./sub/empty.csv\n";
    assert_eq!(names("fields -f url,host shards"), all);
    assert_eq!(
        names("count -f path --to csv 'shards/*.zst' access.log"),
        "./access.csv ./b.csv.zst\n"
    );
}

#[test]
fn no_output_replaces_an_input_or_another_or_lands_among_the_inputs() {
    let folder = with_shards();
    folder.shell("ln -s shards link; mkdir other; cp shards/sub/d other/; ln -s ../shards/sub/d other/urls.txt").ok();
    for (args, telling) in [
        ("shards -o shards/", "inside the input"),
        ("shards -o link/sub/../new/", "inside the input"),
        ("shards/sub/d -o link/sub/", "is an input too"),
        ("shards/sub/d urls.txt -o other/", "is an input too"),
        ("shards/sub/d other/d -o new/", "would both be written"),
        ("- -o new/", "a pipe has no name"),
    ] {
        folder.run(&format!("filter {args}"), "").ends(2, telling);
    }
    assert!(!folder.path("new").exists() && !folder.path("shards/new").exists());
}

#[test]
fn a_shard_that_fails_leaves_no_output_of_its_own() {
    let folder = Folder::new();
    folder
        .shell("mkdir s; echo /a > s/a; seq 200000 | sed 's,^,/,' | gzip | head -c 300000 > s/b.gz")
        .ok();
    folder.run("filter s -o kept/", "").ends(1, "s/b.gz");
    assert_eq!(folder.shell("ls -A kept; cat kept/a").ok(), "a\n/a\n");
}

#[test]
fn filter_says_when_it_drops_columns() {
    let folder = with_shards();
    for args in
        ["shards/sub/c.parquet", "shards/sub/c.parquet -o c.parquet", "links.csv --to jsonl"]
    {
        folder.run(&format!("filter {args}"), "").ends(0, "--keep '*' writes whole rows");
    }
    for args in [
        "links.csv",
        "urls.txt --to csv",
        "shards/sub/c.parquet --keep n --to csv",
        "shards/sub/c.parquet --keep *",
    ] {
        folder.run(&format!("filter {args}"), "").ok();
    }
}

#[test]
fn whole_rows_of_tables_are_aligned_by_name() {
    let folder = Folder::new();
    folder.shell("printf 'url,n\n/a,1\n' > a.csv; printf 'n\turl\n2\t/b\n' > b.tsv; printf 'url,m\n/c,3\n' > c.csv").ok();
    assert_eq!(folder.run("filter --keep * a.csv b.tsv", "").ok(), "url,n\n/a,1\n/b,2\n");
    folder
        .run("filter --keep * a.csv c.csv", "")
        .ends(1, "c.csv has the column 'm', and a.csv has not");
    let piped = folder.run("filter --keep * --to jsonl --where n>1", "url,n\n/a,1\n/b,2\n");
    assert_eq!(piped.ok(), "{\"url\":\"/b\",\"n\":\"2\"}\n");
    let piped = folder.shell("urlslice fields -f '*' a.csv --to parquet | urlslice fields -f n,path --where n=1 --no-header");
    assert_eq!(piped.ok(), "1\t/a\n");
}
