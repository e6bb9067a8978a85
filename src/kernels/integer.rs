//! Kernels for integers and bits. All wrap around, and none can trap.

use num_traits::{AsPrimitive, PrimInt, WrappingAdd, WrappingMul, WrappingNeg, WrappingSub};

use super::Op;
use super::loops::Io;
use crate::types::{Element, Scalar};

pub trait Integer:
    Element + PrimInt + WrappingAdd + WrappingSub + WrappingMul + WrappingNeg + AsPrimitive<u64>
{
}

impl<T: Element + PrimInt + WrappingAdd + WrappingSub + WrappingMul + WrappingNeg + AsPrimitive<u64>> Integer
    for T
{
}

pub fn run_bit(op: Op, io: Io) -> bool {
    match op {
        Op::Not => io.map(|x: u8| u8::from(x == 0)),
        Op::And | Op::Or | Op::Xor | Op::Eq | Op::Ne => run_signless::<u8>(op, io),
        _ => false,
    }
}

pub fn run<T: Integer>(op: Op, io: Io) -> bool {
    match op {
        Op::Div => zip_dividing(io, divide::<T>),
        Op::Mod => zip_dividing(io, remainder::<T>),
        Op::FloorDiv => zip_dividing(io, floor_divide::<T>),
        Op::FloorMod => zip_dividing(io, floor_remainder::<T>),
        Op::Reciprocal => io.map_each(|x: T| divide(T::one(), x)),
        Op::Pow => io.zip_each(power::<T>),
        Op::Abs => io.map(|x: T| if x < T::zero() { x.wrapping_neg() } else { x }),
        Op::Sign => io.map(|x: T| if x < T::zero() { !T::zero() } else { x.min(T::one()) }),
        Op::Min | Op::MinOrNan | Op::AtMost => io.zip(T::min),
        Op::Max | Op::MaxOrNan | Op::AtLeast => io.zip(T::max),
        Op::Lt => io.zip(|x: T, y: T| u8::from(x < y)),
        Op::Le => io.zip(|x: T, y: T| u8::from(x <= y)),
        Op::Shr => io.zip(shift_right::<T>),
        _ => match size_of::<T>() {
            1 => run_signless::<u8>(op, io),
            2 => run_signless::<u16>(op, io),
            4 => run_signless::<u32>(op, io),
            _ => run_signless::<u64>(op, io),
        },
    }
}

/// Operations that give the same bits for signed and unsigned operands, and so share their code.
fn run_signless<T: Integer>(op: Op, io: Io) -> bool {
    match op {
        Op::Add => io.zip(|x: T, y: T| x.wrapping_add(&y)),
        Op::Sub => io.zip(|x: T, y: T| x.wrapping_sub(&y)),
        Op::Mul => io.zip(|x: T, y: T| x.wrapping_mul(&y)),
        Op::Neg => io.map(|x: T| x.wrapping_neg()),
        Op::Square => io.map(|x: T| x.wrapping_mul(&x)),
        Op::Eq | Op::NearlyEq => io.zip(|x: T, y: T| u8::from(x == y)),
        Op::Ne => io.zip(|x: T, y: T| u8::from(x != y)),
        Op::And => io.zip(|x: T, y: T| x & y),
        Op::Or => io.zip(|x: T, y: T| x | y),
        Op::Xor => io.zip(|x: T, y: T| x ^ y),
        Op::Not => io.map(|x: T| !x),
        Op::Shl => io.zip(|x: T, count: T| shift_within(count).map_or(T::zero(), |count| x << count)),
        _ => false,
    }
}

/// Only the narrow types divide in vectors.
fn zip_dividing<T: Integer>(io: Io, function: impl Fn(T, T) -> T) -> bool {
    if const { size_of::<T>() <= 4 } { io.zip(function) } else { io.zip_each(function) }
}

/// Callers refuse a zero divisor beforehand; one that a racing writer slips in gives a meaningless number.
#[inline(always)]
fn divide<T: Integer>(x: T, y: T) -> T {
    if const { size_of::<T>() > 4 } {
        return if y.is_zero() { y } else { x.checked_div(&y).unwrap_or(x) };
    }
    // A double is too precise to round such a quotient up to the next integer. Adding this constant then leaves
    // the integer in its low bits, wrapped as it should be.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    let quotient = (x.to_scalar().to_f64() / y.to_scalar().to_f64()).trunc();
    T::from_scalar(Scalar::Int((quotient + ROUNDER).to_bits().into()))
}

#[inline(always)]
fn floor_divide<T: Integer>(x: T, y: T) -> T {
    divide(x, y).wrapping_sub(&if rounds_up(x, y) { T::one() } else { T::zero() })
}

#[inline(always)]
fn floor_remainder<T: Integer>(x: T, y: T) -> T {
    remainder(x, y).wrapping_add(&if rounds_up(x, y) { y } else { T::zero() })
}

#[inline(always)]
fn remainder<T: Integer>(x: T, y: T) -> T {
    x.wrapping_sub(&divide(x, y).wrapping_mul(&y))
}

/// Whether truncating `x / y` lands above its floor.
#[inline(always)]
fn rounds_up<T: Integer>(x: T, y: T) -> bool {
    !remainder(x, y).is_zero() && (x < T::zero()) != (y < T::zero())
}

fn power<T: Integer>(mut base: T, exponent: T) -> T {
    let mut bits: u64 = exponent.as_();
    if exponent < T::zero() {
        // Only 1 and -1 have a reciprocal that does not truncate to 0.
        (base, bits) = (divide(T::one(), base), 2 + bits % 2);
    }
    let mut result = T::one();
    while bits != 0 {
        if bits & 1 == 1 {
            result = result.wrapping_mul(&base);
        }
        base = base.wrapping_mul(&base);
        bits >>= 1;
    }
    result
}

/// A negative count is treated as one past the width.
#[inline(always)]
fn shift_within<T: Integer>(count: T) -> Option<usize> {
    let count: u64 = count.as_();
    (count < 8 * size_of::<T>() as u64).then_some(count as usize)
}

#[inline(always)]
fn shift_right<T: Integer>(x: T, count: T) -> T {
    let sign = if x < T::zero() { !T::zero() } else { T::zero() };
    shift_within(count).map_or(sign, |count| x >> count)
}
