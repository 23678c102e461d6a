//! Undoes the spellings by which reports keep a dangerous URL from being clicked.

use urlslice_batch::Block;
use urlslice_core::{ByteSet, Kernel};

use super::step::{Changes, Rewrite, Rewriting, Tools};
use crate::data::Urls;

static CLOSING: ByteSet = ByteSet::of(b"])}\\");

/// What may stand in brackets of any kind, and what it means.
const IN_BRACKETS: [(&str, &str); 11] = [
    (".", "."),
    (":", ":"),
    ("://", "://"),
    (":/", ":/"),
    ("//", "//"),
    ("/", "/"),
    ("@", "@"),
    ("dot", "."),
    (" dot ", "."),
    (" . ", "."),
    ("at", "@"),
];

/// Of those, the first few are undone in square brackets anywhere. Ordinary URLs hold the others,
/// as in `filter[at]` and `/(.)photo`, so they count only where scheme or host are defanged.
const UNMISTAKABLE: usize = 3;

const SCHEMES: [(&str, &str); 14] = [
    ("hxxp", "http"),
    ("hxxps", "https"),
    ("hxxxp", "http"),
    ("hxxxps", "https"),
    ("hxtp", "http"),
    ("hxtps", "https"),
    ("htxp", "http"),
    ("htxps", "https"),
    ("h**p", "http"),
    ("h**ps", "https"),
    ("hxxs", "https"),
    ("fxp", "ftp"),
    ("fxps", "ftps"),
    ("sfxp", "sftp"),
];

/// With its brackets, as in `[hxxp][s]`.
const MAX_SCHEME_BYTES: usize = 12;

pub(super) fn prepare(settings: &Rewriting, tools: &Tools<'_>) -> Option<Box<dyn Rewrite>> {
    settings.refang.then(|| Box::new(Refang(tools.kernel)) as _)
}

struct Refang(Kernel);

impl Rewrite for Refang {
    fn apply(&self, urls: &Urls<'_>, _: &Block<'_>) -> Changes {
        Changes::of_each(urls, |url, out| {
            let is_plain = matches!(url.scheme(), Some(b"http" | b"https"))
                && self.0.find(&CLOSING, url.text()).is_none();
            !is_plain && refang(url.text(), out)
        })
    }
}

/// Fills `out`, and returns whether that differs from `text`.
fn refang(text: &[u8], out: &mut Vec<u8>) -> bool {
    let (head, tail) = text.split_at(head_length(text));
    append_plain(head, IN_BRACKETS.len(), out);
    mend_scheme(out);
    let is_defanged = out != head;
    append_plain(tail, if is_defanged { IN_BRACKETS.len() } else { UNMISTAKABLE }, out);
    out != text
}

/// Where the path starts: at the first slash that stands for itself, and is none of `://`.
fn head_length(text: &[u8]) -> usize {
    let opening = &text[..text.len().min(MAX_SCHEME_BYTES + "[:]//".len())];
    let start = memchr::memmem::find(opening, b"//").map_or(0, |at| at + "//".len());
    let ends_head = |&at: &usize| b"/?#".contains(&text[at]) && !text[..at].ends_with(b"[");
    (start..text.len()).find(ends_head).unwrap_or(text.len())
}

/// `known` says how many of the spellings count.
fn append_plain(text: &[u8], known: usize, out: &mut Vec<u8>) {
    let is_thorough = known > UNMISTAKABLE;
    for &byte in text {
        let opening = match byte {
            b']' => Some(b'['),
            b')' if is_thorough => Some(b'('),
            b'}' if is_thorough => Some(b'{'),
            _ => None,
        };
        // Looking back from the closing bracket also undoes `[[.]]`.
        let found = opening.and_then(|opening| {
            IN_BRACKETS[..known].iter().find_map(|(inside, meaning)| {
                let start = out.len().checked_sub(inside.len() + 1)?;
                let fits = out[start] == opening
                    && out[start + 1..].eq_ignore_ascii_case(inside.as_bytes());
                fits.then_some((start, meaning))
            })
        });
        if let Some((start, meaning)) = found {
            out.truncate(start);
            while is_thorough && *meaning == "." && out.pop_if(|last| *last == b'\\').is_some() {}
            out.extend_from_slice(meaning.as_bytes());
            continue;
        }
        while is_thorough && byte == b'.' && out.pop_if(|last| *last == b'\\').is_some() {}
        out.push(byte);
    }
}

fn mend_scheme(head: &mut Vec<u8>) {
    let Some(end) = head.iter().take(MAX_SCHEME_BYTES + 1).position(|&byte| byte == b':') else {
        return;
    };
    let letters = head[..end].iter().filter(|byte| !b"[]()".contains(byte));
    let bare: Vec<u8> = letters.map(u8::to_ascii_lowercase).collect();
    let has_brackets = bare.len() < end;
    let is_meant = |&&(defanged, plain): &&(&str, &str)| {
        bare == defanged.as_bytes() || (has_brackets && bare == plain.as_bytes())
    };
    if let Some((_, plain)) = SCHEMES.iter().find(is_meant) {
        head.splice(..end, plain.bytes());
    }
}
