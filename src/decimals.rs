//! Narrow floats as the doubles that Ruby prints with the fewest digits.

use std::fmt::Write;

use crate::array::Array;
use crate::error::Result;
use crate::types::{Cell, DType, Scalar};
use crate::{runtime, threads};

/// Of printing and reading one number, in additions.
const COST: usize = 256;

/// For real floats, a `DFloat` array of the shortest decimals that round to them. So the single 0.1 becomes the
/// double 0.1, and not 0.10000000149011612.
pub fn shortest(array: &Array) -> Result<Array> {
    let dtype = array.dtype();
    let mut values = runtime::private_elements::<f64>(&array.expr()?.cast(DType::DFloat)?, array.shape())?;
    threads::for_each_chunk(&mut values, COST, |_, chunk| {
        let mut text = String::new();
        chunk.iter_mut().for_each(|value| *value = shorten(*value, dtype, &mut text));
    })?;
    Array::from_elements(array.shape(), values)
}

fn shorten(value: f64, dtype: DType, text: &mut String) -> f64 {
    const MOST_HALF_DECIMALS: usize = 4;
    let mut read_back = |decimal: std::fmt::Arguments| {
        text.clear();
        text.write_fmt(decimal).ok()?;
        text.parse().ok().filter(|&double| Cell::new(dtype, Scalar::Float(double)).value().to_f64() == value)
    };
    let shortened = match dtype {
        DType::SFloat => read_back(format_args!("{:e}", value as f32)),
        _ => (0..=MOST_HALF_DECIMALS).find_map(|decimals| read_back(format_args!("{value:.decimals$e}"))),
    };
    shortened.unwrap_or(value)
}
