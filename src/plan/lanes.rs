//! The axes that a reduction or a scan runs along.

use super::Sink;
use crate::layout::{AxisSet, Layout, Shape};

/// The runs of elements that each become one result.
#[derive(Clone, Debug, Default)]
pub struct Lanes {
    /// The axes that a lane runs along.
    pub axes: AxisSet,
    /// The order in which axes are walked, outermost first.
    pub order: Shape,
}

impl Lanes {
    /// Walks in the order of `layout`'s memory, which may change the order within a lane.
    pub fn in_any_order(layout: &Layout, axes: AxisSet) -> Self {
        Self { axes, order: layout.memory_order() }
    }

    /// Like [`Self::in_any_order`], but each lane is walked in row-major order.
    pub fn in_order(layout: &Layout, axes: AxisSet) -> Self {
        let mut order = layout.memory_order();
        let reduced = (0..layout.ndim()).filter(|&axis| axes.contains(axis));
        order
            .iter_mut()
            .filter(|axis| axes.contains(**axis))
            .zip(reduced)
            .for_each(|(slot, axis)| *slot = axis);
        Self { axes, order }
    }

    pub fn row_major(ndim: usize, axes: AxisSet) -> Self {
        Self { axes, order: (0..ndim).collect() }
    }

    /// The shape of what `sink` makes of values of `shape`.
    #[inline]
    pub fn result_shape(&self, sink: Sink, shape: &[usize]) -> Shape {
        if let Sink::Reduce(..) = sink {
            self.axes.remove_from(shape, true)
        } else {
            Shape::from_slice(shape)
        }
    }
}
