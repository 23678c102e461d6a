//! Ranges of IP addresses.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// Both ends are of one family, and belong to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct AddressRange {
    first: IpAddr,
    last: IpAddr,
}

impl AddressRange {
    /// Reads `192.0.2.0/24`, `192.0.2.1-192.0.2.9` or one address, of either family.
    pub fn parse(text: &[u8]) -> Option<Self> {
        let text = str::from_utf8(text).ok()?;
        if let Some((address, prefix)) = text.split_once('/') {
            return Self::of_prefix(address.parse().ok()?, prefix.parse().ok()?);
        }
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        let range = Self { first: first.parse().ok()?, last: last.parse().ok()? };
        (range.first <= range.last && range.first.is_ipv4() == range.last.is_ipv4())
            .then_some(range)
    }

    fn of_prefix(address: IpAddr, prefix: u32) -> Option<Self> {
        let (first, last) = match address {
            IpAddr::V4(address) if prefix <= Ipv4Addr::BITS => {
                let free = Ipv4Addr::from(u32::MAX.unbounded_shr(prefix));
                ((address & !free).into(), (address | free).into())
            }
            IpAddr::V6(address) if prefix <= Ipv6Addr::BITS => {
                let free = Ipv6Addr::from(u128::MAX.unbounded_shr(prefix));
                ((address & !free).into(), (address | free).into())
            }
            _ => return None,
        };
        Some(Self { first, last })
    }
}

/// In order, and none overlaps another.
#[derive(Debug)]
pub(super) struct AddressSet(Vec<AddressRange>);

impl AddressSet {
    pub fn new(mut ranges: Vec<AddressRange>) -> Self {
        ranges.sort_unstable();
        ranges.dedup_by(|later, earlier| {
            let overlaps = later.first <= earlier.last;
            if overlaps {
                earlier.last = earlier.last.max(later.last);
            }
            overlaps
        });
        Self(ranges)
    }

    /// Each range, as [`AddressRange::parse`] reads it.
    pub fn texts(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|AddressRange { first, last }| format!("{first}-{last}"))
    }

    /// Whether the hostname is an address in the set. `::ffff:192.0.2.1` is also `192.0.2.1`.
    #[inline]
    pub fn has_host(&self, hostname: &[u8]) -> bool {
        let address = || str::from_utf8(hostname).ok()?.split('%').next()?.parse::<IpAddr>().ok();
        !self.0.is_empty()
            && address().is_some_and(|ip| self.has(ip) || self.has(ip.to_canonical()))
    }

    fn has(&self, address: IpAddr) -> bool {
        let index = self.0.partition_point(|range| range.last < address);
        self.0.get(index).is_some_and(|range| range.first <= address)
    }
}
