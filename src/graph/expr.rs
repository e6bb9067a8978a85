//! An expression: values that never change, either known or still to be computed.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use smallvec::SmallVec;

use super::footprint::{AtomicFootprint, Footprint};
use super::reuse::Uses;
use super::{Lease, constants};
use crate::device::Device;
use crate::error::{Error, Result};
use crate::kernels::{self, Fold, Op};
use crate::layout::{Layout, Shape, broadcast_shapes, checked_size, is_same_shape};
use crate::memory::{Buffer, Shared};
use crate::pattern::Pattern;
use crate::plan::Lanes;
use crate::spin_lock::SpinLock;
use crate::types::{Cell, DType, Scalar};
use crate::view::View;

#[derive(Clone)]
pub struct Expr(pub(super) Arc<Node>);

pub struct WeakExpr(Weak<Node>);

/// The identity of a node, for as long as it lives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ExprId(usize);

pub(super) struct Node {
    dtype: DType,
    shape: Shape,
    /// Where the values are, or are to be computed.
    device: Device,
    pub uses: Uses,
    pub footprint: AtomicFootprint,
    /// See [`Expr::unplanned_cost`].
    unplanned_cost: u16,
    // These two follow from the state, and spare most visits its lock.
    is_derived: AtomicBool,
    place: AtomicUsize,
    state: SpinLock<State>,
}

pub enum State {
    Constant(Cell),
    Known(Input),
    Derived { how: Derivation, operands: SmallVec<[Expr; 3]> },
}

pub enum Derivation {
    Apply(Op),
    /// The one operand, repeated to this expression's shape.
    Broadcast,
    /// The row-major position of each element.
    Positions,
    Reduce(Box<Reduce>),
    /// The one operand, broadcast to the shape of a sparse matrix, at each of its entries.
    Sample(Box<Pattern>),
}

/// A fold of the one operand, broadcast to `shape`.
#[derive(Clone)]
pub struct Reduce {
    pub fold: Fold,
    pub shape: Shape,
    pub lanes: Lanes,
}

#[derive(Clone)]
pub struct Input {
    pub view: View,
    pub lease: Option<Lease>,
}

impl State {
    #[inline(always)]
    fn unplanned_cost(&self, size: usize) -> Option<usize> {
        match self {
            Self::Constant(_) => Some(0),
            Self::Known(Input { view, .. }) => view.layout().contiguous_bytes(view.dtype().size()).map(|_| 0),
            Self::Derived { how: Derivation::Apply(op), operands } => {
                let add = |cost: usize, operand: &Expr| {
                    let is_whole = operand.shape().is_empty() || operand.size() == size;
                    Some(cost + operand.unplanned_cost().filter(|_| is_whole)?)
                };
                operands.iter().try_fold(op.cost(operands[0].dtype()).max(1), add)
            }
            Self::Derived { .. } => None,
        }
    }
}

impl Input {
    fn place(&self) -> usize {
        place_of(self.view.layout(), self.view.buffer())
    }
}

/// A number that the same view always has, and another seldom.
#[inline]
fn place_of(layout: &Layout, buffer: &Shared<Buffer>) -> usize {
    Shared::as_ptr(buffer).addr().wrapping_add_signed(layout.offset())
}

impl Expr {
    #[inline(always)]
    fn new(dtype: DType, shape: Shape, device: Device, state: State) -> Self {
        let (footprint, place) = match &state {
            State::Constant(_) => (Footprint::default(), 0),
            State::Known(input) => (Footprint::of_input(input), input.place()),
            State::Derived { how, operands } => (Footprint::of_derived(how, operands), 0),
        };
        let unplanned_cost = state.unplanned_cost(shape.iter().product()).filter(|_| device.is_cpu());
        Self(Arc::new(Node {
            unplanned_cost: unplanned_cost.and_then(|cost| cost.try_into().ok()).unwrap_or(u16::MAX),
            dtype,
            shape,
            device,
            uses: Uses::default(),
            footprint: AtomicFootprint::new(footprint),
            is_derived: AtomicBool::new(matches!(state, State::Derived { .. })),
            place: AtomicUsize::new(place),
            state: SpinLock::new(state),
        }))
    }

    pub fn constant(dtype: DType, value: Scalar) -> Self {
        constants::shared(Cell::new(dtype, value), Self::new_constant)
    }

    fn new_constant(cell: Cell) -> Self {
        Self::new(cell.dtype(), Shape::new(), Device::CPU, State::Constant(cell))
    }

    /// Without a lease, the expression must be used before anything else can write to the view.
    pub fn input(view: View, lease: Option<Lease>) -> Self {
        let shape = Shape::from_slice(view.layout().shape());
        Self::new(view.dtype(), shape, view.device(), State::Known(Input { view, lease }))
    }

    /// 0, 1, 2 and so on in row-major order, as `Int64`.
    pub fn positions(shape: &[usize], device: Device) -> Result<Self> {
        Self::derive_on(device, Derivation::Positions, DType::Int64, Shape::from_slice(shape), &[])
    }

    /// The same values, as a result that is computed on `device`.
    #[inline]
    pub fn on(self, device: Device) -> Result<Self> {
        if self.device() == device {
            return Ok(self);
        }
        Self::derive_on(
            device,
            Derivation::Broadcast,
            self.dtype(),
            Shape::from_slice(self.shape()),
            &[&self],
        )
    }

    /// One element of `dtype` for each lane. Reduced axes keep a length of one.
    pub fn reduce(&self, reduce: Reduce, dtype: DType) -> Result<Self> {
        let shape = reduce.lanes.axes.remove_from(&reduce.shape, true);
        Self::derive(Derivation::Reduce(Box::new(reduce)), dtype, shape, &[self])
    }

    /// The operands have one type, except as [`Op`] notes, and shapes that broadcast.
    pub fn apply(op: Op, operands: &[&Self]) -> Result<Self> {
        let dtype = operands[0].dtype();
        if dtype != dtype.working() && !matches!(op, Op::Cast(_) | Op::Select | Op::SwapBytes) {
            return Self::apply_widened(op, operands);
        }
        if !op.takes(dtype) {
            return Err(match op {
                Op::Cast(to) => Error::Cast { from: dtype, to }.into(),
                _ => Error::Unsupported { operation: op.name(), dtype }.into(),
            });
        }
        let shape = match operands {
            [first, rest @ ..] if rest.iter().all(|next| next.shape().is_empty()) => {
                Shape::from_slice(first.shape())
            }
            _ => operands
                .iter()
                .try_fold(Shape::new(), |shape, next| broadcast_shapes(&shape, next.shape()))?,
        };
        if shape.is_empty()
            && let Some(cells) =
                operands.iter().map(|operand| operand.cell()).collect::<Option<SmallVec<[_; 3]>>>()
        {
            let mut result = Cell::zero(op.result_type(dtype));
            let bytes = std::array::from_fn(|position| cells.get(position).map_or(&[][..], Cell::bytes));
            kernels::run(op, dtype, bytes, result.bytes_mut());
            return Ok(Self::new_constant(result));
        }
        Self::derive(Derivation::Apply(op), op.result_type(dtype), shape, operands)
    }

    /// Half floats are computed in single precision, and rounded back after every operation.
    fn apply_widened(op: Op, operands: &[&Self]) -> Result<Self> {
        let dtype = operands[0].dtype();
        let widened =
            operands.iter().map(|operand| operand.cast(dtype.working())).collect::<Result<Vec<_>>>()?;
        Self::apply(op, &widened.iter().collect::<Vec<_>>())?.cast(op.result_type(dtype))
    }

    fn derive(how: Derivation, dtype: DType, shape: Shape, operands: &[&Self]) -> Result<Self> {
        Self::derive_on(
            Device::common(operands.iter().map(|operand| operand.device())),
            how,
            dtype,
            shape,
            operands,
        )
    }

    pub(super) fn derive_on(
        device: Device,
        how: Derivation,
        dtype: DType,
        shape: Shape,
        operands: &[&Self],
    ) -> Result<Self> {
        checked_size(&shape)?;
        let operands = operands.iter().copied().cloned().collect();
        Ok(Self::new(dtype, shape, device, State::Derived { how, operands }))
    }

    /// Like [`Self::apply`] at a known `shape` on the CPU, for an operation that [takes](Op::takes) its operands
    /// as they are.
    #[inline]
    pub fn applied(op: Op, shape: &[usize], operands: SmallVec<[Self; 3]>) -> Self {
        let (dtype, how) = (op.result_type(operands[0].dtype()), Derivation::Apply(op));
        Self::new(dtype, Shape::from_slice(shape), Device::CPU, State::Derived { how, operands })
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
        if is_same_shape(self.shape(), shape) && self.holders() == 1 && self.is_derived() {
            return Ok(self);
        }
        Self::derive(Derivation::Broadcast, self.dtype(), Shape::from_slice(shape), &[&self])
    }

    #[inline]
    pub fn dtype(&self) -> DType {
        self.0.dtype
    }

    #[inline]
    pub fn shape(&self) -> &[usize] {
        &self.0.shape
    }

    #[inline]
    pub fn device(&self) -> Device {
        self.0.device
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.shape().iter().product()
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    #[inline]
    pub fn id(&self) -> ExprId {
        ExprId(Arc::as_ptr(&self.0).addr())
    }

    /// How many clones of this expression there are, operands of others included.
    pub fn holders(&self) -> usize {
        Arc::strong_count(&self.0)
    }

    /// What one element costs, in additions, if each operation is run on whole operands, and as often as it is used.
    /// None unless they are all single numbers, or contiguous on the CPU and of this size.
    #[inline]
    pub fn unplanned_cost(&self) -> Option<usize> {
        (self.0.unplanned_cost < u16::MAX).then_some(self.0.unplanned_cost.into())
    }

    /// Once false, it stays so.
    #[inline]
    pub fn is_derived(&self) -> bool {
        self.0.is_derived.load(Relaxed)
    }

    /// The value, if this is a constant.
    #[inline]
    pub fn cell(&self) -> Option<Cell> {
        if !self.shape().is_empty() {
            return None;
        }
        self.with_state(|state| if let State::Constant(cell) = state { Some(*cell) } else { None })
    }

    /// How the values are still to be computed, if each needs only the same element of its operands.
    pub fn elementwise_step(&self) -> Option<(Derivation, SmallVec<[Self; 3]>)> {
        self.with_state(|state| match state {
            State::Derived { how: Derivation::Apply(op), operands } => {
                Some((Derivation::Apply(*op), operands.clone()))
            }
            State::Derived { how: Derivation::Broadcast, operands } => {
                Some((Derivation::Broadcast, operands.clone()))
            }
            _ => None,
        })
    }

    /// The node is locked meanwhile. So `look` may go on to its operands and theirs, but not back to it, and must
    /// run none of the host's code.
    #[inline(always)]
    pub fn with_state<T>(&self, look: impl FnOnce(&State) -> T) -> T {
        look(&self.0.state.lock())
    }

    /// Calls `visit` once on every node that the values depend on, starting with this one, as `with_state` does.
    pub(super) fn for_each_node(&self, visit: &mut dyn FnMut(&Self, &State)) {
        self.visit_unseen(&mut SmallVec::new(), visit);
    }

    fn visit_unseen(&self, seen: &mut SmallVec<[ExprId; 32]>, visit: &mut dyn FnMut(&Self, &State)) {
        // Only a node with several holders can be reached twice.
        if self.holders() > 1 {
            if seen.contains(&self.id()) {
                return;
            }
            seen.push(self.id());
        }
        self.with_state(|state| {
            visit(self, state);
            if let State::Derived { operands, .. } = state {
                operands.iter().for_each(|operand| operand.visit_unseen(seen, visit));
            }
        });
    }

    /// Whether both are in memory, as the same view.
    #[inline]
    pub fn is_same_input(&self, other: &Self) -> bool {
        let place = self.0.place.load(Relaxed);
        place != 0
            && place == other.0.place.load(Relaxed)
            && self.known().zip(other.known()).is_some_and(|(one, other)| one.view.is_same(&other.view))
    }

    /// Whether the values are in memory, as these elements of `buffer`.
    #[inline]
    pub fn reads(&self, dtype: DType, layout: &Layout, buffer: &Shared<Buffer>) -> bool {
        let is_it = |view: &View| Shared::ptr_eq(view.buffer(), buffer) && view.layout() == layout;
        self.dtype() == dtype
            && self.0.place.load(Relaxed) == place_of(layout, buffer)
            && self.with_state(|state| matches!(state, State::Known(input) if is_it(&input.view)))
    }

    /// The values, if they are in memory.
    pub fn known(&self) -> Option<Input> {
        self.with_state(|state| if let State::Known(input) = state { Some(input.clone()) } else { None })
    }

    /// Keeps the computed values in place of the operands, and gives them. If another thread has been quicker,
    /// its result is the one that others hold, and so is given instead.
    pub fn resolve(&self, computed: View) -> Input {
        let mut state = self.0.state.lock();
        if let State::Known(input) = &*state {
            return input.clone();
        }
        let input = Input { view: computed, lease: Some(Lease::default()) };
        self.make_known(&mut state, input.clone());
        input
    }

    /// Gives an input a copy of its elements, and ends its lease on the original.
    pub fn move_to_snapshot(&self, view: View) {
        self.make_known(&mut self.0.state.lock(), Input { view, lease: None });
    }

    fn make_known(&self, state: &mut State, input: Input) {
        self.0.footprint.set(Footprint::of_input(&input));
        self.0.place.store(input.place(), Relaxed);
        *state = State::Known(input);
        self.0.is_derived.store(false, Relaxed);
    }

    /// The bytes of the elements that an input reads.
    pub fn bytes_read(&self) -> usize {
        self.size() * self.dtype().size()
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
