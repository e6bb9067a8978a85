//! Roots of unity, which are the twiddle factors of every transform.

use std::f64::consts::FRAC_PI_4;

use num_complex::{Complex, Complex64};

use super::Real;
use crate::error::Result;
use crate::memory::Scratch;
use crate::threads;

/// In additions.
const ROOT_COST: usize = 64;

/// `exp(-2πi · power / order)`. The angle is reduced to an eighth of a turn in integers, so every root is accurate,
/// and mirror images agree exactly.
pub fn root(power: usize, order: usize) -> Complex64 {
    let eighths = 8 * (power % order);
    let (octant, rest) = (eighths / order, eighths % order);
    let from_axis = if octant % 2 == 0 { rest } else { order - rest };
    let (sin, cos) = libm::sincos(FRAC_PI_4 * (from_axis as f64 / order as f64));
    let sin = if from_axis == order { cos } else { sin };
    let (re, im) = if matches!(octant, 1 | 2 | 5 | 6) { (sin, cos) } else { (cos, sin) };
    Complex::new(if (2..6).contains(&octant) { -re } else { re }, if octant < 4 { -im } else { im })
}

/// The values of `entry`, which costs about as much as a [`root`], in the precision of a transform.
pub fn table<T: Real>(
    len: usize,
    entry: &(dyn Fn(usize) -> Complex64 + Sync),
) -> Result<Scratch<Complex<T>>> {
    let mut table = Scratch::new(len)?;
    threads::for_each_chunk(&mut table, ROOT_COST, |start, chunk| {
        chunk.iter_mut().zip(start..).for_each(|(slot, index)| *slot = T::rounded(entry(index)));
    })?;
    Ok(table)
}
