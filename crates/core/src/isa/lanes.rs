//! Arithmetic on vectors that hold one number for each of several URLs.

use std::ops::{Add, BitAnd, BitOr, Not, Sub};

/// How an `f32` is laid out, for [`LaneOps::trailing_zeros`].
#[cfg(target_arch = "x86_64")]
pub(super) mod float {
    pub const FRACTION_BITS: i32 = 23;
    pub const EXPONENT_BIAS: u32 = 127;
    /// Drops the sign, which a signed conversion of bit 31 sets.
    pub const EXPONENT_MASK: u32 = 0xff;
}

/// The primitives behind [`Lanes`]. A comparison sets all bits of a lane, or none.
pub(crate) trait LaneOps: Copy {
    type Vector: Copy;

    /// How many `u32` a vector holds. It divides 16.
    const LANES: usize;

    fn splat(self, value: u32) -> Self::Vector;
    /// Loads the first `LANES` values.
    fn load_lanes(self, values: &[u32]) -> Self::Vector;
    fn store_lanes(self, vector: Self::Vector, out: &mut [u32]);
    /// The even lanes of both vectors, and the odd ones.
    fn unzip(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn min(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn same(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Gives 32 or more for 0. x86 has no such instruction, so there the lowest bit is converted
    /// to floating point and its exponent is read:
    ///
    /// ```text
    /// a         ...1.11.
    /// -a        ...11..1
    /// a & -a    ...1....    8.0 is 2 to the 3, so its exponent field is 3 + 127
    /// ```
    fn trailing_zeros(self, a: Self::Vector) -> Self::Vector;
    /// One bit for each lane of a comparison.
    fn lane_bits(self, comparison: Self::Vector) -> u32;
}

/// A vector of `u32` with wrapping arithmetic, which holds one value for each of several URLs.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<I: LaneOps> {
    isa: I,
    vector: I::Vector,
}

impl<I: LaneOps> Lanes<I> {
    #[inline(always)]
    pub fn splat(isa: I, value: u32) -> Self {
        Self { isa, vector: isa.splat(value) }
    }

    /// All bits if `condition` holds, else none.
    #[inline(always)]
    pub fn all_if(isa: I, condition: bool) -> Self {
        Self::splat(isa, u32::from(condition).wrapping_neg())
    }

    #[inline(always)]
    pub fn load(isa: I, values: &[u32], at: usize) -> Self {
        Self { isa, vector: isa.load_lanes(&values[at..at + I::LANES]) }
    }

    /// The first members of pairs, and the second ones.
    #[inline(always)]
    pub fn load_pairs(isa: I, pairs: &[[u32; 2]], at: usize) -> [Self; 2] {
        let (a, b) = pairs[at..at + I::LANES].as_flattened().split_at(I::LANES);
        let [first, second] = isa.unzip(isa.load_lanes(a), isa.load_lanes(b));
        [Self { isa, vector: first }, Self { isa, vector: second }]
    }

    #[inline(always)]
    pub fn store(self, out: &mut [u32], at: usize) {
        self.isa.store_lanes(self.vector, &mut out[at..at + I::LANES]);
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self { vector: self.isa.min(self.vector, other.vector), ..self }
    }

    /// All bits in the lanes that equal `value`.
    #[inline(always)]
    pub fn is(self, value: u32) -> Self {
        Self { vector: self.isa.same(self.vector, self.isa.splat(value)), ..self }
    }

    /// All bits in the lanes that are no greater than those of `other`.
    #[inline(always)]
    pub fn at_most(self, other: Self) -> Self {
        Self { vector: self.isa.same(self.vector, self.min(other).vector), ..self }
    }

    #[inline(always)]
    pub fn trailing_zeros(self) -> Self {
        Self { vector: self.isa.trailing_zeros(self.vector), ..self }
    }

    /// One bit for each lane of a comparison.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.isa.lane_bits(self.vector)
    }
}

macro_rules! operators {
    ($($operator:ident :: $method:ident = $primitive:ident),*) => {$(
        impl<I: LaneOps> $operator for Lanes<I> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self { vector: self.isa.$primitive(self.vector, other.vector), ..self }
            }
        }

        impl<I: LaneOps> $operator<u32> for Lanes<I> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: u32) -> Self {
                self.$method(Self::splat(self.isa, other))
            }
        }
    )*};
}

operators!(Add::add = add, Sub::sub = sub, BitAnd::bitand = and, BitOr::bitor = or);

impl<I: LaneOps> Not for Lanes<I> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::splat(self.isa, u32::MAX) - self
    }
}

/// Implements the [`LaneOps`] that are a single intrinsic, or a plain copy.
macro_rules! direct_lane_ops {
    (lanes = $lanes:literal; $($name:ident = $intrinsic:ident),*) => {
        const LANES: usize = $lanes;

        #[inline(always)]
        fn splat(self, value: u32) -> Self::Vector {
            bytemuck::cast([value; $lanes])
        }

        #[inline(always)]
        fn load_lanes(self, values: &[u32]) -> Self::Vector {
            bytemuck::pod_read_unaligned(bytemuck::cast_slice(&values[..Self::LANES]))
        }

        #[inline(always)]
        fn store_lanes(self, vector: Self::Vector, out: &mut [u32]) {
            out.copy_from_slice(&bytemuck::cast::<_, [u32; $lanes]>(vector));
        }

        $(#[inline(always)]
        fn $name(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
            // SAFETY: `self` proves the instruction set.
            unsafe { $intrinsic(a, b) }
        })*
    };
}

pub(super) use direct_lane_ops;
