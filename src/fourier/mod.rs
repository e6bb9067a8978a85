//! Fourier and cosine transforms along the axes of arrays.
//!
//! Along one axis, each is a forward complex transform between two cheap passes, which [`recipe`] holds. Short
//! lanes are tasks that run on rustfft. A [`long`] one is made of short ones, which the threads share.

mod cache;
mod lanes;
mod long;
mod recipe;
mod roots;

use num_complex::Complex;

pub use long::fast_len;

use crate::array::Array;
use crate::error::{Error, Result};
use crate::layout::{Layout, Shape};
use crate::reductions::converted;
use crate::types::{DType, Element, Kind};
use crate::view::View;
use recipe::{Form, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// From any numbers to all frequencies.
    Full,
    /// From real numbers to the frequencies that are not negative, along the last of the axes.
    FromReal,
    /// The other way round.
    ToReal,
    Cosine(Cosine),
}

/// The types of discrete cosine transform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cosine {
    First,
    Second,
    Third,
    Fourth,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Inverse,
}

/// Which direction is divided by the length. With `Ortho`, both are divided by its root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Norm {
    Backward,
    Ortho,
    Forward,
}

/// An axis to transform along, and the number of points that it is cut or padded to.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub axis: usize,
    pub points: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Transform {
    pub family: Family,
    pub direction: Direction,
    pub norm: Norm,
}

impl Transform {
    pub fn apply(self, array: &Array, extents: &[Extent]) -> Result<Array> {
        let dtype = if array.dtype().is_inexact() { array.dtype().working() } else { DType::DFloat };
        let Some((&last, others)) = extents.split_last() else { return self.along_no_axis(array, dtype) };
        let is_real = dtype.kind() == Kind::Float;
        let (last_form, other_form) = match self.family {
            Family::Full if is_real => (Form::Real { is_halved: false }, Form::Complex),
            Family::Full => (Form::Complex, Form::Complex),
            Family::FromReal => (Form::Real { is_halved: true }, Form::Complex),
            Family::ToReal => (Form::Hermitian, Form::Complex),
            Family::Cosine(cosine) => (self.cosine_form(cosine), self.cosine_form(cosine)),
        };

        let mut steps = vec![self.step(last_form, last, array.shape())?];
        for &extent in others.iter().rev() {
            steps.push(self.step(other_form, extent, array.shape())?);
        }
        // Numbers stay real for as long as they can.
        if self.family == Family::ToReal {
            steps.reverse();
        }
        steps.iter().try_fold(converted(array.clone(), dtype)?, |array, step| run(step, array))
    }

    fn along_no_axis(self, array: &Array, dtype: DType) -> Result<Array> {
        match self.family {
            Family::Full => array.copy_as(dtype.promote(DType::SComplex)),
            Family::Cosine(_) => array.copy_as(dtype),
            _ => Err(Error::Argument("a transform of real numbers needs at least one axis".into()).into()),
        }
    }

    /// The second and third types undo each other, and the others undo themselves.
    fn cosine_form(self, cosine: Cosine) -> Form {
        Form::Cosine(match (cosine, self.direction) {
            (Cosine::Second, Direction::Inverse) => Cosine::Third,
            (Cosine::Third, Direction::Inverse) => Cosine::Second,
            _ => cosine,
        })
    }

    fn step(self, form: Form, Extent { axis, points }: Extent, shape: &[usize]) -> Result<Step> {
        let len = shape[axis];
        let points = points.unwrap_or(if form == Form::Hermitian { len.saturating_sub(1) * 2 } else { len });
        let (least, period) = match form {
            Form::Cosine(Cosine::First) => (2, 2.0 * (points as f64 - 1.0)),
            Form::Cosine(_) => (1, 2.0 * points as f64),
            _ => (1, points as f64),
        };
        if points < least {
            let message = format!("cannot transform {points} points along axis {axis}: the least is {least}");
            return Err(Error::Argument(message).into());
        }
        let scale = match (self.norm, self.direction) {
            (Norm::Ortho, _) => period.sqrt().recip(),
            (Norm::Backward, Direction::Inverse) | (Norm::Forward, Direction::Forward) => period.recip(),
            _ => 1.0,
        };
        let is_orthogonal = self.norm == Norm::Ortho;
        Ok(Step { form, axis, points, direction: self.direction, scale, is_orthogonal })
    }
}

fn run(step: &Step, array: Array) -> Result<Array> {
    let (real, complex) = (array.dtype().real(), array.dtype().promote(DType::SComplex));
    let (from, to) = match step.form {
        Form::Complex => (complex, complex),
        Form::Real { .. } => (real, complex),
        Form::Hermitian => (complex, real),
        Form::Cosine(_) if array.dtype() == complex => return run_on_parts(step, &array),
        Form::Cosine(_) => (real, real),
    };
    if !array.dtype().casts_to(from) {
        return Err(Error::Cast { from: array.dtype(), to: from }.into());
    }
    let input = resized(converted(array, from)?, step.axis, step.input_len())?;
    let mut shape = Shape::from_slice(input.shape());
    shape[step.axis] = step.output_len();
    match real {
        _ if input.size() == 0 => Array::zeros(to, &shape),
        DType::SFloat => lanes::transform::<f32>(step, &input, to, &shape),
        _ => lanes::transform::<f64>(step, &input, to, &shape),
    }
}

/// Transforms the real and the imaginary parts, each by themselves.
fn run_on_parts(step: &Step, array: &Array) -> Result<Array> {
    let dtype = array.dtype();
    let parts = run(step, array.field(0, dtype.real(), &[2])?)?;
    let layout = Layout::contiguous(&parts.shape()[..array.ndim()], dtype.size())?;
    Ok(Array::from_view(View::new(dtype, layout, parts.buffer()?)?))
}

/// The array cut to `len` along an axis, or padded to it with zeros.
fn resized(array: Array, axis: usize, len: usize) -> Result<Array> {
    let own_len = array.shape()[axis];
    if own_len >= len {
        return if own_len == len { Ok(array) } else { array.cut(axis, 0..len) };
    }
    let mut shape = Shape::from_slice(array.shape());
    shape[axis] = len;
    let padded = Array::zeros(array.dtype(), &shape)?;
    if array.size() > 0 {
        padded.cut(axis, 0..own_len)?.store_array(&array)?;
    }
    Ok(padded)
}

/// `f32` or `f64`.
trait Real: rumo_fft::Precision + Element + crate::math::Float {
    const COMPLEX: DType;

    fn rounded(number: Complex<f64>) -> Complex<Self> {
        Complex::new(Self::of(number.re), Self::of(number.im))
    }
}

impl Real for f32 {
    const COMPLEX: DType = DType::SComplex;
}

impl Real for f64 {
    const COMPLEX: DType = DType::DComplex;
}
