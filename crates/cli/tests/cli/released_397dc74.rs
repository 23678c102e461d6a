//! Runs each command, flag and value name that release 397dc74 added. A change would hide a break.

use std::fs;

use crate::{BINARY, Folder, Outcome};

const TABLE: &str = "url,n,m\nhttp://a.com/x?k=v,1,8\nhttp://a.com/y,2,8\nhttp://b.org/y,4,9\n";
const URL: &str = "http://u:p@a.com:81/b?z=1&gclid=2&Key=3#f";

const INPUT_FLAGS: &[&str] = &["--encoding utf-8", "--encoding=windows-1252", "--unescape"];
const REWRITE_FLAGS: &[&str] = &[
    "--refang",
    "--default-scheme https",
    "--as browser",
    "--unwrap",
    "--drop-tracking",
    "--drop-param k",
    "--sort-params",
    "--set port=81",
    "--drop fragment",
];
/// The flags of the first release, for the commands that came after it.
const EARLIER_INPUT_FLAGS: &str = "--from csv,--column url,--column 2,--as web,--as reference,\
    --as target,--skip 0,--comment #,--keep-blank,--strict,--max-line-bytes 1000,--threads 2,-j 0,\
    --kernel scalar,--quiet,-q";
const EARLIER_JOB_FLAGS: &str = "--output -,-o -,--to csv,--header,--null -,--no-formula-guard,\
    --stats,--base https://example.com/,--base-column page,--charset latin1,--separators ;,\
    --suffix-list suffixes.dat,--where query,-w path~logo,--site example.net,--not-site a.com";

fn samples() -> Folder {
    let folder = Folder::new();
    fs::create_dir(folder.path("in")).unwrap();
    for (name, text) in [
        ("suffixes.dat", "com\nexample.com\n"),
        ("keys", "# Two keys.\nz\nkey\n"),
        ("hosts", "0.0.0.0 a.com\n"),
        ("rules", "||a.com^\n"),
        ("sites.csv", "rank,domain\n1,a.com\n"),
        ("in/a.csv", "url,n\nhttp://a.com/,1\n"),
        ("in/b.csv", "url,n\nhttp://b.org/,2\n"),
    ] {
        fs::write(folder.path(name), text).unwrap();
    }
    folder
}

/// The output of a run that succeeds. Hints and warnings are no part of the promise.
/// `args` are separated by spaces, and `␣` is a space inside one.
#[track_caller]
fn output(folder: &Folder, args: &str, stdin: impl AsRef<[u8]>) -> String {
    let mut command = folder.command(BINARY);
    command.args(args.split(' ').map(|arg| arg.replace('␣', " ")));
    let outcome = Outcome::of(command, stdin.as_ref());
    assert_eq!(outcome.code, Some(0), "{args}: {outcome:?}");
    outcome.stdout
}

#[test]
fn each_command_takes_its_shared_flags() {
    let folder = samples();
    let starts = |args: String, want: &str| {
        let text = output(&folder, &args, "");
        assert!(text.starts_with(want), "{args}: {text}");
    };
    let (log, links) =
        ("access.log --log-format %h␣%l␣%u␣%t␣\"%r\"", "documents.jsonl.zst --links");
    let mut inputs = vec![log.to_owned(), links.to_owned()];
    inputs.extend(INPUT_FLAGS.iter().map(|flag| format!("links.csv {flag}")));
    for input in &inputs {
        starts(format!("offsets {input}"), "offset\tscheme_end\t");
        starts(format!("fields -f host,path {input}"), "host\tpath\n");
        starts(format!("params {input}"), "line\tkey\tvalue\n");
        starts(format!("count -f host {input}"), "count\thost\n");
        starts(format!("summary --json {input}"), "{");
        starts(format!("bench --json --kernel scalar {input}"), "{");
        assert_ne!(output(&folder, &format!("filter {input}"), ""), "");
        // Found links cannot be edited.
        if input != links {
            assert_ne!(output(&folder, &format!("edit --sort-params {input}"), ""), "");
        }
    }
    for flag in [REWRITE_FLAGS, &["--redact k"]].concat() {
        starts(format!("fields -f host,path links.csv {flag}"), "host\tpath\n");
        starts(format!("params links.csv {flag}"), "line\tkey\tvalue\n");
        starts(format!("count -f host links.csv {flag}"), "count\thost\n");
    }
    for flag in REWRITE_FLAGS {
        starts(format!("filter -w host links.csv {flag}"), "page,url,text\n");
    }
    for flag in EARLIER_INPUT_FLAGS.split(',') {
        starts(format!("summary --json links.csv {flag}"), "{");
    }
    for flag in EARLIER_INPUT_FLAGS.split(',').chain(EARLIER_JOB_FLAGS.split(',')) {
        starts(format!("edit --sort-params links.csv {flag}"), "page,url,text\n");
    }
    starts("edit --sort-params links.csv --keep *".into(), "page,url,text\n");
    starts("edit --sort-params links.csv --no-header".into(), "https://");
    assert!(output(&folder, "explain http://0x7f.1 --as browser", "").contains("127.0.0.1"));
}

#[test]
fn fields_keep_their_names_and_values() {
    let folder = samples();
    let url = "HTTPS://www.Example.co.uk:443/user/42?utm_source=a&z=1&b=2#top";
    let addresses = "127.0.0.1\n10.0.0.1\n169.254.0.1\n8.8.8.8\n240.0.0.1\na.com";
    for (field, urls, want) in [
        ("domain_label", url, "example"),
        ("ip_scope", addresses, "loopback\nprivate\nlink-local\npublic\nreserved\n"),
        ("route", url, "/user/:id"),
        ("rewritten", url, url),
        ("origin", url, "https://www.example.co.uk"),
        ("canonical", url, "example.co.uk/user/42?b=2&z=1"),
        ("page:domain", "page,url\nhttp://www.a.com/,/b", "a.com"),
        ("page:param:q", "page,url\nhttp://a.com/?q=1,/b", "1"),
        ("input_path", "url,path\n/a,b", "b"),
    ] {
        let got = output(&folder, &format!("fields --header -f {field}"), urls);
        assert_eq!(got, format!("{field}\n{want}\n"));
    }
}

#[test]
fn each_rewrite_keeps_its_meaning_and_spellings() {
    let folder = samples();
    for (flags, url, want) in [
        ("--refang", "hxxp[:]//a[.]b(.)c[dot]com/", "http://a.b.c.com/"),
        ("--default-scheme ftp", "a.com/b", "ftp://a.com/b"),
        ("--default-scheme=ftp", "//a.com/b", "ftp://a.com/b"),
        ("--as browser", "HTTP://0x7f.1:80\\a", "http://127.0.0.1/a"),
        ("--as=browser --base http://a.com/b/", "..\\c", "http://a.com/c"),
        ("--unwrap", "https://l.facebook.com/l.php?u=http%3A%2F%2Fa.com%2F", "http://a.com/"),
        ("--drop-tracking", "/?utm_source=1&gclid=2&fbclid=3&a", "/?a"),
        ("--drop-param z,key", URL, "http://u:p@a.com:81/b?gclid=2#f"),
        ("--drop-param z --drop-param=k*", URL, "http://u:p@a.com:81/b?gclid=2#f"),
        ("--drop-param @keys", URL, "http://u:p@a.com:81/b?gclid=2#f"),
        ("--redact z,key", "/?z=1&a=2#Key=3", "/?z=REDACTED&a=2#Key=REDACTED"),
        ("--redact z --redact=k*", "/?z=1&a=2#Key=3", "/?z=REDACTED&a=2#Key=REDACTED"),
        ("--redact @keys", "/?z=1&a=2#Key=3", "/?z=REDACTED&a=2#Key=REDACTED"),
        ("--redact=", "http://u:p@a.com/?z=1", "http://u:REDACTED@a.com/?z=1"),
        ("--sort-params", "/?b=2&a&b=1", "/?a&b=2&b=1"),
        (
            "--set scheme=ftp --set=userinfo=v --set host=b.org --set port=2",
            "http://a.com/",
            "ftp://v@b.org:2/",
        ),
        ("--set path=c --set query=d=1,2 --set fragment=e", URL, "http://u:p@a.com:81/c?d=1,2#e"),
        ("--drop userinfo,port --drop=query --drop fragment", URL, "http://a.com/b"),
        ("--drop scheme,path", "http://a.com/b?c", "//a.com?c"),
        ("--drop scheme,host", "http://a.com/b?c", "/b?c"),
    ] {
        for command in ["edit", "fields -f rewritten --to lines"] {
            let args = format!("{command} {flags}");
            assert_eq!(output(&folder, &args, format!("{url}\n")), format!("{want}\n"), "{args}");
        }
    }
    let record = output(&folder, "edit --drop query", "{\"n\": 1.50, \"url\": \"/a?b\"}\n");
    assert_eq!(record, "{\"n\": 1.50, \"url\": \"/a\"}\n");
    folder.run("filter --redact k", URL).ends(2, "");
    folder.run("offsets --refang", URL).ends(2, "");
}

#[test]
fn columns_of_the_input_stand_for_fields() {
    let folder = samples();
    let sums = "count\ttld\tsum:n\tsum:m\n2\tcom\t3\t16\n1\torg\t4\t9\n";
    let distinct = "count\ttld\tdistinct:path\tdistinct:m\n2\tcom\t2\t1\n1\torg\t1\t1\n";
    for (args, want) in [
        ("fields -f *,tld -w n=4", "url\tn\tm\ttld\nhttp://b.org/y\t4\t9\torg\n"),
        ("fields -f tld --keep * -w n=4", "tld\turl\tn\tm\norg\thttp://b.org/y\t4\t9\n"),
        (
            "filter --keep * --to jsonl -w n=4",
            "{\"url\":\"http://b.org/y\",\"n\":\"4\",\"m\":\"9\"}\n",
        ),
        ("params -f n", "n\tline\tkey\tvalue\n1\t2\tk\tv\n"),
        ("count -f m", "count\tm\n2\t8\n1\t9\n"),
        ("count -f tld --sum n,m", sums),
        ("count -f tld --sum n --sum=m", sums),
        ("count -f tld --distinct path,m", distinct),
        ("count -f tld --distinct path --distinct=m", distinct),
        ("fields --template -{n}␣{{{param:k}}}", "-1 {v}\n-2 {}\n-4 {}\n"),
        ("fields --template={tld} --to csv -u", "text\ncom\norg\n"),
        ("fields -f n -w n<2", "1\n"),
        ("fields -f n -w n<=2", "1\n2\n"),
        ("fields -f n -w n>2", "4\n"),
        ("fields -f n -w n>=2", "2\n4\n"),
        ("fields -f n --where=n␣>␣1.5 -wm!=9", "2\n"),
        ("fields -f n -w m~^8 -w n!~1", "2\n"),
    ] {
        assert_eq!(output(&folder, args, TABLE), want, "{args}");
    }
}

#[test]
fn limits_keep_their_meaning_and_spellings() {
    let folder = samples();
    let lines: Vec<&str> = TABLE.split_inclusive('\n').collect();
    for (flags, rows) in [
        ("--unique-by host", &[1, 3][..]),
        ("--unique-by m,path", &[1, 2, 3]),
        ("--unique-by path --unique-by=m", &[1]),
        ("--max-per scheme=2", &[1, 2]),
        ("--max-per m,path=1", &[1, 2, 3]),
        ("--max-per host=1 --max-per=scheme=1", &[1]),
        ("--max-per scheme=2 --unique-by host", &[1, 3]),
    ] {
        let want: String = [0].iter().chain(rows).map(|&row| lines[row]).collect();
        for command in ["fields -f * --to csv", "filter", "edit --sort-params"] {
            let args = format!("{command} {flags}");
            assert_eq!(output(&folder, &args, TABLE), want, "{args}");
        }
    }
}

#[test]
fn sites_keep_their_spellings() {
    let folder = samples();
    let urls = "www.a.com\n192.0.2.7\n";
    for (site, passed, dropped) in [
        ("@hosts", "www.a.com\n", "192.0.2.7\n"),
        ("@rules", "www.a.com\n", "192.0.2.7\n"),
        ("@sites.csv", "www.a.com\n", "192.0.2.7\n"),
        ("https://a.com/", "www.a.com\n", "192.0.2.7\n"),
        ("*.a.com", "www.a.com\n", "192.0.2.7\n"),
        ("192.0.2.1-192.0.2.9", "192.0.2.7\n", "www.a.com\n"),
        ("a.com,192.0.2.0/24", urls, ""),
    ] {
        assert_eq!(output(&folder, &format!("filter --site {site}"), urls), passed, "{site}");
        assert_eq!(output(&folder, &format!("filter --not-site={site}"), urls), dropped, "{site}");
    }
}

#[test]
fn each_input_format_is_read_with_its_columns() {
    let folder = samples();
    let zeek = "#separator \\x09\n#fields\tts\tid.orig_h\thost\turi\tresponse_body_len\tstatus_code\n\
        1.5\t192.0.2.1\ta.com\t/b\t7\t200\n";
    let arc = "filedesc://a.arc 0.0.0.0 20260101000000 text/plain 0\n\n\
        http://a.com/b 192.0.2.1 20260101000000 text/html 44\n\
        HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n\n";
    let s3 = "o b [02/Jan/2026:03:04:05 +0000] 192.0.2.1 - 3E REST.GET.OBJECT b \"GET /b HTTP/1.1\" \
        200 - 7 7 1 1 \"-\" \"curl\" -\n";
    let warc = "WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: http://a.com/b\r\n\
        WARC-Date: 2026-01-01T00:00:00Z\r\nContent-Length: 58\r\n\r\n\
        HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<img src=/cde>\r\n\r\n";
    let caddy = r#"{"request": {"host": "a.com", "uri": "/b", "remote_ip": "192.0.2.1", "headers": {"Referer": ["/r"]}}, "status": 200}"#;
    let page = "<html><a href=http://a.com/b rel=next>More</a>";
    for (flags, text, columns, want) in [
        ("hosts", "0.0.0.0 a.com\n", "url,address,name", "a.com,0.0.0.0,a.com"),
        ("adblock", "||a.com^\n", "url", "a.com"),
        (
            "arc",
            arc,
            "url,ip,timestamp,mime,status,length",
            "http://a.com/b,192.0.2.1,20260101000000,text/html,200,44",
        ),
        ("json", r#"[{"url": "/b", "n": 1}]"#, "url,n", "/b,1"),
        ("json", r#"["/b"]"#, "url", "/b"),
        ("json", r#"[["n", "original"], [1, "/b"]]"#, "url,n", "/b,1"),
        ("json", r#"{"log": {"entries": [{"request": {"url": "/b"}}]}}"#, "url", "/b"),
        ("jsonl", caddy, "url,referrer,status,client", "http://a.com/b,/r,200,192.0.2.1"),
        ("log", "x \"GET /b HTTP/1.1\" y\n", "url,method,target,protocol", "/b,GET,/b,HTTP/1.1"),
        (
            "log",
            s3,
            "url,client,time,status,bytes",
            "/b,192.0.2.1,02/Jan/2026:03:04:05 +0000,200,7",
        ),
        (
            "log --log-format $status|$request_uri|$request_time",
            "200|/b|0.5\n",
            "url,status,request_time",
            "/b,200,0.5",
        ),
        (
            "log --log-format -%h␣%U%q␣%>s␣%D␣%{X-Id}i",
            "-192.0.2.1 /b?c 200 5 d\n",
            "url,client,status,D,X-Id",
            "/b?c,192.0.2.1,200,5,d",
        ),
        (
            "auto --log-format=log_format␣main␣'$status␣$request_uri';",
            "200 /b\n",
            "url,status",
            "/b,200",
        ),
        ("words --keep 1", "  12 http://a.com/b\n", "url", "http://a.com/b,12"),
        ("zeek", zeek, "url,time,client,status,bytes", "http://a.com/b,1.5,192.0.2.1,200,7"),
        ("text", "See http://a.com/b now.\n", "url", "http://a.com/b"),
        ("html", page, "url,page,tag,rel,anchor", "http://a.com/b,,a,next,More"),
        (
            "sitemap",
            "<urlset><url><loc>http://a.com/b</loc></url></urlset>",
            "url,tag",
            "http://a.com/b,loc",
        ),
        (
            "warc",
            warc,
            "url,timestamp,status,mime",
            "http://a.com/b,2026-01-01T00:00:00Z,200,text/html",
        ),
        ("warc --links", warc, "url,resolved,page,tag", "/cde,http://a.com/cde,http://a.com/b,img"),
        (
            "csv --links --column note",
            "url,note\n/p,see http://a.com/b\n",
            "url,page",
            "http://a.com/b,/p",
        ),
        ("tsv --unescape", "url\tn\n/a\\\\b\t1\n", "url", "/a\\b"),
    ] {
        let args = format!("fields --strict --to csv --no-header -f {columns} --from {flags}");
        assert_eq!(output(&folder, &args, text), format!("{want}\n"), "{args}");
    }
    assert_eq!(output(&folder, "fields -f path --encoding windows-1252", b"/\x80\n"), "/€\n");
    assert_eq!(output(&folder, "fields -f path --encoding shift_jis", b"/\x82\xa0\n"), "/あ\n");
}

#[test]
fn directories_and_patterns_are_read_and_written() {
    let folder = samples();
    for input in ["in", "in/*.csv", "**/[ab].csv"] {
        assert_eq!(output(&folder, &format!("fields -f host {input}"), ""), "a.com\nb.org\n");
    }
    output(&folder, "fields -f n,host in -o out/", "");
    for (name, want) in [("out/a.csv", "n,host\n1,a.com\n"), ("out/b.csv", "n,host\n2,b.org\n")] {
        assert_eq!(fs::read_to_string(folder.path(name)).unwrap(), want);
    }
}

#[test]
fn the_summary_keeps_its_members() {
    let folder = samples();
    let top = |value: &str, count: u64| {
        let top = serde_json::json!([{"value": value, "count": count}]);
        serde_json::json!({"estimated": false, "max_error": 0, "total": count, "top": top})
    };
    let want = serde_json::json!({
        "format": "csv", "url_column": "url", "columns": ["url", "n"], "other_formats": [],
        "rows": 2, "null": 1, "malformed": 0, "invalid": 0, "escaped": 1,
        "lengths": {
            "min": 24, "median": 24, "mean": 24.0, "p99": 24, "max": 24,
            "histogram": [{"from": 16, "to": 31, "count": 1}],
        },
        "schemes": top("http", 1), "domains": top("a.com", 1),
        "extensions": top("pdf", 1), "query_keys": top("k", 1),
    });
    let table = "url,n\nhttp://a.com/b.pdf?k=%41,1\n,2\n";
    let got: serde_json::Value = output(&folder, "summary --json", table).parse().unwrap();
    for (key, value) in want.as_object().unwrap() {
        assert_eq!(&got[key], value, "{key}");
    }
    assert!(output(&folder, "summary", table).contains("a.com"));
}

#[test]
fn the_new_commands_have_help_and_heed_the_variable() {
    let folder = samples();
    for (name, flag) in [("edit", "--refang"), ("summary", "--json")] {
        for args in [format!("{name} -h"), format!("{name} --help"), format!("help {name}")] {
            assert!(output(&folder, &args, "").contains("Usage:"), "{args}");
        }
        for (kernel, code) in [("scalar", 0), ("", 0), ("unheard-of", 2)] {
            let mut command = folder.command(BINARY);
            command.env("URLSLICE_KERNEL", kernel).args([name, flag, "urls.txt"]);
            Outcome::of(command, b"").ends(code, "");
        }
    }
}
