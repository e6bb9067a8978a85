//! An array with a label on each axis, and the product of two.

use super::labels::{Label, LabelSet, Labels};
use crate::array::Array;
use crate::error::Result;
use crate::kernels::Op;
use crate::layout::{Axis, AxisSet, Layout, Shape};
use crate::reductions::{self, Options, Reduction, converted};
use crate::types::DType;
use crate::{elementwise, products};

/// No label occurs twice, and no axis is empty or has length one.
pub struct Term {
    pub array: Array,
    pub labels: Labels,
}

impl Term {
    /// Takes the diagonal of axes that have the same label. The axes are put in the order of memory, so that as
    /// many as possible merge into the rows or columns of a matrix.
    pub fn new(array: &Array, labels: &[Label]) -> Result<Self> {
        let mut order = array.layout().memory_order();
        order.retain(|axis| array.shape()[*axis] != 1);
        let mut layout = array.layout().clone().into_permuted(&order)?;
        let mut labels: Labels = order.iter().map(|&axis| labels[axis]).collect();
        while let Some([first, second]) = twins(&labels) {
            layout = layout.diagonal(first, second, 0)?;
            labels.remove(second);
            labels[first..].rotate_left(1);
        }
        Ok(Self { array: array.with_layout(layout), labels })
    }

    pub fn set(&self) -> LabelSet {
        LabelSet::of(&self.labels)
    }

    fn axis_of(&self, label: Label) -> Option<usize> {
        self.labels.iter().position(|&own| own == label)
    }

    /// A view with an axis for each of `labels`, which include the term's own. The others have length one.
    pub fn aligned(&self, labels: &[Label]) -> Result<Array> {
        if labels == &self.labels[..] {
            return Ok(self.array.clone());
        }
        let layout = self.array.layout();
        let dimension = |&label: &Label| match self.axis_of(label) {
            Some(axis) => (layout.shape()[axis], layout.axes()[axis].clone()),
            None => (1, Axis::Stride(0)),
        };
        Ok(self.array.with_layout(Layout::from_dimensions(layout.offset(), labels.iter().map(dimension))?))
    }

    /// Sums over the axes that are not `kept`.
    pub fn summed(self, kept: LabelSet, dtype: DType) -> Result<Self> {
        if (self.set() & !kept).is_empty() {
            return Ok(self);
        }
        let options = Options::along(axes_outside(kept, &self.labels));
        let array = reductions::reduce(Reduction::Sum, &converted(self.array, dtype)?, &options)?;
        Ok(Self { array, labels: kept.pick(&self.labels) })
    }

    /// Sums the products over the axes that are not `kept`, which both terms have. Where the order of the
    /// remaining axes is free, it follows the `output`.
    pub fn times(&self, other: &Self, kept: LabelSet, output: &[Label], dtype: DType) -> Result<Self> {
        let shared = self.set() & other.set();
        if !(shared & !kept).is_empty() && !(kept & !shared).is_empty() {
            let last_own = output.iter().rev().find(|&&label| (kept & !shared).contains(label));
            let is_swapped = last_own.is_some_and(|&label| self.set().contains(label));
            let (left, right) = if is_swapped { (other, self) } else { (self, other) };
            return left.times_as_matrices(right, kept, dtype);
        }
        let mut labels = (self.set() | other.set()).pick(output);
        labels.extend((!LabelSet::of(&labels)).pick(&self.labels));
        labels.extend((!LabelSet::of(&labels)).pick(&other.labels));
        let (left, right) = (self.aligned(&labels)?.into(), other.aligned(&labels)?.into());
        let array = match axes_outside(kept, &labels) {
            AxisSet::NONE => elementwise::apply(Op::Mul, dtype, &[&left, &right], None)?,
            axes => reductions::sum_of_products(&left, &right, dtype, &Options::along(axes))?,
        };
        Ok(Self { array, labels: kept.pick(&labels) })
    }

    fn times_as_matrices(&self, other: &Self, kept: LabelSet, dtype: DType) -> Result<Self> {
        let shared = self.set() & other.set();
        let larger = if self.array.size() < other.array.size() { other } else { self };
        let (batch, inner) = ((shared & kept).pick(&larger.labels), (!kept).pick(&larger.labels));
        let (rows, columns) = ((!shared).pick(&self.labels), (!shared).pick(&other.labels));
        let (left, right) =
            (self.as_matrices(&batch, &rows, &inner)?, other.as_matrices(&batch, &inner, &columns)?);

        let shape: Shape =
            self.lengths(&batch).chain(self.lengths(&rows)).chain(other.lengths(&columns)).collect();
        let array = products::dot(&left, &right, dtype)?.reshaped(&shape)?;
        Ok(Self { array, labels: batch.into_iter().chain(rows).chain(columns).collect() })
    }

    fn lengths(&self, labels: &[Label]) -> impl Iterator<Item = usize> {
        labels.iter().filter_map(|&label| self.axis_of(label)).map(|axis| self.array.shape()[axis])
    }

    /// A stack of matrices: a view if one stride steps through the `rows`, and one through the `columns`.
    fn as_matrices(&self, batch: &[Label], rows: &[Label], columns: &[Label]) -> Result<Array> {
        let batch_dimensions = batch.iter().map(|label| self.merged(std::slice::from_ref(label)));
        let dimensions = batch_dimensions.chain([self.merged(rows), self.merged(columns)]);
        if dimensions.clone().all(|dimension| dimension.is_some()) {
            let layout = Layout::from_dimensions(self.array.layout().offset(), dimensions.flatten())?;
            return Ok(self.array.with_layout(layout));
        }
        let sides = [rows, columns].map(|labels| self.lengths(labels).product());
        self.aligned(&[batch, rows, columns].concat())?
            .reshaped(&self.lengths(batch).chain(sides).collect::<Shape>())
    }

    /// Some axes as one, if their strides allow it.
    fn merged(&self, labels: &[Label]) -> Option<(usize, Axis)> {
        let layout = self.array.layout();
        let axes = labels.iter().filter_map(|&label| self.axis_of(label));
        let mut dimensions = axes.map(|axis| (layout.shape()[axis], layout.axes()[axis].clone()));
        let outermost = dimensions.next().unwrap_or((1, Axis::Stride(0)));
        dimensions.try_fold(outermost, |(outer_len, outer), (len, inner)| {
            let span = inner.stride()?.checked_mul(len as isize)?;
            (outer.stride() == Some(span)).then_some((outer_len * len, inner))
        })
    }
}

/// The first two axes that have the same label.
fn twins(labels: &[Label]) -> Option<[usize; 2]> {
    (1..labels.len()).find_map(|second| {
        labels[..second].iter().position(|&label| label == labels[second]).map(|first| [first, second])
    })
}

fn axes_outside(kept: LabelSet, labels: &[Label]) -> AxisSet {
    (0..labels.len()).filter(|&axis| !kept.contains(labels[axis])).fold(AxisSet::NONE, AxisSet::with)
}
