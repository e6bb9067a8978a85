//! Reductions of Ruby's values, one lane at a time.

use magnus::{RArray, Value, prelude::*};
use rumo_core::array::Array;
use rumo_core::error::Error as Core;
use rumo_core::kernels::{Op, Running, Scan};
use rumo_core::layout::AxisSet;
use rumo_core::reductions::{self, Options, Reduction};
use rumo_core::types::DType;

use super::elementwise::{apply_binary, apply_unary, holds, is_nan};
use super::tabulate;
use crate::error::Result;
use crate::interpreter::{NArray, ruby, values};
use crate::{nested, numbers};

/// The elements of an array, lane after lane.
struct Lanes {
    elements: RArray,
    len: usize,
}

impl Lanes {
    fn new(source: &NArray, array: &Array, axes: AxisSet) -> Result<Self> {
        reductions::refuse_empty(array.shape())?;
        let in_order = array.permuted(&axes.moved_last(array.ndim()))?;
        let elements = nested::to_flat_list(&source.derive(in_order.clone()), in_order.shape())?;
        Ok(Self { elements, len: axes.pick(array.shape()).product() })
    }

    fn lane(&self, number: usize) -> Result<RArray> {
        Ok(self.elements.subseq(number * self.len, self.len).ok_or(Core::OutsideStorage)?)
    }
}

pub fn reduce(reduction: Reduction, source: &NArray, array: &Array, options: &Options) -> Result<NArray> {
    use Reduction::{ArgMax, ArgMin, MaxIndex, MinIndex};
    let lanes = Lanes::new(source, array, options.axes)?;
    let shape = options.axes.remove_from(array.shape(), options.keepdims);
    if !matches!(reduction, ArgMin | ArgMax | MinIndex | MaxIndex) {
        return tabulate(DType::RObject, &shape, |lane| reduce_lane(reduction, lanes.lane(lane)?, options));
    }
    let comparison = if matches!(reduction, ArgMin | MinIndex) { Op::Lt } else { Op::Gt };
    let position =
        |lane| Ok(numbers::from_count(extreme_position(lanes.lane(lane)?, comparison, options.nan)?));
    let within_lanes = tabulate(DType::for_positions(lanes.len), &shape, position)?;
    if matches!(reduction, ArgMin | ArgMax) {
        return Ok(within_lanes);
    }
    Ok(NArray::new(reductions::flat_positions(&within_lanes.array(), array.shape(), options.axes)?))
}

fn reduce_lane(reduction: Reduction, lane: RArray, options: &Options) -> Result<Value> {
    let extreme = |comparison| {
        Ok::<_, crate::error::Error>(values::entry(lane, extreme_position(lane, comparison, options.nan)?))
    };
    match reduction {
        Reduction::Min => extreme(Op::Lt),
        Reduction::Max => extreme(Op::Gt),
        Reduction::Ptp => apply_binary(Op::Sub, extreme(Op::Gt)?, extreme(Op::Lt)?),
        _ if options.nan => reduce_lane(reduction, without_nan(lane)?, &Options { nan: false, ..*options }),
        Reduction::Sum => sum(lane, Ok),
        Reduction::Prod => values::entries(lane)
            .try_fold(values::integer(1), |product, next| apply_binary(Op::Mul, product, next)),
        Reduction::Mean => divide(sum(lane, Ok)?, lane.len() as f64),
        Reduction::Var => {
            let mean = reduce_lane(Reduction::Mean, lane, options)?;
            let squares = sum(lane, |element| squared_size(apply_binary(Op::Sub, element, mean)?))?;
            divide(squares, (lane.len() as f64 - options.ddof).max(0.0))
        }
        Reduction::Stddev => square_root(reduce_lane(Reduction::Var, lane, options)?),
        Reduction::Rms => square_root(divide(sum(lane, squared_size)?, lane.len() as f64)?),
        _ => Err(Core::Unsupported { operation: format!("{reduction:?}"), dtype: DType::RObject }.into()),
    }
}

fn without_nan(lane: RArray) -> Result<RArray> {
    let kept = values::list_with_room(lane.len())?;
    for element in values::entries(lane) {
        if !is_nan(element)? {
            values::push(kept, element);
        }
    }
    Ok(kept)
}

fn sum(lane: RArray, term: impl Fn(Value) -> Result<Value>) -> Result<Value> {
    values::entries(lane)
        .try_fold(values::integer(0), |sum, element| apply_binary(Op::Add, term(element)?, sum))
}

fn squared_size(element: Value) -> Result<Value> {
    apply_unary(Op::Square, apply_unary(Op::Abs, element)?)
}

fn divide(total: Value, count: f64) -> Result<Value> {
    apply_binary(Op::Div, total, values::float(count))
}

fn square_root(number: Value) -> Result<Value> {
    Ok(ruby().module_math().funcall("sqrt", (number,))?)
}

fn extreme_position(lane: RArray, comparison: Op, nan_wins: bool) -> Result<usize> {
    let mut best: Option<(usize, Value)> = None;
    for (position, element) in values::entries(lane).enumerate() {
        match (is_nan(element)?, best) {
            (true, _) if nan_wins => return Ok(position),
            (false, Some((_, extreme))) if !holds(comparison, element, extreme)? => {}
            (false, _) => best = Some((position, element)),
            (true, _) => {}
        }
    }
    Ok(best.map_or(0, |(position, _)| position))
}

pub fn scan(source: &NArray, array: &Array, scan: Scan, axes: AxisSet) -> Result<NArray> {
    let lanes = Lanes::new(source, array, axes)?;
    let op = match scan.running {
        Running::Sum => Op::Add,
        Running::Product => Op::Mul,
        Running::Min => Op::MinOrNan,
        Running::Max => Op::MaxOrNan,
    };
    let order = axes.moved_last(array.ndim());
    let mut total = values::nil();
    let scanned = tabulate(DType::RObject, array.permuted(&order)?.shape(), |position| {
        let element = values::entry(lanes.elements, position);
        if position % lanes.len == 0 || (scan.skip_nan && is_nan(total)?) {
            total = element;
        } else if !(scan.skip_nan && is_nan(element)?) {
            total = apply_binary(op, total, element)?;
        }
        Ok(total)
    })?;

    let result = super::filled(array.shape(), values::nil())?;
    result.array().permuted(&order)?.store_array(&scanned.array())?;
    Ok(result)
}
