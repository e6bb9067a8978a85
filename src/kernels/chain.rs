//! Several steps of float arithmetic in one loop, with the running value held in vector registers.
//!
//! Run one after another, kernels leave memory idle while they compute. A chain reads, computes and writes
//! a few cache lines at a time, so that all three overlap. Each step rounds as its own kernel does.
#![allow(unsafe_code)]

use bytemuck::{Pod, pod_read_unaligned};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::Op;
use super::streaming::stream_vector;
use crate::math::Function;
use crate::memory::{CACHE_LINE, Lookahead};
use crate::simd;
use crate::tuning::PARTIAL_RESULTS;
use crate::types::DType;

/// Enough to hide the choice of the next step, and few enough for every instruction set's registers.
const VECTORS: usize = 8;

/// A number of doubles that fills whole blocks on every instruction set.
pub const WHOLE_BLOCKS: usize = VECTORS * 8;

/// What one step does with the running value and its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opcode {
    Load,
    Add,
    Sub,
    SubFrom,
    Mul,
    Div,
    DivInto,
    NanTo,
    AtLeast,
    AtMost,
    Neg,
    Abs,
    Square,
    Sqrt,
    /// Copies the running value to a second set of registers.
    Hold,
    Store,
}

impl Opcode {
    /// The step for an operation whose first operand is the running value.
    pub fn of(op: Op, dtype: DType) -> Option<Self> {
        let opcode = match op {
            Op::Add => Self::Add,
            Op::Sub => Self::Sub,
            Op::Mul => Self::Mul,
            Op::Div => Self::Div,
            Op::NanTo => Self::NanTo,
            Op::AtLeast => Self::AtLeast,
            Op::AtMost => Self::AtMost,
            Op::Neg => Self::Neg,
            Op::Abs => Self::Abs,
            Op::Square | Op::AbsSquared => Self::Square,
            Op::Math(Function::Sqrt) => Self::Sqrt,
            _ => return None,
        };
        matches!(dtype, DType::SFloat | DType::DFloat).then_some(opcode)
    }

    /// The step for the same operation when the running value is its second operand.
    pub fn reversed(self) -> Option<Self> {
        match self {
            Self::Add | Self::Mul => Some(self),
            Self::Sub => Some(Self::SubFrom),
            Self::Div => Some(Self::DivInto),
            _ => None,
        }
    }
}

/// One step of a chain, with its operand.
#[derive(Clone, Copy)]
pub struct Link {
    opcode: Opcode,
    operand: Operand,
}

#[derive(Clone, Copy)]
enum Operand {
    Each(*mut u8),
    Number(u64),
    Held,
}

impl Link {
    /// A step that takes the held value, or no operand at all.
    #[inline]
    pub fn new(opcode: Opcode) -> Self {
        Self { opcode, operand: Operand::Held }
    }

    /// A step whose operand has a value for each element.
    #[inline]
    pub fn with_each(opcode: Opcode, values: *mut u8) -> Self {
        Self { opcode, operand: Operand::Each(values) }
    }

    /// A step that reads one value for all elements.
    #[inline]
    pub fn with_single(opcode: Opcode, value: &[u8]) -> Self {
        let bytes = match *value {
            [a, b, c, d] => [a, b, c, d, 0, 0, 0, 0],
            _ => pod_read_unaligned(value),
        };
        Self { opcode, operand: Operand::Number(u64::from_ne_bytes(bytes)) }
    }
}

/// Where a chain leaves its result.
#[derive(Clone, Copy)]
pub enum End {
    Store(*mut u8),
    /// Stores to memory that is not in cache, and fetches it ahead.
    StoreCold(*mut u8),
    /// Stores past the cache where it can: see [`super::stream`].
    Stream(*mut u8),
    /// Adds the values to the partial sums of a run, in turn.
    Sum(*mut [f64; PARTIAL_RESULTS]),
}

/// Choosing the next link costs more than running it, so what every chain does is not a link.
#[derive(Clone, Copy)]
struct Chain<'a> {
    uncached: &'a [*const u8],
    lookahead: Lookahead,
    links: &'a [Link],
    end: End,
}

/// Takes `len` elements of a float type through the links. On the way it looks ahead in each `uncached`
/// input, for which any address will do.
///
/// # Safety
/// The values that it reads or stores are `len` aligned elements, and writable if it stores. Any two such
/// places are either the same or apart. A sum has its lanes instead, and needs `DFloat` in [`WHOLE_BLOCKS`].
pub unsafe fn run(
    dtype: DType,
    links: &[Link],
    end: End,
    len: usize,
    uncached: &[*const u8],
    lookahead: Lookahead,
) {
    let end = match end {
        End::Stream(out) if !out.addr().is_multiple_of(CACHE_LINE) => End::Store(out),
        _ => end,
    };
    let chain = Chain { uncached, lookahead, links, end };
    // SAFETY: as required of the caller.
    unsafe {
        match dtype {
            DType::SFloat => dispatch!(simd::level(), simd => singles(simd, chain, len)),
            DType::DFloat => dispatch!(simd::level(), simd => doubles(simd, chain, len)),
            _ => unreachable!("only floats have opcodes"),
        }
    }
}

/// # Safety
/// As for [`run`].
#[inline(always)]
unsafe fn singles<S: Simd>(simd: S, chain: Chain, len: usize) {
    // SAFETY: as required of the caller.
    unsafe { run_blocks::<S, S::f32s>(simd, chain, len) }
}

/// # Safety
/// As for [`run`].
#[inline(always)]
unsafe fn doubles<S: Simd>(simd: S, chain: Chain, len: usize) {
    // SAFETY: as required of the caller.
    unsafe { run_blocks::<S, S::f64s>(simd, chain, len) }
}

/// # Safety
/// As for [`run`].
#[inline(always)]
unsafe fn run_blocks<S: Simd, V: SimdFloat<S, Element: Pod>>(simd: S, chain: Chain, len: usize) {
    let (bytes, block) = (len * size_of::<V::Element>(), size_of::<[V; VECTORS]>());
    let vector = size_of::<V>();
    // The last block has a whole vector if it can, for which it may have to take one from the block before.
    let whole = if bytes % block == 0 { bytes } else { bytes.saturating_sub(vector) / block * block };
    let mut held = [zeros(simd); VECTORS];
    // With only sixteen registers, the compiler must be made to leave them to the running value.
    let is_cramped = cfg!(target_arch = "x86_64") && size_of::<V>() < 64;
    let held = if is_cramped { std::hint::black_box(&mut held) } else { &mut held };
    // SAFETY: every block lies within the `len` elements.
    unsafe {
        for start in (0..whole).step_by(block) {
            Unrolled::<S, V, true>::new(simd, start, block).run(chain, held);
        }
        let mut start = whole;
        while start < bytes {
            let len = if bytes - start > block { block - vector } else { bytes - start };
            Unrolled::<S, V, false>::new(simd, start, len).run(chain, held);
            start += len;
        }
    }
}

#[inline(always)]
fn zeros<S: Simd, V: SimdFloat<S, Element: Pod>>(simd: S) -> V {
    V::splat(simd, bytemuck::Zeroable::zeroed())
}

/// The work on the bytes `start..start + len` of every operand, which fill the registers if `IS_FULL`.
/// Otherwise the last vectors overlap, which does no harm since a step reads or writes all of them at once.
struct Unrolled<S, V, const IS_FULL: bool> {
    simd: S,
    running: [V; VECTORS],
    start: usize,
    len: usize,
}

impl<S: Simd, V: SimdFloat<S, Element: Pod>, const IS_FULL: bool> Unrolled<S, V, IS_FULL> {
    #[inline(always)]
    fn new(simd: S, start: usize, len: usize) -> Self {
        Self { simd, running: [zeros(simd); VECTORS], start, len }
    }

    /// # Safety
    /// The block's bytes lie inside all the chain's values, which all the steps below rest on.
    #[inline(always)]
    #[rustfmt::skip]
    unsafe fn run(&mut self, chain: Chain, held: &mut [V; VECTORS]) {
        chain.lookahead.fetch_all(chain.uncached, self.start, size_of::<[V; VECTORS]>());
        let mut links = chain.links;
        if let [Link { opcode: Opcode::Load, operand: Operand::Each(values) }, rest @ ..] = links {
            self.take_each(Opcode::Load, self.place_in(*values));
            links = rest;
        }
        for &Link { opcode, operand } in links {
            match operand {
                Operand::Each(values) if opcode == Opcode::Store => self.store(self.place_in(values)),
                Operand::Each(values) => self.take_each(opcode, self.place_in(values)),
                Operand::Number(word) => self.take_number(opcode, word),
                Operand::Held if opcode == Opcode::Hold => *held = self.running,
                Operand::Held => self.apply(opcode, #[inline(always)] |index| held[index]),
            }
        }
        match chain.end {
            End::Stream(out) if IS_FULL => self.stream(self.place_in(out)),
            End::StoreCold(out) if IS_FULL => {
                Lookahead::Straight.fetch(self.place_in(out).cast(), size_of::<[V; VECTORS]>());
                self.store(self.place_in(out));
            }
            End::Store(out) | End::StoreCold(out) | End::Stream(out) => self.store(self.place_in(out)),
            End::Sum(lanes) => self.sum(self.place_in(lanes.cast())),
        }
    }

    #[inline(always)]
    #[rustfmt::skip]
    fn take_number(&mut self, opcode: Opcode, word: u64) {
        let number = V::splat(self.simd, pod_read_unaligned(&word.to_ne_bytes()[..size_of::<V::Element>()]));
        self.apply(opcode, #[inline(always)] |_| number);
    }

    #[inline(always)]
    #[rustfmt::skip]
    fn take_each(&mut self, opcode: Opcode, mut place: *mut V) {
        let mut padded = self.running[0];
        if self.is_short() {
            // SAFETY: the link has these bytes, they fit, and any bits make a vector.
            unsafe { (&raw mut padded).cast::<u8>().copy_from_nonoverlapping(place.cast(), self.len) };
            place = &raw mut padded;
        }
        let len = self.len;
        // SAFETY: a whole vector lies at each place.
        self.apply(opcode, #[inline(always)] |index| unsafe { Self::vector_at(place, index, len).read_unaligned() });
    }

    /// Whether there is less than one vector.
    #[inline(always)]
    fn is_short(&self) -> bool {
        !IS_FULL && self.len < size_of::<V>()
    }

    #[inline(always)]
    fn vector_at(place: *mut V, index: usize, len: usize) -> *mut V {
        let offset = index * size_of::<V>();
        place.wrapping_byte_add(if IS_FULL { offset } else { offset.min(len.saturating_sub(size_of::<V>())) })
    }

    /// The operand is fetched a vector at a time, since there are no registers for all of it.
    #[inline(always)]
    #[rustfmt::skip]
    fn apply(&mut self, opcode: Opcode, operand: impl Fn(usize) -> V) {
        match opcode {
            Opcode::Load => self.zip(operand, #[inline(always)] |_, y| y),
            Opcode::Add => self.zip(operand, #[inline(always)] |x, y| x + y),
            Opcode::Sub => self.zip(operand, #[inline(always)] |x, y| x - y),
            Opcode::SubFrom => self.zip(operand, #[inline(always)] |x, y| y - x),
            Opcode::Mul => self.zip(operand, #[inline(always)] |x, y| x * y),
            Opcode::Div => self.zip(operand, #[inline(always)] |x, y| x / y),
            Opcode::DivInto => self.zip(operand, #[inline(always)] |x, y| y / x),
            Opcode::NanTo => self.zip(operand, #[inline(always)] |x, y| x.is_nan().select(y, x)),
            Opcode::AtLeast => self.zip(operand, #[inline(always)] |x, y| x.simd_lt(y).select(y, x)),
            Opcode::AtMost => self.zip(operand, #[inline(always)] |x, y| x.simd_gt(y).select(y, x)),
            Opcode::Neg => self.zip(operand, #[inline(always)] |x, _| -x),
            Opcode::Abs => self.zip(operand, #[inline(always)] |x, _| x.abs()),
            Opcode::Square => self.zip(operand, #[inline(always)] |x, _| x * x),
            Opcode::Sqrt => self.zip(operand, #[inline(always)] |x, _| x.sqrt()),
            Opcode::Hold | Opcode::Store => unreachable!("these change no value"),
        }
    }

    #[inline(always)]
    fn zip(&mut self, operand: impl Fn(usize) -> V, function: impl Fn(V, V) -> V) {
        for (index, vector) in self.running.iter_mut().enumerate() {
            *vector = function(*vector, operand(index));
        }
    }

    #[inline(always)]
    fn store(&self, place: *mut V) {
        if self.is_short() {
            let first = self.running[0];
            // SAFETY: the link has these bytes, and they are writable.
            return unsafe {
                place.cast::<u8>().copy_from_nonoverlapping((&raw const first).cast(), self.len)
            };
        }
        for (index, &vector) in self.running.iter().enumerate() {
            // SAFETY: the link has a whole writable vector at each place.
            unsafe { Self::vector_at(place, index, self.len).write_unaligned(vector) };
        }
    }

    #[inline(always)]
    fn sum(&self, place: *mut V) {
        assert!(IS_FULL);
        let group = size_of::<[V::Element; PARTIAL_RESULTS]>();
        let lanes = place.wrapping_byte_sub(self.start - self.start % group);
        let vectors = (PARTIAL_RESULTS / V::LEN).min(VECTORS);
        for first in 0..vectors {
            // SAFETY: the link has `PARTIAL_RESULTS` writable sums, and a block is a whole number of such groups or divides one.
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
    fn place_in(&self, values: *mut u8) -> *mut V {
        values.wrapping_add(self.start).cast()
    }
}
