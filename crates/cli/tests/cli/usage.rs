use crate::{BINARY, Folder, Outcome};

#[test]
fn wrong_usage_exits_with_2_and_says_what_is_wrong() {
    let folder = Folder::new();
    let lacking = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    for (args, telling) in [
        ("fields -f host,domian", "the nearest is 'domain'"),
        ("fields -f segment:0", "1 is the first"),
        (&format!("fields --kernel {lacking}"), "this CPU cannot run"),
        ("fields --base example.com", "needs a scheme"),
        ("explain --base example.com a", "needs a scheme"),
        ("offsets --base http://a/", "take no base"),
        ("fields --to lines", "one column"),
        ("fields -o out.parquet.gz", "compressed inside"),
        ("filter --where path~(", "unclosed group"),
        ("fields --max-line-bytes 2000000000", "1073741824"),
        ("fields - -", "only once"),
        ("fields urls.txt -o ./urls.txt", "is an input too"),
    ] {
        folder.run(args, "").ends(2, telling);
    }
    let mut command = folder.command(BINARY);
    command.arg("fields").env("URLSLICE_KERNEL", "fast");
    Outcome::of(command, b"").ends(2, "no kernel 'fast'");
}

#[test]
fn a_file_that_cannot_be_read_is_named_before_any_row_is_written() {
    let folder = Folder::new();
    for (args, telling) in [
        ("fields urls.txt missing.txt", "missing.txt: "),
        ("fields urls.txt none-*.gz", "none-*.gz: no file matches this pattern"),
        ("fields links.csv --column href", "links.csv: there is no column 'href'"),
        ("fields urls.txt --site @missing.txt", "missing.txt: "),
        ("fields urls.txt --suffix-list urls.txt", "urls.txt: not a Public Suffix List"),
    ] {
        let outcome = folder.run(args, "");
        outcome.ends(1, telling);
        assert_eq!(outcome.stdout, "");
    }
}

#[test]
fn malformed_records_are_told_but_fail_only_if_strict_or_all() {
    let (folder, text) = (Folder::new(), "{\"url\":\"a.com\"}\n{oops\n");
    let outcome = folder.run("fields -f host", text);
    outcome
        .ends(0, "-: line 2: this is not a whole JSON object\nurlslice: 1 of 2 records malformed");
    assert_eq!(outcome.stdout, folder.run("fields -f host -q", text).ok());
    folder.run("fields --strict", text).ends(1, "-: line 2: ");
    folder.run("fields --from combined", text).ends(1, "all 2 records are malformed");
}

#[test]
fn hints_name_the_flag_that_helps() {
    let folder = Folder::new();
    folder.run("count -f domain access.log", "").ends(0, "--column referrer, or --base");
    folder.run("fields -f host", "{\"link\":\"a.com\"}").ends(0, "--column");
    folder.run("fields -f query --to csv", "?=1").ends(0, "1 cell has a leading '");
    folder.run("count -f path access.log --stats", "").ends(0, "6 rows, 0 malformed");
}

#[test]
fn headers_and_sources_follow_their_flags() {
    let folder = Folder::new();
    let first_line =
        |args: &str| folder.run(args, "a.com/\\").ok().lines().next().unwrap().to_owned();
    assert_eq!(first_line("fields"), "scheme\tuserinfo\thost\tport\tpath\tquery\tfragment");
    assert_eq!(first_line("fields -f url"), "a.com/\\");
    assert_eq!(first_line("fields -f url --to tsv"), "a.com/\\\\");
    assert_eq!(first_line("fields -f host --header"), "host");
    assert_eq!(first_line("fields -f host -f port --no-header --null -"), "a.com\t-");
    assert_eq!(first_line("params - urls.txt"), "source\tline\tkey\tvalue");
    assert_eq!(first_line("params - urls.txt --no-source"), "line\tkey\tvalue");
    assert!(first_line("offsets --with-source").starts_with("source\toffset\tscheme_end"));
}

#[test]
fn the_extension_chooses_the_format_but_a_filtered_table_stays_itself() {
    let folder = Folder::new();
    for name in ["a.csv", "a.JSONL.gz", "a.tsv.zst", "a.arrow", "a.parquet"] {
        folder.run(&format!("fields -f url,path -o {name}"), "a.com/x").ok();
        assert_eq!(folder.run(&format!("fields -f host {name}"), "").ok(), "a.com\n", "{name}");
    }
    folder.run("filter links.csv --where extension=pdf -o kept.csv", "").ok();
    let kept = std::fs::read_to_string(folder.path("kept.csv")).unwrap();
    assert!(kept.starts_with("page,url,text\nhttps:") && kept.ends_with(",\"Tables, as PDF\"\n"));
}

#[test]
fn a_suffix_list_replaces_the_built_in_one() {
    let folder = Folder::new();
    std::fs::write(folder.path("list.dat"), "example.com\n").unwrap();
    assert_eq!(
        folder.run("fields -f domain --suffix-list list.dat", "a.b.example.com").ok(),
        "b.example.com\n"
    );
    assert!(folder.run("--version", "").ok().contains("Public Suffix List"));
}

#[test]
fn bench_reports_every_kernel_on_the_users_file() {
    let folder = Folder::new();
    let (report, kernels) =
        (folder.run("bench --json cdx-00000.gz", "").ok(), folder.run("kernels", "").ok());
    assert_eq!(report.lines().count(), kernels.lines().count());
    for (row, kernel) in report.lines().zip(kernels.lines()) {
        let row: serde_json::Value = serde_json::from_str(row).unwrap();
        assert!(kernel.starts_with(row["kernel"].as_str().unwrap()) && row["urls"] == 4);
        assert!(
            ["bytes", "ns_per_url", "gb_per_s", "speedup"].iter().all(|key| row[key].is_number())
        );
    }
}

#[test]
fn bench_times_a_named_kernel_beside_the_scalar_path_and_says_what_it_times() {
    let folder = Folder::new();
    for kernel in folder.run("kernels", "").ok().lines().filter_map(|line| line.split(' ').next()) {
        let report = folder.run(&format!("bench urls.txt --kernel {kernel}"), "").ok();
        let rows = report
            .lines()
            .skip_while(|line| !line.starts_with("kernel"))
            .skip(1)
            .take_while(|line| !line.is_empty());
        let mut want = vec![kernel, "scalar"];
        want.dedup();
        assert!(rows.filter_map(|row| row.split(' ').next()).eq(want), "{report}");
        assert!(report.contains("splitting alone") && report.contains("the field domain:"));
    }
}

#[test]
fn bench_times_the_named_fields_after_the_split() {
    let folder = Folder::new();
    let report = folder.run("bench urls.txt --json --kernel scalar -f route,param:q", "").ok();
    let field = |row| serde_json::from_str::<serde_json::Value>(row).unwrap()["field"].to_string();
    assert!(report.lines().map(field).eq(["null", r#""route""#, r#""param:q""#]), "{report}");
    folder.run("bench urls.txt -f domian", "").ends(2, "the nearest is 'domain'");
}

#[test]
fn explain_puts_the_caret_under_the_problem_whatever_precedes_it() {
    let text = Folder::new().run("explain http://a.com/%41\x1b", "").ok();
    assert!(
        text.contains("\nhttp://a.com/%41\\x1b\n                ^ illegal-byte\n")
            && !text.contains('\x1b')
    );
}

#[test]
fn stats_name_the_format_and_the_column() {
    let folder = Folder::new();
    for (file, want) in [
        ("access.log", "format combined, column target\n"),
        ("links.csv --column page", "format csv, column page\n"),
        ("urls.txt", "format lines\n"),
    ] {
        folder.run(&format!("fields --stats {file}"), "").ends(0, want);
    }
}

#[test]
fn a_wrong_template_or_encoding_is_wrong_usage() {
    let folder = Folder::new();
    folder.run("fields --log-format $status", "").ends(2, "has no URL");
    folder.run("fields --encoding klingon", "").ends(2, "there is no encoding 'klingon'");
}

#[test]
fn explain_tells_where_a_browser_would_go() {
    let explain = |args: &str| Folder::new().run(&format!("explain {args}"), "").ok();
    for url in ["https://evil.example\\@bank.example/", "https:/evil.example/a"] {
        assert!(explain(url).contains("another host: evil.example"), "{url}");
    }
    assert!(explain("--base https://a.example /\\evil.example").contains("another host"));
    assert!(explain("http://0x7f.1/").contains("another host: 127.0.0.1"));
    assert!(explain("--as browser http://0x7f.1/").contains("loopback"));
    assert!(explain("http://a.example:99999/").contains("would refuse"));
    for url in ["HTTP://Bücher.example./", "http://[0::1]/", "a.example", "mailto:kim@a.example"] {
        assert!(!explain(url).contains("A browser"), "{url}");
    }
}

#[test]
fn rewrites_are_refused_where_they_have_no_meaning() {
    let folder = Folder::new();
    folder.run("offsets --drop-tracking urls.txt", "").ends(2, "no rewrite");
    folder.run("offsets --as browser urls.txt", "").ends(2, "no rewrite");
    folder.run("summary --as browser urls.txt", "").ends(2, "as they are written");
    folder.run("filter --redact key urls.txt -o out.parquet", "").ends(2, "edit");
    folder.run("fields --set port=http urls.txt", "").ends(2, "no port");
    folder.run("fields --as browser --base http://a:b/ urls.txt", "").ends(2, "base");
    folder.run("edit --drop-tracking access.log -o out.parquet", "").ends(2, "only as a log");
    folder.run("edit --drop-tracking cdx-00000.gz", "").ends(1, "an index");
}

#[test]
fn keys_can_be_listed_in_a_file() {
    let folder = Folder::new();
    std::fs::write(folder.path("keys"), "# secrets\nToken\n*key\n").unwrap();
    let edited = folder.run("edit --redact @keys,b", "/?token=1&api_key=2&b=3&c=4").ok();
    assert_eq!(edited, "/?token=REDACTED&api_key=REDACTED&b=REDACTED&c=4\n");
}
