//! Several arrays of indices, added up into one list of offsets.

use super::{lists, on_device};
use crate::array::Array;
use crate::error::{Error, Result};
use crate::graph::Expr;
use crate::kernels::Op;
use crate::layout::{Layout, OffsetList, Shape, broadcast_shapes};
use crate::memory::Scratch;
use crate::types::{DType, Scalar};
use crate::{runtime, threads};

/// What one array of indices adds to the offset of each element.
pub struct Term {
    shape: Shape,
    /// Bounds on the offsets.
    reach: (isize, isize),
    offsets: Offsets,
}

enum Offsets {
    OnCpu(Scratch<isize>),
    OnDevice(Expr),
}

impl Term {
    /// The `indices` are checked here. They are row-major positions in the axes that `covered` has.
    pub fn new(indices: &Array, covered: &Layout) -> Result<Self> {
        let (shape, reach) = (indices.shape().into(), covered.reach());
        if on_device::takes(indices, covered) {
            let offsets =
                on_device::offsets(&on_device::checked_positions(indices, covered.size())?, covered)?;
            return Ok(Self { shape, reach, offsets: Offsets::OnDevice(offsets) });
        }
        Ok(Self { shape, reach, offsets: Offsets::OnCpu(lists::offsets_at(indices, covered)?) })
    }

    fn into_expr(self) -> Result<Expr> {
        match self.offsets {
            Offsets::OnDevice(offsets) => Ok(offsets),
            Offsets::OnCpu(offsets) => {
                Array::from_buffer(DType::Int64, &self.shape, offsets.into_buffer())?.expr()
            }
        }
    }
}

/// The shape that one or more terms broadcast to, and their sums in row-major order.
pub fn add_up(terms: Vec<Term>) -> Result<(Shape, OffsetList)> {
    let shape = terms.iter().try_fold(Shape::new(), |shape, term| broadcast_shapes(&shape, &term.shape))?;
    if terms.iter().all(|term| term.shape == shape && matches!(term.offsets, Offsets::OnCpu(_))) {
        let on_cpu =
            |term: Term| if let Offsets::OnCpu(offsets) = term.offsets { Some(offsets) } else { None };
        let widen = |(low, high): (isize, isize), term: &Term| {
            (low.saturating_add(term.reach.0), high.saturating_add(term.reach.1))
        };
        let reach = terms.iter().fold((0, 0), widen);
        let sums = add_in_place(terms.into_iter().filter_map(on_cpu).map(Ok))?;
        return Ok((shape, OffsetList::within(sums, reach)?));
    }
    let zero = Expr::constant(DType::Int64, Scalar::Int(0));
    let sum = terms.into_iter().try_fold(zero, |sum, term| sum.zip(Op::Add, &term.into_expr()?))?;
    let list = match sum.device().is_cpu() {
        true => OffsetList::new(runtime::private_elements(&sum, &shape)?),
        false => on_device::into_list(&sum, &shape, false),
    };
    Ok((shape, list?))
}

/// The sums of one or more lists of offsets, which need no plan and no memory but their own.
pub fn add_in_place(mut terms: impl Iterator<Item = Result<Scratch<isize>>>) -> Result<Scratch<isize>> {
    let mut sums = terms.next().expect("there is a term")?;
    for offsets in terms {
        let offsets = offsets?;
        if offsets.len() != sums.len() {
            let (own, others) = (offsets.len(), sums.len());
            return Err(Error::Shape(format!("lists of {own} and {others} indices do not pair up")).into());
        }
        threads::for_each_chunk(&mut sums, 1, |start, chunk| {
            chunk.iter_mut().zip(&offsets[start..]).for_each(|(sum, offset)| *sum += offset);
        })?;
    }
    Ok(sums)
}
