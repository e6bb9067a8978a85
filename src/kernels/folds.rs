//! The rules by which values combine into one, and the two loops that apply them.

use std::marker::PhantomData;
use std::ops::{Add, Mul};

use bytemuck::Pod;
use num_complex::Complex64;

use crate::simd;
use crate::types::{DType, Element, Kind, Scalar};

/// Independent partial results, enough to fill several vectors and hide the latency of each step.
const LANES: usize = 32;

/// How many rows are folded into their columns at once, which spares the states most trips to memory.
pub const BAND: usize = 4;

pub trait Rule: Send + 'static {
    type Value: Pod;
    type State: Pod + Send;

    /// Whether the order of steps cannot matter, so that the compiler may choose it.
    const IS_EXACT: bool = false;

    fn identity() -> Self::State;
    fn lift(value: Self::Value) -> Self::State;
    fn combine(earlier: Self::State, later: Self::State) -> Self::State;

    /// The fold of a run of products, for the rules that often meet one.
    fn fold_products(_left: &[Self::Value], _right: &[Self::Value]) -> Option<Self::State> {
        None
    }
}

/// A fold of one contiguous run, which may come in pieces. The order of steps depends only on its length.
pub struct Run<R: Rule> {
    lanes: Option<[R::State; LANES]>,
    /// What does not fill all the lanes, which only the last piece may leave.
    rest: R::State,
}

impl<R: Rule> Run<R> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { lanes: None, rest: R::identity() }
    }

    #[inline(always)]
    fn take(&mut self, piece: &[R::Value]) {
        let (groups, rest) = if R::IS_EXACT { (&[][..], piece) } else { piece.as_chunks::<LANES>() };
        self.take_groups(groups.iter().copied(), rest.iter().copied());
    }

    #[inline(always)]
    fn take_groups(
        &mut self,
        groups: impl ExactSizeIterator<Item = [R::Value; LANES]>,
        rest: impl Iterator<Item = R::Value>,
    ) {
        if groups.len() > 0 {
            let mut lanes = self.lanes.unwrap_or([R::identity(); LANES]);
            for group in groups {
                for (lane, &value) in lanes.iter_mut().zip(&group) {
                    *lane = R::combine(*lane, R::lift(value));
                }
            }
            // Left to see the horizontal steps, the compiler splits the vectors above to suit them.
            self.lanes = Some(std::hint::black_box(lanes));
        }
        self.rest = rest.fold(self.rest, |total, value| R::combine(total, R::lift(value)));
    }

    #[inline(never)]
    pub fn add(&mut self, piece: &[R::Value]) {
        simd::vectorized(
            #[inline(always)]
            || self.take(piece),
        );
    }

    #[inline(always)]
    pub fn total(&self) -> R::State {
        let Some(mut lanes) = self.lanes else { return self.rest };
        for width in [16, 8, 4, 2, 1] {
            for lane in 0..width {
                lanes[lane] = R::combine(lanes[lane], lanes[lane + width]);
            }
        }
        R::combine(lanes[0], self.rest)
    }
}

/// Folds each run of `len` values into its own state.
#[inline(never)]
pub fn fold_runs<R: Rule>(states: &mut [R::State], values: &[R::Value], len: usize) {
    simd::vectorized(
        #[inline(always)]
        || {
            for (state, run) in states.iter_mut().zip(values.chunks_exact(len)) {
                let mut fold = Run::<R>::new();
                fold.take(run);
                *state = R::combine(*state, fold.total());
            }
        },
    );
}

/// Folds each column of each matrix of `rows` by `columns` values into its own state.
#[inline(never)]
pub fn fold_columns<R: Rule>(states: &mut [R::State], values: &[R::Value], rows: usize, columns: usize) {
    simd::vectorized(
        #[inline(always)]
        || {
            for (states, matrix) in states.chunks_exact_mut(columns).zip(values.chunks_exact(rows * columns))
            {
                for row in matrix.chunks_exact(columns) {
                    for (state, &value) in states.iter_mut().zip(row) {
                        *state = R::combine(*state, R::lift(value));
                    }
                }
            }
        },
    );
}

/// Like [`fold_columns`] for long rows that lie apart.
#[inline(never)]
pub fn fold_band<R: Rule>(states: &mut [R::State], [a, b, c, d]: [&[R::Value]; BAND]) {
    let step = |state, &value| R::combine(state, R::lift(value));
    simd::vectorized(
        #[inline(always)]
        move || {
            for ((((state, a), b), c), d) in states.iter_mut().zip(a).zip(b).zip(c).zip(d) {
                *state = step(step(step(step(*state, a), b), c), d);
            }
        },
    );
}

/// Like [`fold_columns`] for one tall matrix of few columns: several rows side by side fill the vectors.
pub fn fold_few_columns<R: Rule>(states: &mut [R::State], matrix: &[R::Value]) {
    const WIDTH: usize = 128;
    let width = WIDTH / (8 * states.len()) * (8 * states.len());
    let mut partials = [R::identity(); WIDTH];
    let (rows, rest) = matrix.split_at(matrix.len() / width * width);
    for part in [rows, rest].into_iter().filter(|part| !part.is_empty()) {
        fold_columns::<R>(&mut partials, part, part.len().div_ceil(width), width.min(part.len()));
    }
    for row in partials[..width].chunks_exact(states.len()) {
        states.iter_mut().zip(row).for_each(|(state, &partial)| *state = R::combine(*state, partial));
    }
}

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

    fn fold_products(left: &[T], right: &[T]) -> Option<S> {
        if const { PRODUCT || !matches!(T::DTYPE.kind(), Kind::Float) } {
            return None;
        }
        // A product of singles is exact as a double, so this rounds once, as their own product does.
        let product =
            |x: T, y: T| T::from_scalar(Scalar::Float(x.to_scalar().to_f64() * y.to_scalar().to_f64()));
        let ((lefts, left_rest), (rights, right_rest)) =
            (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
        let groups =
            lefts.iter().zip(rights).map(|(x, y)| std::array::from_fn(|lane| product(x[lane], y[lane])));
        let rest = left_rest.iter().zip(right_rest).map(|(&x, &y)| product(x, y));
        Some(simd::vectorized(
            #[inline(always)]
            move || {
                let mut run = Run::<Self>::new();
                run.take_groups(groups, rest);
                run.total()
            },
        ))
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
}

#[inline(always)]
#[expect(clippy::eq_op, reason = "it is the one test for NaN that integers have too")]
fn is_nan<T: PartialEq>(value: T) -> bool {
    value != value
}
