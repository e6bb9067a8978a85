//! Piecewise linear interpolation.

use super::searching::{Side, search, search_cost};
use crate::array::Array;
use crate::error::{Error, Result};
use crate::memory::Scratch;
use crate::threads;
use crate::types::DType;

const BLOCK: usize = 256;

/// The line through the points (`knots`, `heights`), read at each of `at`. Beyond its ends it has the
/// values of `outside`, or else those of the ends.
pub fn interpolate(at: &Array, knots: &Array, heights: &Array, outside: [Option<f64>; 2]) -> Result<Array> {
    if knots.ndim() != 1 || knots.size() == 0 || knots.shape() != heights.shape() {
        return Err(Error::Shape(format!(
            "the points need two vectors of one length, and not empty, not shapes {:?} and {:?}",
            knots.shape(),
            heights.shape()
        ))
        .into());
    }
    let floats = |array: &Array| array.contiguous_view(DType::DFloat);
    let views = [floats(at)?, floats(knots)?, floats(heights)?];
    let [xs, knots, heights] = views.each_ref().map(|view| view.elements::<f64>().unwrap_or_default());
    if !knots.is_sorted() {
        return Err(Error::Argument("the x of the points must be in rising order, without NaN".into()).into());
    }
    let [left, right] = outside;
    let (left, right) = (left.unwrap_or(heights[0]), right.unwrap_or(heights[heights.len() - 1]));
    let line = Line { knots, heights, left, right };

    let mut results = Scratch::<f64>::new(xs.len())?;
    threads::for_each_chunk(&mut results, search_cost(knots.len()) + 8, |start, chunk| {
        for (results, xs) in chunk.chunks_mut(BLOCK).zip(xs[start..].chunks(BLOCK)) {
            let passed = &mut [0; BLOCK][..results.len()];
            search(knots.len(), |index| knots[index], xs, Side::Right, passed);
            for ((result, &x), &passed) in results.iter_mut().zip(xs).zip(&*passed) {
                *result = line.at(x, passed as usize);
            }
        }
    })?;
    Array::from_elements(at.shape(), results)
}

struct Line<'a> {
    knots: &'a [f64],
    heights: &'a [f64],
    left: f64,
    right: f64,
}

impl Line<'_> {
    /// `passed` is how many knots are at or before `x`.
    #[inline]
    fn at(&self, x: f64, passed: usize) -> f64 {
        let Some(before) = passed.checked_sub(1) else { return self.left };
        let (x0, y0) = (self.knots[before], self.heights[before]);
        if x == x0 {
            return y0;
        }
        let Some(&x1) = self.knots.get(passed) else { return if x.is_nan() { x } else { self.right } };
        let y1 = self.heights[passed];
        let slope = (y1 - y0) / (x1 - x0);
        let from_before = slope * (x - x0) + y0;
        // An infinite end makes NaN of the line as seen from that end, but not from the other.
        match from_before.is_nan() {
            false => from_before,
            true if y0 == y1 => y0,
            true => slope * (x - x1) + y1,
        }
    }
}
