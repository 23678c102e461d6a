//! Lists of sites, in the forms in which they are published.

use urlslice_columns::{Condition, Error};

use crate::{fields, rows, warnings};

const HOSTS: &str = "x.a.com\nb.org\nc.link\nlocalhost\n192.0.2.7\n198.51.100.1\n\
                     //[2001:db8::7]\n//[::ffff:192.0.2.9]\n";

fn load(list: &str) -> Result<Condition, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, list).unwrap();
    Condition::sites([format!("@{}", file.path().display())])
}

fn passing(sites: Condition) -> String {
    rows(&fields("hostname").filter(sites), HOSTS).join(" ")
}

#[test]
fn each_form_of_list_gives_its_sites() {
    for (list, want) in [
        ("", ""),
        ("# nothing yet\n", ""),
        ("link\nlocalhost\n", "c.link localhost"),
        ("! Title\n*.a.com\n.B.org. # why\n", "x.a.com b.org"),
        ("127.0.0.1 localhost\n0.0.0.0 0.0.0.0\n0.0.0.0\ta.com b.org#old\n", "x.a.com b.org"),
        ("[Adblock Plus]\n! Title\n||a.com^\n||192.0.2.7^|\nb.org\n", "x.a.com b.org 192.0.2.7"),
        ("; DROP\n192.0.2.0/29 ; SBL1\n198.51.100.9/24;SBL2\n", "192.0.2.7 198.51.100.1"),
        ("192.0.2.8-192.0.2.9\n2001:DB8::/32\n", "2001:db8::7 ::ffff:192.0.2.9"),
        ("0.0.0.0/0\n10.0.0.0/8\n", "192.0.2.7 198.51.100.1 ::ffff:192.0.2.9"),
        ("::/8\n[2001:db8:0::7]\n", "2001:db8::7 ::ffff:192.0.2.9"),
        ("https://a.com/\nhttp://b.org:80\nhttp://192.0.2.7\n", "x.a.com b.org 192.0.2.7"),
        ("1,a.com\r\n2,b.org\r\n", "x.a.com b.org"),
        ("a.com,ads\nb.org,spam\n", "x.a.com b.org"),
        ("192.0.2.7\t9\n10.0.0.0/8\t3\n", "192.0.2.7"),
        ("a.com\tads\n", "x.a.com"),
        ("\"a.com\"\n\"b.org\"\n", "x.a.com b.org"),
        ("url;Domain\nhttp://b.org/;a.com\n", "x.a.com"),
        ("rank,origin\n1,https://b.org\n", "b.org"),
        ("{\"cidr\":\"198.51.100.0/24\",\"id\":1}\n", "198.51.100.1"),
    ] {
        let sites = load(list).and_then(|sites| sites.strict(true));
        assert_eq!(
            passing(sites.unwrap_or_else(|error| panic!("{list}: {error}"))),
            want,
            "{list}"
        );
    }
}

#[test]
fn what_is_less_than_a_site_is_skipped_and_counted() {
    let partial = [
        "b.org/ads",
        "b.org:8080",
        "http://b.org/?a",
        "@@||b.org^",
        "||b.org^$script",
        "||b.org",
        "b.org##.ad",
        "b*.org",
        "127.0.1.1 link",
        "1.2.3.4/33",
    ];
    for line in partial {
        let sites = load(&format!("a.com\n{line}\n{line}\na.com\n")).unwrap();
        assert_eq!(passing(sites.clone()), "x.a.com", "{line}");
        let told = warnings(&fields("url").filter(sites.clone()), HOSTS).concat();
        assert!(
            told.contains(&format!("line 2: '{line}' is no whole site; 2 such lines")),
            "{told}"
        );
        assert!(matches!(sites.strict(true), Err(Error::BadList(_))), "{line}");
        assert!(matches!(load(&format!("# list\n{line}\n")), Err(Error::BadList(_))), "{line}");
    }
}

#[test]
fn a_piece_of_a_url_in_a_filter_list_is_no_name() {
    let sites = load("! Title\n.link.\n.org/\n##.ad\n||a.com^\n").unwrap();
    assert!(warnings(&fields("url").filter(sites.clone()), HOSTS)[0].contains("3 such lines"));
    assert_eq!(passing(sites), "x.a.com");
}

#[test]
fn names_and_ranges_may_stand_between_commas() {
    let sites = Condition::sites(["a.com, https://b.org/,198.51.100.0/24,"]).unwrap();
    assert_eq!(passing(sites), "x.a.com b.org 198.51.100.1");
    for name in ["", ",", "a.com/x", "a b"] {
        assert!(matches!(Condition::sites([name]), Err(Error::Usage(_))), "{name}");
    }
}
