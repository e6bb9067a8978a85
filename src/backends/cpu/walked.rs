//! Views as a job walks them: broadcast, cut to a band, reordered and merged, with nothing allocated.

use smallvec::SmallVec;

use super::Tile;
use crate::layout::Axis;
use crate::memory::Buffer;
use crate::view::View;

/// One axis, and where its elements lie.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Step<'a> {
    Stride { len: usize, stride: isize },
    List(&'a [isize]),
}

impl<'a> Step<'a> {
    #[inline]
    pub fn len(self) -> usize {
        match self {
            Self::Stride { len, .. } => len,
            Self::List(offsets) => offsets.len(),
        }
    }

    #[inline]
    pub fn stride(self) -> Option<isize> {
        if let Self::Stride { stride, .. } = self { Some(stride) } else { None }
    }

    #[inline]
    pub fn offset(self, index: usize) -> isize {
        match self {
            Self::Stride { stride, .. } => stride * index as isize,
            Self::List(offsets) => offsets[index],
        }
    }

    /// The `len` elements from `first`, and how far that moves the start. A single one has a stride of zero.
    #[inline]
    pub fn part(self, first: usize, len: usize) -> (isize, Self) {
        assert!(
            first < self.len() && (1..=self.len() - first).contains(&len),
            "a tile lies outside its view"
        );
        match self {
            _ if len == 1 => (self.offset(first), Self::Stride { len, stride: 0 }),
            Self::Stride { stride, .. } => (self.offset(first), Self::Stride { len, stride }),
            Self::List(offsets) => (0, Self::List(&offsets[first..][..len])),
        }
    }

    /// The one step that does for this one and `inner`, if there is one.
    #[inline]
    pub fn merged(self, inner: Self) -> Option<Self> {
        let (outer, stride) = (self.stride()?, inner.stride()?);
        (outer == stride * inner.len() as isize)
            .then(|| Self::Stride { len: self.len() * inner.len(), stride })
    }
}

/// The part of a shape that a job works on, which is not empty.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    whole: &'a [usize],
    band: Option<&'a Tile>,
}

impl<'a> Part<'a> {
    #[inline]
    pub fn whole(shape: &'a [usize]) -> Self {
        Self { whole: shape, band: None }
    }

    /// A view that is shorter than the whole on some axis, and not broadcast, holds only this band there.
    pub fn band(whole: &'a [usize], band: &'a Tile) -> Self {
        Self { whole, band: Some(band) }
    }

    #[inline]
    pub fn shape(self) -> &'a [usize] {
        self.band.map_or(self.whole, |band| &band.extent)
    }

    #[inline]
    pub fn size(self) -> usize {
        self.shape().iter().product()
    }

    /// What to ask threads for, given the cost of an element. A band is one thread's task already.
    #[inline]
    pub fn work(self, cost: usize) -> usize {
        if self.band.is_some() { 0 } else { self.size().saturating_mul(cost) }
    }

    /// The elements of a view that broadcasts to the whole, along the axes in `order`. It leaves out only
    /// axes of length one.
    #[inline]
    pub fn walk<'v>(self, view: &'v View, order: &[usize]) -> Walked<'v> {
        let (layout, shape) = (view.layout(), self.shape());
        let added = shape.len() - layout.ndim();
        let step_along = |axis: usize| {
            let repeated = Step::Stride { len: shape[axis], stride: 0 };
            let Some(own) = axis.checked_sub(added) else { return (0, repeated) };
            let step = match &layout.axes()[own] {
                &Axis::Stride(stride) => Step::Stride { len: layout.shape()[own], stride },
                Axis::List(list) => Step::List(list.offsets()),
            };
            match self.band {
                _ if step.len() == 1 => (step.offset(0), repeated),
                Some(band) if step.len() == self.whole[axis] => step.part(band.origin[axis], shape[axis]),
                _ => step.part(0, shape[axis]),
            }
        };
        let (buffer, item) = (view.buffer(), view.dtype().size());
        let mut walked = Walked { buffer, item, start: layout.offset(), steps: SmallVec::new() };
        for &axis in order {
            let (shift, step) = step_along(axis);
            walked.start += shift;
            walked.steps.push(step);
        }
        if order.len() < shape.len() {
            let left_out = (0..shape.len()).filter(|axis| !order.contains(axis));
            walked.start += left_out.map(|axis| step_along(axis).0).sum::<isize>();
        }
        let size: usize = walked.steps.iter().map(|step| step.len()).product();
        assert!(size == self.size(), "an axis is left out");
        walked
    }
}

/// Elements of a [`View`], which therefore all lie inside its buffer. Only [`Part::walk`] makes one.
pub(super) struct Walked<'a> {
    buffer: &'a Buffer,
    item: usize,
    start: isize,
    steps: SmallVec<[Step<'a>; 4]>,
}

impl<'a> Walked<'a> {
    #[inline]
    pub fn buffer(&self) -> &'a Buffer {
        self.buffer
    }

    /// The size of an element.
    #[inline]
    pub fn item(&self) -> usize {
        self.item
    }

    #[inline]
    pub fn start(&self) -> isize {
        self.start
    }

    /// Outermost first.
    #[inline]
    pub fn steps(&self) -> &[Step<'a>] {
        &self.steps
    }

    /// Whether one stride steps through both `axis` and the one after it.
    #[inline]
    pub fn can_merge(&self, axis: usize) -> bool {
        self.steps[axis].merged(self.steps[axis + 1]).is_some()
    }

    #[inline]
    pub fn merge(&mut self, axis: usize) {
        let inner = self.steps.remove(axis + 1);
        self.steps[axis] = self.steps[axis].merged(inner).expect("the axes can merge");
    }

    #[inline]
    pub fn innermost_stride(&self) -> Option<isize> {
        self.steps.last().and_then(|step| step.stride())
    }

    /// How many bytes the elements take, if they lie side by side in the order of the walk.
    pub fn contiguous_len(&self) -> Option<usize> {
        let grow = |bytes: usize, step: &Step| (step.stride()? == bytes as isize).then(|| bytes * step.len());
        self.steps.iter().rev().try_fold(self.item, grow)
    }

    /// Whether any part of a row can be used where it lies.
    #[inline]
    pub fn has_runs(&self) -> bool {
        self.innermost_stride().is_some_and(|stride| stride == 0 || stride == self.item as isize)
    }
}
