//! The rules by which values combine into one: sums, products and extremes.

use std::marker::PhantomData;
use std::ops::{Add, Mul};

use num_complex::Complex64;

use super::folds::{Rule, fold_pairs, one_by_one};
use crate::tuning::PARTIAL_RESULTS;
use crate::types::{DType, Element, Kind, Scalar};

/// A type that sums and products are kept in. Integers wrap around.
pub trait Total: Element {
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
}

impl Total for u64 {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self.wrapping_mul(other)
    }
}

pub trait Inexact: Element + PartialEq + Add<Output = Self> + Mul<Output = Self> {}

impl Inexact for f64 {}
impl Inexact for Complex64 {}

impl<T: Inexact> Total for T {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        // Multiplying by a complex 1 would spread an infinite part into a NaN.
        let is_one =
            |factor: Self| T::DTYPE.kind() == Kind::Complex && factor == T::from_scalar(Scalar::Int(1));
        match (is_one(self), is_one(other)) {
            (true, _) => other,
            (_, true) => self,
            _ => self * other,
        }
    }
}

/// The sum of values of type `T`, kept in `S`; or their product.
pub struct Arithmetic<T, S, const PRODUCT: bool>(PhantomData<(T, S)>);

pub type Sum<T, S> = Arithmetic<T, S, false>;
pub type Product<T, S> = Arithmetic<T, S, true>;

impl<T: Element, S: Total, const PRODUCT: bool> Rule for Arithmetic<T, S, PRODUCT> {
    type Value = T;
    type State = S;

    const IS_EXACT: bool = matches!(S::DTYPE, DType::UInt64);

    #[inline(always)]
    fn identity() -> S {
        S::from_scalar(Scalar::Int(PRODUCT.into()))
    }

    #[inline(always)]
    fn lift(value: T) -> S {
        S::from_scalar(value.to_scalar())
    }

    #[inline(always)]
    fn combine(earlier: S, later: S) -> S {
        if PRODUCT { earlier.times(later) } else { earlier.plus(later) }
    }

    /// Narrow integers are added in 32 bits for as long as that is safe, which fits twice as many in a vector.
    #[inline(always)]
    fn fold(start: S, values: &[T]) -> S {
        if const { PRODUCT || !Self::IS_EXACT || size_of::<T>() > 2 } {
            return one_by_one::<Self>(start, values.iter().copied());
        }
        let mut total = start;
        for part in values.chunks(1 << 15) {
            let sum: i32 = part.iter().map(|value| i32::from_scalar(value.to_scalar())).sum();
            total = total.plus(S::from_scalar(sum.to_scalar()));
        }
        total
    }

    fn as_sums(lanes: &mut [S; PARTIAL_RESULTS]) -> Option<&mut [f64; PARTIAL_RESULTS]> {
        let adds_doubles = !PRODUCT && T::DTYPE == DType::DFloat;
        bytemuck::try_cast_mut(lanes).ok().filter(|_| adds_doubles)
    }

    fn fold_products(left: &[T], right: &[T]) -> Option<S> {
        if const { PRODUCT || !matches!(T::DTYPE.kind(), Kind::Float) } {
            return None;
        }
        // A product of singles is exact as a double, so this rounds once, as their own product does.
        let product =
            |x: T, y: T| T::from_scalar(Scalar::Float(x.to_scalar().to_f64() * y.to_scalar().to_f64()));
        Some(fold_pairs::<Self>(left, right, product))
    }
}

/// Another rule, passing over NaN. The state is NaN until it has seen a number.
pub struct SkippingNan<R>(PhantomData<R>);

impl<R: Rule<State: Inexact>> Rule for SkippingNan<R> {
    type Value = R::Value;
    type State = R::State;

    fn identity() -> R::State {
        R::State::from_scalar(Scalar::Float(f64::NAN))
    }

    #[inline(always)]
    fn lift(value: R::Value) -> R::State {
        R::lift(value)
    }

    #[inline(always)]
    fn combine(earlier: R::State, later: R::State) -> R::State {
        match (is_nan(earlier), is_nan(later)) {
            (true, _) => later,
            (_, true) => earlier,
            _ => R::combine(earlier, later),
        }
    }
}

/// A sum that also keeps what each addition rounded away.
pub struct Compensated;

impl Rule for Compensated {
    type Value = f64;
    type State = [f64; 2];

    fn identity() -> [f64; 2] {
        [0.0; 2]
    }

    #[inline(always)]
    fn lift(value: f64) -> [f64; 2] {
        [value, 0.0]
    }

    #[inline(always)]
    fn combine([a, lost_from_a]: [f64; 2], [b, lost_from_b]: [f64; 2]) -> [f64; 2] {
        let sum = a + b;
        let b_as_added = sum - a;
        let lost = (a - (sum - b_as_added)) + (b - b_as_added);
        [sum, lost_from_a + lost_from_b + lost]
    }
}

/// The sum of 64-bit integers in 128 bits, where it cannot overflow.
pub struct Exact<T>(PhantomData<T>);

impl<T: Element + Into<i128>> Rule for Exact<T> {
    type Value = T;
    type State = i128;

    const IS_EXACT: bool = true;

    fn identity() -> i128 {
        0
    }

    #[inline(always)]
    fn lift(value: T) -> i128 {
        value.into()
    }

    #[inline(always)]
    fn combine(earlier: i128, later: i128) -> i128 {
        earlier + later
    }
}

/// The least or the `GREATEST` value. NaN beats every number if `NAN_WINS`, and loses to them otherwise.
pub struct Extreme<T, const GREATEST: bool, const NAN_WINS: bool>(PhantomData<T>);

impl<T: Element + PartialOrd, const GREATEST: bool, const NAN_WINS: bool> Extreme<T, GREATEST, NAN_WINS> {
    #[inline(always)]
    pub fn beats(value: T, best: T) -> bool {
        let is_beyond = if GREATEST { value > best } else { value < best };
        let (winner, loser) = if NAN_WINS { (value, best) } else { (best, value) };
        is_beyond | (is_nan(winner) & !is_nan(loser))
    }
}

impl<T: Element + PartialOrd, const GREATEST: bool, const NAN_WINS: bool> Rule
    for Extreme<T, GREATEST, NAN_WINS>
{
    type Value = T;
    type State = T;

    const IS_EXACT: bool = !matches!(T::DTYPE.kind(), Kind::Float);

    #[inline(always)]
    fn identity() -> T {
        T::from_scalar(match T::DTYPE.integer_range() {
            Some((least, greatest)) => Scalar::Int(if GREATEST { least } else { greatest }),
            None if !NAN_WINS => Scalar::Float(f64::NAN),
            None => Scalar::Float(if GREATEST { f64::NEG_INFINITY } else { f64::INFINITY }),
        })
    }

    #[inline(always)]
    fn lift(value: T) -> T {
        value
    }

    #[inline(always)]
    fn combine(earlier: T, later: T) -> T {
        let is_beyond = if GREATEST { later > earlier } else { later < earlier };
        if is_beyond | is_nan(if NAN_WINS { later } else { earlier }) { later } else { earlier }
    }

    #[inline(always)]
    fn is_settled(state: T) -> bool {
        NAN_WINS || !is_nan(state)
    }

    /// Once a number has been seen, passing over NaN is what the processor's own instruction does.
    #[inline(always)]
    fn combine_settled(earlier: T, later: T) -> T {
        let is_beyond = if GREATEST { later > earlier } else { later < earlier };
        if is_beyond | (NAN_WINS && is_nan(later)) { later } else { earlier }
    }
}

#[inline(always)]
#[expect(clippy::eq_op, reason = "it is the one test for NaN that integers have too")]
pub fn is_nan<T: PartialEq>(value: T) -> bool {
    value != value
}
