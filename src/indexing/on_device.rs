//! Lists of indices and masks that are on a device, and are checked and turned into offsets there.

use crate::array::Array;
use crate::backends::gpu;
use crate::error::{Error, Result};
use crate::graph::Expr;
use crate::kernels::Op;
use crate::layout::{AxisSet, Layout, OffsetList};
use crate::reductions::{self, Options, Reduction};
use crate::runtime;
use crate::types::{DType, Kind, Scalar};

/// Whether the offsets that `list` picks from `covered` are worked out here. Any others are the CPU's work.
pub fn takes(list: &Array, covered: &Layout) -> bool {
    !list.device().is_cpu() && list.size() > 0 && covered.is_strided()
}

/// The flat positions of the set elements, as `Int64`.
pub fn nonzero(mask: &Array) -> Result<Array> {
    let bits = mask.view_at_home()?;
    let count = reductions::reduce(Reduction::CountTrue, mask, &Options::along(AxisSet::ALL))?.first()?;
    let found = Array::zeros_on(mask.device(), DType::Int64, &[count.wrapped() as usize])?;
    if found.size() > 0 {
        gpu::write_nonzero(mask.device().gpu()?, &bits, &found.view_at_home()?)?;
    }
    Ok(found)
}

/// The offsets within `covered` of the elements that a mask or a list of flat positions picks.
pub fn pick(list: &Array, covered: &Layout) -> Result<OffsetList> {
    if list.dtype() != DType::Bit {
        return into_list(&offsets(&checked_positions(list, covered.size())?, covered)?, list.shape(), false);
    }
    let positions = nonzero(list)?;
    // A broadcast array has one offset many times.
    let is_monotonic = covered.flat_stride(1).is_some_and(|stride| stride != 0);
    into_list(&offsets(&positions.expr()?, covered)?, positions.shape(), is_monotonic)
}

/// The elements of a list that is not empty, as positions below `len`.
pub fn checked_positions(list: &Array, len: usize) -> Result<Expr> {
    let list = if list.dtype().is_integer() { list.clone() } else { list.copy_as(DType::Int64)? };
    let [least, greatest] = span(&list)?;
    if let Some(index) =
        [least, greatest].into_iter().find(|index| !(-(len as i128)..len as i128).contains(index))
    {
        return Err(Error::Index { index, len }.into());
    }
    let indices = list.expr()?.cast(DType::Int64)?;
    if list.dtype().kind() == Kind::Unsigned {
        return Ok(indices);
    }
    indices.with(Op::Lt, Scalar::Int(0))?.select(&indices.with(Op::Add, Scalar::Int(len as i128))?, &indices)
}

/// The offsets of row-major positions in a strided layout, from its first element.
pub fn offsets(positions: &Expr, layout: &Layout) -> Result<Expr> {
    let int = |value: isize| Scalar::Int(value as i128);
    if let Some(stride) = layout.flat_stride(1) {
        return positions.with(Op::Mul, int(stride));
    }
    let (mut rest, mut sum) = (positions.clone(), Expr::constant(DType::Int64, int(0)));
    for (len, axis) in layout.dimensions().rev().filter(|&(len, _)| len > 1) {
        let stride = axis.stride().expect("the layout is strided");
        sum = sum.zip(Op::Add, &rest.with(Op::Mod, int(len as isize))?.with(Op::Mul, int(stride))?)?;
        rest = rest.with(Op::Div, int(len as isize))?;
    }
    Ok(sum)
}

/// The list of the `Int64` offsets at `shape`, in row-major order.
pub fn into_list(offsets: &Expr, shape: &[usize], is_monotonic: bool) -> Result<OffsetList> {
    if shape.contains(&0) {
        return OffsetList::from_fn(0, |_| 0);
    }
    let computed = runtime::evaluate(offsets, shape)?;
    let [least, most] = span(&Array::from_view(computed.clone()))?.map(|offset| offset as isize);
    // Layouts fold a single offset into their start, for which the CPU needs it.
    if computed.layout().size() == 1 {
        return OffsetList::from_fn(1, |_| least);
    }
    OffsetList::on_device(computed.buffer().clone(), (least, most), is_monotonic)
}

fn span(integers: &Array) -> Result<[i128; 2]> {
    let [least, greatest] = reductions::extremes(integers, &Options::along(AxisSet::ALL))?;
    Ok([least.first()?, greatest.first()?].map(|extreme| match extreme {
        Scalar::Int(int) => int,
        _ => unreachable!("the array holds integers"),
    }))
}
