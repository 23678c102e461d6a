//! What the algorithm needs from an instruction set. All `unsafe` code is in this module.
//!
//! A value of an [`Isa`] type exists only once the CPU is known to have its features, which makes
//! its intrinsics sound to call.
//!
//! No load leaves its slice. Most take an array reference, whose type proves that. Two start from
//! a raw pointer: [`Reach`] checks the position first, and AVX-512's [`Isa::load_masked`] masks
//! off the bytes past the slice's end.
//!
//! Drawings put a mask's lowest bit on the left, under the first byte, and show 0 as a dot.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod hints;
mod lanes;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod nibbles;
mod positions;
mod reach;
#[cfg(target_arch = "x86_64")]
mod sse2;
mod traits;
mod window;

pub(crate) use hints::{prefetch, prefetch_ahead, rarely};
pub(crate) use lanes::Lanes;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
pub(crate) use neon::Neon;
pub(crate) use reach::Reach;
pub(crate) use traits::{CHUNK, HALF, Isa, Task};
pub(crate) use window::{Window, first_bits};
#[cfg(target_arch = "x86_64")]
pub(crate) use {avx2::Avx2, avx512::Avx512, sse2::Sse2};
