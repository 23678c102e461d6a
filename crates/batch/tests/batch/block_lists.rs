//! Hosts files and Adblock's lists.

use urlslice_batch::Reader;

use crate::{cells, hints, read_as, urls};

#[test]
fn a_hosts_file_is_known_under_any_banner() {
    for banner in ["", "My list\n", &"# licence\n".repeat(300)] {
        let text = format!("{banner}127.0.0.1\ta.com\n127.0.0.1\tb.com\n");
        let (rows, _) = read_as(&Reader::new(), "t", text);
        let names: Vec<_> = rows.iter().map(|row| &*row.cells).filter(|row| *row != "~").collect();
        assert_eq!(names, ["a.com", "b.com"]);
    }
    assert_eq!(urls("192.0.2.1 a.com a\n192.0.2.2 b.com\n"), ["a.com", "a", "b.com"]);
    assert!(urls("127.0.0.1 localhost\n::1 ip6-localhost ip6-loopback\n").is_empty());
}

#[test]
fn each_name_has_its_address_and_line() {
    let text = "0.0.0.0 a.com b.com\n0.0.0.0 no/name\n::1 c.com\n";
    let (rows, malformed) = read_as(&Reader::new().keep(["address"]), "t", text);
    let rows: Vec<_> = rows.iter().map(|row| (row.line, &*row.cells)).collect();
    assert_eq!(rows, [(1, "a.com|0.0.0.0"), (1, "b.com|0.0.0.0"), (2, "~"), (3, "c.com|::1")]);
    assert_eq!(malformed, Ok(1));
}

#[test]
fn a_table_with_addresses_stays_a_table() {
    assert_eq!(urls("192.0.2.1\ta.com\tNL\n192.0.2.2\tb.com\tDE\n"), ["a.com", "b.com"]);
    let headed = "ip\thost\n127.0.0.1\ta.com\n127.0.0.1\tb.com\n";
    assert_eq!(cells(&Reader::new().keep(["ip"]), "t", headed)[0], "a.com|127.0.0.1");
}

#[test]
fn a_filter_list_is_known_without_its_header() {
    assert_eq!(urls("||a.com^\n||b.com^$script\n0.0.0.0 c.com\n"), ["a.com", "c.com"]);
    let general_rules_first = format!("! Title: x\n{}||a.com^\n", "&ad_id=\n".repeat(300));
    assert_eq!(urls(general_rules_first), ["a.com"]);
    assert_eq!(urls("http://a.com/##top\nb.com/##end\n"), ["http://a.com/##top", "b.com/##end"]);
}

#[test]
fn rules_that_give_no_row_are_counted() {
    let text = "[Adblock Plus 2.0]\n! note\n# note\n\n||a.com^\n||b.com/ads\n@@||c.com^\n##.ad\n";
    assert_eq!(
        hints(&Reader::new(), "t", text),
        ["t: 3 rules block no whole site, and give no row"]
    );
    assert!(hints(&Reader::new(), "t", "||a.com^\n").is_empty());
}

#[test]
fn one_rule_does_not_make_a_list_of_urls_a_filter_list() {
    let lines = ["!note", "http://a.com/", "b.com##.ad", "http://c.com/"];
    assert_eq!(urls(lines.join("\n") + "\n"), lines);
}
