//! Refanging, unwrapping, the browser's reading, redacting and templates, through a plan.

use urlslice_columns::{Output, OutputFormat, Plan};

use crate::{fields, rows, warnings, write};

/// An empty result means that the URL stays as it is.
#[track_caller]
fn check(plan: &Plan, cases: &[(&str, &str)]) {
    for &(url, want) in cases {
        let want = if want.is_empty() { url } else { want };
        // A list of several, so that changed and unchanged rows share a block.
        let list = format!("http://a.example/\n{url}\n{want}\n");
        let lines = write(plan, &Output::new(OutputFormat::Lines), list);
        assert_eq!(
            String::from_utf8(lines).unwrap(),
            format!("http://a.example/\n{want}\n{want}\n")
        );
    }
}

#[test]
fn refanging_undoes_the_usual_spellings_and_spares_ordinary_urls() {
    check(
        &fields("rewritten").refang(true),
        &[
            ("hXXps[:]//bad(.)example{.}com/a(dot)exe", "https://bad.example.com/a.exe"),
            ("hxxp[s][://]bad[DOT]example[/]a", "https://bad.example/a"),
            ("fxp://kim[@]bad\\.example[:]21", "ftp://kim@bad.example:21"),
            ("192[.]0[[.]]2\\[.]1", "192.0.2.1"),
            ("http://bad.example/a[.]exe", "http://bad.example/a.exe"),
            ("http://[::1]/(.)photo?filter[at]=1&re=a\\.b", ""),
            ("http://hxxp.example/hxxp://", ""),
        ],
    );
}

#[test]
fn a_default_scheme_goes_to_hosts_alone() {
    let plan = fields("rewritten").default_scheme("https").unwrap();
    check(
        &plan,
        &[
            ("b.example:8/a", "https://b.example:8/a"),
            ("//b/a", "https://b/a"),
            ("/a", ""),
            ("tel:1", ""),
        ],
    );
    assert!(fields("url").default_scheme("https://").is_err());
}

#[test]
fn redirectors_are_known_by_their_real_host() {
    const TARGET: &str = "https://b.example/x-y?z=1#top";
    let held = "https%3A%2F%2Fb.example%2Fx-y%3Fz%3D1%23top";
    let wrapped = [
        format!("https://WWW.google.co.uk./url?q=&url={held}"),
        format!("l.facebook.com/l.php?u={held}&h=1"),
        format!("https://eur01.safelinks.protection.outlook.com/?url={held}&data=1"),
        format!(
            "https://www.google.com/url?q=https://l.instagram.com%3Fu%3D{}",
            held.replace('%', "%25")
        ),
        "https://urldefense.proofpoint.com/v2/url?u=https-3A__b.example_x-2Dy-3Fz-3D1-23top&d=1"
            .into(),
        "https://urldefense.com/v3/__https:/b.example/x-y*z=1*top__;PyM!!a$".into(),
        "https://urldefense.com/v3/__https://b.example/x-y?z=**Atop__;MSM!!a$".into(),
        "https://www.bing.com/ck/a?!&&p=1&u=a1aHR0cHM6Ly9iLmV4YW1wbGUveC15P3o9MSN0b3A&ntb=1".into(),
        format!("https://web.archive.org/web/20260102id_/{TARGET}"),
    ];
    let plan = fields("rewritten").unwrap_redirects(true);
    check(&plan, &Vec::from_iter(wrapped.iter().map(|url| (&**url, TARGET))));
    check(
        &plan,
        &[
            ("http://web.archive.org/web/2026/b.example", "http://b.example"),
            ("https://google.com/url?q=http://b.example/a%20b%0Ac", "http://b.example/a%20b%0Ac"),
            ("https://www.google.com.evil.example/url?q=http://b.example/", ""),
            ("https://google.evil/url?q=http://b.example/", ""),
            ("https://notl.facebook.com/l.php?u=http://b.example/", ""),
            ("https://evil.example\\@www.google.com/url?q=http://b.example/", ""),
            ("https://evil.example\\.safelinks.protection.outlook.com/?url=http://b.example/", ""),
            ("https://www.google.com/search?q=http://b.example/", ""),
            ("https://www.google.com/url?q=javascript:alert(1)", ""),
            ("https://web.archive.org/web/2026*/http://b.example/", ""),
            ("https://urldefense.com/v3/__http://b.example/***__;!!", ""),
        ],
    );
    let nested = |depth| "http://web.archive.org/web/1/".repeat(depth) + TARGET;
    assert_eq!(rows(&plan, &[nested(8), nested(9)].join("\n")), [nested(0), nested(1)]);
}

#[cfg(feature = "browser")]
#[test]
fn a_browser_takes_a_url_or_gives_nulls() {
    let plan = fields("kind,rewritten,host,valid,problem").as_browser(true);
    let links = "https:/evil.example/a|b\nhttp://a.example/\nb.example\nhttp://a b/\n";
    let want = [
        "absolute https://evil.example/a|b evil.example 1 ~",
        "absolute http://a.example/ a.example 1 ~",
        "bare-host ~ ~ 0 ~",
        "absolute ~ ~ 0 ~",
    ];
    assert_eq!(rows(&plan, links), want);

    let plan = fields("rewritten").as_browser(true);
    let blocked =
        plan.clone().filter(!urlslice_columns::Condition::sites(["evil.example"]).unwrap());
    assert_eq!(rows(&blocked, links), ["http://a.example/", "~", "~"]);
    assert!(
        matches!(&warnings(&blocked, links)[..], [one] if one.starts_with("2 rows") && one.contains("default_scheme"))
    );

    let table = "page,url\nhttp://a.example/b/,..\\c\nno base,d\nhttp://a b/,http://e.example/\n";
    let resolving = plan.clone().base_column("page").base("https://f.example").unwrap();
    assert_eq!(rows(&resolving, table), ["http://a.example/c", "https://f.example/d", "~"]);
    let wrapped = "https:\\\\google.com/url?q=HTTP://0x7f.1";
    assert_eq!(rows(&plan.unwrap_redirects(true), wrapped), ["http://127.0.0.1/"]);
}

#[test]
fn no_redacted_value_survives_in_a_column_that_repeats_the_url() {
    let log = r#"192.0.2.1 - - [02/Jan/2026:03:04:05 +0000] "GET /a?b=\"&token=SECRET HTTP/1.1" 200 5 "-" "-""#;
    let inputs = [
        "id,url\n1,\"https://kim:SECRET@a.example/?token=SECRET,#token=SECRET\"",
        r#"{"url": "http:\/\/a.example\/?a=1\u0026token=SECRET", "copy": {"of": "a=1\u0026token=SECRET"}}"#,
        r#"{"request": {"method": "GET", "host": "a.example", "uri": "/?a=1\u0026token=SECRET"}}"#,
        "#Fields: date cs-method cs-uri-stem cs-uri-query\n2026-01-02 GET /a token=SECRET",
        "https://www.google.com/url?q=http%3A%2F%2Fa.example%2F%3Ftoken%3DSECRET",
        "hxxp[:]//kim:SECRET@a[.]example/",
        log,
    ];
    let plan =
        Plan::select(["*", "url", "rewritten", "password", "param:token", "canonical", "surt"]);
    let plan = plan.refang(true).unwrap_redirects(true).redact(["token"]).unwrap();
    let formats =
        OutputFormat::ALL.iter().filter(|(name, _)| *name != "lines" && *name != "parquet");
    for &(name, format) in
        formats.filter(|(_, format)| cfg!(feature = "arrow") || !format.is_binary())
    {
        for input in inputs {
            let out =
                String::from_utf8_lossy(&write(&plan, &Output::new(format), input)).to_uppercase();
            assert!(
                out.contains("REDACTED") && !out.contains("SECRET"),
                "{input} as {name}: {out}"
            );
        }
    }
}

#[cfg(feature = "arrow")]
#[test]
fn no_redacted_value_survives_in_the_buffers_of_arrow() {
    use std::sync::Arc;

    use arrow_array::types::Int32Type;
    use arrow_array::{ArrayRef, DictionaryArray, RecordBatch, StringViewArray};

    let urls =
        ["https://kim:SECRET@a.example/a/long/path?token=SECRET", "https://b.example/another/path"];
    let views: ArrayRef = Arc::new(StringViewArray::from_iter_values(urls));
    let plan = fields("url,path").string_views(true).redact(["token"]).unwrap();
    // The secret is in a buffer of this slice, though in none of its rows.
    for array in [views.clone(), views.slice(1, 1)] {
        for column in plan.record_batch(&array).unwrap().columns() {
            let data = column.to_data();
            assert!(
                data.buffers()
                    .iter()
                    .all(|bytes| !String::from_utf8_lossy(bytes).contains("SECRET"))
            );
        }
    }

    for column in [views, Arc::new(DictionaryArray::<Int32Type>::from_iter(urls))] {
        let batch = RecordBatch::try_from_iter([("url", column)]).unwrap();
        let mut writer =
            arrow_ipc::writer::FileWriter::try_new(Vec::new(), &batch.schema()).unwrap();
        writer.write(&batch).unwrap();
        let file = writer.into_inner().unwrap();
        for plan in [Plan::select(["*"]), Plan::edit()] {
            for plan in [plan.clone(), plan.filter("host=b.example".parse().unwrap())] {
                let (input, mut out) =
                    (urlslice_batch::Input::bytes("in", file.clone()), Vec::new());
                let (reader, output) =
                    (urlslice_batch::Reader::new(), Output::new(OutputFormat::Arrow));
                plan.redact(["token"]).unwrap().write(&reader, [input], &output, &mut out).unwrap();
                let out = String::from_utf8_lossy(&out);
                assert!(out.contains("another") && !out.contains("SECRET"));
            }
        }
    }
}

#[test]
fn a_template_fills_in_fields_and_columns() {
    let plan = Plan::template("{{{id}}} {scheme}://{host}{port}/{depth}").unwrap();
    assert_eq!(rows(&plan, "id,url\n7,HTTP://A.example/b\n"), ["{7} HTTP://A.example/1"]);
    assert_eq!(rows(&Plan::template("{host}").unwrap().unique(true), "//A\n//a\n"), ["a"]);
    for wrong in ["{host", "host}", "host"] {
        assert!(Plan::template(wrong).is_err(), "{wrong}");
    }
}
