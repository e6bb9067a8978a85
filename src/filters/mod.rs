//! Linear filters: convolution in any number of dimensions, and recursive filters along one axis.

mod direct;
mod recursive;
mod spectral;

use std::ops::Range;

pub use recursive::Filter;

use crate::array::{Array, Operand};
use crate::elementwise;
use crate::error::{Error, Result};
use crate::kernels::Op;
use crate::layout::{AxisSet, Shape};
use crate::reductions::{self, Options, converted};
use crate::types::{DType, Kind};

/// Which part of a convolution is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Wherever the operands meet.
    Full,
    /// The middle, with the shape of the signal. Of two vectors, the longer counts as the signal.
    Same,
    /// Where one operand lies wholly within the other.
    Valid,
}

pub fn convolve(signal: &Array, kernel: &Array, mode: Mode) -> Result<Array> {
    Convolution::new(signal, kernel, mode)?.compute()
}

/// The convolution with the kernel reversed and conjugated.
pub fn correlate(signal: &Array, kernel: &Array, mode: Mode) -> Result<Array> {
    let mut mirrored = reversed(kernel)?;
    if kernel.dtype().kind() == Kind::Complex {
        mirrored = apply(Op::Conj, &[&mirrored])?;
    }
    let mut convolution = Convolution::new(signal, &mirrored, mode)?;
    // NumPy exchanges such vectors and reverses the result, which rounds the middle the other way.
    if mode == Mode::Same && signal.ndim() == 1 && signal.size() < kernel.size() {
        convolution.part[0] = signal.size() / 2..signal.size() / 2 + kernel.size();
    }
    convolution.compute()
}

/// Two arrays that are not empty and have equally many axes, and a range of their full convolution on each.
#[derive(Clone)]
struct Convolution {
    signal: Array,
    kernel: Array,
    part: Vec<Range<usize>>,
}

impl Convolution {
    fn new(signal: &Array, kernel: &Array, mode: Mode) -> Result<Self> {
        let refused = |reason: &str| {
            let shapes = format!("shapes {:?} and {:?}", signal.shape(), kernel.shape());
            Err(Error::Shape(format!("cannot slide {shapes} over each other: {reason}")).into())
        };
        if signal.ndim() != kernel.ndim() {
            return refused("they need equally many axes");
        }
        if signal.size() == 0 || kernel.size() == 0 {
            return refused("one is empty");
        }
        let lengths = || signal.shape().iter().copied().zip(kernel.shape().iter().copied());
        if mode == Mode::Valid && lengths().any(|(n, k)| n < k) && lengths().any(|(n, k)| n > k) {
            return refused("neither fits within the other");
        }
        let range = |(n, k): (usize, usize)| match mode {
            Mode::Full => 0..n + k - 1,
            Mode::Same if signal.ndim() == 1 && n < k => (n - 1) / 2..(n - 1) / 2 + k,
            Mode::Same => (k - 1) / 2..(k - 1) / 2 + n,
            Mode::Valid => n.min(k) - 1..n.max(k),
        };
        Ok(Self { signal: signal.clone(), kernel: kernel.clone(), part: lengths().map(range).collect() })
    }

    fn shape(&self) -> Shape {
        self.part.iter().map(Range::len).collect()
    }

    /// The same part for other operands of the same shapes.
    fn of(&self, signal: Array, kernel: Array) -> Self {
        Self { signal, kernel, part: self.part.clone() }
    }

    fn with_operands(&self, change: impl Fn(Array) -> Result<Array>) -> Result<Self> {
        Ok(self.of(change(self.signal.clone())?, change(self.kernel.clone())?))
    }

    /// The result has the type of the operands' product, except that bits are counted.
    fn compute(mut self) -> Result<Array> {
        if self.kernel.size() > self.signal.size() {
            std::mem::swap(&mut self.signal, &mut self.kernel);
        }
        match self.signal.dtype().promote(self.kernel.dtype()) {
            DType::Bit => self.of_integers(DType::Int64),
            dtype if dtype.is_integer() => self.of_integers(dtype),
            dtype => converted(self.of_floats(dtype.working())?, dtype),
        }
    }

    fn of_floats(&self, dtype: DType) -> Result<Array> {
        let with_precision = |array: Array| {
            let is_complex = array.dtype().kind() == Kind::Complex;
            converted(array, if is_complex { dtype } else { dtype.real() })
        };
        let floats = self.with_operands(with_precision)?;
        if spectral::cost(&floats) < direct::cost(&floats) {
            // A transform spreads NaN and infinity over all results, and may overflow where no result does.
            let result = spectral::convolve(&floats)?;
            if is_finite(&result)? {
                return Ok(result);
            }
        }
        direct::convolve(&floats)
    }

    /// Doubles are quicker than integers, and are used wherever they give the exact result.
    fn of_integers(&self, dtype: DType) -> Result<Array> {
        /// Half of the range in which doubles hold every integer, which leaves room for the error of a norm.
        const EXACT_SUMS: f64 = (1u64 << 52) as f64;
        let doubles = self.with_operands(|array| converted(array, DType::DFloat))?;
        // No partial sum is greater, by the Cauchy-Schwarz inequality.
        let bound = norm(&doubles.signal)? * norm(&doubles.kernel)?;
        let sums =
            if spectral::cost(&doubles) < direct::cost(&doubles) && spectral::error(&doubles, bound) < 0.5 {
                apply(Op::Rint, &[&spectral::convolve(&doubles)?])?
            } else if bound < EXACT_SUMS {
                direct::convolve(&doubles)?
            } else {
                direct::convolve(&self.with_operands(|array| converted(array, DType::Int64))?)?
            };
        converted(sums, dtype)
    }
}

/// Applies `op` in the type of the first operand.
fn apply(op: Op, operands: &[&Array]) -> Result<Array> {
    let dtype = operands[0].dtype();
    let operands: Vec<Operand> = operands.iter().map(|&array| array.clone().into()).collect();
    elementwise::apply(op, dtype, &operands.iter().collect::<Vec<_>>(), None)
}

fn reversed(array: &Array) -> Result<Array> {
    Ok(array.with_layout(array.layout().reversed(AxisSet::ALL)?))
}

fn norm(array: &Array) -> Result<f64> {
    Ok(reductions::norm(array, None, &Options::along(AxisSet::ALL))?.first()?.to_f64())
}

fn is_finite(array: &Array) -> Result<bool> {
    let are_finite = apply(Op::IsFinite, &[array])?;
    let all = reductions::reduce(reductions::Reduction::All, &are_finite, &Options::along(AxisSet::ALL))?;
    Ok(all.first()?.is_nonzero())
}
