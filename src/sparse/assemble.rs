//! Matrices from entries in any order.
//!
//! Each entry has a key, with its line in the high bits and its index in the low ones. Sorting those makes the lines.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::export::line_of_each;
use super::number::{InNumbers, Number};
use super::take::{take, take_words};
use super::{Matrix, check_type};
use crate::array::Array;
use crate::device::Device;
use crate::error::{Error, Result};
use crate::graph::Expr;
use crate::kernels::Op;
use crate::layout::AxisSet;
use crate::memory::Scratch;
use crate::pattern::{Lines, Pattern, Recipe, build};
use crate::reductions::{self, Options, Reduction, converted};
use crate::tuning::WORK_PER_TASK;
use crate::types::{DType, Scalar};
use crate::{runtime, sorting, threads};

/// The key of an entry that lies outside the matrix.
const STRAY: u64 = u64::MAX;

impl Matrix {
    /// Compressed rows. The values of entries that repeat add up, in their order.
    pub fn from_entries(rows: &Array, columns: &Array, values: &Array, shape: [usize; 2]) -> Result<Self> {
        Pattern::check_shape(shape)?;
        check_type(values.dtype())?;
        check_indices(rows, "rows")?;
        check_indices(columns, "columns")?;
        if columns.shape() != rows.shape() || (values.ndim() > 0 && values.shape() != rows.shape()) {
            let [rows, columns, values] = [rows, columns, values].map(Array::shape);
            let shapes = format!("{rows:?}, {columns:?} and {values:?}");
            return Err(
                Error::Shape(format!("rows, columns and values must be equally long, not {shapes}")).into()
            );
        }
        let keys = Keys::new([rows, columns], shape)?;
        let Some(Sorted { lines, order, has_repeats }) = keys.into_sorted()? else {
            return Err(stray_index([rows, columns], shape)?.into());
        };
        let values = values.broadcast_to(rows.shape())?;
        let values = match order {
            Some(order) => take(&values, &order)?,
            None => values.copy_to(Device::CPU)?,
        };
        if has_repeats {
            return Repeats { lines, values: &values }.run_for(values.dtype());
        }
        Ok(Self::new(Pattern::new(lines, 0), values))
    }

    /// Like [`Self::from_entries`], for entries in the order of their rows, with the first of each and their number.
    pub fn from_csr(starts: &Array, columns: &Array, values: &Array, shape: [usize; 2]) -> Result<Self> {
        Pattern::check_shape(shape)?;
        check_indices(starts, "row starts")?;
        check_indices(columns, "columns")?;
        if starts.size() != shape[0] + 1 {
            let (rows, given) = (shape[0], starts.size());
            let message = format!("{rows} rows need {} row starts, which come first, not {given}", rows + 1);
            return Err(Error::Shape(message).into());
        }
        let starts: Scratch<usize> =
            runtime::private_elements(&starts.expr()?.cast(DType::UInt64)?, starts.shape())?;
        if (starts[0], starts[shape[0]]) != (0, columns.size())
            || any_pair(&starts, |start, next| start > next)?
        {
            let message =
                format!("the row starts must rise from 0 to the number of entries, {}", columns.size());
            return Err(Error::Subscripts(message).into());
        }
        Self::from_entries(&line_of_each(&starts)?, columns, values, shape)
    }
}

fn check_indices(indices: &Array, name: &str) -> Result<()> {
    if indices.ndim() != 1 {
        return Err(
            Error::Shape(format!("the {name} must be a vector, not of shape {:?}", indices.shape())).into()
        );
    }
    if !indices.dtype().is_integer() && indices.size() > 0 {
        return Err(Error::Subscripts(format!("the {name} must be integers, not {}", indices.dtype())).into());
    }
    Ok(())
}

struct Keys {
    keys: Scratch<u64>,
    shape: [usize; 2],
    index_bits: u32,
}

struct Sorted {
    lines: Lines,
    /// Where each entry comes from, unless they were in order.
    order: Option<Scratch<usize>>,
    has_repeats: bool,
}

impl Keys {
    fn new(coordinates: [&Array; 2], shape: [usize; 2]) -> Result<Self> {
        let (index_bits, len) = (shape[1].next_power_of_two().ilog2(), coordinates[0].size());
        if len == 0 {
            return Ok(Self { keys: Scratch::new(0)?, shape, index_bits });
        }
        // A negative index becomes a huge one.
        let unsigned = |axis: usize| coordinates[axis].expr()?.cast(DType::UInt64);
        let (lines, indices) = (unsigned(0)?, unsigned(1)?);
        let is_within = |values: &Expr, len: usize| values.with(Op::Lt, Scalar::Int(len as i128));
        let is_inside = is_within(&lines, shape[0])?.zip(Op::And, &is_within(&indices, shape[1])?)?;
        let keys = lines.with(Op::Shl, Scalar::Int(index_bits.into()))?.zip(Op::Or, &indices)?;
        let keys = is_inside.select(&keys, &Expr::constant(DType::UInt64, Scalar::Int(STRAY.into())))?;
        Ok(Self { keys: runtime::private_elements(&keys, &[len])?, shape, index_bits })
    }

    /// None if an entry lies outside the matrix.
    fn into_sorted(mut self) -> Result<Option<Sorted>> {
        let order = any_pair(&self.keys, |key, next| key > next)?.then(|| self.sort()).transpose()?;
        let (keys, [count, line_len], index_bits) = (&self.keys[..], self.shape, self.index_bits);
        if keys.last() == Some(&STRAY) {
            return Ok(None);
        }

        let (mut starts, mut indices) = (Scratch::new(count + 1)?, Scratch::new(keys.len())?);
        threads::for_each_chunk(&mut starts, 16, |first, chunk| {
            let mut start = 0;
            for (slot, line) in chunk.iter_mut().zip(first as u64..) {
                start += count_below(&keys[start..], line << index_bits);
                *slot = start;
            }
        })?;
        threads::for_each_chunk(&mut indices, 1, |first, chunk| {
            let index_of = |key: u64| (key & ((1 << index_bits) - 1)) as u32;
            chunk.iter_mut().zip(&keys[first..]).for_each(|(index, &key)| *index = index_of(key));
        })?;
        let has_repeats = any_pair(keys, |key, next| key == next)?;
        Ok(Some(Sorted { lines: Lines::new(starts, indices, line_len), order, has_repeats }))
    }

    fn sort(&mut self) -> Result<Scratch<usize>> {
        let mut order = Scratch::<i64>::new(self.keys.len())?;
        sorting::lanes::argsort(&self.keys, self.keys.len(), &mut order)?;
        let order = Scratch::from_buffer(order.into_buffer());
        self.keys = take_words(&self.keys, &order)?;
        Ok(order)
    }
}

/// How many sorted keys lie below `bound`. It takes longer the more there are.
fn count_below(keys: &[u64], bound: u64) -> usize {
    let mut reach = 1;
    while keys.get(reach).is_some_and(|&key| key < bound) {
        reach *= 2;
    }
    reach / 2 + keys[reach / 2..keys.len().min(reach)].partition_point(|&key| key < bound)
}

/// Whether some value and the next pass a test.
fn any_pair<T: Copy + Sync>(values: &[T], test: impl Fn(T, T) -> bool + Sync) -> Result<bool> {
    let is_found = AtomicBool::new(false);
    threads::for_each(values.len().div_ceil(WORK_PER_TASK), values.len(), |task| {
        let chunk = &values[task * WORK_PER_TASK..values.len().min((task + 1) * WORK_PER_TASK + 1)];
        if !is_found.load(Relaxed) && chunk.windows(2).any(|pair| test(pair[0], pair[1])) {
            is_found.store(true, Relaxed);
        }
    })?;
    Ok(is_found.into_inner())
}

/// The complaint about an index that lies outside the matrix.
#[cold]
fn stray_index(coordinates: [&Array; 2], shape: [usize; 2]) -> Result<Error> {
    for ((indices, len), name) in coordinates.into_iter().zip(shape).zip(["row", "column"]) {
        for extreme in [Reduction::Min, Reduction::Max] {
            let index = reductions::reduce(extreme, indices, &Options::along(AxisSet::ALL))?.first()?;
            if !(0.0..len as f64).contains(&index.to_f64()) {
                return Ok(Error::Subscripts(format!(
                    "{name} {index} lies outside a matrix of shape {shape:?}"
                )));
            }
        }
    }
    Ok(Error::Subscripts("the indices changed while they were read".into()))
}

/// Lines whose indices may repeat.
struct Repeats<'a, V: ?Sized> {
    lines: Lines,
    values: &'a V,
}

impl InNumbers for Repeats<'_, Array> {
    type Output = Result<Matrix>;

    fn run<T: Number>(self) -> Result<Matrix> {
        let view = self.values.contiguous_view(T::DTYPE)?;
        let (count, line_len) = (self.lines.count(), self.lines.line_len());
        let (lines, sums) =
            build(&Repeats::<[T]> { lines: self.lines, values: view.as_slice() }, count, line_len)?;
        let sums = converted(Array::from_elements(&[lines.nnz()], sums)?, self.values.dtype())?;
        sums.compute()?;
        Ok(Matrix::new(Pattern::new(lines, 0), sums))
    }
}

impl<T: Number> Recipe for Repeats<'_, [T]> {
    type Item = T::Sum;
    type Workspace = ();

    fn workspace(&self) -> Result<()> {
        Ok(())
    }

    fn work(&self, line: usize) -> usize {
        2 * self.lines.entries_of(line).len()
    }

    fn count_entries(&self, line: usize, (): &mut ()) -> usize {
        self.lines.indices_of(line).chunk_by(u32::eq).count()
    }

    fn write(&self, line: usize, (): &mut (), indices: &mut [u32], sums: &mut [T::Sum]) {
        let mut values = self.values[self.lines.entries_of(line)].iter().map(|value| value.widen());
        for (repeats, (index, sum)) in
            self.lines.indices_of(line).chunk_by(u32::eq).zip(indices.iter_mut().zip(sums))
        {
            *index = repeats[0];
            *sum = values.by_ref().take(repeats.len()).reduce(Number::plus).expect("a run is not empty");
        }
    }
}
