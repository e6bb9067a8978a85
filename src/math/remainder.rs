//! Exact remainders of floats, and the quotients that go with them.

use super::float::{Float, only_if, select};

/// `x % y`, while the quotient is a whole number that the type holds exactly.
#[inline(always)]
pub fn truncated<T: Float>(x: T, y: T) -> T {
    let quotient = (x / y).abs();
    // Rounding can only have raised the quotient to the next integer, and the difference is exact either way.
    let rest = quotient.trunc().mul_add(-y.abs(), x.abs());
    only_if(quotient < T::epsilon().recip(), select(rest < T::zero(), rest + y.abs(), rest).copysign(x))
}

/// The remainder with the divisor's sign, from the `truncated` one.
#[inline(always)]
pub fn floored<T: Float>(y: T, truncated: T) -> T {
    select(is_past_floor(y, truncated), truncated + y, truncated.copysign(y))
}

/// The quotient that goes with [`floored`]; flooring `x / y` can differ, as it rounds first.
#[inline(always)]
pub fn floored_quotient<T: Float>(x: T, y: T, truncated: T) -> T {
    let whole = ((x - truncated) / y).round();
    let floor = select(is_past_floor(y, truncated), whole - T::one(), whole.copysign(x / y));
    select(y.is_zero(), x / y, floor)
}

#[inline(always)]
fn is_past_floor<T: Float>(y: T, truncated: T) -> bool {
    !truncated.is_zero() & ((truncated < T::zero()) != (y < T::zero()))
}
