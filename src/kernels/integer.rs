//! Kernels for integers and bits. All wrap around, and none can trap.

use num_traits::{AsPrimitive, PrimInt, WrappingAdd, WrappingMul, WrappingNeg, WrappingSub};

use super::loops::Io;
use super::{Op, division};
use crate::types::Element;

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
        Op::Div | Op::Mod | Op::FloorDiv | Op::FloorMod => division::run::<T>(op, io),
        Op::Reciprocal => io.map_each(reciprocal::<T>),
        Op::Pow => io.zip_each(power::<T>),
        Op::Abs => io.map(magnitude::<T>),
        Op::PopCount => io.map(|x: T| magnitude(x).count_ones() as u8),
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

#[inline(always)]
fn magnitude<T: Integer>(x: T) -> T {
    if x < T::zero() { x.wrapping_neg() } else { x }
}

/// Only 1 and -1 have a reciprocal that does not truncate to 0, and it is themselves.
fn reciprocal<T: Integer>(x: T) -> T {
    if x.is_one() || (x < T::zero() && x == !T::zero()) { x } else { T::zero() }
}

fn power<T: Integer>(mut base: T, exponent: T) -> T {
    let mut bits: u64 = exponent.as_();
    if exponent < T::zero() {
        (base, bits) = (reciprocal(base), 2 + bits % 2);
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
