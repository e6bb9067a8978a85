//! Bounds on what a pending result holds: the size of its plan, and the memory that it keeps alive.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use smallvec::SmallVec;

use super::lease::orphaned_bytes;
use super::{Derivation, Expr, Input, State, should_defer};
use crate::memory::Shared;
use crate::view::View;

/// An operation weighs 1.
const MOST_WEIGHT: usize = 96;
const INPUT_WEIGHT: usize = 3;
const LARGE_INPUT_WEIGHT: usize = 8;
const LARGE_INPUT_BYTES: usize = 4 << 20;
/// Scheduling a pass within a pass takes far more of the stack than an operation does.
const REDUCTION_WEIGHT: usize = 6;

/// A pending result keeps at most this many times its own bytes alive. A narrow element counts as four bytes, so
/// that a comparison of a few arrays of doubles can still be fused into its use.
const KEPT_MULTIPLE: usize = 8;
const LEAST_ELEMENT_BYTES: usize = 4;
const NEGLIGIBLE_BYTES: usize = 128 << 10;

/// Inputs cost nothing for as long as their arrays live. Once this much has outlived them, the bounds tighten.
const MOST_ORPHANED_BYTES: usize = 64 << 20;
const TIGHT_KEPT_MULTIPLE: usize = 3;
const TIGHT_NEGLIGIBLE_BYTES: usize = 16 << 10;

#[derive(Clone, Copy, Default)]
pub(super) struct Footprint {
    weight: usize,
    kept_bytes: usize,
    /// The most elements that a pending reduction takes in.
    folded: usize,
}

/// A footprint is only an estimate, so its parts need not change together.
pub(super) struct AtomicFootprint([AtomicUsize; 3]);

impl AtomicFootprint {
    #[inline]
    pub fn new(footprint: Footprint) -> Self {
        Self(footprint.parts().map(AtomicUsize::new))
    }

    #[inline]
    fn get(&self) -> Footprint {
        let [weight, kept_bytes, folded] = self.0.each_ref().map(|part| part.load(Relaxed));
        Footprint { weight, kept_bytes, folded }
    }

    pub fn set(&self, footprint: Footprint) {
        self.0.iter().zip(footprint.parts()).for_each(|(part, value)| part.store(value, Relaxed));
    }
}

impl Footprint {
    #[inline]
    pub fn of_input(input: &Input) -> Self {
        let kept_bytes = input.view.buffer().len();
        let weight = if kept_bytes >= LARGE_INPUT_BYTES { LARGE_INPUT_WEIGHT } else { INPUT_WEIGHT };
        Self { weight, kept_bytes, folded: 0 }
    }

    /// The sum of those of the operands, which counts what they share twice.
    #[inline]
    pub fn of_derived(how: &Derivation, operands: &[Expr]) -> Self {
        operands.iter().fold(Self::of_step(how), |sum, operand| sum.plus(operand.0.footprint.get()))
    }

    #[inline]
    fn of_step(how: &Derivation) -> Self {
        match how {
            Derivation::Reduce(reduce) => {
                Self { weight: REDUCTION_WEIGHT, kept_bytes: 0, folded: reduce.shape.iter().product() }
            }
            _ => Self { weight: 1, kept_bytes: 0, folded: 0 },
        }
    }

    #[inline]
    fn plus(self, other: Self) -> Self {
        Self {
            weight: self.weight.saturating_add(other.weight),
            kept_bytes: self.kept_bytes.saturating_add(other.kept_bytes),
            folded: self.folded.max(other.folded),
        }
    }

    #[inline]
    fn parts(self) -> [usize; 3] {
        [self.weight, self.kept_bytes, self.folded]
    }
}

/// Whether so much memory lives on only for pending results that they should keep as little as they can.
#[inline]
pub fn is_memory_tight() -> bool {
    orphaned_bytes() > MOST_ORPHANED_BYTES
}

/// The most memory that a pending result of `size` elements of `item` bytes may keep alive.
#[inline]
pub fn most_kept_bytes(size: usize, item: usize) -> usize {
    if is_memory_tight() {
        size.saturating_mul(TIGHT_KEPT_MULTIPLE * item).max(TIGHT_NEGLIGIBLE_BYTES)
    } else {
        size.saturating_mul(KEPT_MULTIPLE * item.max(LEAST_ELEMENT_BYTES)).max(NEGLIGIBLE_BYTES)
    }
}

impl Expr {
    /// Whether more operations may be built on this one before it is computed.
    pub fn may_grow(&self) -> bool {
        self.0.footprint.get().weight <= MOST_WEIGHT || self.measure().weight <= MOST_WEIGHT
    }

    /// Whether these values may be left pending as a result of `size` elements. What follows on a pending
    /// reduction is judged by the size of its input.
    pub fn may_stay_pending(&self, size: usize) -> bool {
        let fits = |footprint: Footprint| {
            let size = size.max(footprint.folded);
            footprint.weight <= MOST_WEIGHT
                && footprint.kept_bytes <= most_kept_bytes(size, self.dtype().size())
                && should_defer(size, self.device())
        };
        // The estimate may count a reduction that has been computed since.
        let estimate = self.0.footprint.get();
        (estimate.folded <= size && fits(estimate)) || fits(self.measure())
    }

    /// Counts each node, view and buffer once.
    fn measure(&self) -> Footprint {
        let mut total = Footprint::default();
        let mut views = SmallVec::<[View; 8]>::new();
        self.for_each_node(&mut |_, state| match state {
            State::Derived { how, .. } => total = total.plus(Footprint::of_step(how)),
            State::Known(input) if !views.iter().any(|view| view.is_same(&input.view)) => {
                let mut own = Footprint::of_input(input);
                if views.iter().any(|view| Shared::ptr_eq(view.buffer(), input.view.buffer())) {
                    own.kept_bytes = 0;
                }
                total = total.plus(own);
                views.push(input.view.clone());
            }
            State::Known(_) | State::Constant(_) => {}
        });
        self.0.footprint.set(total);
        total
    }
}
