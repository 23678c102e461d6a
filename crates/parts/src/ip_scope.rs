//! Where an address can be reached from, by IANA's special-purpose address registries.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

const LOOPBACK: &str = "loopback";
const PRIVATE: &str = "private";
const LINK_LOCAL: &str = "link-local";
const PUBLIC: &str = "public";
const RESERVED: &str = "reserved";

/// Each block with its prefix length and scope. The first match wins.
const IPV4: &[([u8; 4], u32, &str)] = &[
    ([0, 0, 0, 0], 8, RESERVED), // this network
    ([10, 0, 0, 0], 8, PRIVATE),
    ([100, 64, 0, 0], 10, RESERVED), // shared by a carrier's customers
    ([127, 0, 0, 0], 8, LOOPBACK),
    ([169, 254, 0, 0], 16, LINK_LOCAL),
    ([172, 16, 0, 0], 12, PRIVATE),
    ([192, 0, 0, 9], 32, PUBLIC), // anycast of the Port Control Protocol
    ([192, 0, 0, 10], 32, PUBLIC), // anycast of TURN
    ([192, 0, 0, 0], 24, RESERVED), // IETF protocols
    ([192, 0, 2, 0], 24, RESERVED), // documentation
    ([192, 88, 99, 0], 24, RESERVED), // 6to4 relays
    ([192, 168, 0, 0], 16, PRIVATE),
    ([198, 18, 0, 0], 15, RESERVED),   // benchmarks
    ([198, 51, 100, 0], 24, RESERVED), // documentation
    ([203, 0, 113, 0], 24, RESERVED),  // documentation
    ([224, 0, 0, 0], 3, RESERVED),     // multicast, future use and broadcast
];

const IPV6: &[([u16; 8], u32, &str)] = &[
    ([0, 0, 0, 0, 0, 0, 0, 1], 128, LOOPBACK),
    ([0x64, 0xff9b, 0, 0, 0, 0, 0, 0], 96, PUBLIC), // translated from IPv4
    ([0x2001, 1, 0, 0, 0, 0, 0, 1], 128, PUBLIC),   // anycast of the Port Control Protocol
    ([0x2001, 1, 0, 0, 0, 0, 0, 2], 127, PUBLIC),   // anycast of TURN and of DNS-SD
    ([0x2001, 3, 0, 0, 0, 0, 0, 0], 32, PUBLIC),    // multicast tunnels
    ([0x2001, 4, 0x112, 0, 0, 0, 0, 0], 48, PUBLIC), // AS112
    ([0x2001, 0x20, 0, 0, 0, 0, 0, 0], 27, PUBLIC), // ORCHIDv2 and drones' tags
    ([0x2001, 0, 0, 0, 0, 0, 0, 0], 23, RESERVED),  // IETF protocols
    ([0x2001, 0xdb8, 0, 0, 0, 0, 0, 0], 32, RESERVED), // documentation
    ([0x2002, 0, 0, 0, 0, 0, 0, 0], 16, RESERVED),  // 6to4
    ([0x3fff, 0, 0, 0, 0, 0, 0, 0], 20, RESERVED),  // documentation
    ([0x2000, 0, 0, 0, 0, 0, 0, 0], 3, PUBLIC),
    ([0xfc00, 0, 0, 0, 0, 0, 0, 0], 7, PRIVATE),
    ([0xfe80, 0, 0, 0, 0, 0, 0, 0], 10, LINK_LOCAL),
];

/// `None` if the hostname is no address.
pub(crate) fn ip_scope(hostname: &[u8]) -> Option<&'static str> {
    let without_zone = str::from_utf8(hostname).ok()?.split('%').next()?;
    Some(match without_zone.parse::<IpAddr>().ok()?.to_canonical() {
        IpAddr::V4(address) => {
            let shared =
                |block| (Ipv4Addr::from(block).to_bits() ^ address.to_bits()).leading_zeros();
            IPV4.iter()
                .find(|&&(block, length, _)| shared(block) >= length)
                .map_or(PUBLIC, |row| row.2)
        }
        IpAddr::V6(address) => {
            let shared =
                |block| (Ipv6Addr::from(block).to_bits() ^ address.to_bits()).leading_zeros();
            IPV6.iter()
                .find(|&&(block, length, _)| shared(block) >= length)
                .map_or(RESERVED, |row| row.2)
        }
    })
}
