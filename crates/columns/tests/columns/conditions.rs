use urlslice_columns::Condition;

use crate::{fields, rows, warnings};

const URLS: &str = "HTTPS://WWW.Bücher.de/a.PDF?k=a%3Db\nhttp://xn--bcher-kva.de.:81/a b\nhttp://[::1]/\n/x\n1.2.3.4\n";

/// The numbers of the lines that pass.
fn passing(condition: Condition) -> String {
    rows(&fields("line").filter(condition), URLS).concat()
}

#[test]
fn each_operator_and_its_opposite_part_the_rows() {
    for (test, opposite, want) in [
        ("scheme=Https", "scheme!=Https", "1"),
        ("extension=pdf", "extension!=pdf", "1"),
        ("domain=BÜCHER.de.", "domain!=BÜCHER.de.", "12"),
        ("hostname_unicode=xn--bcher-kva.de", "hostname_unicode!=bücher.de", "2"),
        ("hostname=::1", "hostname!=[::1]", "3"),
        ("host~^www\\.", "host!~^WWW\\.", "1"),
        ("path~pdf", "path!~pdf", ""),
        ("param:k=a=b", "param:k!=a=b", "1"),
        ("effective_port=081", "effective_port!=81", "2"),
        ("path=", "path!=", "5"),
        ("host", "!host", "1235"),
        ("valid", "valid=false", "345"),
    ] {
        assert_eq!(passing(test.parse().unwrap()), want, "{test}");
        let others: String = "12345".chars().filter(|line| !want.contains(*line)).collect();
        assert_eq!(passing(opposite.parse().unwrap()), others, "{opposite}");
    }
}

#[test]
fn a_test_that_can_never_hold_is_refused() {
    for test in ["hots=a", "!host=a", "path~(", "depth=two", "valid=maybe", "domain=http://a.com/"]
    {
        assert!(test.parse::<Condition>().is_err(), "{test}");
    }
}

#[test]
fn a_site_covers_whole_labels_below_it() {
    let sites = |names: &[&str]| Condition::sites(names).unwrap();
    assert_eq!(passing(sites(&["bücher.de"])), "12");
    assert_eq!(passing(sites(&["*.www.bücher.de", "1.2.3.4"])), "15");
    assert_eq!(passing(sites(&["kva.de", "2.3.4"])), "");
    assert_eq!(passing(!sites(&["de"])), "345");
}

#[test]
fn lists_are_read_like_any_lines_and_name_a_bad_one() {
    let list = tempfile::NamedTempFile::new().unwrap();
    let name = format!("@{}", list.path().display());
    std::fs::write(&list, "\u{feff}# blocked\r\n Bücher.DE \r\n\r\n").unwrap();
    assert_eq!(passing(Condition::sites([&name]).unwrap()), "12");
    assert_eq!(passing(format!("hostname{name}").parse().unwrap()), "2");

    std::fs::write(&list, "a.com\n0.0.0.0 b.com\n").unwrap();
    let error = format!("hostname{name}").parse::<Condition>().unwrap_err().to_string();
    assert!(error.ends_with("line 2: '0.0.0.0 b.com' is no host name"), "{error}");
}

/// Those on the tests themselves, whatever the rows.
fn hints(tests: &[&str]) -> Vec<String> {
    let plan = tests.iter().fold(fields("url"), |plan, test| plan.filter(test.parse().unwrap()));
    warnings(&plan, URLS).into_iter().filter(|hint| !hint.starts_with("no row passed")).collect()
}

#[test]
fn a_test_that_no_row_can_pass_gets_a_hint() {
    for (test, telling) in [
        ("host_type=IPv4", "no host_type will be 'IPv4': its values are: name, ipv4, ipv6"),
        ("kind!=relative", "relative-path"),
        ("tld_type~ccTLD", "country, generic"),
        ("extension=.jpg", "what follows the last dot"),
        ("extension=tar.gz", "what follows the last dot"),
        (r"extension~\.jpg$", "what follows the last dot"),
        ("extension=jpg,png", "takes a regex"),
        ("scheme=https://", "before the ':'"),
        ("host=a.com/", "no scheme or path"),
        ("host=a.com:80", "no port"),
        ("tld=.com", "no dot"),
        ("tld=co.uk", "the tld of that name is 'uk'"),
        ("domain=www.a.com", "the domain of that name is 'a.com'"),
        ("domain=co.uk", "has no domain"),
        ("path=/a?b", "before any '?'"),
        ("directory=/a", "ends in a slash"),
        ("segment:1=/a", "no slash"),
        ("port_number=70000", "65535"),
    ] {
        let hints = hints(&[test]);
        assert!(matches!(&hints[..], [hint] if hint.contains(telling)), "{test}: {hints:?}");
    }
    assert!(hints(&["extension=jpg", "extension=png"])[0].contains("both 'jpg' and 'png'"));
}

#[test]
fn a_test_that_some_row_can_pass_gets_none() {
    let sound = "host_type=ipv6 host_type~^ip extension=JPG host=[::1] domain=a.co.uk suffix=co.uk \
                 tld=com path= path=a directory=/ problem=bad-port kind=bare-host query=a=b?";
    for test in sound.split(' ') {
        assert_eq!(hints(&[test]), [""; 0], "{test}");
    }
    assert_eq!(hints(&["extension!=jpg", "extension!=png", "extension=gif"]), [""; 0]);
}

#[test]
fn a_base_column_with_no_usable_value_gets_a_hint() {
    let plan = fields("resolved").base_column("page");
    assert!(warnings(&plan, "page,url\na.com,/x\n,/y\n")[0].contains("'page' gave no base"));
    assert_eq!(warnings(&plan, "page,url\na.com,/x\nhttp://a.com/,/y\n"), [""; 0]);
}
