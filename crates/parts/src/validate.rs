//! RFC 3986's grammar, judged part by part.

use std::net::Ipv6Addr;
use std::ops::{ControlFlow, Range};

use urlslice_core::{ByteSet, Kernel, Part, Url};

use crate::host::parses;
use crate::percent::{ESCAPE_LEN, leading_escape};
use crate::scheme::port_number;
use crate::syntax::{NOT_IN_NAME, NOT_IN_PATH, NOT_IN_USERINFO};

/// The first thing wrong with a URL.
pub(crate) struct Problem {
    pub name: &'static str,
    pub at: usize,
}

type Verdict = ControlFlow<Problem>;

fn problem(name: &'static str, at: usize) -> Verdict {
    ControlFlow::Break(Problem { name, at })
}

#[inline]
pub(crate) fn first_problem(url: &Url<'_>, kernel: Kernel) -> Option<Problem> {
    // With a scheme and no userinfo or port, splitting has put every `:` and `@` where it is legal.
    let cuts = url.cuts();
    let is_plain = (cuts.scheme_end > 0)
        & (cuts.authority_start == cuts.host_start)
        & (cuts.host_end == cuts.path_start);
    if is_plain && kernel.find(&NOT_IN_PATH, url.text()).is_none() {
        return None;
    }
    Validator { text: url.text(), kernel }.url(url).break_value()
}

#[derive(Clone, Copy)]
struct Validator<'a> {
    text: &'a [u8],
    kernel: Kernel,
}

impl Validator<'_> {
    fn url(self, url: &Url<'_>) -> Verdict {
        let cuts = url.cuts();
        if let Some(userinfo) = cuts.range(Part::Userinfo) {
            self.bytes(userinfo, &NOT_IN_USERINFO)?;
        }
        match url.host() {
            Some(host @ [b'[', ..]) if !is_ip_literal(host) => {
                problem("bad-ip-literal", cuts.host_start)?;
            }
            Some([b'[', ..]) | None => {}
            Some(_) => self.bytes(cuts.host_start..cuts.host_end, &NOT_IN_NAME)?,
        }
        if let Some(port) =
            url.port().filter(|port| !port.is_empty() && port_number(port).is_none())
        {
            let non_digit = port.iter().position(|byte| !byte.is_ascii_digit());
            problem("bad-port", cuts.host_end + 1 + non_digit.unwrap_or(0))?;
        }
        if cuts.path_start == 0
            && let Some(at) = memchr::memchr2(b':', b'/', url.path())
            && self.text[at] == b':'
        {
            self.bytes(0..at, &NOT_IN_PATH)?;
            problem("colon-in-first-segment", at)?;
        }
        self.bytes(cuts.path_start..cuts.query_end, &NOT_IN_PATH)?;
        self.bytes(cuts.range(Part::Fragment).unwrap_or_default(), &NOT_IN_PATH)
    }

    fn bytes(self, mut range: Range<usize>, excluded: &ByteSet) -> Verdict {
        while let Some(skipped) = self.kernel.find(excluded, &self.text[range.clone()]) {
            range.start += skipped;
            match &self.text[range.clone()] {
                rest if leading_escape(rest).is_some() => range.start += ESCAPE_LEN,
                [b'%', ..] => problem("bad-escape", range.start)?,
                _ => problem("illegal-byte", range.start)?,
            }
        }
        ControlFlow::Continue(())
    }
}

fn is_ip_literal(host: &[u8]) -> bool {
    match host {
        [b'[', b'v' | b'V', future @ .., b']'] => {
            let version = future.iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
            let is_legal = |&byte| !NOT_IN_USERINFO.contains(byte);
            matches!(&future[version..], [b'.', address @ ..]
                if version > 0 && !address.is_empty() && address.iter().all(is_legal))
        }
        [b'[', address @ .., b']'] => parses::<Ipv6Addr>(address),
        _ => false,
    }
}
