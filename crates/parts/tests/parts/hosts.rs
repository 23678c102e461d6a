//! Hostnames, suffixes and domains.

use urlslice_core::Reading;
use urlslice_parts::{Extractor, SuffixList, hostname};

use crate::{check, describe, describe_with};

#[test]
fn hostnames_are_what_a_browser_would_look_up() {
    check(
        "hostname,host_type,host_reversed",
        &[
            ("//A.Example.COM.", "a.example.com name com.example.a"),
            ("//a.com..", "a.com. name .com.a"),
            ("//ex%41mple.com", "example.com name com.example"),
            ("//faß.de", "xn--fa-hia.de name de.xn--fa-hia"),
            ("//b%C3%BCcher。de", "xn--bcher-kva.de name de.xn--bcher-kva"),
            ("//xn--0.a_b", "xn--0.a_b name a_b.xn--0"),
            ("//192.0.2.1.", "192.0.2.1 ipv4 ~"),
            ("//192.0.2.256", "192.0.2.256 name 256.2.0.192"),
            ("//[2001:DB8::1]:80", "2001:db8::1 ipv6 ~"),
            ("//[fe80::5%25eth0]", "fe80::5%eth0 ipv6 ~"),
        ],
    );
    for host in ["", ".", "a b", "a%2Fb", "a%", "a\\b", "a^b", "%FF.com", "[::1", "[x]", "\u{ad}"] {
        assert_eq!(describe("hostname,domain,host_type", &format!("//{host}")), "~ ~ ~", "{host}");
    }
    check("hostname_unicode", &[("xn--bcher-kva.de", "bücher.de"), ("xn--0.de", "xn--0.de")]);
}

#[test]
fn suffixes_follow_the_list() {
    let long = "a".repeat(70);
    check(
        "subdomain,domain,suffix,tld_type,private_domain",
        &[
            ("a.b.kim.github.io", "a.b.kim github.io io country kim.github.io"),
            (
                "x.y.compute.amazonaws.com",
                "x.y.compute amazonaws.com com generic x.y.compute.amazonaws.com",
            ),
            ("example.co.za", "~ example.co.za co.za country example.co.za"),
            ("a.b.ck", "~ a.b.ck b.ck country a.b.ck"),
            ("co.uk", "~ ~ co.uk country ~"),
            ("a.zz", "~ a.zz zz unlisted a.zz"),
            ("a.telecom", "~ a.telecom telecom unlisted a.telecom"),
            ("a.みんな", "~ a.xn--q9jyb4c xn--q9jyb4c generic a.xn--q9jyb4c"),
            (&format!("{long}.b.co.uk"), &format!("{long} b.co.uk co.uk country b.co.uk")),
        ],
    );
    for host in [
        "a..com",
        ".a.com",
        "a.com..",
        "a.1",
        "a.0x1f",
        "[::1]",
        "[::1%25a.com]",
        "example..com",
        ".example.com",
        &format!("{long}..com"),
    ] {
        assert_eq!(describe("tld,suffix,domain,private_suffix", &format!("//{host}")), "~ ~ ~ ~");
    }
}

#[test]
fn a_list_of_ones_own_replaces_the_built_in_one() {
    let text = "\u{feff}corp.com\r\n// ===BEGIN PRIVATE DOMAINS===\r\n*.team.corp.com\r\n";
    let extractor = Extractor::default().suffix_list(SuffixList::parse(text).unwrap());
    let found =
        describe_with(extractor, Reading::Web, "domain,private_domain", b"a.b.team.corp.com");
    assert_eq!(found, "team.corp.com a.b.team.corp.com");
    assert!(SuffixList::parse("com\n<html>").unwrap_err().to_string().contains("line 2"));
    assert!(SuffixList::parse("// nothing").is_err());
}

#[test]
fn the_built_in_list_is_the_one_that_is_named() {
    let pin = SuffixList::BUILT_IN.replace("psl ", "psl = \"=");
    assert!(include_str!("../../Cargo.toml").contains(&pin));
}

#[test]
fn the_lists_own_test_vectors_pass() {
    let Some(data) = urlslice_datasets::data_dir("the suffix list's test vectors") else { return };
    let read = |name| std::fs::read_to_string(data.join("psl").join(name)).unwrap();
    let loaded = SuffixList::parse(&read("public_suffix_list.dat")).unwrap();
    let vectors = read("tests.txt");
    let vectors: Vec<_> = vectors
        .lines()
        .filter(|line| !line.starts_with("//"))
        .filter_map(|line| line.split_once(' '))
        .collect();
    assert!(vectors.len() > 70);
    for list in [SuffixList::default(), loaded] {
        for &(host, domain) in &vectors {
            let extractor = Extractor::default().suffix_list(list.clone());
            let url = format!("//{}", host.replace("null", ""));
            let want =
                if domain == "null" { "~".into() } else { hostname(domain.as_bytes()).unwrap() };
            assert_eq!(
                describe_with(extractor, Reading::Web, "private_domain", url.as_bytes()),
                want
            );
        }
    }
}

/// Covers the short cut for common TLDs, and the way that private rules are stepped over.
#[test]
fn icann_suffixes_are_those_of_the_icann_section_alone() {
    let Some(data) = urlslice_datasets::data_dir("ICANN suffixes of every rule") else { return };
    let text = std::fs::read_to_string(data.join("psl/public_suffix_list.dat")).unwrap();
    let with_list = |text| Extractor::default().suffix_list(SuffixList::parse(text).unwrap());
    let (whole, icann) = (with_list(&text), with_list(text.split("BEGIN PRIVATE").next().unwrap()));
    for rule in text.lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
        let url = format!("//a.b.{}", rule.replace('*', "any").replace('!', ""));
        let suffix = |with: &Extractor, field| {
            describe_with(with.clone(), Reading::Web, field, url.as_bytes())
        };
        let want = suffix(&icann, "private_suffix");
        assert_eq!(suffix(&whole, "suffix"), want, "{url}");
        if [
            ".com", ".org", ".net", ".edu", ".gov", ".info", ".de", ".nl", ".ch", ".eu", ".ru",
            ".dk",
        ]
        .iter()
        .any(|tld| url.ends_with(tld))
        {
            assert_eq!(describe("suffix", &url), want, "{url}");
        }
        assert_ne!(suffix(&whole, "tld_type"), "unlisted", "{url}");
    }
}

#[test]
fn ports_are_numbers_or_null() {
    check(
        "port_number,effective_port",
        &[
            ("HTTPS://a", "~ 443"),
            ("http://a:", "~ 80"),
            ("http://a:0", "0 0"),
            ("http://a:00000000065535", "65535 65535"),
            ("http://a:65536", "~ ~"),
            ("http://a:+80", "~ ~"),
            ("zz://a", "~ ~"),
            ("a.com", "~ ~"),
        ],
    );
}
