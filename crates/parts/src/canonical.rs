//! A key for finding duplicates: the normal form, without the parts that seldom change the page.

use urlslice_core::{Tokenizer, Url};

use crate::context::Context;
use crate::host::Hostname;
use crate::normalize::normalize;
use crate::pair_list;
use crate::suffix::SuffixList;
use crate::suffix_tree::Rules;
use crate::tracking::is_tracking;

/// Leaves the key in the context's buffer.
pub(crate) fn write(url: &Url<'_>, context: &mut Context) {
    let Context { kernel, reading, separators, suffixes, buffer: out, spare, pairs, .. } = context;
    let tokenizer = Tokenizer::new().kernel(*kernel).reading(*reading);
    let normal = normalize(url, tokenizer, *kernel, spare);
    let url = if std::ptr::eq(normal, url.text()) { *url } else { tokenizer.split(normal) };
    let cuts = url.cuts();

    let mut host = url.host().unwrap_or_default();
    host = host.strip_suffix(b".").unwrap_or(host);
    if let Some(rest) = host.strip_prefix(b"www.")
        && Hostname::new(host, *kernel, out).is_some_and(|name| has_subdomain(name, suffixes))
    {
        host = rest;
    }
    out.clear();
    match &normal[..cuts.authority_start] {
        b"https://" | b"http://" | b"//" => {}
        opening => out.extend_from_slice(opening),
    }
    out.extend_from_slice(host);
    // The port and the path.
    let mut rest = &normal[cuts.host_end..cuts.path_end];
    while let [shorter @ .., b'/'] = rest
        && !(host.is_empty() && shorter.is_empty())
    {
        rest = shorter;
    }
    out.extend_from_slice(rest);

    if let Some(query) = url.query() {
        pair_list::split(query, separators, *kernel, pairs);
        pairs.retain(|pair| !is_tracking(&pair.key(query)));
        pair_list::sort(pairs, query);
        for (index, pair) in pairs.iter().enumerate() {
            out.push(if index == 0 { b'?' } else { b'&' });
            out.extend_from_slice(&query[pair.range()]);
        }
    }
    // Single-page applications keep their routes in such fragments.
    if let fragment @ [b'#', b'!' | b'/', ..] = &normal[cuts.query_end..] {
        out.extend_from_slice(fragment);
    }
}

#[inline]
pub(crate) fn has_subdomain(name: Hostname<'_>, suffixes: &SuffixList) -> bool {
    suffixes.domain_start(name, Rules::Icann).is_some_and(|start| start > 0)
}
