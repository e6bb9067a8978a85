//! Running a program on one tile at a time.
//!
//! A tile's inputs are found once. Its operations then run on one short strip after another, so that
//! their results stay in the first-level cache and memory is kept busy while they compute.
#![allow(unsafe_code)]

use smallvec::{SmallVec, smallvec};

use super::program::Guard;
use super::transfer::Region;
use super::{Action, Program, Register, Tile, View};
use crate::kernels::{self, Op};
use crate::memory::CACHE_LINE;

const STRIP_BYTES: usize = 4096;

/// Where the values of one term are: one for each element of the strip, or a single one for all.
///
/// They lie in an input, a constant or a register, none of which moves while a tile is evaluated.
#[derive(Clone, Copy)]
struct Values {
    start: *const u8,
    len: usize,
    is_single: bool,
}

/// Any single value serves for a term that nothing in a strip will use.
static UNUSED: [u64; 2] = [0; 2];

impl Values {
    #[inline]
    fn new(bytes: &[u8], item: usize) -> Self {
        Self { start: bytes.as_ptr(), len: bytes.len(), is_single: bytes.len() == item }
    }

    fn unused(item: usize) -> Self {
        Self::new(&bytemuck::bytes_of(&UNUSED)[..item], item)
    }

    /// # Safety
    /// The values must be of the current tile, and their register must not be written while they are borrowed.
    #[inline]
    unsafe fn bytes<'a>(self) -> &'a [u8] {
        // SAFETY: as required of the caller.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }
}

/// An input that has a value for each element of the tile.
struct Stream {
    term: usize,
    start: *const u8,
    item: usize,
}

/// The state of one thread that runs a [`Program`].
pub struct Evaluator<'a> {
    program: &'a Program<'a>,
    strip: usize,
    operations: usize,
    /// How many shares of the next strip have been asked for during this strip.
    prefetched: usize,
    values: SmallVec<[Values; 8]>,
    streams: SmallVec<[Stream; 4]>,
    registers: SmallVec<[Register; 8]>,
    /// What each input's register holds. A broadcast row is the same from tile to tile.
    gathered: SmallVec<[Option<Region<'a>>; 2]>,
}

impl<'a> Evaluator<'a> {
    pub fn new(program: &'a Program<'a>) -> Self {
        let terms = &program.plan.terms;
        Self {
            program,
            strip: STRIP_BYTES / program.plan.widest(),
            operations: terms.iter().filter(|term| matches!(term.action, Action::Apply(..))).count(),
            prefetched: 0,
            values: smallvec![Values::unused(0); terms.len()],
            streams: SmallVec::new(),
            registers: terms.iter().map(|_| Register::default()).collect(),
            gathered: program.inputs.iter().map(|_| None).collect(),
        }
    }

    /// The result for `tile` where it already lies, if the plan only reads an input that is contiguous there.
    pub fn in_place(&self, tile: &Tile) -> Option<&'a [u8]> {
        let ([term], [input]) = (&self.program.plan.terms[..], &self.program.inputs[..]) else { return None };
        whole_in_place(input, tile, term.dtype.size())
    }

    /// The result for `tile`, in row-major order.
    pub fn values<'b>(&'b mut self, tile: &Tile, spare: &'b mut Register) -> &'b [u8] {
        if let Some(bytes) = self.in_place(tile) {
            return bytes;
        }
        let len = tile.size() * self.program.plan.dtype().size();
        let out = spare.bytes_mut(len);
        self.write(tile, out, false);
        out
    }

    /// Writes the result for `tile` to `out` in row-major order, past the cache if `is_streamed`.
    pub fn write(&mut self, tile: &Tile, out: &mut [u8], is_streamed: bool) {
        let plan = self.program.plan;
        if let ([_], [input], false) = (&plan.terms[..], &self.program.inputs[..], is_streamed) {
            return Region::of(input, tile).gather(out);
        }
        self.find_inputs(tile);

        let (last, item) = (plan.terms.len() - 1, plan.dtype().size());
        // Elements that are about to be overwritten are read to the end of each strip first.
        let is_direct = !is_streamed && !self.program.is_in_place;
        // A lone operation has no intermediate result to keep in cache.
        let strip = if self.operations <= 1 && is_direct { tile.size() } else { self.strip };
        // Only whole cache lines can be streamed, so a short first strip leads up to one.
        let lead =
            if is_streamed { out.as_ptr().align_offset(CACHE_LINE).min(out.len()) / item * item } else { 0 };
        let (lead, rest) = out.split_at_mut(lead);
        let mut first = 0;
        for out in lead.chunks_mut(CACHE_LINE).chain(rest.chunks_mut(strip * item)) {
            let len = out.len() >> item.trailing_zeros();
            self.enter_strip(first, len);
            first += len;
            (0..last).for_each(|term| self.run(term, len));
            match &plan.terms[last].action {
                Action::Apply(op, operands) if is_direct && !self.are_single(operands) => {
                    self.apply(*op, operands, out)
                }
                _ => {
                    self.run(last, len);
                    // SAFETY: they have just been computed, and no register is written here.
                    match unsafe { self.values[last].bytes() } {
                        single if single.len() < out.len() => kernels::fill(single, out),
                        values if is_streamed => kernels::stream(values, out),
                        values => kernels::copy(values, out),
                    }
                }
            }
        }
    }

    /// The two factors for `tile`, if the plan only multiplies two inputs that are contiguous there.
    pub fn factors(&self, tile: &Tile) -> Option<[&'a [u8]; 2]> {
        let ([_, _, product], [left, right]) = (&self.program.plan.terms[..], &self.program.inputs[..])
        else {
            return None;
        };
        let whole = |input| whole_in_place(input, tile, product.dtype.size());
        matches!(product.action, Action::Apply(Op::Mul, _)).then(|| Some([whole(left)?, whole(right)?]))?
    }

    /// Gives `take` the result for `tile` in pieces of whole strips, which it can read while they are at hand.
    pub fn for_each_strip(&mut self, tile: &Tile, spare: &mut Register, take: &mut dyn FnMut(&[u8])) {
        if self.operations == 0 {
            return take(self.values(tile, spare));
        }
        self.find_inputs(tile);
        let (size, terms, item) = (tile.size(), self.values.len(), self.program.plan.dtype().size());
        for first in (0..size).step_by(self.strip) {
            let len = self.strip.min(size - first);
            self.enter_strip(first, len);
            (0..terms).for_each(|term| self.run(term, len));
            // SAFETY: they have just been computed, and no register of this evaluator is written here.
            match unsafe { self.values[terms - 1].bytes() } {
                values if values.len() == len * item => take(values),
                single => {
                    kernels::fill(single, spare.bytes_mut(len * item));
                    take(spare.bytes(len * item));
                }
            }
        }
    }

    fn find_inputs(&mut self, tile: &Tile) {
        let Program { plan, inputs, steps, .. } = self.program;
        self.streams.clear();
        for (number, term) in plan.terms.iter().enumerate() {
            let item = term.dtype.size();
            let bytes = match &term.action {
                Action::Apply(..) => continue,
                Action::Constant(cell) => cell.bytes(),
                Action::Read(input) => {
                    let (region, len) = (Region::of(&inputs[*input], tile), tile.size() * item);
                    let register = &mut self.registers[steps[number].register];
                    match region.in_place() {
                        Some(bytes) => bytes,
                        None if self.gathered[*input].as_ref() == Some(&region) => register.bytes(len),
                        None => {
                            region.gather(register.bytes_mut(len));
                            self.gathered[*input] = Some(region);
                            register.bytes(len)
                        }
                    }
                }
            };
            self.values[number] = Values::new(bytes, item);
            if bytes.len() > item {
                self.streams.push(Stream { term: number, start: bytes.as_ptr(), item });
            }
        }
    }

    #[inline]
    fn enter_strip(&mut self, first: usize, len: usize) {
        self.prefetched = 0;
        for &Stream { term, start, item } in &self.streams {
            let start = start.wrapping_add(first * item);
            self.values[term] = Values { start, len: len * item, is_single: len == 1 };
        }
    }

    /// Computes a term into its register, if it is an operation.
    #[inline]
    fn run(&mut self, number: usize, len: usize) {
        let (term, step) = (&self.program.plan.terms[number], self.program.steps[number]);
        let Action::Apply(op, operands) = &term.action else { return };
        let item = term.dtype.size();
        if step.guard.is_some_and(|guard| !self.is_open(guard)) {
            self.values[number] = Values::unused(item);
            return;
        }
        let len = if self.are_single(operands) { item } else { len * item };
        let out = std::ptr::from_mut(self.registers[step.register].bytes_mut(len));
        // SAFETY: an operation never has the register of a term that is still needed, as its operands are.
        let out = unsafe { &mut *out };
        self.apply(*op, operands, out);
        self.values[number] = Values::new(out, item);
        self.prefetch_share();
    }

    /// Asks for a part of the next strip. Spread between the operations, this keeps memory busy during them.
    #[inline]
    fn prefetch_share(&mut self) {
        for stream in &self.streams {
            let Values { start, len, .. } = self.values[stream.term];
            let share = (self.strip * stream.item / self.operations).next_multiple_of(CACHE_LINE);
            kernels::prefetch(start.wrapping_add(len + self.prefetched * share), share);
        }
        self.prefetched += 1;
    }

    #[inline]
    fn are_single(&self, terms: &[usize]) -> bool {
        terms.iter().all(|&term| self.values[term].is_single)
    }

    /// Whether any element of the strip takes the guarded branch.
    fn is_open(&self, guard: Guard) -> bool {
        // SAFETY: the choice that needs the mask is still to come, so its register has not been reused.
        let bits = unsafe { self.values[guard.mask].bytes() };
        bits.iter().fold(false, |any, &bit| any | ((bit != 0) == guard.value))
    }

    #[inline]
    fn apply(&self, op: Op, operands: &[usize], out: &mut [u8]) {
        let bytes = |position: usize| match operands.get(position) {
            // SAFETY: operands come earlier in the plan, and keep their registers until their last use.
            Some(&term) => unsafe { self.values[term].bytes() },
            None => &[],
        };
        let exists =
            kernels::run(op, self.program.plan.terms[operands[0]].dtype, [bytes(0), bytes(1), bytes(2)], out);
        assert!(exists, "a plan holds only operations that exist");
    }
}

fn whole_in_place<'a>(input: &'a View, tile: &Tile, item: usize) -> Option<&'a [u8]> {
    Region::of(input, tile).in_place().filter(|bytes| bytes.len() == tile.size() * item)
}
