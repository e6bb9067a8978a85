//! How each form of transform becomes a forward complex one: what is packed for it, and how its result is unpacked.
//!
//! - An inverse transform is a forward one between two conjugations.
//! - An even number of real values are taken in pairs, as half as many complex ones.
//! - Cosine transforms reorder their values as in Makhoul, "A Fast Cosine Transform in One and Two Dimensions" (1980).

use std::f64::consts::SQRT_2;
use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use num_complex::Complex;

use super::roots::{root, table};
use super::{Cosine, Direction, Real};
use crate::error::Result;
use crate::memory::Scratch;
use crate::simd;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Complex,
    /// From real numbers to their spectrum, or to the half of it that the rest mirrors.
    Real {
        is_halved: bool,
    },
    /// From such a half to real numbers.
    Hermitian,
    Cosine(Cosine),
}

/// A transform along one axis.
pub struct Step {
    pub form: Form,
    pub axis: usize,
    pub points: usize,
    pub direction: Direction,
    pub scale: f64,
    /// Whether a cosine transform weights its ends so as to be orthogonal.
    pub is_orthogonal: bool,
}

impl Step {
    pub fn input_len(&self) -> usize {
        if self.form == Form::Hermitian { self.points / 2 + 1 } else { self.points }
    }

    pub fn output_len(&self) -> usize {
        if self.form == (Form::Real { is_halved: true }) { self.points / 2 + 1 } else { self.points }
    }

    /// The length of the complex transform.
    pub fn complex_len(&self) -> usize {
        match self.form {
            Form::Cosine(Cosine::First) => 2 * (self.points - 1),
            _ if self.takes_pairs() => self.points / 2,
            _ => self.points,
        }
    }

    fn takes_pairs(&self) -> bool {
        matches!(self.form, Form::Real { .. } | Form::Hermitian) && self.points.is_multiple_of(2)
    }

    /// They depend on the form and the number of points alone.
    pub fn twiddles<T: Real>(&self) -> Result<Scratch<Complex<T>>> {
        let points = self.points;
        match self.form {
            Form::Cosine(Cosine::Second | Cosine::Third) => table(points, &|k| root(k, 4 * points)),
            // Those for packing, and then those for unpacking.
            Form::Cosine(Cosine::Fourth) => table(2 * points, &|index| match index.checked_sub(points) {
                None => root(index, 2 * points),
                Some(k) => root(2 * k + 1, 8 * points),
            }),
            _ if self.takes_pairs() => table(points / 2, &|k| root(k, points)),
            _ => Scratch::new(0),
        }
    }
}

/// A step in one precision. A lane is given as real numbers, two for each complex one.
pub struct Recipe<'a, T> {
    form: Form,
    points: usize,
    takes_pairs: bool,
    twiddles: &'a [Complex<T>],
    scale: T,
    /// Of imaginary parts: -1 to conjugate them for an inverse transform, and otherwise 1.
    sign: T,
    /// Of the ends of a cosine transform.
    end_weight: T,
}

impl<'a, T: Real> Recipe<'a, T> {
    pub fn new(step: &Step, twiddles: &'a [Complex<T>]) -> Self {
        Self {
            form: step.form,
            points: step.points,
            takes_pairs: step.takes_pairs(),
            twiddles,
            scale: T::of(step.scale),
            sign: T::of(if step.direction == Direction::Inverse { -1.0 } else { 1.0 }),
            end_weight: T::of(if step.is_orthogonal { SQRT_2 } else { 1.0 }),
        }
    }

    /// Whether a lane is the input of the complex transform as it stands.
    pub fn is_packed_already(&self) -> bool {
        match self.form {
            Form::Complex => self.sign == T::one(),
            Form::Real { .. } => self.takes_pairs,
            _ => false,
        }
    }

    /// Whether the complex transform is all that there is to do.
    pub fn is_plain(&self) -> bool {
        self.form == Form::Complex && self.is_packed_already() && self.scale == T::one()
    }

    /// Writes a piece of the input of the complex transform.
    pub fn pack(&self, lane: &[T], mut out: Piece<Complex<T>>) {
        match self.form {
            Form::Complex => out.copy_scaled(cast_slice(lane), T::one(), self.sign),
            Form::Real { .. } if self.takes_pairs => out.copy_scaled(cast_slice(lane), T::one(), T::one()),
            Form::Real { .. } => out.fill(|j| real(lane[j])),
            Form::Hermitian => self.pack_hermitian(cast_slice(lane), out),
            Form::Cosine(cosine) => self.pack_cosine(cosine, lane, out),
        }
    }

    /// Writes a piece of the result, which parts no complex number.
    pub fn unpack(&self, spectrum: &[Complex<T>], mut out: Piece<T>) {
        match self.form {
            Form::Complex => out.in_pairs().copy_scaled(spectrum, self.scale, self.sign),
            Form::Real { .. } => self.unpack_real(spectrum, out.in_pairs()),
            Form::Hermitian if self.takes_pairs => {
                out.in_pairs().copy_scaled(spectrum, self.scale, -T::one())
            }
            Form::Hermitian => out.fill(|j| spectrum[j].re * self.scale),
            Form::Cosine(cosine) => self.unpack_cosine(cosine, spectrum, out),
        }
    }

    fn unpack_real(&self, spectrum: &[Complex<T>], mut out: Piece<Complex<T>>) {
        let (half, first) = (spectrum.len(), spectrum[0]);
        if !self.takes_pairs {
            out.copy_scaled(spectrum, self.scale, self.sign);
            return out.set(0, real(first.re * self.scale));
        }
        out.set(0, real((first.re + first.im) * self.scale));
        out.set(half, real((first.re - first.im) * self.scale));
        for (start, turn) in [(0, T::one()), (half, -T::one())] {
            let weights =
                Weights { input_sign: T::one(), turn, scale: self.scale * T::of(0.5), sign: self.sign };
            let (places, out) = out.within(start + 1..start + half);
            if !out.is_empty() {
                self.untangle(spectrum, places.start - start, weights, out);
            }
        }
    }

    /// The imaginary parts of the two frequencies that mirror themselves are ignored.
    fn pack_hermitian(&self, half: &[Complex<T>], mut out: Piece<Complex<T>>) {
        let (first, last) = (half[0].re, half[half.len() - 1].re);
        if !self.takes_pairs {
            out.fill(|k| match half.get(k) {
                Some(&value) => scaled(value, T::one(), self.sign),
                None => scaled(half[self.points - k], T::one(), -self.sign),
            });
            return out.set(0, real(first));
        }
        out.set(0, Complex::new(first + last, last - first));
        let weights = Weights { input_sign: self.sign, turn: T::one(), scale: T::one(), sign: T::one() };
        let (places, out) = out.within(1..self.points / 2);
        self.untangle(half, places.start, weights, out);
    }

    /// Combines each of `values` from the `start` on with its mirror image. That turns the spectrum of pairs into the
    /// spectrum of their real sequence, and also does the reverse.
    fn untangle(&self, values: &[Complex<T>], start: usize, weights: Weights<T>, out: &mut [Complex<T>]) {
        let Weights { input_sign, turn, scale, sign } = weights;
        let (places, mirror) = (start..start + out.len(), self.points / 2 + 1);
        let images = values[mirror - places.end..mirror - places.start].iter().rev();
        let terms = values[places.clone()].iter().zip(images).zip(&self.twiddles[places]);
        simd::vectorized(
            #[inline(always)]
            move || {
                for (result, ((value, image), &twiddle)) in out.iter_mut().zip(terms) {
                    let even = Complex::new(value.re + image.re, (value.im - image.im) * input_sign);
                    let odd = Complex::new((value.im + image.im) * input_sign, image.re - value.re);
                    *result = scaled(even + odd * twiddle * turn, scale, sign);
                }
            },
        );
    }

    fn pack_cosine(&self, cosine: Cosine, lane: &[T], mut out: Piece<Complex<T>>) {
        let (points, last) = (self.points, self.points - 1);
        // The even places come first, and then the odd ones backwards.
        let reordered = |place: usize, odd_sign: T| match 2 * place {
            even if even < points => lane[even],
            beyond => lane[2 * points - 1 - beyond] * odd_sign,
        };
        match cosine {
            Cosine::First => {
                out.fill(|j| real(lane[j.min(2 * last - j)]));
                [0, last].into_iter().for_each(|end| out.set(end, real(lane[end] * self.end_weight)));
            }
            Cosine::Second => out.fill(|j| real(reordered(j, T::one()))),
            Cosine::Third => {
                out.fill(|k| self.twiddles[k] * (lane[k] + lane[k]));
                out.set(0, real(lane[0] * self.end_weight));
            }
            Cosine::Fourth => out.fill(|j| self.twiddles[j] * reordered(j, -T::one())),
        }
    }

    fn unpack_cosine(&self, cosine: Cosine, spectrum: &[Complex<T>], mut out: Piece<T>) {
        let (last, scale, doubled) = (self.points - 1, self.scale, self.scale + self.scale);
        match cosine {
            Cosine::First => {
                out.fill(|k| spectrum[k].re * scale);
                [0, last]
                    .into_iter()
                    .for_each(|end| out.set(end, spectrum[end].re * scale / self.end_weight));
            }
            Cosine::Second => {
                out.fill(|k| (spectrum[k] * self.twiddles[k]).re * doubled);
                out.set(0, spectrum[0].re * doubled / self.end_weight);
            }
            Cosine::Third => out.fill(|j| spectrum[if j % 2 == 0 { j / 2 } else { last - j / 2 }].re * scale),
            Cosine::Fourth => out.fill(|k| (spectrum[k] * self.twiddles[self.points + k]).re * doubled),
        }
    }
}

/// What tells the uses of [`Recipe::untangle`] apart.
#[derive(Clone, Copy)]
struct Weights<T> {
    /// -1 conjugates the values first.
    input_sign: T,
    /// -1 turns the twiddle factors by half a circle, for the upper half of a spectrum.
    turn: T,
    scale: T,
    /// -1 conjugates the results.
    sign: T,
}

fn real<T: Real>(value: T) -> Complex<T> {
    Complex::new(value, T::zero())
}

/// Conjugates too if `sign` is -1. Adding zero keeps that from leaving negative zeros.
#[inline(always)]
fn scaled<T: Real>(value: Complex<T>, scale: T, sign: T) -> Complex<T> {
    Complex::new(value.re * scale + T::zero(), value.im * (scale * sign) + T::zero())
}

/// Consecutive places of a sequence that several tasks may be writing. They are named as in the whole.
pub struct Piece<'a, T> {
    start: usize,
    places: &'a mut [T],
}

impl<'a, T> Piece<'a, T> {
    pub fn at(start: usize, places: &'a mut [T]) -> Self {
        Self { start, places }
    }

    /// Does nothing if the place is in another piece.
    fn set(&mut self, place: usize, value: T) {
        if let Some(slot) = self.places.get_mut(place.wrapping_sub(self.start)) {
            *slot = value;
        }
    }

    fn fill(&mut self, value_at: impl Fn(usize) -> T) {
        self.places.iter_mut().zip(self.start..).for_each(|(slot, place)| *slot = value_at(place));
    }

    /// Those of the `wanted` places that are in this piece.
    fn within(&mut self, wanted: Range<usize>) -> (Range<usize>, &mut [T]) {
        let [start, end] =
            [wanted.start, wanted.end].map(|place| place.clamp(self.start, self.start + self.places.len()));
        (start..end, &mut self.places[start - self.start..end - self.start])
    }
}

impl<T: Real> Piece<'_, T> {
    fn in_pairs(&mut self) -> Piece<'_, Complex<T>> {
        Piece::at(self.start / 2, cast_slice_mut(self.places))
    }
}

impl<T: Real> Piece<'_, Complex<T>> {
    fn copy_scaled(&mut self, whole: &[Complex<T>], scale: T, sign: T) {
        let pairs = self.places.iter_mut().zip(&whole[self.start..]);
        simd::vectorized(
            #[inline(always)]
            move || pairs.for_each(|(slot, &value)| *slot = scaled(value, scale, sign)),
        );
    }
}
