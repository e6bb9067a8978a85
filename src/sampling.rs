//! Arrays of random numbers from a `RandomGenerator`, made on all threads.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use rand::Rng;
use rustc_hash::FxHashMap;

use crate::array::{Array, Operand};
use crate::error::{Error, Result};
use crate::layout::{Layout, Shape, broadcast_shapes, checked_size};
use crate::memory::Scratch;
use crate::random::{BLOCK, Distribution, Draw, Parameters};
use crate::tuning::WORK_PER_TASK;
use crate::types::{DType, Kind, Scalar};
use crate::{indexing, kernels, runtime, threads, try_vec};

/// The cost of one random number, in additions.
const COST: usize = 8;

/// A request for random numbers that has been checked, so that one which is refused uses up no draw.
pub struct Sampler {
    distribution: Distribution,
    parameters: [Parameter; 2],
    shape: Shape,
    dtype: DType,
}

enum Parameter {
    Shared(Scalar),
    /// One for each result, as the bits of a 64-bit type. Nothing can write this copy after it has been checked.
    Each(DType, Scratch<u64>),
}

impl Parameter {
    fn new(given: &Operand, shape: &[usize]) -> Result<Self> {
        if broadcast_shapes(given.shape(), shape)?[..] != *shape {
            let given = given.shape();
            return Err(Error::Shape(format!("a parameter of shape {given:?} does not fit {shape:?}")).into());
        }
        checked_size(shape)?;
        Ok(match given {
            Operand::Scalar(value) => Self::Shared(*value),
            // There is no result for it to shape, and nothing to read.
            Operand::Array(_) if shape.contains(&0) => Self::Each(DType::DFloat, Scratch::new(0)?),
            Operand::Array(array) if array.size() == 1 => Self::Shared(array.first()?),
            Operand::Array(array) => {
                let dtype = match array.dtype().kind() {
                    Kind::Signed | Kind::Bit => DType::Int64,
                    Kind::Unsigned => DType::UInt64,
                    Kind::Float => DType::DFloat,
                    _ => {
                        return Err(Error::Argument(format!(
                            "parameters must be real, not {}",
                            array.dtype()
                        ))
                        .into());
                    }
                };
                Self::Each(dtype, runtime::private_elements(&array.expr()?.cast(dtype)?, shape)?)
            }
        })
    }

    #[inline(always)]
    fn at(&self, position: usize) -> Scalar {
        match self {
            Self::Shared(value) => *value,
            Self::Each(DType::Int64, bits) => Scalar::Int((bits[position] as i64).into()),
            Self::Each(DType::UInt64, bits) => Scalar::Int(bits[position].into()),
            Self::Each(_, bits) => Scalar::Float(f64::from_bits(bits[position])),
        }
    }
}

impl Sampler {
    /// Without a `shape`, the result has that of the parameters together.
    pub fn new(
        distribution: Distribution,
        given: &[Operand],
        shape: Option<Shape>,
        dtype: DType,
    ) -> Result<Self> {
        if !distribution.can_give(dtype) {
            return Err(Error::Argument(format!("this distribution cannot give {dtype}")).into());
        }
        let (first, last) = (&given[0], &given[given.len() - 1]);
        let shape = shape.map_or_else(|| broadcast_shapes(first.shape(), last.shape()), Ok)?;
        let second = given.get(1).unwrap_or(&Operand::Scalar(Scalar::Int(0)));
        let parameters = [Parameter::new(first, &shape)?, Parameter::new(second, &shape)?];
        let sampler = Self { distribution, parameters, shape, dtype };
        sampler.check().map(|()| sampler)
    }

    fn shares_parameters(&self) -> bool {
        self.parameters.iter().all(|parameter| matches!(parameter, Parameter::Shared(_)))
    }

    #[inline]
    fn parameters_at(&self, position: usize) -> Parameters {
        [self.parameters[0].at(position), self.parameters[1].at(position)]
    }

    fn check(&self) -> Result<()> {
        let count = if self.shares_parameters() { 1 } else { checked_size(&self.shape)? };
        let rule_at = |position| self.distribution.broken_rule(self.parameters_at(position), self.dtype);
        let faults = threads::map(count.div_ceil(WORK_PER_TASK), count * COST, |task| {
            let mut positions = task * WORK_PER_TASK..count.min((task + 1) * WORK_PER_TASK);
            positions.find_map(|position| Some((position, rule_at(position)?)))
        })?;
        let Some((position, rule)) = faults.into_iter().flatten().next() else { return Ok(()) };
        let named = self.distribution.parameters().iter().zip(self.parameters_at(position));
        let named: Vec<_> = named.map(|((name, _), value)| format!("{name}: {value}")).collect();
        Err(Error::Argument(format!("{rule} (given {} for {})", named.join(", "), self.dtype)).into())
    }

    pub fn sample(&self, draw: Draw) -> Result<Array> {
        let (size, item) = (checked_size(&self.shape)?, self.dtype.size());
        let mut bytes = Scratch::<u8>::new(size * item)?;
        for_each_block(&mut bytes, item, &|start, out| {
            if self.dtype == self.distribution.natural_type() {
                return self.fill_block(start, draw, cast_slice_mut(out));
            }
            let mut words = [0; BLOCK];
            let words = &mut words[..out.len() / item];
            self.fill_block(start, draw, words);
            kernels::convert(self.distribution.natural_type(), self.dtype, cast_slice(words), out);
        })?;
        Array::from_buffer(self.dtype, &self.shape, bytes.into_buffer())
    }

    fn fill_block(&self, start: usize, draw: Draw, words: &mut [u64]) {
        let stream = &mut draw.stream(start);
        let run = if self.shares_parameters() { BLOCK } else { 1 };
        for (offset, words) in words.chunks_mut(run).enumerate() {
            self.distribution.fill(self.parameters_at(start + offset), self.dtype, stream, words);
        }
    }
}

/// Calls `fill(start, block)` on each block of elements that are `item` bytes long.
fn for_each_block(bytes: &mut [u8], item: usize, fill: &(dyn Fn(usize, &mut [u8]) + Sync)) -> Result<()> {
    const TASK: usize = 4 * BLOCK;
    let work = bytes.len() / item * COST;
    let mut tasks = try_vec(bytes.len().div_ceil(TASK * item))?;
    tasks.extend(bytes.chunks_mut(TASK * item).enumerate());
    threads::for_each_item(tasks, work, |(task, bytes)| {
        for (number, block) in bytes.chunks_mut(BLOCK * item).enumerate() {
            fill(task * TASK + number * BLOCK, block);
        }
    })
}

/// For each position, an integer from the range that `range_at` gives.
fn places(count: usize, draw: Draw, range_at: &(dyn Fn(u64) -> Range<u64> + Sync)) -> Result<Scratch<i64>> {
    let mut places = Scratch::<i64>::new(count)?;
    for_each_block(cast_slice_mut(&mut places), size_of::<i64>(), &|start, block| {
        let mut stream = draw.stream(start);
        for (place, position) in cast_slice_mut::<_, u64>(block).iter_mut().zip(start as u64..) {
            *place = stream.random_range(range_at(position));
        }
    })?;
    Ok(places)
}

/// The integers below `len` in a random order.
pub fn permutation(len: usize, draw: Draw) -> Result<Array> {
    indexing::permutation_from(places(len, draw, &|position| 0..position + 1)?)
}

/// `count` different integers below `len`, in a random order.
pub fn distinct(count: usize, len: usize, draw: Draw) -> Result<Array> {
    /// A smaller share is picked without writing down all the integers. This decides which are picked.
    const SMALL_SHARE: usize = 16;
    assert!(count <= len, "there are enough to pick from");
    if count > len / SMALL_SHARE {
        let all = permutation(len, draw)?;
        return all.with_layout(Layout::contiguous(&[count], size_of::<i64>())?).copy();
    }

    // The first steps of Fisher and Yates's shuffle, which note only the integers that have moved.
    let mut picks = places(count, draw, &|position| position..len as u64)?;
    let mut moved = FxHashMap::<i64, i64>::default();
    moved.try_reserve(count).map_err(|_| Error::OutOfMemory { bytes: 2 * size_of_val(&*picks) })?;
    threads::for_each_in_order(count.div_ceil(BLOCK), count * COST, |block| {
        for (pick, position) in picks[block * BLOCK..].iter_mut().take(BLOCK).zip((block * BLOCK) as i64..) {
            let displaced = moved.get(&position).copied().unwrap_or(position);
            *pick = moved.insert(*pick, displaced).unwrap_or(*pick);
        }
    })?;
    Array::from_elements(&[count], picks)
}
