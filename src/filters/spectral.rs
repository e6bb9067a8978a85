//! Convolution as a product of spectra.

use super::{Convolution, apply};
use crate::array::Array;
use crate::error::Result;
use crate::fourier::{Direction, Extent, Family, Norm, Transform, fast_len};
use crate::kernels::Op;
use crate::tuning::{SPECTRAL_CONVOLUTION_SETUP, SPECTRAL_CONVOLUTION_STEP};
use crate::types::Kind;

/// The operands are floats or complex numbers of one precision.
pub fn convolve(convolution: &Convolution) -> Result<Array> {
    let extents = extents(convolution);
    let (forward, inverse) = match is_complex(convolution) {
        true => (Family::Full, Family::Full),
        false => (Family::FromReal, Family::ToReal),
    };
    let transform = |array: &Array, family, direction| {
        Transform { family, direction, norm: Norm::Backward }.apply(array, &extents)
    };
    let spectrum = |array: &Array| transform(array, forward, Direction::Forward);
    let product = apply(Op::Mul, &[&spectrum(&convolution.signal)?, &spectrum(&convolution.kernel)?])?;
    let circular = transform(&product, inverse, Direction::Inverse)?;
    let mut ranges = convolution.part.iter().enumerate();
    ranges.try_fold(circular, |array, (axis, places)| array.cut(axis, places.clone()))?.copy()
}

/// In terms of a direct sum of real numbers.
pub fn cost(convolution: &Convolution) -> f64 {
    let lanes: f64 = (0..convolution.part.len())
        .filter(|&axis| !needs_transform(convolution, axis))
        .map(|axis| convolution.part[axis].len() as f64)
        .product();
    let points = points(convolution);
    let parts = if is_complex(convolution) { 2.0 } else { 1.0 };
    match points > 1.0 {
        true => {
            SPECTRAL_CONVOLUTION_SETUP + SPECTRAL_CONVOLUTION_STEP * parts * lanes * points * points.log2()
        }
        false => f64::INFINITY,
    }
}

/// A bound on the error of any result in double precision, from the product of the operands' norms, after Percival,
/// "Rapid multiplication modulo the sum and difference of highly composite numbers" (2003).
pub fn error(convolution: &Convolution, norms: f64) -> f64 {
    8.0 * f64::EPSILON * points(convolution).log2() * norms
}

fn is_complex(convolution: &Convolution) -> bool {
    [&convolution.signal, &convolution.kernel].iter().any(|operand| operand.dtype().kind() == Kind::Complex)
}

/// Along any other axis, convolving is multiplying with broadcasting.
fn needs_transform(convolution: &Convolution, axis: usize) -> bool {
    convolution.signal.shape()[axis] > 1 && convolution.kernel.shape()[axis] > 1
}

/// The ends of a circular convolution may wrap around, as long as they stay out of the wanted part.
fn extents(convolution: &Convolution) -> Vec<Extent> {
    let Convolution { signal, kernel, part } = convolution;
    let extent = |axis: usize| {
        let full = signal.shape()[axis] + kernel.shape()[axis] - 1;
        Extent { axis, points: Some(fast_len(part[axis].end.max(full - part[axis].start))) }
    };
    (0..part.len()).filter(|&axis| needs_transform(convolution, axis)).map(extent).collect()
}

/// Of one transform.
fn points(convolution: &Convolution) -> f64 {
    extents(convolution).iter().filter_map(|extent| extent.points).map(|points| points as f64).product()
}
