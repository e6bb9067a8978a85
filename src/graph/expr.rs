//! An expression: values that never change, either known or still to be computed.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, Weak};

use smallvec::SmallVec;

use crate::error::{Error, Result};
use crate::execution::{self, Input, Lease, Plan, View};
use crate::kernels::{self, Op};
use crate::layout::{Shape, broadcast_shapes, checked_size};
use crate::lock;
use crate::memory::{Scratch, Shared};
use crate::types::{Cell, DType, Scalar};

/// An expression heavier than this has its operands computed. That bounds the size and depth of a plan,
/// and the memory that a pending result keeps alive. An operation weighs 1.
const MOST_WEIGHT: usize = 96;
const INPUT_WEIGHT: usize = 3;
const LARGE_INPUT_WEIGHT: usize = 8;
const LARGE_INPUT_BYTES: usize = 4 << 20;

#[derive(Clone)]
pub struct Expr(pub(super) Arc<Node>);

pub struct WeakExpr(Weak<Node>);

pub(super) struct Node {
    dtype: DType,
    shape: Shape,
    /// Whether some plan has already computed these values on the way to others.
    pub was_computed: AtomicBool,
    state: Mutex<State>,
}

#[derive(Clone)]
pub(super) enum State {
    Constant(Cell),
    Known(Input),
    /// Without an operation, the one operand repeated to this expression's shape.
    Derived {
        op: Option<Op>,
        operands: SmallVec<[Expr; 3]>,
        weight: usize,
    },
}

impl Expr {
    fn new(dtype: DType, shape: Shape, state: State) -> Self {
        Self(Arc::new(Node { dtype, shape, was_computed: AtomicBool::new(false), state: Mutex::new(state) }))
    }

    pub fn constant(dtype: DType, value: Scalar) -> Self {
        Self::new(dtype, Shape::new(), State::Constant(Cell::new(dtype, value)))
    }

    /// Without a lease, the expression must be used before anything else can write to the view.
    pub fn input(view: View, lease: Option<Lease>) -> Self {
        Self::new(view.dtype(), Shape::from_slice(view.layout().shape()), State::Known(Input { view, lease }))
    }

    /// The operands have one type, except as [`Op`] notes, and shapes that broadcast.
    pub fn apply(op: Op, operands: &[&Self]) -> Result<Self> {
        let dtype = operands[0].dtype();
        if dtype != dtype.working() && !matches!(op, Op::Cast(_) | Op::Select | Op::SwapBytes) {
            return Self::apply_widened(op, operands);
        }
        if !kernels::exists(op, dtype) {
            return Err(match op {
                Op::Cast(to) => Error::Cast { from: dtype, to }.into(),
                _ => Error::Unsupported { operation: op.name(), dtype }.into(),
            });
        }
        if let Some(cells) =
            operands.iter().map(|operand| operand.cell()).collect::<Option<SmallVec<[_; 3]>>>()
        {
            let mut result = Cell::zero(op.result_type(dtype));
            let bytes = std::array::from_fn(|position| cells.get(position).map_or(&[][..], Cell::bytes));
            kernels::run(op, dtype, bytes, result.bytes_mut());
            return Ok(Self::new(result.dtype(), Shape::new(), State::Constant(result)));
        }
        let shape =
            operands.iter().try_fold(Shape::new(), |shape, next| broadcast_shapes(&shape, next.shape()))?;
        Self::derive(Some(op), op.result_type(dtype), shape, operands)
    }

    /// Half floats are computed in single precision, and rounded back after every operation.
    fn apply_widened(op: Op, operands: &[&Self]) -> Result<Self> {
        let dtype = operands[0].dtype();
        let widened =
            operands.iter().map(|operand| operand.cast(dtype.working())).collect::<Result<Vec<_>>>()?;
        Self::apply(op, &widened.iter().collect::<Vec<_>>())?.cast(op.result_type(dtype))
    }

    fn derive(op: Option<Op>, dtype: DType, shape: Shape, operands: &[&Self]) -> Result<Self> {
        checked_size(&shape)?;
        let weight = || {
            let is_new =
                |position: &usize| !operands[..*position].iter().any(|other| other.is(operands[*position]));
            1 + (0..operands.len()).filter(is_new).map(|position| operands[position].weight()).sum::<usize>()
        };
        while weight() > MOST_WEIGHT
            && let Some(heaviest) = operands.iter().max_by_key(|operand| operand.weight())
        {
            heaviest.compute()?;
        }
        let state =
            State::Derived { op, operands: operands.iter().copied().cloned().collect(), weight: weight() };
        Ok(Self::new(dtype, shape, state))
    }

    pub fn map(&self, op: Op) -> Result<Self> {
        Self::apply(op, &[self])
    }

    pub fn zip(&self, op: Op, other: &Self) -> Result<Self> {
        Self::apply(op, &[self, other])
    }

    /// Applies `op` with a constant of this expression's type on the right.
    pub fn with(&self, op: Op, value: Scalar) -> Result<Self> {
        self.zip(op, &Self::constant(self.dtype(), value))
    }

    pub fn cast(&self, dtype: DType) -> Result<Self> {
        if dtype == self.dtype() { Ok(self.clone()) } else { self.map(Op::Cast(dtype)) }
    }

    /// `if_set` where this `Bit` expression is set, and `if_clear` elsewhere.
    pub fn select(&self, if_set: &Self, if_clear: &Self) -> Result<Self> {
        match self.cell() {
            Some(bit) => Ok(if bit.value().is_nonzero() { if_set.clone() } else { if_clear.clone() }),
            None => Self::apply(Op::Select, &[if_set, if_clear, self]),
        }
    }

    /// These values at `shape`, as an expression whose result, once computed, nothing else shares.
    pub fn into_own(self, shape: &[usize]) -> Result<Self> {
        if self.shape() == shape && Arc::strong_count(&self.0) == 1 && self.is_derived() {
            return Ok(self);
        }
        Self::derive(None, self.dtype(), Shape::from_slice(shape), &[&self])
    }

    #[inline]
    pub fn dtype(&self) -> DType {
        self.0.dtype
    }

    #[inline]
    pub fn shape(&self) -> &[usize] {
        &self.0.shape
    }

    pub fn size(&self) -> usize {
        self.shape().iter().product()
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn is_derived(&self) -> bool {
        matches!(*lock(&self.0.state), State::Derived { .. })
    }

    /// The value, if this is a constant.
    pub fn cell(&self) -> Option<Cell> {
        if let State::Constant(cell) = *lock(&self.0.state) { Some(cell) } else { None }
    }

    pub(super) fn state(&self) -> State {
        lock(&self.0.state).clone()
    }

    pub(super) fn operands(&self) -> SmallVec<[Self; 3]> {
        if let State::Derived { operands, .. } = &*lock(&self.0.state) {
            operands.clone()
        } else {
            SmallVec::new()
        }
    }

    fn weight(&self) -> usize {
        match &*lock(&self.0.state) {
            State::Constant(_) => 0,
            State::Known(input) if input.view.buffer().len() >= LARGE_INPUT_BYTES => LARGE_INPUT_WEIGHT,
            State::Known(_) => INPUT_WEIGHT,
            State::Derived { weight, .. } => *weight,
        }
    }

    /// The values in new row-major memory, which the expression does not keep.
    pub fn evaluate(&self, shape: &[usize]) -> Result<View> {
        execution::evaluate(self.plan(shape)?)
    }

    /// The values in row-major order, in memory that nothing else can reach.
    pub fn private_elements<T: bytemuck::Pod>(&self, shape: &[usize]) -> Result<Scratch<T>> {
        let (_, _, buffer) = self.evaluate(shape)?.into_parts();
        Ok(Scratch::from_buffer(Shared::try_unwrap(buffer).ok().expect("a new result is not shared")))
    }

    /// The values, computed once and kept in place of the operands.
    pub fn compute(&self) -> Result<Input> {
        if let State::Known(input) = &*lock(&self.0.state) {
            return Ok(input.clone());
        }
        let computed = Input { view: self.evaluate(self.shape())?, lease: Some(Lease::default()) };
        let mut state = lock(&self.0.state);
        // Another thread may have been quicker, and then its result is the one that others hold.
        if let State::Known(input) = &*state {
            return Ok(input.clone());
        }
        *state = State::Known(computed.clone());
        Ok(computed)
    }

    /// The bytes of the elements that an input reads.
    pub fn bytes_read(&self) -> usize {
        self.size() * self.dtype().size()
    }

    /// Gives an input a copy of its elements, and ends its lease on the original.
    pub fn take_snapshot(&self) -> Result<()> {
        if let State::Known(input) = self.state() {
            let view = execution::evaluate(Plan::reading(input.view))?;
            *lock(&self.0.state) = State::Known(Input { view, lease: None });
        }
        Ok(())
    }

    pub fn downgrade(&self) -> WeakExpr {
        WeakExpr(Arc::downgrade(&self.0))
    }
}

impl WeakExpr {
    pub fn upgrade(&self) -> Option<Expr> {
        self.0.upgrade().map(Expr)
    }

    pub fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }
}
