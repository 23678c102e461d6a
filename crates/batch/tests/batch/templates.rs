use std::path::Path;

use urlslice_batch::{Input, Reader};

use crate::{cells, cells_and_malformed, collect, refusal};

const COMBINED: &str = r#"%h %l %u %t "%r" %>s %b "%{Referer}i" "%{User-Agent}i""#;

fn by(template: &str) -> Reader {
    Reader::new().log_format(template).unwrap()
}

#[track_caller]
fn row(template: &str, keep: &str, line: &str) -> String {
    cells(&by(template).keep(keep.split_whitespace()), "input", line).concat()
}

#[test]
fn a_template_is_taken_as_it_stands_in_the_configuration() {
    let line = r#"192.0.2.1 - Kim Lee [02/Jan/2026:03:04:05 +0000] "GET /a?\"b\" HTTP/1.1" 200 5 "-" "a b" 17"#;
    let escaped = COMBINED.replace('"', "\\\"");
    let halves = "'$remote_addr - $remote_user [$time_local] \"$request\" '\n   \
                  '$status ${body_bytes_sent} \"$http_referer\" \"$http_user_agent\"'";
    for template in [
        COMBINED,
        &escaped,
        &format!("\"{escaped}\""),
        &format!("\"{escaped}\" combined"),
        &format!("LogFormat \"{escaped}\" combined"),
        &format!("CustomLog \"logs/access.log\" \"{escaped}\""),
        halves,
        &format!("log_format main {};", halves.replace('\n', " # the client's $request\n")),
        &format!("log_format main escape=default {halves};"),
    ] {
        let want = "/a?\"b\"|192.0.2.1|Kim Lee|02/Jan/2026:03:04:05 +0000|a b";
        assert_eq!(row(template, "client user time agent", line), want, "{template}");
    }
    assert_eq!(row(r#""$request" "$status""#, "status", r#""GET / HTTP/1.1" "200""#), "/|200");
}

#[test]
fn columns_have_their_common_name_or_their_variable() {
    let nginx = "$http_x_forwarded_for|$remote_addr|$request_uri|$request_time|$host";
    let keep = "client remote_addr http_x_forwarded_for request_time";
    assert_eq!(row(nginx, keep, "a, b|c|/x|0.1|h"), "/x|c|c|a, b|0.1");
    assert_eq!(row("%U %s %>s", "status", "/x 302 200"), "/x|200");
    let apache = r#"%v:%p\t%{X-Id}i\t%D\t%r 100%%"#;
    assert_eq!(row(apache, "vhost p x-id D", "h:80\t7\t9\tGET /x HTTP/1.1 100%"), "/x|h|80|7|9");
}

#[test]
fn a_field_may_hold_its_own_separator() {
    for (template, line, want) in [
        ("$time_local $request_uri $status", "02/Jan/2026:03:04:05 +0000 /a 200", "/a|200"),
        ("%{%d %b %T}t:%U:%s", "02 Jan 03:04:05:/a:200", "/a|200"),
        ("$request $status", "GET /a HTTP/1.1 200", "/a|200"),
        ("$request $status", "GET /a b HTTP/1.1 200", "/a b|200"),
        ("$request $status", " 400", "~|400"),
        ("\"%m %U%q %H\" %s", "\"GET /a b?x=1 HTTP/1.1\" 200", "/a b?x=1|200"),
        ("%U %q %s", "/a b ?x=1 200", "/a b?x=1|200"),
        ("%U %q %s", "/a b  200", "/a b|200"),
        ("$request_uri,$status", "/a?x=1,2,200", "/a?x=1,2|200"),
        ("$request_uri $sent_http_content_type $status", "/a text/html; charset=x 200", "/a|200"),
        ("$http_x_forwarded_for $request_uri $status", "192.0.2.1, 192.0.2.2 /a 200", "/a|200"),
        ("$upstream_addr $request_uri $status", "a:80, b:80 : c:80 /a 200", "/a|200"),
        ("$remote_addr:$remote_port $request_uri $status", "2001:db8::1:500 /a 200", "/a|200"),
        ("$http_user_agent $request_uri $status", "Mozilla/5.0 (X11; Linux) /a 200", "/a|200"),
        ("$http_user_agent $status \"$request\"", "a b c 200 \"GET /a b HTTP/1.1\"", "/a b|200"),
        ("{\"u\":\"$request_uri\",\"s\":$status}", r#"{"u":"/a\"b","s":200}"#, "/a\"b|200"),
    ] {
        assert_eq!(row(template, "status", line), want, "{template}");
    }
}

#[test]
fn a_target_may_come_in_pieces() {
    for (template, line, want) in [
        ("%V%U%q %s", "h/a#b?x=1 200", "/a%23b?x=1|h"),
        ("%V%U%q %s", "h/a 200", "/a|h"),
        ("$scheme://$host$request_uri", "https://h/a?x=1", "/a?x=1|h"),
        ("$host \"$uri$is_args$args\"", "h \"/caf\\xC3\\xA9 1%?x=1\"", "/café 1%25?x=1|h"),
        ("$args $uri $host", "x=1 /a h", "/a?x=1|h"),
        ("$args $uri $host", "- /a h", "/a|h"),
    ] {
        assert_eq!(row(template, "vhost", line), want, "{template}");
    }
}

#[test]
fn what_has_no_certain_place_is_not_offered() {
    let template = "$http_user_agent $bytes_sent $http_cookie $request_uri $msec$pid $status";
    let line = "a b 5 c=1; d=2 /a 1.57 200";
    assert_eq!(row(template, "status", line), "/a|200");
    for column in ["agent", "bytes", "msec"] {
        assert!(refusal(&by(template).keep([column]), "t", line).contains("there is no column"));
    }
    for template in ["combined", "$status", "$http_user_agent $request_uri $http_cookie"] {
        assert!(Reader::new().log_format(template).is_err(), "{template}");
    }
}

#[test]
fn a_line_of_another_template_is_malformed() {
    let reader = by("$status $request_uri $bytes_sent");
    let (rows, malformed) = cells_and_malformed(&reader, "200 /a 5\nGET /a 5\n200 5 /a\n200 /cu");
    assert_eq!((rows.concat(), malformed), ("/a~~~".into(), 3));
    assert!(refusal(&by(COMBINED), "t", "/a\n/b\n").contains("all 2 records are malformed"));
}

#[test]
fn a_template_reaches_into_the_lines_of_docker() {
    assert_eq!(
        row("$status|$request_uri", "status stream", r#"{"log":"200|/a\n","stream":"out"}"#),
        "/a|200|out"
    );
}

#[test]
fn the_real_access_log_reads_alike_by_its_template() {
    let Some(data) = urlslice_datasets::data_dir("a template on the real log") else { return };
    let read = |reader: Reader, path: &Path| {
        let reader = reader.keep(["client", "time", "status", "referrer"]);
        let (rows, malformed) = collect(&reader, [Input::path(path)]);
        (rows, malformed.unwrap())
    };
    let log = data.join("logs/apache-combined-10k.log");
    assert!(read(by(COMBINED), &log) == read(Reader::new(), &log));
}
