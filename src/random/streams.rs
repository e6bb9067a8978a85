//! Independent streams of random bits, each found from its numbers alone.
//!
//! A generator is a [`Key`] and a count of its draws. Each draw is cut into blocks, and each block has a PCG64-DXSM
//! stream of its own, seeded with the Threefry-2x64 cipher of the two numbers. No block waits for another, so neither
//! the number of threads nor the length of earlier draws can show in the result.
//!
//! Users store seeds and keys, and rely on what follows from them. Nothing here may ever change.

use rand::Rng;
use rand_pcg::Pcg64Dxsm;

/// The elements that share a stream: enough to hide its seeding, and few enough for the first-level cache.
pub const BLOCK: usize = 2048;

/// Threefry's second word is below this for a block, and so is never that of a child.
const CHILD: u64 = u64::MAX;

pub type Stream = Pcg64Dxsm;

#[derive(Clone, Copy, Debug)]
pub struct Key(pub u128);

impl Key {
    /// Seeds that differ in any bit or in length give unrelated keys.
    pub fn from_seed(words: &[u64]) -> Self {
        words.iter().fold(Self(0), |key, &word| Self(key.0 ^ key.encrypt([word, words.len() as u64])))
    }

    pub fn child(self, number: u64) -> Self {
        Self(self.encrypt([number, CHILD]))
    }

    /// Threefry-2x64 with 20 rounds, from Salmon et al., "Parallel random numbers: as easy as 1, 2, 3" (2011).
    fn encrypt(self, [mut low, mut high]: [u64; 2]) -> u128 {
        const ROTATIONS: [[u32; 4]; 2] = [[16, 42, 12, 31], [16, 32, 24, 21]];
        const PARITY: u64 = 0x1BD1_1BDA_A9FC_1A22;
        let (first, second) = (self.0 as u64, (self.0 >> 64) as u64);
        let schedule = [first, second, first ^ second ^ PARITY];

        (low, high) = (low.wrapping_add(first), high.wrapping_add(second));
        for injection in 1..=5 {
            for rotation in ROTATIONS[(injection - 1) % 2] {
                low = low.wrapping_add(high);
                high = high.rotate_left(rotation) ^ low;
            }
            low = low.wrapping_add(schedule[injection % 3]);
            high = high.wrapping_add(schedule[(injection + 1) % 3]).wrapping_add(injection as u64);
        }
        u128::from(high) << 64 | u128::from(low)
    }
}

/// The random bits of one call.
#[derive(Clone, Copy, Debug)]
pub struct Draw {
    pub key: Key,
    pub number: u64,
}

impl Draw {
    /// The stream of the block that starts at the element `start`.
    pub fn stream(self, start: usize) -> Stream {
        let block = (start / BLOCK) as u64;
        let [state, increment] = [0, 1].map(|half| self.key.encrypt([self.number, 2 * block + half]));
        Stream::new(state, increment)
    }

    /// Uniform numbers from 0 up to 1, for a caller that takes them one by one.
    pub fn fractions(self) -> impl FnMut() -> f64 {
        let mut stream = self.stream(0);
        move || stream.random()
    }
}
