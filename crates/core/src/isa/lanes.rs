use std::ops::{Add, BitAnd, BitOr, Not, Sub};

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
    /// to floating point and its exponent is read.
    fn trailing_zeros(self, a: Self::Vector) -> Self::Vector;
    /// One bit for each lane of a comparison.
    fn lane_bits(self, comparison: Self::Vector) -> u32;
}

/// A vector of `u32` with wrapping arithmetic, which holds one value for each of several URLs.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<I: LaneOps>(I, I::Vector);

impl<I: LaneOps> Lanes<I> {
    #[inline(always)]
    pub fn splat(isa: I, value: u32) -> Self {
        Self(isa, isa.splat(value))
    }

    /// All bits if `condition` holds, else none.
    #[inline(always)]
    pub fn all_if(isa: I, condition: bool) -> Self {
        Self::splat(isa, u32::from(condition).wrapping_neg())
    }

    #[inline(always)]
    pub fn load(isa: I, values: &[u32], at: usize) -> Self {
        Self(isa, isa.load_lanes(&values[at..at + I::LANES]))
    }

    /// The first members of pairs, and the second ones.
    #[inline(always)]
    pub fn load_pairs(isa: I, pairs: &[[u32; 2]], at: usize) -> [Self; 2] {
        let (a, b) = pairs[at..at + I::LANES].as_flattened().split_at(I::LANES);
        let [first, second] = isa.unzip(isa.load_lanes(a), isa.load_lanes(b));
        [Self(isa, first), Self(isa, second)]
    }

    #[inline(always)]
    pub fn store(self, out: &mut [u32], at: usize) {
        self.0.store_lanes(self.1, &mut out[at..at + I::LANES]);
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self(self.0, self.0.min(self.1, other.1))
    }

    #[inline(always)]
    pub fn is(self, value: u32) -> Self {
        Self(self.0, self.0.same(self.1, self.0.splat(value)))
    }

    #[inline(always)]
    pub fn at_most(self, other: Self) -> Self {
        Self(self.0, self.0.same(self.1, self.min(other).1))
    }

    #[inline(always)]
    pub fn trailing_zeros(self) -> Self {
        Self(self.0, self.0.trailing_zeros(self.1))
    }

    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.0.lane_bits(self.1)
    }
}

macro_rules! operators {
    ($($operator:ident :: $method:ident = $primitive:ident),*) => {$(
        impl<I: LaneOps> $operator for Lanes<I> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0, self.0.$primitive(self.1, other.1))
            }
        }

        impl<I: LaneOps> $operator<u32> for Lanes<I> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: u32) -> Self {
                self.$method(Self::splat(self.0, other))
            }
        }
    )*};
}

operators!(Add::add = add, Sub::sub = sub, BitAnd::bitand = and, BitOr::bitor = or);

impl<I: LaneOps> Not for Lanes<I> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::splat(self.0, u32::MAX) - self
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
