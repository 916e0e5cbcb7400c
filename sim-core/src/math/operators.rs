//! The scalar's operators. Unlike those of `I32F32`, they behave alike in debug and release.

use std::iter::Sum;
use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use super::Fixed;
use super::wide::{multiply, with_sign};

/// Implements `a op= b` as `a = a op b`.
macro_rules! assign_operators {
    ($type:ty: $($trait:ident $method:ident $op:tt $other:ty),+) => {$(
        impl std::ops::$trait<$other> for $type {
            #[inline]
            fn $method(&mut self, other: $other) {
                *self = *self $op other;
            }
        }
    )+};
}
pub(super) use assign_operators;

assign_operators!(Fixed:
    AddAssign add_assign + Fixed, SubAssign sub_assign - Fixed, RemAssign rem_assign % Fixed,
    MulAssign mul_assign * Fixed, MulAssign mul_assign * i32,
    DivAssign div_assign / Fixed, DivAssign div_assign / i32
);

impl Neg for Fixed {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl Add for Fixed {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::from_raw(self.raw().saturating_add(other.raw()))
    }
}

impl Sub for Fixed {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::from_raw(self.raw().saturating_sub(other.raw()))
    }
}

impl Mul for Fixed {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        multiply(self, other)
    }
}

impl Div for Fixed {
    type Output = Self;
    #[inline]
    fn div(self, other: Self) -> Self {
        Self::from_ratio(self.raw(), other.raw())
    }
}

/// The remainder has the sign of the dividend, as with integers.
impl Rem for Fixed {
    type Output = Self;
    #[inline]
    fn rem(self, other: Self) -> Self {
        Self::from_raw(self.raw().checked_rem(other.raw()).unwrap_or(0))
    }
}

impl Mul<i32> for Fixed {
    type Output = Self;
    #[inline]
    fn mul(self, other: i32) -> Self {
        Self::from_raw(self.raw().saturating_mul(other.into()))
    }
}

impl Mul<Fixed> for i32 {
    type Output = Fixed;
    #[inline]
    fn mul(self, other: Fixed) -> Fixed {
        other * self
    }
}

impl Div<i32> for Fixed {
    type Output = Self;
    #[inline]
    fn div(self, other: i32) -> Self {
        if other == 0 {
            return Self::ZERO;
        }
        // The same result as dividing by a `Fixed`, in 64 bits, so constant divisors optimise.
        let divisor = u64::from(other.unsigned_abs());
        let quotient = (self.raw().unsigned_abs() + divisor / 2) / divisor;
        with_sign(quotient.into(), (self.raw() < 0) != (other < 0))
    }
}

impl Sum for Fixed {
    fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
        values.fold(Self::ZERO, Add::add)
    }
}

impl From<i32> for Fixed {
    #[inline]
    fn from(value: i32) -> Self {
        Self::from_int(value)
    }
}
