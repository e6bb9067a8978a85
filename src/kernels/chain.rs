//! Several steps of float arithmetic in one loop, with the running value held in vector registers.
//!
//! Run one after another, kernels leave memory idle while they compute. A chain reads, computes and writes
//! a few cache lines at a time, so that all three overlap. Each step rounds as its own kernel does.
#![allow(unsafe_code)]

use bytemuck::{Pod, pod_read_unaligned};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::Op;
use super::folds::LANES;
use super::streaming::{prefetch, stream_vector};
use crate::math::Function;
use crate::memory::CACHE_LINE;
use crate::simd;
use crate::types::DType;

/// Enough to hide the choice of the next step, and few enough for every instruction set's registers.
const VECTORS: usize = 8;

/// A number of doubles that fills whole blocks on every instruction set.
pub const WHOLE_BLOCKS: usize = VECTORS * 8;

/// What one step does with the running value and its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Load,
    Add,
    AddTo,
    Sub,
    SubFrom,
    Mul,
    MulInto,
    Div,
    DivInto,
    NanTo,
    Neg,
    Abs,
    Square,
    Sqrt,
    /// Copies the running value to a second set of registers.
    Hold,
    Store,
    /// Adds the values to the [`LANES`] partial sums of a run, in turn.
    Sum,
    /// Stores past the cache where it can: see [`super::stream`].
    Stream,
    /// Only asks for the operand to be brought near, so any address will do.
    Prefetch,
}

impl Verb {
    /// The step for an operation whose first operand is the running value.
    pub fn of(op: Op, dtype: DType) -> Option<Self> {
        let verb = match op {
            Op::Add => Self::Add,
            Op::Sub => Self::Sub,
            Op::Mul => Self::Mul,
            Op::Div => Self::Div,
            Op::NanTo => Self::NanTo,
            Op::Neg => Self::Neg,
            Op::Abs => Self::Abs,
            Op::Square | Op::AbsSquared => Self::Square,
            Op::Math(Function::Sqrt) => Self::Sqrt,
            _ => return None,
        };
        matches!(dtype, DType::SFloat | DType::DFloat).then_some(verb)
    }

    /// The step for the same operation when the running value is its second operand.
    pub fn reversed(self) -> Option<Self> {
        match self {
            Self::Add => Some(Self::AddTo),
            Self::Sub => Some(Self::SubFrom),
            Self::Mul => Some(Self::MulInto),
            Self::Div => Some(Self::DivInto),
            _ => None,
        }
    }
}

/// One step of a chain, with its operand.
#[derive(Clone, Copy)]
pub struct Link {
    verb: Verb,
    operand: Operand,
}

#[derive(Clone, Copy)]
enum Operand {
    Each(*mut u8),
    Number(u64),
    Nan(u64),
    Held,
}

impl Link {
    /// A step that takes the held value, or no operand at all.
    #[inline]
    pub fn new(verb: Verb) -> Self {
        Self { verb, operand: Operand::Held }
    }

    /// A step whose operand has a value for each element.
    #[inline]
    pub fn with_each(verb: Verb, values: *mut u8) -> Self {
        let is_off_line = verb == Verb::Stream && !values.addr().is_multiple_of(CACHE_LINE);
        Self { verb: if is_off_line { Verb::Store } else { verb }, operand: Operand::Each(values) }
    }

    /// A step that reads one value for all elements.
    #[inline]
    pub fn with_single(verb: Verb, value: &[u8]) -> Self {
        let (bytes, is_nan) = match *value {
            [a, b, c, d] => ([a, b, c, d, 0, 0, 0, 0], f32::from_ne_bytes([a, b, c, d]).is_nan()),
            _ => (pod_read_unaligned(value), pod_read_unaligned::<f64>(value).is_nan()),
        };
        let word = u64::from_ne_bytes(bytes);
        Self { verb, operand: if is_nan { Operand::Nan(word) } else { Operand::Number(word) } }
    }
}

/// Takes `len` elements of a float type through the links.
///
/// # Safety
/// The values that a link reads or stores are `len` aligned elements, and writable if it stores. Those of
/// two links are either the same or apart. A sum has its lanes instead, and needs `DFloat` in [`WHOLE_BLOCKS`].
pub unsafe fn run(dtype: DType, links: &[Link], len: usize) {
    // SAFETY: as required of the caller.
    unsafe {
        match dtype {
            DType::SFloat => dispatch!(simd::level(), simd => singles(simd, links, len)),
            DType::DFloat => dispatch!(simd::level(), simd => doubles(simd, links, len)),
            _ => unreachable!("only floats have verbs"),
        }
    }
}

/// # Safety
/// As for [`run`].
#[inline(always)]
unsafe fn singles<S: Simd>(simd: S, links: &[Link], len: usize) {
    // SAFETY: as required of the caller.
    unsafe { run_blocks::<S, S::f32s>(simd, links, len) }
}

/// # Safety
/// As for [`run`].
#[inline(always)]
unsafe fn doubles<S: Simd>(simd: S, links: &[Link], len: usize) {
    // SAFETY: as required of the caller.
    unsafe { run_blocks::<S, S::f64s>(simd, links, len) }
}

/// # Safety
/// As for [`run`].
#[inline(always)]
unsafe fn run_blocks<S: Simd, V: SimdFloat<S, Element: Pod>>(simd: S, links: &[Link], len: usize) {
    let (bytes, block) = (len * size_of::<V::Element>(), size_of::<[V; VECTORS]>());
    let whole = bytes - bytes % block;
    let mut registers = Block::<S, V, true>::new(simd, block);
    // SAFETY: every block lies within the `len` elements.
    unsafe {
        for start in (0..whole).step_by(block) {
            registers.run(links, start);
        }
        if whole < bytes {
            Block::<S, V, false>::new(simd, bytes - whole).run(links, whole);
        }
    }
}

/// The work on the bytes `start..start + len` of every operand, which fill the registers if `IS_FULL`.
struct Block<S, V, const IS_FULL: bool> {
    simd: S,
    running: [V; VECTORS],
    held: [V; VECTORS],
    start: usize,
    len: usize,
}

impl<S: Simd, V: SimdFloat<S, Element: Pod>, const IS_FULL: bool> Block<S, V, IS_FULL> {
    #[inline(always)]
    fn new(simd: S, len: usize) -> Self {
        let zeros = [V::splat(simd, bytemuck::Zeroable::zeroed()); VECTORS];
        Self { simd, running: zeros, held: zeros, start: 0, len }
    }

    /// # Safety
    /// The block's bytes from `start` lie inside the values of every link, which all the steps below rest on.
    #[inline(always)]
    #[rustfmt::skip]
    unsafe fn run(&mut self, links: &[Link], start: usize) {
        self.start = start;
        for &Link { verb, operand } in links {
            match verb {
                Verb::Load => self.zip(operand, #[inline(always)] |_, y| y),
                Verb::Add => self.commute(operand, false, #[inline(always)] |x, y| x + y),
                Verb::AddTo => self.commute(operand, true, #[inline(always)] |x, y| x + y),
                Verb::Sub => self.zip(operand, #[inline(always)] |x, y| x - y),
                Verb::SubFrom => self.zip(operand, #[inline(always)] |x, y| y - x),
                Verb::Mul => self.commute(operand, false, #[inline(always)] |x, y| x * y),
                Verb::MulInto => self.commute(operand, true, #[inline(always)] |x, y| x * y),
                Verb::Div => self.zip(operand, #[inline(always)] |x, y| x / y),
                Verb::DivInto => self.zip(operand, #[inline(always)] |x, y| y / x),
                Verb::NanTo => self.zip(operand, #[inline(always)] |x, y| x.is_nan().select(y, x)),
                Verb::Neg => self.map(#[inline(always)] |x| -x),
                Verb::Abs => self.map(#[inline(always)] |x| x.abs()),
                Verb::Square => self.map(#[inline(always)] |x| x * x),
                Verb::Sqrt => self.map(#[inline(always)] |x| x.sqrt()),
                Verb::Sum => self.sum(self.place_of(operand)),
                Verb::Hold => self.held = self.running,
                Verb::Prefetch => prefetch(self.place_of(operand).cast(), size_of::<[V; VECTORS]>()),
                Verb::Stream if IS_FULL => self.stream(self.place_of(operand)),
                Verb::Store | Verb::Stream => self.store(self.place_of(operand)),
            }
        }
    }

    #[inline(always)]
    fn map(&mut self, function: impl Fn(V) -> V) {
        for vector in &mut self.running {
            *vector = function(*vector);
        }
    }

    /// A sum or product, which passes on the first of two NaNs as the single kernels do.
    #[inline(always)]
    fn commute(&mut self, operand: Operand, is_reversed: bool, function: impl Fn(V, V) -> V) {
        if let Operand::Number(word) = operand {
            return self.zip(Operand::Number(word), function);
        }
        let zeros = V::splat(self.simd, bytemuck::Zeroable::zeroed());
        self.zip(
            operand,
            #[inline(always)]
            |running, other| {
                let (first, second) = if is_reversed { (other, running) } else { (running, other) };
                function(first, first.is_nan().select(zeros, second))
            },
        );
    }

    #[inline(always)]
    fn zip(&mut self, operand: Operand, function: impl Fn(V, V) -> V) {
        match operand {
            Operand::Number(word) | Operand::Nan(word) => {
                let bytes = word.to_ne_bytes();
                let single = V::splat(self.simd, pod_read_unaligned(&bytes[..size_of::<V::Element>()]));
                for vector in &mut self.running {
                    *vector = function(*vector, single);
                }
            }
            Operand::Held => {
                for (vector, &held) in self.running.iter_mut().zip(&self.held) {
                    *vector = function(*vector, held);
                }
            }
            Operand::Each(_) => {
                let (mut place, mut padded) = (self.place_of(operand), self.running);
                if !IS_FULL {
                    // SAFETY: the link has these bytes, they fit, and any bits make a vector.
                    unsafe {
                        padded.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(place.cast(), self.len)
                    };
                    place = padded.as_mut_ptr();
                }
                for (index, vector) in self.running.iter_mut().enumerate() {
                    // SAFETY: a whole block lies there.
                    *vector = function(*vector, unsafe { place.add(index).read_unaligned() });
                }
            }
        }
    }

    #[inline(always)]
    fn store(&self, place: *mut V) {
        if IS_FULL {
            for (index, &vector) in self.running.iter().enumerate() {
                // SAFETY: the link has a whole writable block there.
                unsafe { place.add(index).write_unaligned(vector) };
            }
        } else {
            // SAFETY: the link has these bytes, and they are writable.
            unsafe { place.cast::<u8>().copy_from_nonoverlapping(self.running.as_ptr().cast(), self.len) };
        }
    }

    #[inline(always)]
    fn sum(&self, place: *mut V) {
        assert!(IS_FULL);
        let group = size_of::<[V::Element; LANES]>();
        let lanes = place.wrapping_byte_sub(self.start - self.start % group);
        let vectors = (LANES / V::LEN).min(VECTORS);
        for first in 0..vectors {
            // SAFETY: the link has `LANES` writable sums, and a block is a whole number of such groups or divides one.
            unsafe {
                let mut sums = lanes.add(first).read_unaligned();
                for turn in 0..VECTORS / vectors {
                    sums += self.running[first + turn * vectors];
                }
                lanes.add(first).write_unaligned(sums);
            }
        }
    }

    #[inline(always)]
    fn stream(&self, place: *mut V) {
        for (index, &vector) in self.running.iter().enumerate() {
            // SAFETY: the link has a whole writable block there, and streams only if it starts on a line.
            unsafe { stream_vector(vector, place.add(index)) };
        }
    }

    #[inline(always)]
    fn place_of(&self, operand: Operand) -> *mut V {
        let Operand::Each(values) = operand else { unreachable!("this step needs a place") };
        values.wrapping_add(self.start).cast()
    }
}
