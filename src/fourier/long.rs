//! Complex transforms that are too long for one task, made of short ones. The method depends on the length alone.

use bytemuck::{cast_slice, cast_slice_mut};
use num_complex::{Complex, Complex64};
use num_traits::Zero;
use rumo_fft::Plan;

use super::Real;
use super::roots::{root, table};
use crate::backends::cpu::{LaneKernel, LaneTile, map_lanes};
use crate::device::Device;
use crate::error::Result;
use crate::layout::Layout;
use crate::memory::Scratch;
use crate::tuning::{FINE_TWIDDLES, LONGEST_SHORT_TRANSFORM};
use crate::view::View;
use crate::{simd, threads, try_vec};

/// Of a pass that multiplies each number by another, in additions. Being a power of two, it gives chunks of an even
/// length, which never part the halves of a complex number.
pub const PASS_COST: usize = 4;

/// A length of at least `least` that is even and quick to transform.
pub fn fast_len(least: usize) -> usize {
    let with_factor = |odd: usize| odd * least.div_ceil(odd).next_power_of_two().max(2);
    [3, 5, 7, 9, 15, 25, 27].into_iter().map(with_factor).fold(with_factor(1), usize::min)
}

/// Of a complex transform, in additions.
pub fn cost(len: usize) -> usize {
    len * (2 * len.ilog2() as usize + 2 * PASS_COST)
}

/// rustfft aborts if it cannot allocate, so the memory is tried first.
pub fn short_plan<T: Real>(len: usize) -> Result<Plan<T>> {
    drop(std::hint::black_box(try_vec::<u8>(Plan::<T>::bytes_to_make(len))?));
    Ok(T::plan(len))
}

pub enum Long<T: Real> {
    FourStep(FourStep<T>),
    Bluestein(Bluestein<T>),
}

impl<T: Real> Long<T> {
    pub fn new(len: usize) -> Result<Self> {
        /// The factors of a vast length cannot be short. They serve if they are as near each other as this.
        const MOST_IMBALANCE: usize = 16;
        let (height, width) = nearest_factors(len);
        if height <= LONGEST_SHORT_TRANSFORM.max(MOST_IMBALANCE * width) {
            FourStep::new(len).map(Self::FourStep)
        } else {
            Bluestein::new(len).map(Self::Bluestein)
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::FourStep(plan) => plan.bytes(),
            Self::Bluestein(plan) => plan.bytes(),
        }
    }

    /// The result is contiguous.
    pub fn transform(&self, values: Scratch<Complex<T>>) -> Result<View> {
        match self {
            Self::FourStep(plan) => plan.transform(values),
            Self::Bluestein(plan) => plan.transform(values),
        }
    }
}

/// The greater comes first.
fn nearest_factors(len: usize) -> (usize, usize) {
    let lesser = (1..=len.isqrt()).rfind(|&factor| len.is_multiple_of(factor)).unwrap_or(1);
    (len / lesser, lesser)
}

/// Bailey's method: take the values as a matrix, transform its columns, multiply by twiddle factors, transpose, and
/// transform the columns again.
pub struct FourStep<T: Real> {
    first: Plan<T>,
    second: Plan<T>,
    /// A twiddle factor is the product of two roots. For each column come [`FINE_TWIDDLES`] consecutive powers of
    /// its root, and then the powers that are multiples of that number.
    twiddles: Scratch<Complex<T>>,
}

impl<T: Real> FourStep<T> {
    fn new(len: usize) -> Result<Self> {
        let (height, width) = nearest_factors(len);
        let per_column = FINE_TWIDDLES + height.div_ceil(FINE_TWIDDLES);
        let twiddles = table(width * per_column, &|index| {
            let (column, place) = (index / per_column, index % per_column);
            let power = place.checked_sub(FINE_TWIDDLES).map_or(place, |coarse| coarse * FINE_TWIDDLES);
            root(column * power, len)
        })?;
        Ok(Self { first: short_plan(height)?, second: short_plan(width)?, twiddles })
    }

    fn bytes(&self) -> usize {
        self.first.bytes() + self.second.bytes() + size_of_val(&*self.twiddles)
    }

    fn transform(&self, values: Scratch<Complex<T>>) -> Result<View> {
        let (height, width) = (self.first.row_len(), self.second.row_len());
        let matrix = View::contiguous(T::COMPLEX, &[height, width], values.into_buffer())?;
        let halfway = View::allocate(T::COMPLEX, &[width, height], Device::CPU)?;
        let transposed = halfway.with_layout(halfway.layout().transposed()?)?;
        transform_columns(&self.first, &matrix, &transposed, &|column, row| self.twiddle(column, row))?;

        let result = matrix.with_layout(Layout::contiguous(&[width, height], T::COMPLEX.size())?)?;
        transform_columns(&self.second, &halfway, &result, &|_, _| {})?;
        Ok(result)
    }

    fn twiddle(&self, column: usize, values: &mut [Complex<T>]) {
        let per_column = self.twiddles.len() / self.second.row_len();
        let (fine, coarse) = self.twiddles[column * per_column..][..per_column].split_at(FINE_TWIDDLES);
        simd::vectorized(
            #[inline(always)]
            || {
                for (values, &coarse) in values.chunks_mut(FINE_TWIDDLES).zip(coarse) {
                    values.iter_mut().zip(fine).for_each(|(value, &fine)| *value = *value * (coarse * fine));
                }
            },
        );
    }
}

/// Gets the number of a column, and may change its transform.
type Finish<'a, T> = &'a (dyn Fn(usize, &mut [Complex<T>]) + Sync);

fn transform_columns<T: Real>(plan: &Plan<T>, matrix: &View, out: &View, finish: Finish<T>) -> Result<()> {
    let len = plan.row_len();
    let run = |tile: LaneTile| {
        let columns = cast_slice(tile.input).chunks(len).zip(cast_slice_mut(tile.output).chunks_mut(len));
        for ((column, out), number) in columns.zip(tile.first..) {
            plan.transform(column, out, cast_slice_mut(tile.scratch));
            finish(number, out);
        }
    };
    let scratch_bytes = plan.scratch_len() * T::COMPLEX.size();
    map_lanes(matrix, out, 0, LaneKernel { cost: cost(len), scratch_bytes, run: &run })
}

/// A transform of any length as a convolution with a chirp, which is done at a length that splits well.
pub struct Bluestein<T: Real> {
    chirp: Scratch<Complex<T>>,
    /// The transform of the conjugate chirp, divided by its length.
    response: View,
    inner: FourStep<T>,
}

impl<T: Real> Bluestein<T> {
    fn new(len: usize) -> Result<Self> {
        let chirp = |index: usize| root(((index as u128).pow(2) % (2 * len) as u128) as usize, 2 * len);
        let padded = fast_len(2 * len - 1);
        let filter = table(padded, &|index| match index.min(padded - index) {
            distance if distance < len => chirp(distance).conj() / padded as f64,
            _ => Complex64::ZERO,
        })?;
        let inner = FourStep::new(padded)?;
        Ok(Self { chirp: table(len, &chirp)?, response: inner.transform(filter)?, inner })
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.chirp) + self.response.buffer().len() + self.inner.bytes()
    }

    /// The inverse transform of the convolution is a forward one between two conjugations.
    fn transform(&self, values: Scratch<Complex<T>>) -> Result<View> {
        let (len, response) = (values.len(), numbers::<T>(&self.response));
        let spectrum = self.inner.transform(products(response.len(), &values, &self.chirp, |x, y| x * y)?)?;
        let filtered = products(response.len(), numbers(&spectrum), response, |x, y| (x * y).conj())?;
        drop((values, spectrum));
        let convolved = self.inner.transform(filtered)?;
        let result = products(len, numbers(&convolved), &self.chirp, |x, y| x.conj() * y)?;
        View::contiguous(T::COMPLEX, &[len], result.into_buffer())
    }
}

pub fn numbers<T: Real>(contiguous: &View) -> &[Complex<T>] {
    contiguous.elements().unwrap_or_default()
}

/// The product of each factor with its value, and then zeros up to `len`.
fn products<T: Real>(
    len: usize,
    values: &[Complex<T>],
    factors: &[Complex<T>],
    multiply: impl Fn(Complex<T>, Complex<T>) -> Complex<T> + Sync,
) -> Result<Scratch<Complex<T>>> {
    let mut products = Scratch::new(len)?;
    threads::for_each_chunk(&mut products, PASS_COST, |start, chunk| {
        let start = start.min(factors.len());
        let (out, padding) = chunk.split_at_mut(chunk.len().min(factors.len() - start));
        padding.fill(Complex::zero());
        let pairs = values[start..].iter().zip(&factors[start..]);
        simd::vectorized(
            #[inline(always)]
            || out.iter_mut().zip(pairs).for_each(|(product, (&x, &y))| *product = multiply(x, y)),
        );
    })?;
    Ok(products)
}
