//! Tracking parameters: query keys that say how a visitor came, and hardly ever select content.

/// Each owner's keys, in lower case. A final `*` stands for any ending.
const KEYS: &[(&str, &[&str])] = &[
    ("Google Analytics", &["utm_*", "_ga", "_gl"]),
    (
        "Google Ads",
        &["gclid", "gclsrc", "dclid", "gbraid", "wbraid", "gad_source", "gad_campaignid"],
    ),
    ("Google Merchant Center", &["srsltid"]),
    ("Meta", &["fbclid", "igshid", "igsh", "mibextid"]),
    ("Microsoft Advertising", &["msclkid"]),
    ("X", &["twclid"]),
    ("TikTok", &["ttclid"]),
    ("LinkedIn", &["li_fat_id"]),
    ("Pinterest", &["epik"]),
    ("Reddit", &["rdt_cid"]),
    ("Snapchat", &["sccid"]),
    ("Yandex", &["yclid", "ysclid", "_openstat"]),
    ("Adobe Advertising", &["s_kwcid", "ef_id"]),
    ("Adobe Marketo", &["mkt_tok"]),
    ("HubSpot", &["_hsenc", "_hsmi", "__hssc", "__hstc", "__hsfp", "hsctatracking", "hsa_*"]),
    ("Mailchimp", &["mc_cid", "mc_eid"]),
    ("Drip", &["__s"]),
    ("Wicked Reports", &["wickedid"]),
    ("Klaviyo", &["_kx"]),
    ("Matomo", &["mtm_*", "pk_campaign", "pk_source", "pk_medium", "pk_kwd", "pk_keyword"]),
    ("Omeda", &["oly_anon_id", "oly_enc_id"]),
    ("Vero", &["vero_id", "vero_conv"]),
    ("impact.com", &["irclickid"]),
    ("CJ", &["cjevent"]),
];

const SLOT_BITS: u32 = 12;

/// For each hash of a key's first three bytes, whether a key in the table has it.
static MAY_START_KEY: [bool; 1 << SLOT_BITS] = {
    let (mut slots, mut owner) = ([false; _], 0);
    while owner < KEYS.len() {
        let mut keys = KEYS[owner].1;
        while let [key, rest @ ..] = keys {
            slots[slot(*key.as_bytes().first_chunk().expect("a key has three bytes"))] = true;
            keys = rest;
        }
        owner += 1;
    }
    slots
};

/// Setting a byte's bit 5 makes a letter lower case.
const fn slot([first, second, third]: [u8; 3]) -> usize {
    const MULTIPLIER: u32 = 0x9e37_79b1;
    let word = u32::from_le_bytes([first, second, third, 0]) | 0x20_2020;
    (word.wrapping_mul(MULTIPLIER) >> (u32::BITS - SLOT_BITS)) as usize
}

/// Whether the decoded `key` is a tracking parameter, ignoring case.
#[inline]
pub(crate) fn is_tracking(key: &[u8]) -> bool {
    key.first_chunk().is_some_and(|&start| may_be_tracking(start)) && is_listed(key)
}

/// Whether a key that starts with these bytes may be one.
#[inline(always)]
pub(crate) fn may_be_tracking(start: [u8; 3]) -> bool {
    MAY_START_KEY[slot(start)]
}

fn is_listed(key: &[u8]) -> bool {
    KEYS.iter().flat_map(|(_, keys)| *keys).any(|listed| match listed.as_bytes() {
        [start @ .., b'*'] => {
            key.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start))
        }
        whole => key.eq_ignore_ascii_case(whole),
    })
}
