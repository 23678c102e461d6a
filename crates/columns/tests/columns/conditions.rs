use urlslice_columns::Condition;

use crate::{fields, rows};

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
    let error = Condition::sites([&name]).unwrap_err().to_string();
    assert!(error.ends_with("line 2: '0.0.0.0 b.com' is no host name"), "{error}");
}
