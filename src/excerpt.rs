//! A few elements of an array, for printing. Of a pending result, only those are computed.

use crate::array::Array;
use crate::error::{Error, Result};
use crate::graph::{Derivation, Expr, State};
use crate::kernels::Op;
use crate::layout::{Layout, Shape, advance, checked_size};
use crate::memory::Buffer;
use crate::runtime;
use crate::types::{DType, Scalar};

/// The block at some `places` on each axis of an array of numbers.
pub fn excerpt(array: &Array, places: &[Vec<usize>]) -> Result<Array> {
    let is_inside = |(places, &len): (&Vec<usize>, &usize)| places.iter().all(|&place| place < len);
    if places.len() != array.ndim() || !places.iter().zip(array.shape()).all(is_inside) {
        return Err(Error::Subscripts(format!("the places are not within {:?}", array.shape())).into());
    }
    let shape = places.iter().map(Vec::len).collect();
    let mut excerpt = Excerpt { whole: array.shape(), places, shape, done: Vec::new() };
    match array.pending_expr() {
        Some(pending) => Array::pending(excerpt.of_expr(&pending)?, &excerpt.shape),
        None => excerpt.of_array(array),
    }
}

struct Excerpt<'a> {
    whole: &'a [usize],
    places: &'a [Vec<usize>],
    shape: Shape,
    /// The nodes that have been visited, and their excerpts.
    done: Vec<(Expr, Expr)>,
}

impl Excerpt<'_> {
    fn of_expr(&mut self, expr: &Expr) -> Result<Expr> {
        if let Some((_, known)) = self.done.iter().find(|(node, _)| node.is(expr)) {
            return Ok(known.clone());
        }
        let result = match expr.with_state(Step::of) {
            Step::Constant => expr.clone(),
            Step::Apply(op, operands) => {
                let operands =
                    operands.iter().map(|operand| self.of_expr(operand)).collect::<Result<Vec<_>>>()?;
                Expr::apply(op, &operands.iter().collect::<Vec<_>>())?
            }
            Step::Repeat(operand) => self.of_expr(&operand)?,
            Step::Count => {
                let positions = Layout::contiguous(expr.shape(), 1)?;
                as_input(
                    self.tabulate(DType::Int64, &positions, |position| Ok(Scalar::Int(position as i128)))?,
                )?
            }
            Step::Read => {
                let input = expr.known().map_or_else(|| runtime::compute(expr), Ok)?;
                as_input(self.of_array(&Array::from_view(input.view.clone()))?)?
            }
        };
        self.done.push((expr.clone(), result.clone()));
        Ok(result)
    }

    fn of_array(&self, array: &Array) -> Result<Array> {
        self.tabulate(array.dtype(), array.layout(), |offset| array.get(offset))
    }

    /// `element` gets each offset that the places have in `layout`, which broadcasts to the whole.
    fn tabulate(
        &self,
        dtype: DType,
        layout: &Layout,
        element: impl Fn(isize) -> Result<Scalar>,
    ) -> Result<Array> {
        let layout = layout.broadcast_to(self.whole)?;
        let mut buffer = Buffer::new(checked_size(&self.shape)?.saturating_mul(dtype.size()))?;
        let mut counts = Shape::from_elem(0, self.shape.len());
        for slot in buffer.bytes_mut().chunks_exact_mut(dtype.size()) {
            let index: Shape = counts.iter().zip(self.places).map(|(&count, places)| places[count]).collect();
            element(layout.offset_at(&index))?.write(dtype, slot);
            advance(&mut counts, &self.shape);
        }
        Array::from_buffer(dtype, &self.shape, buffer)
    }
}

fn as_input(array: Array) -> Result<Expr> {
    Ok(Expr::input(array.view()?, None))
}

/// How a node's excerpt comes about.
enum Step {
    Constant,
    Apply(Op, Vec<Expr>),
    Repeat(Expr),
    Count,
    /// From all its values. A reduction is computed first.
    Read,
}

impl Step {
    fn of(state: &State) -> Self {
        match state {
            State::Constant(_) => Self::Constant,
            State::Derived { how: Derivation::Apply(op), operands } => Self::Apply(*op, operands.to_vec()),
            State::Derived { how: Derivation::Broadcast, operands } => Self::Repeat(operands[0].clone()),
            State::Derived { how: Derivation::Positions, .. } => Self::Count,
            State::Known(_) | State::Derived { how: Derivation::Reduce(_) | Derivation::Sample(_), .. } => {
                Self::Read
            }
        }
    }
}
