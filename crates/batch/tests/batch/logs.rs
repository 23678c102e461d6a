use std::ops::ControlFlow;

use urlslice_batch::{Block, Format, Input, Reader};

use crate::{cells, cells_and_malformed, keeping, refusal, summary, urls};

const REQUEST: &str = r#"[02/Jan/2026:03:04:05 +0000] "GET /a HTTP/1.1""#;

#[test]
fn no_column_before_the_request_is_filled_from_its_neighbour() {
    for (start, want) in [
        ("192.0.2.1 - kim", "~|192.0.2.1|~|kim"),
        ("192.0.2.1 id kim", "~|192.0.2.1|id|kim"),
        ("pc.example.org - Kim Lee", "~|pc.example.org|~|Kim Lee"),
        ("2001:db8::1 - -", "~|2001:db8::1|~|~"),
        ("shop.example.com 192.0.2.1 - kim", "shop.example.com|192.0.2.1|~|kim"),
        ("shop.example.com:443 2001:db8::1 - -", "shop.example.com:443|2001:db8::1|~|~"),
        ("198.51.100.1:80 192.0.2.1 - -", "198.51.100.1:80|192.0.2.1|~|~"),
        ("203.0.113.9, 198.51.100.1 - kim", "~|203.0.113.9, 198.51.100.1|~|kim"),
        ("a.example 203.0.113.9, 198.51.100.1 - -", "a.example|203.0.113.9, 198.51.100.1|~|~"),
        ("203.0.113.9, 198.51.100.1 192.0.2.1 - -", "~|203.0.113.9, 198.51.100.1|~|~"),
        ("192.0.2.1 - [192.0.2.1] - -", "~|192.0.2.1|~|~"),
        ("Jan  2 03:04:05 web1 nginx[7]: 192.0.2.1 - kim", "~|192.0.2.1|~|kim"),
        ("Jan  2 03:04:05 web1.example.com 192.0.2.1 - -", "~|192.0.2.1|~|~"),
        ("web1 nginx: a.example 192.0.2.1 - -", "a.example|192.0.2.1|~|~"),
        ("web_1  | 192.0.2.1 - -", "~|192.0.2.1|~|~"),
        ("2026-01-02T03:04:05Z stdout F 192.0.2.1 - kim", "~|192.0.2.1|~|kim"),
        ("192.0.2.1 kim", "~|192.0.2.1|~|~"),
        ("a.example 192.0.2.1 kim", "~|192.0.2.1|~|~"),
    ] {
        let line = format!("{start} {REQUEST} 200 5\n");
        let one = |name| keeping(name, &line)[0].strip_prefix("/a|").unwrap_or("~").to_owned();
        assert_eq!(["vhost", "client", "ident", "user"].map(one).join("|"), want, "{start}");
    }
}

#[test]
fn no_column_after_the_request_is_filled_from_its_neighbour() {
    let line = |end: &str| format!("192.0.2.1 - - {REQUEST} {end}\n");
    assert_eq!(keeping("status bytes", line("0.003 200 5")), ["/a"]);
    assert_eq!(keeping("status bytes referrer", line(r#"200 HIT "http://r/""#)), ["/a|200"]);
    assert_eq!(keeping("referrer", line(r#"200 5 "no URL" "curl/8""#)), ["/a|no URL"]);
    for end in [
        r#"200 5 "Mozilla/5.0 (X11)""#,
        r#"200 5 "a.example" "http://r.example/" "curl/8""#,
        r#"200 5 "curl/8" "http://r.example/""#,
    ] {
        assert_eq!(keeping("status", line(end)), ["/a|200"]);
        assert!(
            refusal(&Reader::new().column("referrer"), "t", line(end)).contains("`log_format`")
        );
    }
}

const S3: &str = r#"0a1b photos [02/Jan/2026:03:04:05 +0000] 192.0.2.3 - 3E57 REST.GET.OBJECT a.pdf "GET /photos/a.pdf?x=1 HTTP/1.1" 200 - 113 113 7 6 "http://r.example/" "curl/8.5.0 (x)" -"#;

#[test]
fn the_default_logs_of_s3_haproxy_and_envoy_have_their_columns() {
    let want = ["/photos/a.pdf?x=1|192.0.2.3|200|113|http://r.example/"];
    assert_eq!(keeping("client status bytes referrer", S3), want);
    let s3 = format!("{S3} aG9zdA== SigV4 TLS_AES AuthHeader photos.s3.example TLSv1.3 - -\n");
    assert_eq!(
        keeping("vhost operation", &s3),
        ["/photos/a.pdf?x=1|photos.s3.example|REST.GET.OBJECT"]
    );
    let without_request = s3.replace("GET /photos/a.pdf?x=1 HTTP/1.1", "-");
    assert_eq!(keeping("status", s3 + &without_request)[1], "~|200");

    for prefix in ["", "Jan  2 03:04:05 lb haproxy[1]: "] {
        for captures in ["", "{a.example|curl 8} {} "] {
            let line = format!(
                "{prefix}2001:db8::1:33317 [02/Jan/2026:03:04:05.655] fe~ be/s1 10/0/30/69/109 503 \
                 2750 - - ---- 1/1/1/1/0 0/0 {captures}\"GET https://a.example/x HTTP/2.0\"\n"
            );
            let want = ["https://a.example/x|2001:db8::1|503|2750|s1"];
            assert_eq!(keeping("client status bytes server", line), want);
        }
    }

    for details in ["", r#"via_upstream - "-" "#] {
        let line = format!(
            r#"[2026-01-02T03:04:05.310Z] "POST /v1 HTTP/2" 204 UF {details}154 9 226 100 "192.0.2.1" "a b" "cc21" "a.example" "10.0.2.1:80""#
        );
        assert_eq!(keeping("status bytes agent vhost", &line), ["/v1|204|9|a b|a.example"]);
        assert!(refusal(&Reader::new().column("referrer"), "t", line).contains("no column"));
    }
}

#[test]
fn any_line_with_a_quoted_request_gives_its_target_and_no_guessed_column() {
    for line in [
        r#"12:00:00 "ACME Corp" "GET /a b HTTP/1.1" "http://r.example/" 200"#,
        "12:00:00\t\"GET /a b HTTP/1.1\"\thttp://r.example/\t200",
        r#"192.0.2.1 - - [02/Jan/2026:03:04:05 +0000] "a.example" "GET /a b HTTP/1.1" 200"#,
        r#"level=info msg="192.0.2.1 \"GET /a b HTTP/1.1\" 200""#,
        r#"INFO:     127.0.0.1:5000 - "GET /a b HTTP/1.1" 200 OK"#,
    ] {
        assert_eq!(keeping("method protocol", line), ["/a b|GET|HTTP/1.1"]);
        assert!(refusal(&Reader::new().keep(["status"]), "t", line).contains("`log_format`"));
    }
    let text = format!("{S3}\nthe proxy has started\nnew \"GET /b HTTP/1.0\" layout\n{S3}\n");
    let (rows, malformed) = cells_and_malformed(&Reader::new().keep(["status"]), text);
    assert_eq!((&*rows[1], &*rows[2], malformed), ("~", "/b", 1));
}

#[test]
fn requests_are_found_among_many_other_messages() {
    let text = "a worker has started\n".repeat(150) + &format!("192.0.2.1 - - {REQUEST} 200 5\n");
    let (rows, malformed) = cells_and_malformed(&Reader::new().keep(["status", "client"]), text);
    assert_eq!((&*rows[150], malformed), ("/a|200|192.0.2.1", 150));
}

#[test]
fn a_line_with_one_field_more_than_its_known_layout_fills_no_column() {
    let text = format!("{S3}\n{S3}\nextra {S3}\n");
    assert_eq!(keeping("bucket_owner", text)[2], "/photos/a.pdf?x=1");
}

#[test]
fn a_request_may_be_coloured() {
    let line = "::1 - - [02/Jan/2026 03:04:05] \"\x1b[31m\x1b[1mGET /a HTTP/1.1\x1b[0m\" 400 -";
    assert_eq!(keeping("method protocol", line), ["/a|GET|HTTP/1.1"]);
}

#[test]
fn a_table_that_holds_requests_stays_a_table() {
    let row = "\"GET /a HTTP/1.1\",http://a.example/\n";
    assert_eq!(urls(format!("request,url\n{row}")), ["http://a.example/"]);
    assert_eq!(urls(format!("request,page\n{row}")), ["http://a.example/"]);
    let line = format!("192.0.2.1 - - {REQUEST} 200 5").replace('"', "\"\"");
    assert_eq!(urls(format!("url,line\n/b,\"{line}\"\n")), ["/b"]);
    assert_eq!(cells(&Reader::new().column("2"), "t", row.repeat(2))[0], "/a");
    assert_eq!(
        cells(&Reader::new().column("4"), "t", format!("1,2,{row}"))[0],
        "http://a.example/"
    );
}

#[test]
fn load_balancer_columns_go_by_the_names_of_aws_too() {
    let line = r#"h2 2026-01-02T03:04:05.000000Z app/demo/0123 192.0.2.1:2817 198.51.100.1:80 0.0 0.1 0.0 302 - 34 366 "GET https://a.example:443/ HTTP/2.0" "a b" - - arn "Root=1" "a.example" "cert" 0 2026-01-02T03:04:05.000000Z "redirect" "https://b.example/" "-" "-" "-" "-" "-" TID_1"#;
    let url = "https://a.example:443/";
    let want = format!("{url}|192.0.2.1:2817|198.51.100.1:80|302");
    assert_eq!(keeping("client:port target:port elb_status_code", line), [&*want]);
    assert_eq!(keeping("client upstream status", line), [want]);
    let want = format!("{url}|GET {url} HTTP/2.0|https://b.example/|TID_1");
    assert_eq!(keeping("request redirect_url conn_trace_id", line), [want]);
}

#[test]
fn w3c_strings_may_be_quoted() {
    let text = "#Software: IIS Advanced Logging Module\n#Fields:  cs(User-Agent) cs(Host) cs-uri-stem\n\
                \"Mozilla/5.0 (X11; \"\"a\"\" b)\" \"a.example\" /a\n\
                \"a b\"\t\"b.example\"\t/b\n\
                \"open+quote c.example /c\n";
    let want = ["http://a.example/a|Mozilla/5.0 (X11; \"a\" b)", "http://b.example/b|a b"];
    assert_eq!(keeping("agent", text), [want[0], want[1], "http://c.example/c|\"open+quote"]);
}

#[test]
fn a_w3c_row_with_too_many_fields_gives_none_that_may_have_moved() {
    let text = "#Fields: cs-uri-stem cs(User-Agent) sc-status\n/a two words 200\n";
    assert_eq!(keeping("status", text), ["/a"]);
    let text =
        "#Fields: cs-uri-stem cs(User-Agent) cs-host\n/a two words a.example\n/b one a.example\n";
    let (rows, malformed) = cells_and_malformed(&Reader::new(), text);
    assert_eq!((rows.join(" "), malformed), ("~ http://a.example/b".into(), 1));
}

#[test]
fn w3c_urls_come_out_as_they_were_requested() {
    let iis = "#Software: Microsoft Internet Information Services 10.0\n";
    let fields = "#Fields: cs-uri-stem cs-uri-query\n";
    let row = "/c#/100%?.pdf ?x=%41\n";
    assert_eq!(urls([iis, fields, row, fields, row].concat()), ["/c%23/100%25%3F.pdf??x=%41"; 2]);

    let cloudfront = ["#Version: 1.0\n", fields, "/a%2520b\tq=%252F\n"].concat();
    assert_eq!(urls(&cloudfront), ["/a%20b?q=%2F"]);
    assert_eq!(urls(format!("#Software: other\n{cloudfront}")), ["/a%2520b?q=%252F"]);

    let proxy = "#Fields: cs-uri-scheme cs-host cs-uri-port cs-uri-path cs-uri-query\n\
                 https a.example 443 /a ?x=1\nhttp a.example 8080 / -\n";
    assert_eq!(urls(proxy), ["https://a.example/a?x=1", "http://a.example:8080/"]);

    let hostile = "#Fields: cs-protocol cs-host cs-uri-stem\n\
                   HTTP/1.1 a@b/c /d\nhttp a.example *\nhttp a.example http://b.example/\n";
    assert_eq!(urls(hostile), ["http://a%40b%2Fc/d", "*", "http://b.example/"]);
}

#[test]
fn a_whole_w3c_target_gets_its_query_once() {
    let text = "#Fields: cs-uri cs-uri-query\na.example/a x=1\nhttp://a.example/a?x=1 ?x=1\n";
    let want = ["a.example/a?x=1", "http://a.example/a?x=1"];
    assert_eq!(urls(text), want);
    assert_eq!(urls(text.replace('#', "# ").repeat(2)), want.repeat(2));
}

#[test]
fn two_slashes_start_a_host_for_a_proxy_and_a_path_for_a_server() {
    for (field, want) in [("s-action", true), ("s-reason", false)] {
        let text = format!("#Fields: cs-uri {field}\n//a/b x\n");
        let has_host = |block: &Block<'_>| block.urls().flatten().any(|url| url.host().is_some());
        let mut found = Vec::new();
        let keep = |has_host| {
            found.push(has_host);
            ControlFlow::Continue(())
        };
        Reader::new().run([Input::bytes("t", text.as_bytes())], has_host, keep).unwrap();
        assert_eq!(found, [want]);
    }
}

#[test]
fn zeek_gives_the_request_and_not_its_referrer() {
    let text = "#separator \\x09\n#empty_field\t(empty)\n#unset_field\t-\n\
                #fields\tts\thost\turi\treferrer\tstatus_code\n#types\ttime\n\
                1.5\ta.example\t/x\\x09\\\\?y=1\thttp://r.example/\t200\n\
                1.6\t-\t/y\t(empty)\t-\n1.7\ta.example\ta.example:443\t-\t200\n1.8\t-\t-\t-\t400\n\
                #close\t2026\n#fields\turi\thost\treferrer\tstatus_code\n/z\tb.example\t-\t-\n";
    let first = "http://a.example/x\t\\?y=1|http://r.example/|200";
    let want = [first, "/y", "a.example:443|200", "~|400", "http://b.example/z"];
    assert_eq!(keeping("referrer status", text), want);
    assert_eq!(keeping("referrer status", format!("### a remark\n{text}")), want);
    let description = &summary(&Reader::new(), "t", text).descriptions[0];
    assert_eq!(
        (description.format, description.url_column.as_deref()),
        (Format::Zeek, Some("host+uri"))
    );
}
