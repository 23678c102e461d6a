//! The links that a WAT record lists for its page.

use std::sync::LazyLock;

use serde_json::value::RawValue;

use crate::format::json::members::{Members, WantedMembers, text_of};
use urlslice_find::html::{MAX_BASE_BYTES, in_refresh};
use urlslice_find::{Link, Links};

fn members<const N: usize>(paths: [&str; N]) -> Members {
    Members::new(WantedMembers::of_paths(paths))
}

static PAGE: LazyLock<Members> =
    LazyLock::new(|| members(["Envelope.Payload-Metadata.HTTP-Response-Metadata.HTML-Metadata"]));
static BASE_AND_LISTS: LazyLock<Members> =
    LazyLock::new(|| members(["Head.Base", "Head.Metas", "Head.Link", "Head.Scripts", "Links"]));
static LINK: LazyLock<Members> = LazyLock::new(|| members(["url", "path", "rel", "text"]));

static META: LazyLock<Members> = LazyLock::new(|| members(["http-equiv", "content"]));

/// Adds the links, with their positions in `json`. Returns whether the JSON is valid.
pub(super) fn find(json: &[u8], links: &mut Links) -> bool {
    let mut of_page = |_, page: &str| {
        let _ = BASE_AND_LISTS.for_each(page.as_bytes(), &mut |index, value| {
            if index == 0 {
                let base = text_of(value).filter(|base| base.len() <= MAX_BASE_BYTES);
                links.base = base.map(|base| (base.trim_ascii().to_vec(), 0));
                return;
            }
            for item in serde_json::from_str::<Vec<&RawValue>>(value).unwrap_or_default() {
                let add = if index == 1 { add_refresh } else { add };
                add(item.get(), json, links);
            }
        });
    };
    PAGE.for_each(json.trim_ascii_end(), &mut of_page).is_ok()
}

fn add_refresh(item: &str, json: &[u8], links: &mut Links) {
    let (mut is_refresh, mut content) = (false, None);
    let _ = META.for_each(item.as_bytes(), &mut |index, value| match index {
        0 => is_refresh = value.eq_ignore_ascii_case(r#""refresh""#),
        _ => {
            let start = value.as_ptr().addr() - json.as_ptr().addr() + "\"".len();
            content = text_of(value).map(|text| (text.to_vec(), start));
        }
    });
    if let Some((text, start)) = content.filter(|_| is_refresh)
        && let Some(url) = in_refresh(&text).filter(|url| !url.is_empty())
    {
        let position = start + url.as_ptr().addr() - text.as_ptr().addr();
        let (url, tag) = (links.keep(url), links.keep(b"meta"));
        links.all.push(Link { url, tag, position, ..Link::default() });
    }
}

fn add(item: &str, json: &[u8], links: &mut Links) {
    let mut link = Link::default();
    let _ = LINK.for_each(item.as_bytes(), &mut |index, value| {
        let Some(text) = text_of(value).filter(|_| value.starts_with('"')) else { return };
        match index {
            0 => {
                let blanks = value[1..].len() - value[1..].trim_ascii_start().len();
                link.position = value.as_ptr().addr() - json.as_ptr().addr() + "\"".len() + blanks;
                link.url = links.keep(text.trim_ascii());
            }
            // The path names the tag and attribute, as in `A@/href`.
            1 => {
                let tag = text.split(|&byte| byte == b'@').next().unwrap_or_default();
                link.tag = links.keep(&tag.to_ascii_lowercase());
            }
            2 => link.rel = links.keep(text.trim_ascii()),
            _ => link.anchor = links.keep(text.trim_ascii()),
        }
    });
    links.all.extend((!link.url.is_empty()).then_some(link));
}
