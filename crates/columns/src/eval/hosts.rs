//! Notices when host fields are asked of request targets, which seldom have a host.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use urlslice_batch::Block;
use urlslice_core::{Part, Reading};

/// Any public server's log has a few requests for a proxy, so one host in this many is none.
const TARGETS_PER_HOST: u64 = 10;

pub(crate) struct HostWatch {
    is_needed: bool,
    targets: AtomicU64,
    hosts: AtomicU64,
}

impl HostWatch {
    pub fn new(is_needed: bool) -> Self {
        Self { is_needed, targets: 0.into(), hosts: 0.into() }
    }

    pub fn look_at(&self, block: &Block<'_>) {
        if self.is_needed && block.reading() == Reading::Target {
            let hosts = block.columns().ranges(Part::Host).flatten().count();
            self.targets.fetch_add(block.len() as u64, Relaxed);
            self.hosts.fetch_add(hosts as u64, Relaxed);
        }
    }

    pub fn lacks_hosts(&self) -> bool {
        TARGETS_PER_HOST * self.hosts.load(Relaxed) < self.targets.load(Relaxed)
    }
}
