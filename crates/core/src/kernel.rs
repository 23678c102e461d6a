//! Finds the kernels that this CPU can run, and hands work to the chosen one.

use std::fmt;
use std::sync::LazyLock;

use crate::isa::{self, Isa, Task};

/// Every kernel's name, on any architecture.
pub(crate) const NAMES: [&str; 5] = ["avx512", "avx2", "sse2", "neon", "scalar"];

/// An implementation that this CPU can run. Holding one proves it, so using one is safe.
///
/// ```
/// use urlslice_core::Kernel;
///
/// assert_eq!("auto".parse(), Ok(Kernel::best()));
/// assert_eq!(Kernel::available().last(), Some(Kernel::scalar()));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Backend);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Backend {
    #[cfg(target_arch = "x86_64")]
    Avx512Vbmi2(isa::Avx512<true>),
    #[cfg(target_arch = "x86_64")]
    Avx512(isa::Avx512<false>),
    #[cfg(target_arch = "x86_64")]
    Avx2(isa::Avx2),
    #[cfg(target_arch = "x86_64")]
    Sse2(isa::Sse2),
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    Neon(isa::Neon),
    Scalar,
}

struct Labels {
    name: &'static str,
    description: &'static str,
}

impl Kernel {
    /// The fastest kernel for this CPU.
    #[inline]
    pub fn best() -> Self {
        static BEST: LazyLock<Kernel> =
            LazyLock::new(|| Kernel::variants().next().unwrap_or(Kernel::scalar()));
        *BEST
    }

    /// The path without vectors, which runs anywhere.
    pub const fn scalar() -> Self {
        Self(Backend::Scalar)
    }

    /// The kernels that this CPU can run, best first.
    pub fn available() -> impl Iterator<Item = Self> {
        NAMES.into_iter().filter_map(Self::named)
    }

    /// Every code path that this CPU can run, best first, for tests that must miss none.
    ///
    /// Unlike in [`available`](Self::available), a name may repeat: a CPU with VBMI2 runs `avx512`
    /// with and without it.
    pub fn variants() -> impl Iterator<Item = Self> {
        let backends = [
            #[cfg(target_arch = "x86_64")]
            isa::Avx512::detect().map(Backend::Avx512Vbmi2),
            #[cfg(target_arch = "x86_64")]
            isa::Avx512::detect().map(Backend::Avx512),
            #[cfg(target_arch = "x86_64")]
            isa::Avx2::detect().map(Backend::Avx2),
            #[cfg(target_arch = "x86_64")]
            isa::Sse2::detect().map(Backend::Sse2),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            isa::Neon::detect().map(Backend::Neon),
            Some(Backend::Scalar),
        ];
        backends.into_iter().flatten().map(Self)
    }

    /// `avx512`, `avx2`, `sse2`, `neon` or `scalar`.
    pub fn name(self) -> &'static str {
        self.labels().name
    }

    /// What the kernel uses, in a few words.
    pub fn description(self) -> &'static str {
        self.labels().description
    }

    fn labels(self) -> Labels {
        let (name, description) = match self.0 {
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512Vbmi2(_) => ("avx512", "64-byte vectors, with VBMI2"),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512(_) => ("avx512", "64-byte vectors"),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(_) => ("avx2", "32-byte vectors"),
            #[cfg(target_arch = "x86_64")]
            Backend::Sse2(_) => ("sse2", "16-byte vectors"),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Backend::Neon(_) => ("neon", "16-byte vectors"),
            Backend::Scalar => ("scalar", "no vectors"),
        };
        Labels { name, description }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::variants().find(|kernel| kernel.name() == name)
    }

    #[inline(always)]
    pub(crate) fn run<T: Task>(self, task: T) -> T::Output {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512Vbmi2(isa) => isa.run(task),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512(isa) => isa.run(task),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(isa) => isa.run(task),
            #[cfg(target_arch = "x86_64")]
            Backend::Sse2(isa) => isa.run(task),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Backend::Neon(isa) => isa.run(task),
            Backend::Scalar => run_scalar(task),
        }
    }
}

/// Out of line, so that dispatch stays a bare jump.
#[inline(never)]
fn run_scalar<T: Task>(task: T) -> T::Output {
    task.scalar()
}

impl Default for Kernel {
    #[inline]
    fn default() -> Self {
        Self::best()
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
