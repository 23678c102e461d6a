//! The logs of web servers, proxies and load balancers.

pub(super) mod fields;
pub(super) mod joining;
pub(super) mod prefix;

pub(super) mod alb;
pub(super) mod combined;
pub(super) mod generic;
pub(super) mod squid;
pub(super) mod w3c;
pub(super) mod zeek;
