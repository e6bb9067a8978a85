//! How each element type is made from random words. Where a value is rounded is part of the contract:
//! it decides the last bit of Numo's numbers, and which normal candidates are rejected.

use num_complex::Complex;
use num_traits::{AsPrimitive, Float};

use super::Generator;

/// A float or complex type that can be drawn from the uniform and normal distributions.
pub trait Continuous: Copy {
    /// How many words one uniform value consumes; at most four.
    const WORDS: usize;

    /// The uniform value that `words` stand for.
    fn uniform(words: &[u32], low: Self, span: Self) -> Self;

    /// The body of [`Generator::fill_normal`].
    fn fill_normal(generator: &mut Generator, out: &mut [Self], mu: Self, sigma: f64);
}

/// A real type, or one part of a complex one.
pub trait Part: Float + Into<f64> {
    const WORDS: usize;

    fn narrow(x: f64) -> Self;
}

impl Part for f32 {
    const WORDS: usize = 1;

    #[inline]
    fn narrow(x: f64) -> Self {
        x as f32
    }
}

impl Part for f64 {
    const WORDS: usize = 2;

    #[inline]
    fn narrow(x: f64) -> Self {
        x
    }
}

/// One or two words, least significant first, as a binary fraction.
#[inline(always)]
fn fraction(words: &[u32]) -> f64 {
    const WORD: f64 = 1.0 / (1u64 << 32) as f64;
    words.iter().fold(0.0, |lower, &word| (lower + f64::from(word)) * WORD)
}

/// Two independent normal values of mean zero, by Marsaglia's polar method.
#[inline]
fn normal_pair<T: Part>(generator: &mut Generator, sigma: f64) -> [T; 2] {
    loop {
        let [x, y] = [(); 2].map(|()| generator.next_uniform(T::zero(), T::one()));
        let [x, y] = [x + x - T::one(), y + y - T::one()];
        let square: f64 = (x * x + y * y).into();
        if square < 1.0 && square > 0.0 {
            let stretch = T::narrow((-2.0 * square.ln() / square).sqrt());
            return [x, y].map(|coordinate| coordinate * stretch * T::narrow(sigma));
        }
    }
}

impl<T: Part> Continuous for T {
    const WORDS: usize = <T as Part>::WORDS;

    #[inline(always)]
    fn uniform(words: &[u32], low: T, span: T) -> T {
        T::narrow(fraction(words) * span.into()) + low
    }

    fn fill_normal(generator: &mut Generator, out: &mut [T], mu: T, sigma: f64) {
        for pair in out.chunks_mut(2) {
            for (slot, deviation) in pair.iter_mut().zip(normal_pair::<T>(generator, sigma)) {
                *slot = deviation + mu;
            }
        }
    }
}

impl<T: Part> Continuous for Complex<T> {
    const WORDS: usize = 2 * <T as Part>::WORDS;

    #[inline(always)]
    fn uniform(words: &[u32], low: Self, span: Self) -> Self {
        let (re, im) = words.split_at(<T as Part>::WORDS);
        Complex::new(T::uniform(re, low.re, span.re), T::uniform(im, low.im, span.im))
    }

    fn fill_normal(generator: &mut Generator, out: &mut [Self], mu: Self, sigma: f64) {
        for slot in out {
            let [re, im] = normal_pair::<T>(generator, sigma);
            *slot = Complex::new(re, im) + mu;
        }
    }
}

/// An integer type of at most 64 bits.
pub trait Discrete: PartialOrd + AsPrimitive<u64> {
    /// The low bits of `bits`.
    fn truncate(bits: u64) -> Self;
}

impl<T: PartialOrd + AsPrimitive<u64>> Discrete for T
where
    u64: AsPrimitive<T>,
{
    #[inline]
    fn truncate(bits: u64) -> T {
        bits.as_()
    }
}
