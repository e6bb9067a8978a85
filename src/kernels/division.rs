//! Integer division, which processors do slowly and never in vectors.
//!
//! Callers refuse a zero divisor beforehand; one that a racing writer slips in gives a meaningless number.

use bytemuck::cast_slice;

use super::Op;
use super::float::Precision;
use super::integer::Integer;
use super::loops::Io;
use crate::simd;
use crate::types::Scalar;

/// Integers of fewer bits than this, beside the sign, are divided exactly in double precision.
const BITS_IN_DOUBLE: u32 = 49;

/// Adding this to a float of modest size rounds it to an integer, which the sum's low bits then hold.
const ROUNDER: f64 = (3u64 << 51) as f64;
const SINGLE_ROUNDER: f32 = (3 << 22) as f32;

pub fn run<T: Integer>(op: Op, io: Io) -> bool {
    match op {
        Op::Div => divide::<T, false>(io, |_, _, quotient| quotient),
        Op::Mod => divide::<T, false>(io, remainder),
        Op::FloorDiv => divide::<T, true>(io, |_, _, quotient| quotient),
        Op::FloorMod => divide::<T, true>(io, remainder),
        _ => false,
    }
}

#[inline(always)]
fn remainder<T: Integer>(x: T, y: T, quotient: T) -> T {
    x.wrapping_sub(&quotient.wrapping_mul(&y))
}

/// Stores `finish` of each two operands and their quotient, which is floored if `FLOORS` and else truncated.
fn divide<T: Integer, const FLOORS: bool>(io: Io, finish: impl Fn(T, T, T) -> T) -> bool {
    if const { size_of::<T>() == 8 } && !(fit_doubles::<T>(io.b) && fit_doubles::<T>(io.a)) {
        let &[divisor] = cast_slice::<u8, T>(io.b) else {
            let divide =
                |x, y| by_magnitudes::<T, FLOORS>(x, y, |x| x.checked_div(magnitude(y)).unwrap_or(0));
            return io.zip_each(|x, y| finish(x, y, divide(x, y)));
        };
        let reciprocal = Reciprocal::of(magnitude(divisor));
        return io.map(
            #[inline(always)]
            move |x| finish(x, divisor, by_magnitudes::<T, FLOORS>(x, divisor, |x| reciprocal.times(x))),
        );
    }
    io.zip(
        #[inline(always)]
        |x, y| finish(x, y, quotient_of_floats::<T, FLOORS>(x, y)),
    )
}

/// The quotient, given a way to divide by the magnitude of `y`.
#[inline(always)]
fn by_magnitudes<T: Integer, const FLOORS: bool>(x: T, y: T, divide: impl Fn(u64) -> u64) -> T {
    let is_negative = ((x < T::zero()) != (y < T::zero())) & !x.is_zero();
    // Flooring a negative quotient rounds its magnitude up: to one more than the dividend below it gives.
    let extra = u64::from(FLOORS & is_negative);
    let quotient = divide(magnitude(x) - extra) + extra;
    T::from_scalar(Scalar::Int(negated_if(is_negative, quotient).into()))
}

#[inline(always)]
fn magnitude<T: Integer>(value: T) -> u64 {
    negated_if(value < T::zero(), value.as_())
}

#[inline(never)]
fn fit_doubles<T: Integer>(values: &[u8]) -> bool {
    let shift = if T::min_value().is_zero() { 0 } else { 1 << BITS_IN_DOUBLE };
    let values: &[u64] = cast_slice(values);
    let bits = simd::vectorized(
        #[inline(always)]
        || values.iter().fold(0, |bits, value| bits | value.wrapping_add(shift)),
    );
    bits < shift + (1 << BITS_IN_DOUBLE)
}

#[inline(always)]
fn quotient_of_floats<T: Integer, const FLOORS: bool>(x: T, y: T) -> T {
    let bits = if const { size_of::<T>() <= 2 } {
        let [x, y] = [x, y].map(|value| value.to_scalar().to_f32());
        (near_quotient::<f32, FLOORS>(x, y) + SINGLE_ROUNDER).to_bits().into()
    } else {
        let rounded = near_quotient::<f64, FLOORS>(to_double(x), to_double(y)) + ROUNDER;
        rounded.to_bits().wrapping_sub(ROUNDER.to_bits())
    };
    T::from_scalar(Scalar::Int(bits.into()))
}

/// A float that rounds to the quotient. The dividends that share one are moved to lie evenly around that multiple
/// of the divisor, which leaves more room than rounding errors take. A single divisor is inverted only once.
#[inline(always)]
fn near_quotient<F: Precision, const FLOORS: bool>(x: F, y: F) -> F {
    let shift = F::narrow(0.5) * (y.abs() - F::one());
    (x - shift.copysign(if FLOORS { y } else { x })) * y.recip()
}

/// Few processors convert 64-bit integers in vectors.
#[inline(always)]
fn to_double<T: Integer>(value: T) -> f64 {
    if const { size_of::<T>() < 8 } {
        return value.to_scalar().to_f64();
    }
    f64::from_bits(ROUNDER.to_bits().wrapping_add(value.as_())) - ROUNDER
}

/// One divisor as a multiplier of 65 bits and a shift, after Granlund and Montgomery, "Division by Invariant
/// Integers using Multiplication" (1994).
struct Reciprocal {
    /// Without its top bit.
    multiplier: u64,
    /// The shift comes in two parts, of which the first keeps a sum from overflowing.
    shifts: [u32; 2],
}

impl Reciprocal {
    fn of(divisor: u64) -> Self {
        let divisor = u128::from(divisor.max(1));
        let bits = divisor.next_power_of_two().ilog2();
        let multiplier = ((((1 << bits) - divisor) << 64) / divisor + 1) as u64;
        Self { multiplier, shifts: [bits.min(1), bits.saturating_sub(1)] }
    }

    #[inline(always)]
    fn times(&self, dividend: u64) -> u64 {
        let high = ((u128::from(dividend) * u128::from(self.multiplier)) >> 64) as u64;
        (high + ((dividend - high) >> self.shifts[0])) >> self.shifts[1]
    }
}

#[inline(always)]
fn negated_if(condition: bool, value: u64) -> u64 {
    std::hint::select_unpredictable(condition, value.wrapping_neg(), value)
}
