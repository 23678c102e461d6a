//! The services that hold another URL in their own, and where they hold it.

pub(super) struct Redirector {
    pub hosts: Hosts,
    /// A final `*` stands for any ending.
    pub path: &'static str,
    pub holder: Holder,
}

pub(super) enum Hosts {
    Exactly(&'static [&'static str]),
    /// Any host under one of these, each of which starts with a dot.
    Below(&'static [&'static str]),
    /// `google.` and one of its endings, with or without `www.`.
    Google,
}

pub(super) enum Holder {
    /// The percent-encoded value of the first of these keys that has a URL.
    Param(&'static [&'static str]),
    /// `u=a1` and then base64.
    Bing,
    /// `s/` for https, and then the URL without its scheme, after the path's first segment.
    Amp,
    /// `u=`, percent-encoded and with the entities of HTML.
    ProofpointV1,
    /// The same, with `-` for `%` and `_` for `/`.
    ProofpointV2,
    /// `/v3/__URL__;BASE64!!`, where a `*` in the URL stands for characters from the base64.
    ProofpointV3,
    /// `/web/TIMESTAMP/URL`.
    Wayback,
}

const fn row(hosts: Hosts, path: &'static str, holder: Holder) -> Redirector {
    Redirector { hosts, path, holder }
}

use Holder::Param;
use Hosts::{Below, Exactly};

const FACEBOOK: &[&str] = &[
    "l.facebook.com",
    "lm.facebook.com",
    "m.facebook.com",
    "www.facebook.com",
    "facebook.com",
    "l.messenger.com",
];
const SAFE_LINKS: &[&str] =
    &[".safelinks.protection.outlook.com", ".safelinks.protection.office365.us"];
const TEAMS: &[&str] = &["statics.teams.cdn.office.net", "teams.public.onecdn.static.microsoft"];
const PROOFPOINT: &[&str] = &["urldefense.com", "urldefense.proofpoint.com", "urldefense.us"];

pub(super) const REDIRECTORS: &[Redirector] = &[
    // Google: Search, Gmail and Docs; the viewer and the cache of AMP; YouTube
    row(Hosts::Google, "/url", Param(&["q", "url"])),
    row(Hosts::Google, "/amp/*", Holder::Amp),
    row(Below(&[".cdn.ampproject.org"]), "/*", Holder::Amp),
    row(Exactly(&["cdn.ampproject.org"]), "/*", Holder::Amp),
    row(Exactly(&["www.youtube.com", "m.youtube.com", "youtube.com"]), "/redirect", Param(&["q"])),
    // Meta
    row(Exactly(FACEBOOK), "/l.php", Param(&["u"])),
    row(Exactly(&["l.instagram.com", "l.threads.net", "l.threads.com"]), "/", Param(&["u"])),
    // Microsoft: Safe Links in Outlook and Teams, Bing and LinkedIn
    row(Below(SAFE_LINKS), "/*", Param(&["url"])),
    row(
        Exactly(&["outlook.office.com", "outlook.cloud.microsoft"]),
        "/mail/safelink.html",
        Param(&["url"]),
    ),
    row(Exactly(TEAMS), "/evergreen-assets/safelinks/*", Param(&["url"])),
    row(Exactly(&["www.bing.com", "bing.com"]), "/ck/a", Holder::Bing),
    row(Exactly(&["www.linkedin.com"]), "/redir/redirect*", Param(&["url"])),
    row(Exactly(&["www.linkedin.com"]), "/safety/go*", Param(&["url"])),
    // Proofpoint's URL Defense
    row(Exactly(PROOFPOINT), "/v1/url", Holder::ProofpointV1),
    row(Exactly(PROOFPOINT), "/v2/url", Holder::ProofpointV2),
    row(Exactly(PROOFPOINT), "/v3/__*", Holder::ProofpointV3),
    // Barracuda's Link Protection
    row(Exactly(&["linkprotect.cudasvc.com"]), "/url", Param(&["a"])),
    // The Internet Archive
    row(Exactly(&["web.archive.org", "wayback.archive.org"]), "/web/*", Holder::Wayback),
    // DuckDuckGo, Reddit, Slack, Valve and VK
    row(Exactly(&["duckduckgo.com"]), "/l/", Param(&["uddg"])),
    row(Exactly(&["out.reddit.com"]), "/*", Param(&["url"])),
    row(Exactly(&["slack-redir.net"]), "/link", Param(&["url"])),
    row(Exactly(&["steamcommunity.com"]), "/linkfilter/", Param(&["u", "url"])),
    row(Exactly(&["vk.com", "m.vk.com", "away.vk.com"]), "/away.php", Param(&["to"])),
];

/// Anyone may own `google` under another ending, so they are listed.
const GOOGLE_ENDINGS: &str = "com \
    ad ae al am as at az ba be bf bg bi bj bs bt by ca cat cd cf cg ch ci cl cm cn cv cz de dj dk dm dz ee es fi fm \
    fr ga ge gg gl gm gr gy hn hr ht hu ie im iq is it je jo kg ki kz la li lk lt lu lv md me mg mk ml mn mu mv mw \
    ne nl no nr nu pl pn ps pt ro rs ru rw sc se sh si sk sm sn so sr st td tg tl tm tn to tt vu ws \
    co.ao co.bw co.ck co.cr co.id co.il co.in co.jp co.ke co.kr co.ls co.ma co.mz co.nz co.th co.tz co.ug co.uk \
    co.uz co.ve co.vi co.za co.zm co.zw \
    com.af com.ag com.ar com.au com.bd com.bh com.bn com.bo com.br com.bz com.co com.cu com.cy com.do com.ec \
    com.eg com.et com.fj com.gh com.gi com.gt com.hk com.jm com.kh com.kw com.lb com.ly com.mm com.mt com.mx \
    com.my com.na com.ng com.ni com.np com.om com.pa com.pe com.pg com.ph com.pk com.pr com.py com.qa com.sa \
    com.sb com.sg com.sl com.sv com.tj com.tr com.tw com.ua com.uy com.vc com.vn";

impl Redirector {
    pub fn has_path(&self, path: &[u8]) -> bool {
        let path = if path.is_empty() { b"/" } else { path };
        match self.path.as_bytes() {
            [start @ .., b'*'] => path.starts_with(start),
            whole => path == whole,
        }
    }

    /// `host` is in lower case, and all its bytes are those of a name.
    pub fn has_host(&self, host: &[u8]) -> bool {
        match self.hosts {
            Exactly(names) => names.iter().any(|name| host == name.as_bytes()),
            Below(endings) => endings.iter().any(|ending| host.ends_with(ending.as_bytes())),
            Hosts::Google => {
                let ending = host.strip_prefix(b"www.").unwrap_or(host).strip_prefix(b"google.");
                ending.is_some_and(|own| {
                    GOOGLE_ENDINGS.split(' ').any(|ending| own == ending.as_bytes())
                })
            }
        }
    }
}
