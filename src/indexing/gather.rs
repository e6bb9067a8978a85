//! NumPy's advanced indexing.
//!
//! All the index arrays of one subscript collapse into a single list of offsets. That list is one axis of
//! an ordinary layout, so the executor copies whatever lies behind it in blocks, on all threads.

use smallvec::SmallVec;

use super::offsets::{self, Term};
use crate::array::Array;
use crate::device::Device;
use crate::error::{Error, Result};
use crate::fill;
use crate::indexing::{self, Subscript};
use crate::layout::range::{Range, Steps};
use crate::layout::{Axis, Layout, Shape, checked_size, resolve_index};
use crate::types::{DType, Scalar};

/// The elements that subscripts pick. Every index has been checked by the time that there is one of these.
pub struct Picked {
    /// In the row-major order of `shape`, but with the dimensions of the index arrays as one axis.
    view: Array,
    shape: Shape,
}

impl Picked {
    pub fn by(array: &Array, subscripts: &[Subscript]) -> Result<Self> {
        let layout = array.layout();
        let spare = spare_axes(subscripts, layout.ndim())?;
        let mut builder = Builder::new(layout, subscripts);
        for subscript in subscripts {
            builder.take(subscript, spare)?;
        }
        let (layout, shape) = builder.finish()?;
        Ok(Self { view: array.with_layout(layout), shape })
    }

    /// In each lane along `axis`, the elements at the matching lane of `indices`.
    pub fn along_axis(array: &Array, indices: &Array, axis: usize) -> Result<Self> {
        if indices.ndim() != array.ndim() || indices.dtype() == DType::Bit {
            return Err(Error::Shape(format!(
                "the indices must be integers in {} dimensions, not {}{:?}",
                array.ndim(),
                indices.dtype(),
                indices.shape()
            ))
            .into());
        }
        // Trailing axes along which the indices only repeat stay out of the list, and so move as blocks.
        let listed = indices.shape().iter().rposition(|&len| len != 1).unwrap_or(0).max(axis) + 1;
        let subscript = |other: usize| {
            let list = if other == axis {
                indices.permuted(&(0..listed).collect::<Shape>())
            } else {
                every_index(array.shape()[other], listed - other, indices.device())
            };
            Ok(Subscript::List(list?))
        };
        Self::by(array, &(0..listed).map(subscript).collect::<Result<Vec<_>>>()?)
    }

    /// Whole slices of `array`, at `indices` along one axis.
    pub fn slices(array: &Array, indices: Array, axis: usize) -> Result<Self> {
        let mut subscripts = vec![Subscript::Range(Range::ALL); axis];
        subscripts.push(Subscript::List(indices));
        Self::by(array, &subscripts)
    }

    /// A live view of the elements. It has the size and order of the result, but not always its shape.
    pub fn view(&self) -> &Array {
        &self.view
    }

    pub fn gather(&self) -> Result<Array> {
        let copy = self.view.copy()?;
        if copy.shape() == &self.shape[..] { Ok(copy) } else { copy.reshaped(&self.shape) }
    }

    /// Where an element is picked twice, the last write wins.
    pub fn scatter(&self, values: &Array) -> Result<()> {
        self.view.store_array(&self.spread(values)?)
    }

    /// One of `values` for each element of the [view](Self::view), by broadcasting.
    pub fn spread(&self, values: &Array) -> Result<Array> {
        let extra = values.ndim().saturating_sub(self.shape.len());
        let dropped = values.shape()[..extra].iter().take_while(|&&len| len == 1).count();
        let values = values.permuted(&(dropped..values.ndim()).collect::<Shape>())?;
        let spread = values.broadcast_to(&self.shape)?;
        if spread.shape() == self.view.shape() { Ok(spread) } else { spread.reshaped(self.view.shape()) }
    }
}

/// `0..len` along the first of `ndim` axes.
fn every_index(len: usize, ndim: usize, device: Device) -> Result<Array> {
    let mut shape = Shape::from_elem(1, ndim);
    shape[0] = len;
    let indices = Array::unallocated(DType::Int64, &shape)?;
    indices.settle_on(device);
    fill::sequence(&indices, Scalar::Int(0), Scalar::Int(1))?;
    Ok(indices)
}

/// How many axes no subscript names. `Rest` stands for them, or else they come last.
fn spare_axes(subscripts: &[Subscript], ndim: usize) -> Result<usize> {
    if subscripts.iter().filter(|subscript| matches!(subscript, Subscript::Rest)).count() > 1 {
        return Err(Error::Subscripts("only one subscript may stand for the rest of the axes".into()).into());
    }
    let axes_named = |subscript: &Subscript| match subscript {
        Subscript::Rest | Subscript::NewAxis => 0,
        Subscript::List(mask) if mask.dtype() == DType::Bit => mask.ndim(),
        _ => 1,
    };
    let named: usize = subscripts.iter().map(axes_named).sum();
    ndim.checked_sub(named).ok_or_else(|| {
        Error::Subscripts(format!("subscripts for {named} axes, but there are only {ndim}")).into()
    })
}

struct Builder<'a> {
    source: &'a Layout,
    next_axis: usize,
    offset: isize,
    /// The axes of the result that no index array made.
    plain: SmallVec<[(usize, Axis); 4]>,
    terms: Vec<Term>,
    /// Where among the plain axes those of the index arrays go, once that is known.
    place: Option<usize>,
}

impl<'a> Builder<'a> {
    fn new(source: &'a Layout, subscripts: &[Subscript]) -> Self {
        // Beside an index array, an integer counts as one too.
        let is_index = |subscript: &Subscript| matches!(subscript, Subscript::Index(_) | Subscript::List(_));
        let mut later = subscripts.iter().skip_while(|subscript| !is_index(subscript));
        let are_apart = later.any(|subscript| !is_index(subscript)) && later.any(is_index);
        let (plain, terms) = (SmallVec::new(), Vec::new());
        Self { source, next_axis: 0, offset: source.offset(), plain, terms, place: are_apart.then_some(0) }
    }

    fn next_dimension(&mut self) -> (usize, &'a Axis) {
        self.next_axis += 1;
        (self.source.shape()[self.next_axis - 1], &self.source.axes()[self.next_axis - 1])
    }

    fn take(&mut self, subscript: &Subscript, spare: usize) -> Result<()> {
        match subscript {
            Subscript::Index(index) => {
                let (len, axis) = self.next_dimension();
                self.offset += axis.offset(resolve_index(*index, len)?);
            }
            Subscript::Range(range) => {
                let (len, axis) = self.next_dimension();
                let Steps { start, step, count } = range.within(len)?;
                let (shift, axis) = axis.slice(start, step, count)?;
                self.offset += shift;
                self.plain.push((count, axis));
            }
            Subscript::List(list) => {
                let term = if list.dtype() == DType::Bit { self.mask(list) } else { self.indices(list) }?;
                self.terms.push(term);
                self.place.get_or_insert(self.plain.len());
            }
            Subscript::Reduce => self.keep_whole(1),
            Subscript::Rest => self.keep_whole(spare),
            Subscript::NewAxis => self.plain.push((1, Axis::Stride(0))),
        }
        Ok(())
    }

    fn keep_whole(&mut self, count: usize) {
        for _ in 0..count {
            let (len, axis) = self.next_dimension();
            self.plain.push((len, axis.clone()));
        }
    }

    fn indices(&mut self, list: &Array) -> Result<Term> {
        if !list.dtype().is_integer() {
            return Err(Error::Subscripts(format!("indices must be integers, not {}", list.dtype())).into());
        }
        let (len, axis) = self.next_dimension();
        Term::new(list, &Layout::of_axis(len, axis)?)
    }

    /// A mask covers as many axes as it has, and stands for one list of the points where it is set.
    fn mask(&mut self, mask: &Array) -> Result<Term> {
        let dimensions = (0..mask.ndim()).map(|_| self.next_dimension());
        let covered = Layout::from_dimensions(0, dimensions.map(|(len, axis)| (len, axis.clone())))?;
        if covered.shape() != mask.shape() {
            return Err(Error::Subscripts(format!(
                "a mask of shape {:?} for axes of shape {:?}",
                mask.shape(),
                covered.shape()
            ))
            .into());
        }
        Term::new(&indexing::nonzero(mask)?, &covered)
    }

    /// The layout of the view, and the shape of the result.
    fn finish(mut self) -> Result<(Layout, Shape)> {
        self.keep_whole(self.source.ndim() - self.next_axis);
        let mut shape: Shape = self.plain.iter().map(|&(len, _)| len).collect();
        if let Some(place) = self.place.filter(|_| !self.terms.is_empty()) {
            let (index_shape, offsets) = offsets::add_up(self.terms)?;
            shape.insert_from_slice(place, &index_shape);
            checked_size(&shape)?;
            self.plain.insert(place, (offsets.len(), Axis::List(offsets)));
        }
        Ok((Layout::from_dimensions(self.offset, self.plain)?, shape))
    }
}
