//! Short formulas of small arrays skip the planning. Their operations run one by one, through memory that is in cache.

use crate::backends::cpu::Register;
use crate::graph::{Derivation, Expr, Input, State};
use crate::tuning::SHORTCUT_FORMULA_WORK;
use crate::types::Cell;
use crate::{kernels, shortcuts};

/// Whether the values are likely to be had without a plan, and sooner.
#[inline]
pub fn is_short_formula(expr: &Expr) -> bool {
    let is_little = |cost: usize| (1..=SHORTCUT_FORMULA_WORK).contains(&cost.saturating_mul(expr.size()));
    expr.unplanned_cost().is_some_and(is_little) && shortcuts::are_enabled()
}

/// Fills `out` with the values of a [short formula](is_short_formula), and gives true. It gives false if they are
/// known by now, or if a part is to be kept. `is_cold` says that `out` is new memory.
pub(super) fn compute_directly(expr: &Expr, out: &mut [u8], is_cold: bool) -> bool {
    expr.with_state(|state| {
        let State::Derived { how: Derivation::Apply(op), operands } = state else { return false };
        let mut values = [const { Values::None }; 3];
        for (slot, operand) in values.iter_mut().zip(operands) {
            let Some(found) = Values::of(operand) else { return false };
            *slot = found;
        }
        let (dtype, bytes) = (operands[0].dtype(), values.each_ref().map(Values::bytes));
        match is_cold {
            true => kernels::run_into_cold(*op, dtype, bytes, out, expr.size()),
            false => kernels::run(*op, dtype, bytes, out),
        }
    })
}

/// The values of a [short formula](is_short_formula) for one use. None if they are known, or any are to be kept.
#[inline]
pub fn compute_in_register(expr: &Expr) -> Option<Register> {
    let mut register = Register::default();
    let is_computed =
        !expr.is_reused() && compute_directly(expr, register.bytes_mut(expr.bytes_read()), false);
    is_computed.then_some(register)
}

/// Those of one operand.
enum Values {
    None,
    Single(Cell),
    Known(Input),
    Computed(Register, usize),
}

impl Values {
    #[inline]
    fn of(expr: &Expr) -> Option<Self> {
        if !expr.is_derived() {
            return expr.with_state(|state| match state {
                State::Constant(cell) => Some(Self::Single(*cell)),
                State::Known(input) => Some(Self::Known(input.clone())),
                State::Derived { .. } => None,
            });
        }
        compute_in_register(expr).map(|register| Self::Computed(register, expr.bytes_read()))
    }

    #[inline]
    fn bytes(&self) -> &[u8] {
        match self {
            Self::None => &[],
            Self::Single(cell) => cell.bytes(),
            Self::Known(input) => input.view.bytes().expect("its cost says that it is contiguous"),
            Self::Computed(register, len) => register.bytes(*len),
        }
    }
}
