//! Lets another crate write its own loop over masks, in safe code, and run it on a kernel.

use crate::isa::{Isa, Task};
use crate::{ByteSet, Kernel};

/// Work that is written twice: without vectors, and once for all instruction sets.
///
/// ```
/// use urlslice_core::{Kernel, Scan, Vectors};
///
/// struct CountLines<'a>(&'a [u8]);
///
/// impl Scan for CountLines<'_> {
///     type Output = usize;
///
///     fn scalar(self) -> usize {
///         self.0.iter().filter(|&&byte| byte == b'\n').count()
///     }
///
///     #[inline(always)]
///     fn vector(self, vectors: impl Vectors) -> usize {
///         let (chunks, rest) = self.0.as_chunks();
///         let mut count = CountLines(rest).scalar();
///         for chunk in chunks {
///             count += vectors.equal(vectors.load(chunk), b'\n').count_ones() as usize;
///         }
///         count
///     }
/// }
///
/// let text = "example.com\n".repeat(100);
/// for kernel in Kernel::variants() {
///     assert_eq!(kernel.scan(CountLines(text.as_bytes())), 100);
/// }
/// ```
pub trait Scan {
    /// What the work gives.
    type Output;

    /// Does the work on the scalar kernel.
    fn scalar(self) -> Self::Output;

    /// Does the work on any other kernel. To be compiled for its instruction set, and so to be
    /// fast, this must be `#[inline(always)]`, as must all that it passes `vectors` to.
    fn vector(self, vectors: impl Vectors) -> Self::Output;
}

/// Turns 64 bytes into masks, which have one bit for each byte, the lowest for the first.
pub trait Vectors: Copy + sealed::Sealed {
    /// 64 bytes in registers.
    type Chunk: Copy;

    /// Brings bytes into registers.
    fn load(self, bytes: &[u8; 64]) -> Self::Chunk;

    /// The mask of the bytes that are `byte`.
    fn equal(self, chunk: Self::Chunk, byte: u8) -> u64;

    /// The mask of the bytes that are in `set`.
    fn members(self, chunk: Self::Chunk, set: &ByteSet) -> u64;
}

mod sealed {
    pub trait Sealed {}
}

impl Kernel {
    /// Runs `scan` with this kernel's instructions.
    #[inline]
    pub fn scan<S: Scan>(self, scan: S) -> S::Output {
        self.run(AsTask(scan))
    }
}

struct AsTask<S>(S);

impl<S: Scan> Task for AsTask<S> {
    type Output = S::Output;

    fn scalar(self) -> S::Output {
        self.0.scalar()
    }

    #[inline(always)]
    fn vector(self, isa: impl Isa) -> S::Output {
        self.0.vector(AsVectors(isa))
    }
}

#[derive(Clone, Copy)]
struct AsVectors<I>(I);

impl<I> sealed::Sealed for AsVectors<I> {}

impl<I: Isa> Vectors for AsVectors<I> {
    type Chunk = I::Chunk;

    #[inline(always)]
    fn load(self, bytes: &[u8; 64]) -> I::Chunk {
        self.0.load(bytes)
    }

    #[inline(always)]
    fn equal(self, chunk: I::Chunk, byte: u8) -> u64 {
        self.0.equal(chunk, byte)
    }

    #[inline(always)]
    fn members(self, chunk: I::Chunk, set: &ByteSet) -> u64 {
        self.0.listed(chunk, set) ^ set.flip
    }
}
