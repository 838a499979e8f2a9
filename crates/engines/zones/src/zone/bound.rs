//! A bound is one integer: twice its constant, plus one if it is weak (`<=`). A smaller bound is a tighter one.

use fearless_simd::prelude::*;
use fearless_simd::{SimdIntElement, i16x16, i32x8, i64x4};

pub(crate) const UNBOUNDED: i64 = i64::MAX;

pub(crate) const fn weak(constant: i64) -> i64 {
    2 * constant + 1
}

/// The bound along two finite bounds in a row.
#[inline]
pub(crate) fn sum(one: i64, other: i64) -> i64 {
    one + other - ((one | other) & 1)
}

/// Bounds `left - right`. Clock 0 is always zero, and the clocks of the network follow from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Constraint {
    pub left: u32,
    pub right: u32,
    pub bound: i64,
}

impl Constraint {
    #[inline]
    pub fn negated(self) -> Self {
        Self { left: self.right, right: self.left, bound: 1 - self.bound }
    }

    pub fn is_diagonal(self) -> bool {
        self.left != 0 && self.right != 0
    }

    pub fn constant(self) -> i64 {
        self.bound >> 1
    }

    pub fn is_strict(self) -> bool {
        self.bound & 1 == 0
    }
}

/// The integer type of a matrix. A narrower one fits more of a row in a vector.
pub(crate) trait Bound: SimdIntElement + bytemuck::Pod + Send + Sync {
    type Vector<S: Simd>: SimdInt<S, Element = Self, ByteVector = fearless_simd::u8x32<S>>;
    const LANES: usize = 32 / size_of::<Self>();
    const INFINITY: Self;
    /// Below every bound.
    const LEAST: Self;
    const WEAK_ZERO: Self;
    /// The constants of a zone must stay below this.
    const LIMIT: i64;
    /// `lane * BYTES.0 + BYTES.1` lists the bytes of a lane.
    const BYTES: (Self, Self);

    /// Clamps a finite bound.
    fn narrow(bound: i64) -> Self;
    fn widen(self) -> i64;

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        if self.max(other) == Self::INFINITY { Self::INFINITY } else { Self::narrow(sum(self.widen(), other.widen())) }
    }

    /// As [`Self::widen`], for a bound that may be infinite.
    fn or_unbounded(self) -> i64 {
        if self == Self::INFINITY { UNBOUNDED } else { self.widen() }
    }
}

macro_rules! bound {
    ($integer:ty, $vector:ident, $limit:expr) => {
        impl Bound for $integer {
            type Vector<S: Simd> = $vector<S>;
            const INFINITY: Self = Self::MAX;
            const LEAST: Self = Self::MIN;
            const WEAK_ZERO: Self = 1;
            const LIMIT: i64 = $limit;
            const BYTES: (Self, Self) =
                (Self::from_ne_bytes([size_of::<Self>() as u8; _]), 0x0706_0504_0302_0100_i64 as Self);

            #[inline(always)]
            fn narrow(bound: i64) -> Self {
                bound.clamp(-2 * Self::LIMIT, 2 * Self::LIMIT) as Self
            }

            #[inline(always)]
            fn widen(self) -> i64 {
                self.into()
            }
        }
    };
}

bound!(i16, i16x16, 16_000);
bound!(i32, i32x8, 1_000_000_000);
bound!(i64, i64x4, 1 << 60);

#[inline(always)]
pub(super) fn load<S: Simd, B: Bound>(simd: S, bounds: &[B], at: usize) -> B::Vector<S> {
    B::Vector::<S>::from_slice(simd, &bounds[at..at + B::LANES])
}

#[inline(always)]
pub(super) fn store<S: Simd, B: Bound>(vector: B::Vector<S>, bounds: &mut [B], at: usize) {
    vector.store_slice(&mut bounds[at..at + B::LANES]);
}

#[inline(always)]
pub(super) fn splat<S: Simd, B: Bound>(simd: S, bound: B) -> B::Vector<S> {
    B::Vector::<S>::splat(simd, bound)
}

/// [`Bound::plus`] for each lane.
#[inline(always)]
pub(super) fn plus<S: Simd, B: Bound>(simd: S, one: B::Vector<S>, other: B) -> B::Vector<S> {
    let (other, infinity) = (splat(simd, other), splat(simd, B::INFINITY));
    let finite = one.saturating_add(other) - ((one | other) & B::WEAK_ZERO);
    one.max(other).simd_eq(infinity).select(infinity, finite)
}
