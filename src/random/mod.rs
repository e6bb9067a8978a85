//! Random numbers: the process's [`Generator`], which equals Numo's for the same seed, and the streams and
//! distributions of a `RandomGenerator`.

mod distributions;
mod sample;
mod sfmt;
mod streams;
#[cfg(test)]
mod tests;

pub use distributions::{Distribution, Parameters};
pub use sample::{Continuous, Discrete};
use sfmt::Sfmt;
pub use streams::{BLOCK, Draw, Key, Stream};

/// A seeded stream of random numbers. It is not fit for cryptography.
#[derive(Clone, Debug)]
pub struct Generator {
    words: Sfmt,
}

impl Generator {
    /// As in Numo, only the low 32 bits of the seed count.
    pub fn new(seed: u64) -> Self {
        Self { words: Sfmt::new(seed as u32) }
    }

    /// Fills `out` with `low + span * u` for uniform `u` in [0, 1); the parts of a complex number are drawn
    /// apart. As in Numo, rounding can yield `low + span` itself: once in 2^25 draws in single precision.
    pub fn fill_uniform<T: Continuous>(&mut self, out: &mut [T], low: T, span: T) {
        self.fill_with(out, |words| T::uniform(words, low, span));
    }

    /// Like [`Self::fill_uniform`], but what would round to `high` is the number before it.
    pub fn fill_between<T: Continuous>(&mut self, out: &mut [T], low: T, high: T) {
        self.fill_with(out, T::between(low, high));
    }

    fn fill_with<T: Continuous>(&mut self, mut out: &mut [T], make: impl Fn(&[u32]) -> T) {
        while let Some((first, rest)) = out.split_first_mut() {
            // Drawing one value singly renews a spent state; the rest of that state then converts in bulk.
            *first = self.next_with(&make);
            let words = self.words.take(rest.len(), T::WORDS);
            let (run, later) = rest.split_at_mut(words.len() / T::WORDS);
            for (slot, words) in run.iter_mut().zip(words.chunks_exact(T::WORDS)) {
                *slot = make(words);
            }
            out = later;
        }
    }

    /// Fills `out` with integers in `low..high`; with `low`, and drawing nothing, if that range is empty.
    pub fn fill_integers<T: Discrete>(&mut self, out: &mut [T], low: T, high: T) {
        if high <= low {
            return out.fill(low);
        }
        let span = high.as_().wrapping_sub(low.as_());
        // A candidate is always stored but kept only if in range, since rejections defy branch prediction.
        let mut filled = 0;
        while let Some(slot) = out.get_mut(filled) {
            let offset = self.candidate(span, size_of::<T>() > size_of::<u32>());
            *slot = T::truncate(low.as_().wrapping_add(offset));
            filled += usize::from(offset < span);
        }
    }

    /// Fills `out` from the normal distribution. Real values come in pairs, and an odd length discards the
    /// last value's partner; each part of a complex value has the standard deviation `sigma`.
    pub fn fill_normal<T: Continuous>(&mut self, out: &mut [T], mu: T, sigma: f64) {
        T::fill_normal(self, out, mu, sigma);
    }

    /// One uniform number, as `DFloat#rand` and `RObject#rand` draw it.
    pub fn next_f64(&mut self) -> f64 {
        self.next_uniform(0.0, 1.0)
    }

    /// One integer in `0..n`, as `UInt64#rand` draws it; zero if `n` is zero.
    pub fn below(&mut self, n: u64) -> u64 {
        let mut drawn = [0];
        self.fill_integers(&mut drawn, 0, n);
        drawn[0]
    }

    #[inline]
    fn next_uniform<T: Continuous>(&mut self, low: T, span: T) -> T {
        self.next_with(|words| T::uniform(words, low, span))
    }

    #[inline]
    fn next_with<T: Continuous>(&mut self, make: impl Fn(&[u32]) -> T) -> T {
        let mut words = [0; 4];
        let words = &mut words[..T::WORDS];
        words.fill_with(|| self.words.next_u32());
        make(words)
    }

    /// A number with as many bits as the positive `span`, and so below it at least half of the time.
    #[inline]
    fn candidate(&mut self, span: u64, two_words: bool) -> u64 {
        let high = self.words.next_u32();
        let low = if two_words { self.words.next_u32() } else { 0 };
        ((u64::from(high) << 32) | u64::from(low)) >> span.leading_zeros()
    }
}
