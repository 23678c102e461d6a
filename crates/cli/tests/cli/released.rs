//! Runs each command, flag and value name of release 0b3d024. A change here would hide a break.

use std::fs;

use crate::{BINARY, Folder, Outcome};

const CUTS: &str = "offset\tscheme_end\tauthority_start\thost_start\thost_end\tpath_start\t\
    path_end\tquery_end\tlength\tescaped";

/// A command that writes rows, and the first line that it gives for `links.csv`.
struct Job {
    args: &'static str,
    header: &'static str,
}

const OFFSETS: Job = Job { args: "offsets", header: CUTS };
const FIELDS: Job = Job { args: "fields -f host,path", header: "host\tpath" };
const PARAMS: Job = Job { args: "params", header: "line\tkey\tvalue" };
const COUNT: Job = Job { args: "count -f host", header: "count\thost" };
const FILTER: Job = Job { args: "filter", header: "page,url,text" };

const INPUT_FLAGS: &[&str] = &[
    "--from auto",
    "--from csv",
    "--column url",
    "--column 2",
    "--as web",
    "--as reference",
    "--as target",
    "--skip 0",
    "--comment #",
    "--keep-blank",
    "--strict",
    "--max-line-bytes 1000",
    "--threads 2",
    "-j 0",
    "--kernel auto",
    "--kernel scalar",
    "--quiet",
    "-q",
];
const OUTPUT_FLAGS: &[&str] =
    &["--output -", "-o -", "--header", "--null -", "--no-formula-guard", "--stats"];
const MEANING_FLAGS: &[&str] = &[
    "--base https://example.com/",
    "--charset auto",
    "--charset utf8",
    "--charset latin1",
    "--separators ;",
    "--suffix-list suffixes.dat",
];
const ROW_FLAGS: &[&str] = &[
    "--base-column page",
    "--where query",
    "-w path~logo",
    "--site example.net",
    "--not-site @blocklist.txt",
];

/// Every field, in the release's order.
const FIELD_NAMES: &str = "url,scheme,authority,userinfo,user,password,host,port,path,query,\
    fragment,source,line,offset,port_number,effective_port,hostname,hostname_unicode,\
    host_reversed,host_type,tld,tld_type,suffix,domain,subdomain,private_suffix,private_domain,\
    directory,file,extension,depth,segment:1,path_decoded,query_decoded,fragment_decoded,param:q,\
    kind,resolved,normalized,surt,valid,problem,problem_at";

fn samples() -> Folder {
    let folder = Folder::new();
    fs::write(folder.path("suffixes.dat"), "com\nexample.com\n").unwrap();
    folder
}

/// The output of a run that succeeds. Hints and warnings are no part of the promise.
#[track_caller]
fn output(folder: &Folder, args: &str, stdin: &str) -> String {
    let outcome = folder.run(args, stdin);
    assert_eq!(outcome.code, Some(0), "{args}: {outcome:?}");
    outcome.stdout
}

#[track_caller]
fn assert_first_line(folder: &Folder, args: &str, want: &str) {
    assert_eq!(output(folder, args, "").lines().next(), Some(want), "{args}");
}

#[test]
fn each_command_takes_its_shared_flags() {
    let folder = samples();
    let all = [INPUT_FLAGS, OUTPUT_FLAGS, MEANING_FLAGS, ROW_FLAGS].concat();
    for Job { args, header } in [FIELDS, PARAMS, COUNT, FILTER] {
        for flag in &all {
            assert_first_line(&folder, &format!("{args} links.csv {flag}"), header);
        }
    }
    for flag in [INPUT_FLAGS, OUTPUT_FLAGS].concat() {
        assert_first_line(&folder, &format!("offsets links.csv {flag}"), CUTS);
    }
    for flag in INPUT_FLAGS {
        let timings = output(&folder, &format!("bench links.csv {flag}"), "");
        assert!(timings.contains("scalar"), "{flag}");
    }
    for flag in [MEANING_FLAGS, &["--as web", "--as reference", "--as target"]].concat() {
        let url = "https://example.com/a?b";
        assert_first_line(&folder, &format!("explain {url} {flag}"), url);
    }
}

#[test]
fn columns_keep_their_names() {
    let folder = samples();
    for (args, header) in [
        ("fields", "scheme\tuserinfo\thost\tport\tpath\tquery\tfragment"),
        (&format!("fields --fields {FIELD_NAMES}"), &FIELD_NAMES.replace(',', "\t")),
        ("offsets --with-url", &format!("{CUTS}\turl")),
        ("offsets --with-source", &format!("source\t{CUTS}")),
        ("offsets links.csv", &format!("source\t{CUTS}")),
        ("offsets links.csv --no-source", CUTS),
        ("params -f host", "host\tline\tkey\tvalue"),
        ("params --fields host", "host\tline\tkey\tvalue"),
        ("params --with-source", "source\tline\tkey\tvalue"),
        ("params links.csv --no-source", PARAMS.header),
        ("count --fields tld,domain", "count\ttld\tdomain"),
        ("filter --to csv --keep text", "url,text"),
    ] {
        assert_first_line(&folder, &format!("{args} links.csv"), header);
    }
    for Job { args, header } in [OFFSETS, FIELDS, PARAMS, COUNT] {
        let kept = format!("{header}\ttext");
        assert_first_line(&folder, &format!("{args} links.csv --keep text"), &kept);
    }
    for Job { args, header } in [OFFSETS, FIELDS, PARAMS, COUNT, FILTER] {
        let rows = output(&folder, &format!("{args} links.csv --no-header"), "");
        let whole = output(&folder, &format!("{args} links.csv"), "");
        assert_eq!(format!("{header}\n{rows}"), whole, "{args}");
    }
    let timings = output(&folder, "bench --json urls.txt", "");
    for key in ["kernel", "urls", "bytes", "ns_per_url", "gb_per_s", "speedup"] {
        assert!(timings.contains(&format!("\"{key}\":")), "{key}");
    }
}

#[test]
fn flags_and_their_values_keep_their_meaning() {
    let folder = samples();
    for (args, stdin, want) in [
        ("fields -f host --unique", "a.com\nA.com/b\n", "a.com\n"),
        ("fields -f host -u", "a.com\nA.com/b\n", "a.com\n"),
        ("count -f host --top 1", "a.com\nb.com\nb.com\n", "count\thost\n2\tb.com\n"),
        ("fields -f host --skip 1 --comment ;", "a.com\n;b.com\nc.com\n", "c.com\n"),
        ("fields -f line --keep-blank", "a.com\n\nb.com\n", "1\n2\n3\n"),
        ("fields -f path --as web", "a.com/b\n//c/d\n", "/b\n/d\n"),
        ("fields -f path --as reference", "a.com/b\n//c/d\n", "a.com/b\n/d\n"),
        ("fields -f path --as target", "a.com/b\n//c/d\n", "a.com/b\n//c/d\n"),
        ("fields -f param:q --charset auto", "/?q=%E9\n/?q=%C3%A9\n", "é\né\n"),
        ("fields -f param:q --charset utf8", "/?q=%E9\n/?q=%C3%A9\n", "\u{fffd}\né\n"),
        ("fields -f param:q --charset latin1", "/?q=%E9\n/?q=%C3%A9\n", "é\nÃ©\n"),
        ("fields -f param:q --separators ;", "/?a=1;q=2\n", "2\n"),
        ("fields -f suffix --suffix-list suffixes.dat", "a.example.com\n", "example.com\n"),
        ("fields -f resolved --base http://a.com/b/c", "../d\n", "http://a.com/d\n"),
        ("fields -f port --null -", "a.com\n", "-\n"),
        ("fields -f query --to csv", "/?=a\n", "query\n'=a\n"),
        ("fields -f query --to csv --no-formula-guard", "/?=a\n", "query\n=a\n"),
        ("filter -w host=a.com", "a.com\nb.com\n", "a.com\n"),
        ("filter -w host!=a.com", "a.com\nb.com\n", "b.com\n"),
        ("filter -w host~^a", "a.com\nb.com\n", "a.com\n"),
        ("filter -w host!~^a", "a.com\nb.com\n", "b.com\n"),
        ("filter -w tld@suffixes.dat", "a.com\nb.org\n", "a.com\n"),
        ("filter -w tld!@suffixes.dat", "a.com\nb.org\n", "b.org\n"),
        ("filter -w !port", "a.com\nb.com:1\n", "a.com\n"),
        ("filter --site a.com", "www.a.com\nb.com\n", "www.a.com\n"),
        ("filter --not-site a.com", "www.a.com\nb.com\n", "b.com\n"),
    ] {
        assert_eq!(output(&folder, args, stdin), want, "{args}");
    }
}

#[test]
fn each_input_format_is_read() {
    let folder = samples();
    for (format, text) in [
        ("auto", "http://a.com/b\n"),
        ("lines", "http://a.com/b\n"),
        ("csv", "id,url\n1,http://a.com/b\n"),
        ("tsv", "id\turl\n1\thttp://a.com/b\n"),
        ("jsonl", "{\"url\": \"http://a.com/b\"}\n"),
        ("cdx", " CDX N b a\ncom,a)/b 20260101000000 http://a.com/b\n"),
        ("cdxj", "com,a)/b 20260101000000 {\"url\": \"http://a.com/b\"}\n"),
        (
            "warc",
            "WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: http://a.com/b\r\n\
             Content-Length: 0\r\n\r\n\r\n\r\n",
        ),
        ("combined", "192.0.2.1 - - [01/Jan/2026:00:00:00 +0000] \"GET /b HTTP/1.1\" 200 1\n"),
        ("w3c", "#Version: 1.0\n#Fields: date cs-uri-stem cs-uri-query\n2026-01-01 /b -\n"),
        (
            "alb",
            "http 2026-01-01T00:00:00.000000Z app/a/1 192.0.2.1:1 192.0.2.2:80 0.0 0.0 0.0 200 200 \
             1 1 \"GET http://a.com:80/b HTTP/1.1\" \"curl\" - -\n",
        ),
        ("squid", "1767225600.000 1 192.0.2.1 TCP_MISS/200 1 GET http://a.com/b - NONE/- -\n"),
    ] {
        let args = format!("fields -f path --strict --from {format}");
        assert_eq!(output(&folder, &args, text), "/b\n", "{format}");
    }
}

#[test]
fn each_output_format_is_written() {
    let (folder, url) = (samples(), "http://a.com/b\n");
    for (format, want) in [
        ("tsv", "host\na.com\n"),
        ("csv", "host\na.com\n"),
        ("jsonl", "{\"host\":\"a.com\"}\n"),
        ("lines", "a.com\n"),
    ] {
        let header = if format == "tsv" { " --header" } else { "" };
        assert_eq!(output(&folder, &format!("fields -f host --to {format}{header}"), url), want);
    }
    for format in ["arrow", "parquet"] {
        output(&folder, &format!("fields -f url --to {format} -o out"), url);
        assert_eq!(output(&folder, &format!("fields -f url --from {format} out"), ""), url);
    }
    for (name, start) in [
        ("out.csv", &b"url\n"[..]),
        ("out.jsonl", b"{"),
        ("out.arrow", b"ARROW1"),
        ("out.parquet", b"PAR1"),
        ("out.tsv.gz", b"\x1f\x8b"),
        ("out.tsv.zst", b"\x28\xb5\x2f\xfd"),
    ] {
        output(&folder, &format!("fields -f url --output {name}"), url);
        assert!(fs::read(folder.path(name)).unwrap().starts_with(start), "{name}");
    }
}

#[test]
fn each_kernel_is_chosen_by_flag_and_by_variable() {
    let folder = samples();
    let listed = output(&folder, "kernels", "");
    let available: Vec<_> = listed.lines().filter_map(|line| line.split(' ').next()).collect();
    assert!(available.contains(&"scalar"));
    for name in ["avx512", "avx2", "sse2", "neon", "scalar"] {
        let mut command = folder.command(BINARY);
        command.env("URLSLICE_KERNEL", name).args(["fields", "urls.txt", "--stats"]);
        let by_flag = folder.run(&format!("fields urls.txt --stats --kernel {name}"), "");
        for outcome in [by_flag, Outcome::of(command, b"")] {
            if available.contains(&name) {
                outcome.ends(0, &format!("kernel {name}"));
            } else {
                outcome.ends(2, "cannot run");
            }
        }
    }
}

#[test]
fn help_version_and_completions_are_written() {
    let folder = samples();
    for name in
        "offsets fields params count filter explain bench kernels completions man".split(' ')
    {
        for args in [format!("{name} -h"), format!("{name} --help"), format!("help {name}")] {
            assert!(output(&folder, &args, "").contains("Usage:"), "{args}");
        }
    }
    for args in ["-h", "--help", "help", "-V", "--version", "man"] {
        assert!(output(&folder, args, "").contains("urlslice"), "{args}");
    }
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(output(&folder, &format!("completions {shell}"), "").contains("not-site"));
    }
}
