//! Arrays as lists of values, handled one element at a time.

use rumo_core::array::Array;
use rumo_core::types::{Cell, DType, Scalar};

/// The elements in row-major order. All values in these tests are real, and exact as doubles.
pub fn values(array: &Array) -> Vec<f64> {
    array.view().unwrap().values().map(Scalar::to_f64).collect()
}

pub fn bytes(array: &Array) -> Vec<u8> {
    array.contiguous_view(array.dtype()).unwrap().bytes().unwrap().to_vec()
}

/// A value as an element of `dtype` holds it.
pub fn fitted(dtype: DType, value: f64) -> f64 {
    Cell::new(dtype, Scalar::Float(value)).value().to_f64()
}

/// For each element of `shape`, its position in an array of shape `smaller` that broadcasts to it.
pub fn broadcast_positions(smaller: &[usize], shape: &[usize]) -> Vec<usize> {
    let missing = shape.len() - smaller.len();
    shape.iter().enumerate().fold(vec![0], |outer, (axis, &len)| {
        let own_len = axis.checked_sub(missing).map_or(1, |axis| smaller[axis]);
        outer.iter().flat_map(|start| (0..len).map(move |index| start * own_len + index % own_len)).collect()
    })
}

pub fn broadcast_values(array: &Array, shape: &[usize]) -> Vec<f64> {
    let own = values(array);
    broadcast_positions(array.shape(), shape).into_iter().map(|position| own[position]).collect()
}

/// The flat positions that go into each element of a reduction of shape `kept`.
pub fn lanes(kept: &[usize], shape: &[usize]) -> Vec<Vec<usize>> {
    let mut lanes = vec![Vec::new(); kept.iter().product()];
    for (position, lane) in broadcast_positions(kept, shape).into_iter().enumerate() {
        lanes[lane].push(position);
    }
    lanes
}

/// The tolerance is relative, except below one.
#[track_caller]
pub fn assert_close(actual: &[f64], expected: &[f64], tolerance: f64, case: &str) {
    assert_eq!(actual.len(), expected.len(), "{case}");
    for (position, (&actual, &expected)) in actual.iter().zip(expected).enumerate() {
        let is_close = (actual - expected).abs() <= tolerance * expected.abs().max(1.0);
        assert!(
            is_close || actual == expected || (actual.is_nan() && expected.is_nan()),
            "element {position} is {actual} and not {expected}: {case}"
        );
    }
}
