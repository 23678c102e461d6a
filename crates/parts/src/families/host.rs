//! Fields that depend on the hostname alone.

use crate::host::{HostType, Hostname, write_reversed};
use crate::suffix_tree::Rules;
use crate::{SuffixList, Value, ip_scope, tld};

/// What each of these functions is given.
pub(crate) struct Host<'a> {
    pub name: Hostname<'a>,
    pub suffixes: &'a SuffixList,
    /// For a value that is no slice of the name.
    pub buffer: &'a mut Vec<u8>,
}

#[inline(always)]
pub(crate) fn hostname(Host { name, .. }: Host<'_>) -> Value<'_> {
    Value::Text(name.text)
}

#[inline(always)]
pub(crate) fn unicode(Host { name, buffer, .. }: Host<'_>) -> Value<'_> {
    buffer.clear();
    name.write_unicode(buffer);
    Value::Text(buffer)
}

#[inline(always)]
pub(crate) fn reversed(Host { name, buffer, .. }: Host<'_>) -> Value<'_> {
    if name.host_type() != HostType::Name {
        return Value::Null;
    }
    buffer.clear();
    write_reversed(name.text, b'.', buffer);
    Value::Text(buffer)
}

#[inline(always)]
pub(crate) fn host_type(Host { name, .. }: Host<'_>) -> Value<'_> {
    Value::Text(name.host_type().name().as_bytes())
}

#[inline(always)]
pub(crate) fn tld(Host { name, .. }: Host<'_>) -> Value<'_> {
    name.tld().into()
}

#[inline(always)]
pub(crate) fn tld_type(Host { name, suffixes, .. }: Host<'_>) -> Value<'_> {
    name.tld().map(|label| tld::tld_type(label, suffixes).as_bytes()).into()
}

#[inline(always)]
pub(crate) fn suffix(Host { name, suffixes, .. }: Host<'_>) -> Value<'_> {
    suffixes.suffix_start(name, Rules::Icann).map(|start| &name.text[start..]).into()
}

#[inline(always)]
pub(crate) fn domain(Host { name, suffixes, .. }: Host<'_>) -> Value<'_> {
    suffixes.domain_start(name, Rules::Icann).map(|start| &name.text[start..]).into()
}

#[inline(always)]
pub(crate) fn domain_label(Host { name, suffixes, .. }: Host<'_>) -> Value<'_> {
    let dot = suffixes.suffix_start(name, Rules::Icann).and_then(|start| start.checked_sub(1));
    dot.map(|dot| &name.text[name.label_start(dot)..dot]).into()
}

#[inline(always)]
pub(crate) fn subdomain(Host { name, suffixes, .. }: Host<'_>) -> Value<'_> {
    let dot = suffixes.domain_start(name, Rules::Icann).and_then(|start| start.checked_sub(1));
    dot.map(|dot| &name.text[..dot]).into()
}

#[inline(always)]
pub(crate) fn private_suffix(Host { name, suffixes, .. }: Host<'_>) -> Value<'_> {
    suffixes.suffix_start(name, Rules::All).map(|start| &name.text[start..]).into()
}

#[inline(always)]
pub(crate) fn private_domain(Host { name, suffixes, .. }: Host<'_>) -> Value<'_> {
    suffixes.domain_start(name, Rules::All).map(|start| &name.text[start..]).into()
}

#[inline(always)]
pub(crate) fn ip_scope(Host { name, .. }: Host<'_>) -> Value<'_> {
    if name.host_type() == HostType::Name {
        return Value::Null;
    }
    ip_scope::ip_scope(name.text).map(str::as_bytes).into()
}
