//! Running the stages of a program on the current strip.

use super::{Evaluator, Place, Values};
use crate::backends::cpu::compile::Guard;
use crate::backends::cpu::stage::{Chain, Stage};
use crate::kernels::{self, End, Link, Opcode};
use crate::memory::CACHE_LINE;
use crate::plan::Action;

impl Evaluator<'_, '_> {
    /// Computes a stage into its register.
    #[inline]
    pub(super) fn run(&mut self, stage: &Stage, len: usize) {
        match stage {
            Stage::Kernel(term) => self.run_kernel(*term, len),
            // SAFETY: it is given no end.
            Stage::Chain(chain) => unsafe { self.run_chain(chain, len, None) },
        }
        if self.prefetches_between_stages {
            self.prefetch_share(len);
        }
    }

    #[inline]
    fn run_kernel(&mut self, number: usize, len: usize) {
        let (term, step) = (&self.program.plan.terms[number], self.program.steps[number]);
        if step.guard.is_some_and(|guard| !self.is_open(guard)) {
            self.values[number] = Values::unused(term.dtype.size());
            return;
        }
        let out = self.claim_register(number, if self.are_single(term.operands()) { 1 } else { len });
        // SAFETY: an operation never has the register of a term that is still needed, as its operands are.
        self.apply(number, unsafe { &mut *out }, len, Place::Near);
    }

    /// Leaves the result at `end`, or else in its register.
    ///
    /// # Safety
    /// The `end` is as [`kernels::run_chain`] needs it for `len` elements, and is an input or apart from all.
    pub(super) unsafe fn run_chain(&mut self, chain: &Chain, len: usize, end: Option<End>) {
        self.uncached.clear();
        for stream in self.streams.iter().filter(|stream| chain.prefetches && stream.is_uncached) {
            self.uncached.push(self.values[stream.term].start);
        }
        self.links.clear();
        for &(opcode, term) in &chain.steps {
            let link = term.map_or(Link::new(opcode), |term| self.link(opcode, term, len));
            self.links.push(link);
        }
        let end = end.unwrap_or_else(|| End::Store(self.claim_register(chain.last, len).cast()));
        let dtype = self.program.plan.terms[chain.last].dtype;
        // SAFETY: all these terms have the chain's type and `len` values, so a register that passes from one
        // to another does not move. Only registers and the end are written.
        unsafe { kernels::run_chain(dtype, &self.links, end, len, &self.uncached, self.program.lookahead) };
    }

    #[inline]
    fn link(&mut self, opcode: Opcode, term: usize, len: usize) -> Link {
        match self.values[term] {
            _ if opcode == Opcode::Store => Link::with_each(opcode, self.claim_register(term, len).cast()),
            // In a strip of one element every term is single, even one that this chain has yet to store.
            // SAFETY: it is copied before the chain writes any register.
            values if values.is_single && len > 1 => Link::with_single(opcode, unsafe { values.bytes() }),
            values => Link::with_each(opcode, values.start.cast_mut()),
        }
    }

    /// Makes a term's register the place of `len` values, which the caller goes on to write.
    #[inline]
    fn claim_register(&mut self, term: usize, len: usize) -> *mut [u8] {
        let item = self.program.plan.terms[term].dtype.size();
        let bytes =
            std::ptr::from_mut(self.register(self.program.steps[term].register).bytes_mut(len * item));
        self.values[term] = Values { start: bytes.cast(), len: len * item, is_single: len == 1 };
        bytes
    }

    /// Asks for a part of the next strip. Spread between the stages, this keeps memory busy during them.
    #[inline]
    fn prefetch_share(&mut self, len: usize) {
        let stages = self.program.stages.len();
        for stream in self.streams.iter().filter(|stream| stream.is_uncached) {
            let share = (len * stream.item / stages).next_multiple_of(CACHE_LINE);
            let start = self.values[stream.term].start.wrapping_add(self.prefetched * share);
            self.program.lookahead.fetch(start, share);
        }
        self.prefetched += 1;
    }

    #[inline]
    pub(super) fn are_single(&self, terms: &[usize]) -> bool {
        terms.iter().all(|&term| self.values[term].is_single)
    }

    /// Whether any element of the strip takes the guarded branch.
    fn is_open(&self, guard: Guard) -> bool {
        // SAFETY: the choice that needs the mask is still to come, so its register has not been reused.
        let bits = unsafe { self.values[guard.mask].bytes() };
        bits.iter().fold(false, |any, &bit| any | ((bit != 0) == guard.value))
    }

    #[inline]
    pub(super) fn apply(&self, term: usize, out: &mut [u8], len: usize, place: Place) {
        let Action::Apply(op, operands) = &self.program.plan.terms[term].action else {
            unreachable!("a stage is an operation")
        };
        let bytes = |position: usize| match operands.get(position) {
            // SAFETY: operands come earlier in the plan, and keep their registers until their last use.
            Some(&term) => unsafe { self.values[term].bytes() },
            None => &[],
        };
        let (dtype, operands) = (self.program.plan.terms[operands[0]].dtype, [bytes(0), bytes(1), bytes(2)]);
        let exists = match place {
            Place::Cold => kernels::run_into_cold(*op, dtype, operands, out, len),
            _ => kernels::run(*op, dtype, operands, out),
        };
        assert!(exists, "a plan holds only operations that exist");
    }
}
