//! Hostile input, with the heap capped at 400 MiB.

use std::fs;

use crate::{Folder, Outcome};

fn capped(folder: &Folder, script: &str) -> Outcome {
    folder.shell(&format!(
        "ulimit -d {}; {}",
        400 << 10,
        script.replace("URLSLICE", "urlslice fields -f host -j 2")
    ))
}

#[test]
fn a_record_without_end_is_refused() {
    let folder = Folder::new();
    for (start, flags, telling) in [
        ("", "", "line 1: the line is longer than 67108864 bytes"),
        (r#"url,note\na.com,"open\n"#, "", "line 2: a quote may not be closed"),
        (r"WARC/1.0\r\nWARC-Type: ", "", "record 1: a header or WAT record is longer"),
        (r#"{"url":"#, "--from jsonl", "line 1: the line is longer"),
    ] {
        let script = format!(
            "{{ printf '{start}'; tr '\\0' a </dev/zero; }} 2>/dev/null | URLSLICE {flags}"
        );
        capped(&folder, &script).ends(1, telling);
    }
}

#[test]
fn a_bomb_streams_or_is_refused() {
    let folder = Folder::new();
    for (name, byte) in [("blank", b'\n'), ("line", b'a')] {
        fs::write(
            folder.path(name),
            zstd::encode_all(&vec![byte; 1 << 20][..], 1).unwrap().repeat(600),
        )
        .unwrap();
    }
    assert_eq!(capped(&folder, "URLSLICE blank").ok(), "");
    capped(&folder, "URLSLICE line").ends(1, "line: line 1: the line is longer");

    fs::write(folder.path("window"), [0x28, 0xb5, 0x2f, 0xfd, 0, 21 << 3, 1, 0, 0]).unwrap();
    capped(&folder, "URLSLICE window").ends(1, "window is over the limit");
}

#[test]
fn a_false_content_length_is_not_allocated() {
    let folder = Folder::new();
    for kind in ["response", "metadata\r\nContent-Type: application/json"] {
        fs::write(
            folder.path("w"),
            format!("WARC/1.0\r\nWARC-Type: {kind}\r\nContent-Length: 99999999999\r\n\r\n{{}}"),
        )
        .unwrap();
        capped(&folder, "URLSLICE w").ends(1, "w: record 1: ");
    }
}

#[test]
fn deeply_nested_json_needs_no_stack() {
    let (folder, depth) = (Folder::new(), 3_000_000);
    let json = format!(
        "{{\"x\":{}0{},\"url\":\"a.com\"}}\n",
        "[{\"x\":".repeat(depth),
        "}]".repeat(depth)
    );
    fs::write(folder.path("deep"), json).unwrap();
    assert_eq!(capped(&folder, "URLSLICE deep").ok(), "a.com\n");
}

#[test]
fn a_damaged_footer_is_refused() {
    let folder = Folder::new();
    for (format, magic) in [("parquet", 4), ("arrow", 6)] {
        folder.run(&format!("fields -f url urls.txt --to {format} -o good"), "").ok();
        let good = fs::read(folder.path("good")).unwrap();
        let length_at = good.len() - magic - 4;
        for length in [0, 9, i32::MAX] {
            let mut bad = good.clone();
            bad[length_at..][..4].copy_from_slice(&length.to_le_bytes());
            fs::write(folder.path("bad"), bad).unwrap();
            let outcome = capped(&folder, "URLSLICE bad");
            outcome.ends(1, "bad: the file is damaged or cut short");
            assert_eq!(outcome.stderr.lines().count(), 1);
        }
    }
}

#[test]
fn a_false_batch_length_is_not_allocated() {
    let folder = Folder::new();
    folder.run("fields -f url urls.txt --to arrow -o bad", "").ok();
    let mut file = fs::read(folder.path("bad")).unwrap();
    let end = file.len() - 10;
    let length = u32::from_le_bytes(*file[end..].first_chunk().unwrap()) as usize;
    let footer = arrow_ipc::root_as_footer(&file[end - length..end]).unwrap();
    let block = footer.recordBatches().unwrap().get(0).0;

    // A block ends with the length of its body, in eight bytes. This adds 4 GiB.
    let at = file.windows(block.len()).rposition(|bytes| bytes == block).unwrap();
    file[at + block.len() - 4] = 1;
    fs::write(folder.path("bad"), file).unwrap();
    capped(&folder, "URLSLICE bad").ends(1, "a batch is longer than the file");
}

#[test]
fn a_million_pairs_or_labels_pass_through_every_command() {
    let folder = Folder::new();
    fs::write(
        folder.path("long"),
        format!("//{}com/?{}", "a.".repeat(1_000_000), "k=v&".repeat(1_000_000)),
    )
    .unwrap();
    assert_eq!(
        capped(&folder, "urlslice params -j 2 -f domain --site a.com long | wc -l").ok().trim(),
        "1000001"
    );
}

/// Members that are as large as a piece may be, and that pack well, keep the most text in flight.
#[test]
fn a_file_of_many_members_takes_under_64_mib_a_thread() {
    let folder = Folder::new();
    let line = format!("http://a.com/{}\n", "x".repeat(1000));
    let frame = zstd::bulk::compress(line.repeat(8000).as_bytes(), 1).unwrap();
    fs::write(folder.path("frames"), frame.repeat(60)).unwrap();
    let script = "mkfifo fifo; urlslice fields -f url -j 2 frames >fifo & exec 3<fifo; \
        head -c 400000000 <&3 >/dev/null; sleep 1; grep VmHWM /proc/$!/status; exec 3<&-; wait";
    let status = folder.shell(script).ok();
    let peak_kib: u64 = status.split_whitespace().nth(1).unwrap().parse().unwrap();
    assert!(peak_kib < 2 * (64 << 10), "{status}");
}

#[test]
fn a_long_base_does_not_multiply_a_block() {
    let folder = Folder::new();
    fs::write(folder.path("links"), "a\n".repeat(40_000)).unwrap();
    let base = format!("http://a.com/{}/", "x".repeat(20_000));
    for input in ["links", "<(gzip <links)"] {
        let script = format!("urlslice fields -f resolved -j 2 --base {base} {input} | wc -c");
        assert_eq!(capped(&folder, &script).ok().trim(), (40_000 * (base.len() + 2)).to_string());
    }
}

#[test]
fn the_pairs_of_a_long_line_are_not_held_at_once() {
    let folder = Folder::new();
    fs::write(folder.path("long"), format!("/?{}", "k&".repeat(10_000_000))).unwrap();
    let script = "urlslice params -j 2 --no-header --from lines long | wc -l";
    assert_eq!(capped(&folder, script).ok().trim(), "10000000");
}

fn warc_of(headers: &str, body: &[u8]) -> Vec<u8> {
    let http =
        [format!("HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n{headers}\r\n").as_bytes(), body]
            .concat();
    let head = format!(
        "WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: http://p/\r\nContent-Length: {}\r\n\r\n",
        http.len()
    );
    [head.as_bytes(), &http, b"\r\n\r\n"].concat()
}

#[test]
fn a_huge_page_or_a_bomb_gives_its_first_links_and_is_counted() {
    let folder = Folder::new();
    let start = format!("<a href=//first></a><!--{}", "a".repeat(1 << 20));
    let bomb = warc_of(
        "Content-Encoding: zstd\r\n",
        &zstd::encode_all(start.as_bytes(), 1).unwrap().repeat(1000),
    );
    let long_base =
        format!("<base href=//first/{}>{}", "a".repeat(8000), "<img src=a>".repeat(100_000));
    for page in [warc_of("", start.repeat(100).as_bytes()), bomb, warc_of("", long_base.as_bytes())]
    {
        fs::write(folder.path("w"), [page, warc_of("", b"<img src=//last>")].concat()).unwrap();
        let outcome = capped(&folder, "URLSLICE --links --unique w");
        assert_eq!(outcome.stdout, "first\nlast\n");
        outcome.ends(0, "1 page, in record 1, is cut short");
    }
}

/// Any of these would take hours if time were quadratic.
#[test]
fn repeats_in_a_text_or_a_page_take_linear_time() {
    let folder = Folder::new();
    let cases = [
        ("text --refang", "x://a", ["(", "http://", "a[.]", "www.", "."], " x://last"),
        ("html", "<a href=a>", ["<", "<div>", "<a ", "&", "<!"], "><a href=x://last>"),
        (
            "sitemap",
            "<urlset>",
            ["<a>", "<!a", "&", "</a>", "<url>"],
            "<url><loc>x://last</loc></url>",
        ),
    ];
    for (format, start, repeats, end) in cases {
        for repeat in repeats {
            fs::write(folder.path("in"), [start, &repeat.repeat(1_000_000), end].concat()).unwrap();
            let outcome = capped(&folder, &format!("URLSLICE -q --from {format} in | tail -1"));
            assert_eq!(outcome.ok(), "last\n", "{repeat} in {format}");
        }
    }
}

#[test]
fn records_that_each_have_a_key_of_their_own_fit_in_128_mib() {
    let folder = Folder::new();
    let record = |number| format!("{{\"url\":\"/\",\"k{number}\":1}}");
    let records: Vec<String> = (0..8000).map(record).collect();
    fs::write(folder.path("lines"), records.join("\n")).unwrap();
    fs::write(folder.path("array"), format!("[{}]", records.join(","))).unwrap();
    for name in ["lines", "array"] {
        let script = format!(
            "ulimit -d {}; urlslice fields -f '*' --to jsonl -j 2 {name} | grep -c '\":1'",
            128 << 10
        );
        assert_eq!(folder.shell(&script).ok(), "8000\n");
    }
}

/// A page of 84 kB with 6,000 links would take 500 MB, if it were held once for each.
#[test]
fn a_page_is_not_held_once_for_each_of_its_links() {
    let folder = Folder::new();
    let html = "<a href=x://p>".repeat(6000);
    fs::write(folder.path("page"), format!("{{\"url\":\"http://p/\",\"html\":\"{html}\"}}"))
        .unwrap();
    folder.run("fields -f * --column html page --to parquet -o table", "").ok();
    let run = |job: &str| capped(&folder, &format!("urlslice {job}")).ok();
    assert_eq!(run("fields -j 2 --links -f 'url,*' --to jsonl page | wc -l").trim(), "6000");
    assert_eq!(run("count -j 2 --links -f host --distinct html --no-header page"), "6000\tp\t1\n");
    run("fields -j 2 --links -f 'url,*' -o out.parquet table");
    assert_eq!(run("count -j 2 -f host --no-header out.parquet"), "6000\tp\n");
}

#[test]
fn a_long_rel_is_not_held_once_for_each_url_of_a_srcset() {
    let folder = Folder::new();
    let (rel, srcset) = ("r".repeat(100_000), "x://a 1x,".repeat(10_000));
    fs::write(folder.path("a.html"), format!("<img rel={rel} srcset='{srcset}'>")).unwrap();
    let script = "urlslice fields -f host,rel -j 2 --no-header a.html | wc -l";
    assert_eq!(capped(&folder, script).ok().trim(), "10000");
}

#[test]
fn a_finished_shard_keeps_neither_memory_nor_its_file() {
    let folder = Folder::new();
    folder.shell("echo '{\"url\":\"//a\"}' | gzip >one.jsonl.gz").ok();
    folder.run("fields -f url one.jsonl.gz -o one.parquet", "").ok();
    for ending in ["jsonl.gz", "parquet"] {
        fs::create_dir(folder.path(ending)).unwrap();
        for number in 0..5000 {
            let shard = folder.path(&format!("{ending}/{number}.{ending}"));
            fs::hard_link(folder.path(&format!("one.{ending}")), shard).unwrap();
        }
        let script = format!(
            "ulimit -d {} -n 100; urlslice count -f host -j 2 --no-header {ending}",
            100 << 10
        );
        assert_eq!(folder.shell(&script).ok(), "5000\ta\n");
    }
}

#[test]
fn keys_that_outgrow_the_memory_end_the_run_like_any_fault() {
    let folder = Folder::new();
    fs::create_dir(folder.path("out")).unwrap();
    for job in ["count -f url", "filter --unique-by url"] {
        let script = format!(
            "seq -f '/%.0f' 999999999 | (ulimit -d {}; urlslice {job} -j 2 -o out/rows.tsv)",
            100 << 10
        );
        folder.shell(&script).ends(1, "out of memory");
        assert_eq!(fs::read_dir(folder.path("out")).unwrap().count(), 0);
    }
}
