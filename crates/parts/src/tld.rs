//! Tells a country's top-level domain from a generic one.

use crate::SuffixList;

/// Country-code TLDs in other scripts, without their `xn--`. The suffix list marks them in
/// comments only.
#[rustfmt::skip]
const INTERNATIONAL_COUNTRIES: &[&str] = &[
    "2scrj9c", "3e0b707e", "3hcrj9c", "45br5cyl", "45brj9c", "4dbrk0ce", "54b7fta0cc", "80ao21a",
    "90a3ac", "90ae", "90ais", "clchc0ea0b2g2a9gcd", "d1alf", "e1a4c", "fiqs8s", "fiqz9s",
    "fpcrj9c3d", "fzc2c9e2c", "gecrj9c", "h2breg3eve", "h2brj9c", "h2brj9c8c", "j1amh", "j6w193g",
    "kprw13d", "kpry57d", "l1acc", "lgbbat1ad8j", "mgb2ddes", "mgb9awbf", "mgba3a4f16a",
    "mgba3a4fra", "mgbaam7a8h", "mgbah1a3hjkrd", "mgbai9a5eva00b", "mgbai9azgqp6j", "mgbayh7gpa",
    "mgbbh1a", "mgbbh1a71e", "mgbc0a9azcg", "mgbcpq6gpa1a", "mgberp4a5d4a87g", "mgberp4a5d4ar",
    "mgbgu82a", "mgbpl2fh", "mgbqly7c0a67fbc", "mgbqly7cvafr", "mgbtf8fl", "mgbtx2b", "mgbx4cd0ab",
    "mix082f", "mix891f", "nnx388a", "node", "o3cw4h", "ogbpf8fl", "p1ai", "pgbs0dh", "q7ce6a",
    "qxa6a", "qxam", "rvc1e0am3e", "s9brj9c", "wgbh1c", "wgbl6a", "xkc2al3hye2a", "xkc2dl3a5ee0h",
    "y9a3aq", "yfro4i67o", "ygbi2ammx",
];

pub(crate) fn tld_type(tld: &[u8], list: &SuffixList) -> &'static str {
    let is_international =
        |code| INTERNATIONAL_COUNTRIES.iter().any(|known| known.as_bytes() == code);
    if !list.lists_tld(tld) {
        "unlisted"
    } else if tld.len() == 2 || tld.strip_prefix(b"xn--").is_some_and(is_international) {
        "country"
    } else {
        "generic"
    }
}
