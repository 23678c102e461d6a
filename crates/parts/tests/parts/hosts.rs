//! Hostnames, suffixes and domains.

use std::collections::{BTreeSet, HashMap};

use urlslice_core::Reading;
use urlslice_parts::{Extractor, Field, SuffixList, hostname};

use crate::{check, describe, describe_with};

const BUILT_IN: &str = include_str!("../../data/public_suffix_list.dat");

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
    let version = format!("// VERSION: {}", SuffixList::BUILT_IN);
    assert!(BUILT_IN.lines().any(|line| line == version));
}

/// The list's algorithm as its page words it: the number of labels in the public suffix.
fn naive_suffix_labels(rules: &[&str], name: &str) -> usize {
    let labels: Vec<&str> = name.rsplit('.').collect();
    let length_if_fits = |rule: &str| {
        let length = rule.split('.').count();
        let mut pairs = rule.rsplit('.').zip(&labels);
        let fits = pairs.all(|(wanted, label)| wanted == "*" || wanted == *label);
        (fits && length <= labels.len()).then_some(length)
    };
    let exception = rules.iter().filter_map(|rule| length_if_fits(rule.strip_prefix('!')?)).max();
    let longest = || rules.iter().filter_map(|rule| length_if_fits(rule)).max().unwrap_or(1);
    exception.map_or_else(longest, |length| length - 1)
}

/// Tries each rule's name, every ending of that, and each of those under one and two more labels.
fn check_every_rule(list: SuffixList, text: &str) {
    let in_ascii = |text: &str| -> Vec<String> {
        let rules = text.lines().filter(|line| !line.is_empty() && !line.starts_with("//"));
        rules.map(|rule| hostname(rule.as_bytes()).unwrap()).collect()
    };
    let (all, icann) = (in_ascii(text), in_ascii(text.split("// ===BEGIN PRIV").next().unwrap()));
    let mut names = BTreeSet::new();
    for rule in &all {
        let name = rule.replace('*', "any").replace('!', "");
        let starts = name.match_indices('.').map(|(dot, _)| dot + 1).chain([0]);
        for ending in starts.map(|start| &name[start..]) {
            names.extend(["", "b.", "a.b."].map(|front| format!("{front}{ending}")));
        }
    }
    let tld = |name: &str| name.rsplit('.').next().unwrap().to_owned();
    let mut extractor = Extractor::default().suffix_list(list);
    for (field, rules) in [(Field::Suffix, icann), (Field::PrivateSuffix, all)] {
        let mut by_tld: HashMap<String, Vec<&str>> = HashMap::new();
        rules.iter().for_each(|rule| by_tld.entry(tld(rule)).or_default().push(rule));
        for name in &names {
            let url = format!("//{name}");
            let found = extractor.get(&field, &urlslice_core::split(url.as_bytes()));
            let want = naive_suffix_labels(by_tld.entry(tld(name)).or_default(), name);
            assert_eq!(found.as_str().unwrap().split('.').count(), want, "{field} of {name}");
        }
    }
}

#[test]
fn every_rule_gives_what_a_naive_matcher_does() {
    check_every_rule(SuffixList::default(), BUILT_IN);
    check("private_suffix", &[("mtls.run.app", "mtls.run.app")]);

    let nested =
        "*.a\nx.y.a\n!z.a\nb.*.c\n*.*.d\n*.e.d\n// ===BEGIN PRIVATE DOMAINS===\n*.w.a\n!v.w.a";
    check_every_rule(SuffixList::parse(nested).unwrap(), nested);
    let Some(data) = urlslice_datasets::data_dir("every rule of a loaded list") else { return };
    let text = std::fs::read_to_string(data.join("psl/public_suffix_list.dat")).unwrap();
    check_every_rule(SuffixList::parse(&text).unwrap(), &text);
}

#[test]
fn idna_gives_up_beyond_4096_bytes() {
    let name = |bytes: usize| format!("{}ü.de", "a.".repeat((bytes - "ü.de".len()) / 2));
    assert!(hostname(name(4095).as_bytes()).unwrap().ends_with(".xn--tda.de"));
    assert_eq!(hostname(name(4097).as_bytes()), None);
    let encoded = format!("{}xn--tda.de", "a.".repeat(2048));
    assert_eq!(describe("hostname_unicode", &format!("//{encoded}")), encoded);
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

#[test]
fn the_tld_of_every_rule_is_listed() {
    for rule in BUILT_IN.lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
        assert_ne!(describe("tld_type", &format!("//a.{rule}")), "unlisted", "{rule}");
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

#[test]
fn a_domain_label_precedes_the_suffix() {
    check(
        "domain_label",
        &[("//a.B.co.uk", "b"), ("//example.com", "example"), ("//co.uk", "~"), ("//1.2.3.4", "~")],
    );
}

#[test]
fn addresses_have_the_scope_of_their_block() {
    let scopes = [
        ("loopback", "127.255.0.1 [::1] [::ffff:7f00:1]"),
        ("private", "10.0.0.0 172.16.0.1 172.31.255.255 192.168.1.1 [fd00::1]"),
        ("link-local", "169.254.169.254 [fe80::1%25eth0]"),
        (
            "public",
            "172.32.0.0 100.128.0.0 192.0.0.9 223.255.255.255 [2606:4700::1] [2001:1::3] [64:ff9b::102:304]",
        ),
        (
            "reserved",
            "0.0.0.0 100.64.0.1 192.0.2.1 198.19.0.1 224.0.0.1 255.255.255.255 [::] [2001::1] [2001:db8::] [ff02::1]",
        ),
        ("~", "localhost 0x7f.1"),
    ];
    for (scope, hosts) in scopes {
        hosts.split(' ').for_each(|host| check("ip_scope", &[(&format!("//{host}"), scope)]));
    }
}
