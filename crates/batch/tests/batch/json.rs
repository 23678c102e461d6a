use urlslice_batch::{Format, Reader};

use crate::{cells, cells_and_malformed, hints, keeping, read_as, refusal, summary, urls};

const URL: &str = "https://a.example/x?y=1";

#[test]
fn the_json_log_of_each_server_gives_url_referrer_and_status() {
    for record in [
        r#"{"request": {"host": "a.example", "uri": "/x?y=1", "headers": {"Referer": ["R"]}, "tls": {}}, "status": 404}"#,
        r#"{"RequestAddr": "a.example", "RequestHost": "a.example", "RequestPort": "-", "RequestPath": "/x?y=1", "RequestScheme": "https", "request_Referer": "R", "DownstreamStatus": 404}"#,
        r#"{"ClientRequestHost": "a.example", "ClientRequestPath": "/x", "ClientRequestURI": "/x?y=1", "ClientRequestScheme": "https", "ClientRequestReferer": "R", "EdgeResponseStatus": 404}"#,
        r#"{"ClientRequestHost": "a.example", "ClientRequestPath": "/x", "ClientRequestQuery": "?y=1", "ClientRequestScheme": "https", "ClientRequestReferer": "R", "EdgeResponseStatus": 404}"#,
        r#"{"cs(Host)": "d1.example.net", "x-host-header": "a.example", "cs-uri-stem": "/x", "cs-uri-query": "y%3D1", "cs-protocol": "https", "cs(Referer)": "%52", "sc-status": "404"}"#,
        r#"{"httpRequest": {"requestUrl": "https://a.example/x?y=1", "referer": "R", "status": 404}}"#,
        r#"{"url": {"scheme": "https", "domain": "a.example", "port": 443, "original": "/x?y=1", "path": "/x", "query": "y=1"}, "http": {"request": {"referrer": "R"}, "response": {"status_code": 404}}}"#,
        r#"{"url.full": "https://a.example/x?y=1", "http.request.referrer": "R", "http.response.status_code": 404}"#,
        r#"{"scheme": "https", "host": "a.example", "request": "GET /x?y=1 HTTP/1.1", "http_referrer": "R", "status": 404}"#,
        r#"{"scheme": "https", "host": "a.example", "uri": "/x", "args": "y=1", "http_referer": "R", "status": 404}"#,
        r#"{"scheme": "https", "host": "a.example", "request_uri": "/x?y=1", "http_referer": "R", "status": 404}"#,
    ] {
        let text = format!("{{\"msg\": \"starting\"}}\n{record}\n");
        assert_eq!(keeping("referrer status", &text), ["~", &format!("{URL}|R|404")], "{record}");
        assert_eq!(cells(&Reader::new().column("referrer"), "t", text), ["~", "R"]);
        assert_eq!(urls(format!("[{record},\n{record}]")), [URL; 2]);
    }
}

#[test]
fn a_json_log_names_its_client() {
    for record in [
        r#"{"request": {"remote_ip": "::2", "client_ip": "::1", "host": "a", "uri": "/x?y"}}"#,
        r#"{"ClientIP": "::1", "ClientRequestHost": "a", "ClientRequestURI": "/x?y"}"#,
        r#"{"remote_addr": "::1", "vhost": "a", "path": "/x", "request_query": "y"}"#,
        r#"{"src_ip": "::1", "http": {"hostname": "a", "url": "/x?y"}}"#,
    ] {
        assert_eq!(keeping("client", record), ["http://a/x?y|::1"], "{record}");
    }
}

#[test]
fn a_joined_url_is_http_unless_told_and_yields_to_a_member_url() {
    let caddy = r#"{"request": {"host": "a.example:8080", "uri": "//x"}}"#;
    let text = format!("{caddy}\n{{\"url\": \"{URL}\"}}\n{caddy}\n{}\n", &caddy[..50]);
    let (rows, malformed) = cells_and_malformed(&Reader::new(), &text);
    let joined = "http://a.example:8080//x";
    assert_eq!((rows, malformed), ([joined, URL, joined, "~"].map(String::from).into(), 1));
    let column = summary(&Reader::new(), "t", text).descriptions.remove(0).url_column;
    assert_eq!(column.unwrap(), "request.host+request.uri");
    assert_eq!(urls(r#"{"host": "a.example", "uri": "/x"}"#), ["http://a.example/x"]);
    assert_eq!(urls(r#"{"path": "/etc/passwd"}"#), ["~"]);
}

#[test]
fn a_log_inside_json_has_the_columns_of_both() {
    let line = r#"192.0.2.1 - - [02/Jan/2026:03:04:05 +0000] \"GET /a HTTP/1.1\" 200 5 \"http://r/\" \"-\""#;
    for key in ["log", "message", "MESSAGE"] {
        let text = format!(
            "{{\"{key}\": \"ready\\n\", \"time\": 1}}\n{{\"{key}\": \"{line}\\n\", \"time\": 2}}\n"
        );
        assert_eq!(keeping("status referrer time", text), ["~|1", "/a|200|http://r/|2"]);
    }
}

#[test]
fn paths_take_indexes() {
    let text = r#"{"a": [{"b": "x"}, {"b": ["y", "z"]}], "c": {"0": "w"}}"#;
    assert_eq!(
        cells(&Reader::new().column("a.1.b.1").keep(["a.0.b", "a.2", "c.0"]), "t", text),
        ["z|x|w"]
    );
}

#[test]
fn every_kind_of_document_gives_its_urls() {
    let pages = format!("[{}{{}}]", r#"{"title": "http://decoy/", "entries": [1]},"#.repeat(3));
    for text in [
        r#"[{"url": "a]"}, {"x": {"url": "no"}, "url": "b\""}]"#,
        "[\r\n  {\r\n    \"url\": \"a]\"\r\n  },\r\n  {\"url\": \"b\\\"\"}\r\n]\r\n",
        "[{\"url\": \"a]\"}]\n[]\n[{\"url\": \"b\\\"\"}]",
        "{\n  \"url\": \"a]\"\n}\n{\n  \"url\": \"b\\\"\"\n}\n",
        "{ \"url\": \"a]\",\n  \"n\": 1 }\n{ \"url\": \"b\\\"\" }\n",
        r#"["a]", "b\""]"#,
        "[[\"urlkey\", \"original\"],\n[\"k\", \"a]\"],\n[\"k\", \"b\\\"\"],\n[]]",
        "[\"id\", \"url\"]\n[1, \"a]\"]\n[2, \"b\\\"\"]\n",
    ] {
        assert_eq!(urls(text), ["a]", "b\""], "{text}");
        assert_eq!(summary(&Reader::new(), "t", text).descriptions[0].format, Format::Json);
    }
    let entry = format!(r#"{{"request": {{"url": "{URL}"}}, "response": {{"status": 200}}}}"#);
    let har = format!(
        r#"{{"log":{{"version":"1.2","pages":{pages},"entries":[{entry},{entry}],"x":["no"]}}}}"#
    );
    assert_eq!(urls(har.replace("version", "_tool")), [URL; 2]);
    assert_eq!(keeping("status", har), [&*format!("{URL}|200"); 2]);
    assert_eq!(keeping("1", format!("[[\"k\", \"{URL}\"]]")), [format!("{URL}|k")]);
    assert_eq!(urls("[]"), [""; 0]);
    assert_eq!(urls(r#"["a remark", {"input": "/a"}, {"input": "/b"}]"#), ["~"; 3]);
    assert_eq!(urls("[::1]\n[::2]:80\n"), ["[::1]", "[::2]:80"]);
}

#[test]
fn records_of_a_document_know_their_line_and_offset() {
    let (rows, malformed) =
        read_as(&Reader::new(), "t", "[\n\"a\", null,\n 5, {\"url\":\n\"b\"},\n{url}]");
    let rows: Vec<_> = rows.iter().map(|row| (row.line, row.offset, &*row.cells)).collect();
    let want =
        [(2, Some(3), "a"), (2, None, "~"), (3, None, "~"), (3, Some(26), "b"), (5, None, "~")];
    assert_eq!((&rows[..], malformed), (&want[..], Ok(2)));
}

#[test]
fn a_broken_document_is_an_error_after_its_good_records() {
    for (end, want) in [
        ("{\"url\": \"b", "line 2: the JSON document is cut short"),
        ("{\"url\": \"b\"}", "line 2: the JSON document is cut short"),
        ("{\"url\": \"b\",\n{\"url\": \"c\"}]", "line 3: this bracket closes none"),
        ("{\"url\": \"b},\n{\"url\": \"c\"}]", "line 2: a JSON string is not closed"),
        ("]\nhttp://b/", "line 3: more follows the JSON document"),
        (
            "{\"url\": \"0123456789012345678901234567890123456789\"}]",
            "line 2: the record is longer",
        ),
    ] {
        let reader = Reader::new().max_line_bytes(40);
        let (rows, outcome) = read_as(&reader, "t", format!("[{{\"url\": \"a\"}},\n{end}"));
        assert!(
            rows[0].cells == "a" && outcome.as_ref().unwrap_err().contains(want),
            "{outcome:?}"
        );
    }
}

#[test]
fn a_missing_key_is_answered_with_those_that_are_there() {
    let text = "{\"id\": 1, \"page\": {\"link\": \"a\", \"n\": null}}\n{\"id\": 2, \"x\": 0}\n";
    let keys = "(they have id, page.link, page.n, x)";
    let want = format!("no record has a URL {keys}; `column` names where it is");
    assert_eq!(hints(&Reader::new(), "t", text), [want]);
    let reader = Reader::new().column("page.link").keep(["x", "page.n", "size"]);
    assert_eq!(hints(&reader, "t", text), [format!("no record has 'size' {keys}")]);
}

#[test]
fn an_envelope_that_its_end_disproves_is_refused() {
    let start = format!(r#"{{"items": [{}null]"#, r#"{"url": "http://a.example/"},"#.repeat(3000));
    for end in ["}\n{\"n\": 1}", r#", "url": "/b"}"#, r#", "more": [{"url": "/b"}]}"#] {
        let cause = refusal(&Reader::new(), "in", start.clone() + end);
        assert!(cause.contains("name the format jsonl"), "{cause}");
    }
    assert_eq!(urls(start + r#", "next": {"url": "/b"}, "tags": ["url"]}"#).len(), 3001);
}
