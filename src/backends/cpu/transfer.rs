//! Moving tiles between views and contiguous memory, without a bounds check for each element.
//!
//! A [`Walked`] view has all its elements inside its buffer, and [`Region::of`] checks that a tile lies inside
//! the view. So every address that a region's steps lead to is valid, which all blocks here rest on.
//! It need not be aligned, since records are packed.
#![allow(unsafe_code)]

use std::sync::LazyLock;

use bytemuck::{cast_slice, cast_slice_mut};
use smallvec::SmallVec;

use super::walked::{Part, Step, Walked};
use super::{Register, Span, Tile};
use crate::error::{Error, Result};
use crate::layout::{MAX_DIMENSIONS, is_aligned};
use crate::memory::{Buffer, Lookahead};
use crate::types::{Word, with_word};
use crate::view::View;
use crate::{kernels, simd};

/// Where the elements of one tile lie in a view. Equal regions of one view hold the same elements.
pub(super) struct Region<'a> {
    buffer: &'a Buffer,
    item: usize,
    start: isize,
    /// Those of more than one element, outermost first, merged where one stride serves for two axes.
    steps: SmallVec<[Step<'a>; 4]>,
    size: usize,
}

impl PartialEq for Region<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.start == other.start && self.steps == other.steps
    }
}

impl<'a> Region<'a> {
    #[inline]
    pub fn of(view: &Walked<'a>, tile: &Tile) -> Self {
        assert!(tile.origin.len() == view.steps().len() && tile.extent.len() == view.steps().len());
        let mut region = Self::first_element(view);
        for (whole, (&origin, &len)) in view.steps().iter().zip(tile.origin.iter().zip(&tile.extent)) {
            let (shift, step) = whole.part(origin, len);
            region.start += shift;
            region.size *= len;
            if len > 1 {
                region.push(step);
            }
        }
        region
    }

    #[inline]
    fn first_element(view: &Walked<'a>) -> Self {
        Self {
            buffer: view.buffer(),
            item: view.item(),
            start: view.start(),
            steps: SmallVec::new(),
            size: 1,
        }
    }

    #[inline]
    fn whole(view: &Walked<'a>) -> Self {
        let mut region = Self::first_element(view);
        for &step in view.steps().iter().filter(|step| step.len() > 1) {
            region.size *= step.len();
            region.push(step);
        }
        region
    }

    #[inline]
    fn push(&mut self, step: Step<'a>) {
        match self.steps.last_mut().and_then(|outer| Some((outer.merged(step)?, outer))) {
            Some((merged, outer)) => *outer = merged,
            None => self.steps.push(step),
        }
    }

    /// Whether the elements can be borrowed as a slice.
    #[inline]
    fn is_contiguous(&self) -> bool {
        let is_run = match self.steps[..] {
            [] => true,
            [Step::Stride { stride, .. }] => stride == self.item as isize,
            _ => false,
        };
        is_run && is_aligned(self.start, self.item)
    }

    fn address(&self) -> *mut u8 {
        self.buffer.start().wrapping_offset(self.start)
    }

    /// Where the elements are, if they are contiguous; or the single one, if it only repeats. The pointer is raw
    /// because the operation may be overwriting them.
    #[inline]
    pub fn in_place(&self) -> Option<*const [u8]> {
        let len = match self.steps[..] {
            [Step::Stride { stride: 0, .. }] if is_aligned(self.start, self.item) => 1,
            _ if self.is_contiguous() => self.size,
            _ => return None,
        };
        Some(std::ptr::slice_from_raw_parts(self.address(), len * self.item))
    }

    /// The elements where they are, if they are contiguous, for an operation that does not write them.
    #[inline]
    pub fn borrow(&self) -> Option<&'a [u8]> {
        let start = self.start as usize;
        self.is_contiguous().then(|| self.buffer.bytes_in(start..start + self.size * self.item))
    }

    /// Copies the elements to `out` in row-major order.
    pub fn gather(&self, out: &mut [u8]) {
        assert_eq!(out.len(), self.size * self.item);
        // SAFETY: the steps are this region's, and `out` has one place for each of their elements.
        with_word!(self.item, T => unsafe { gather::<T>(self.address(), &self.steps, cast_slice_mut(out)) });
    }
}

/// The rows of a tile that reaches along the two innermost axes, each of which lies in one piece.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    start: *mut u8,
    step: Step<'a>,
    /// The bytes of a row, or of its single element if it only repeats that.
    len: usize,
}

impl<'a> Rows<'a> {
    /// Whether the rows of a view are such, and aligned.
    pub fn exist_in(view: &Walked) -> bool {
        let is_aligned = |offset: isize| is_aligned(offset, view.item());
        let strides_are_aligned = view.steps().iter().all(|step| step.stride().is_some_and(is_aligned));
        view.steps().len() > 1 && view.has_runs() && is_aligned(view.start()) && strides_are_aligned
    }

    #[inline]
    pub fn of(view: &Walked<'a>, tile: &Tile) -> Self {
        let (region, &[.., rows, columns]) = (Region::of(view, tile), &tile.extent[..]) else {
            unreachable!("rows have two axes")
        };
        assert!(Self::exist_in(view) && region.size == rows * columns);
        let step = view.steps()[view.steps().len() - 2].part(0, rows).1;
        let len = if view.innermost_stride() == Some(0) { view.item() } else { columns * view.item() };
        Self { start: region.address(), step, len }
    }

    /// The pointer is raw because the operation may be overwriting the row.
    #[inline]
    pub fn get(self, row: usize) -> *mut [u8] {
        assert!(row < self.step.len());
        std::ptr::slice_from_raw_parts_mut(self.start.wrapping_offset(self.step.offset(row)), self.len)
    }
}

/// A view that tiles are written to. Tasks that share one must write different tiles.
pub(super) struct Target<'a>(Walked<'a>);

impl<'a> Target<'a> {
    #[inline]
    pub fn new(view: Walked<'a>) -> Result<Self> {
        if view.buffer().is_writable() { Ok(Self(view)) } else { Err(Error::ReadOnly.into()) }
    }

    pub fn view(&self) -> &Walked<'a> {
        &self.0
    }

    /// The place of each row of `tile`, for a view that has [`Rows`]. They may be read through it meanwhile.
    #[inline]
    pub fn rows(&self, tile: &Tile) -> impl Iterator<Item = Span<'_>> {
        let rows = Rows::of(&self.0, tile);
        assert!(self.0.innermost_stride() != Some(0));
        (0..rows.step.len()).map(move |row| {
            let bytes = rows.get(row);
            // SAFETY: these are bytes of the view's own elements, in a writable buffer that it keeps alive.
            unsafe { Span::new(bytes.cast(), bytes.len()) }
        })
    }

    /// Lets `produce` fill in the elements of `tile` in row-major order: in place if they are contiguous, and
    /// otherwise in `spare`, as its second argument says. It may read them through the view meanwhile.
    #[inline]
    pub fn overwrite(&self, tile: &Tile, spare: &mut Register, produce: impl FnOnce(Span, bool)) {
        let region = Region::of(&self.0, tile);
        let len = region.size * region.item;
        if region.is_contiguous() {
            // SAFETY: these are the region's own bytes, in a writable buffer that the view keeps alive.
            return produce(unsafe { Span::new(region.address(), len) }, true);
        }
        let values = spare.bytes_mut(len);
        produce(Span::from(&mut *values), false);
        // SAFETY: the steps are this region's, the buffer is writable, and there is a value for each element.
        with_word!(region.item, T => unsafe { scatter::<T>(cast_slice(values), region.address(), &region.steps) });
    }

    /// Like [`Self::overwrite`], for elements that are no input of the operation.
    #[inline]
    pub fn write(&self, tile: &Tile, spare: &mut Register, produce: impl FnOnce(&mut [u8], bool)) {
        // SAFETY: the operation does not read the tile, and no other task writes it.
        self.overwrite(tile, spare, |out, is_in_place| produce(unsafe { out.bytes_mut() }, is_in_place));
    }

    /// Like [`Self::write`], but long rows that `produce` cannot fill in place go past the cache, which
    /// [`kernels::finish_streaming`] must follow.
    pub fn stream(&self, tile: &Tile, spare: &mut Register, produce: impl FnOnce(&mut [u8], bool)) {
        const SHORTEST_ROW: usize = 1024;
        let region = Region::of(&self.0, tile);
        let [rows, Step::Stride { len, stride }] = region.steps[..] else {
            return self.write(tile, spare, produce);
        };
        let row_bytes = len * region.item;
        if stride != region.item as isize || row_bytes < SHORTEST_ROW {
            return self.write(tile, spare, produce);
        }
        let values = spare.bytes_mut(rows.len() * row_bytes);
        produce(values, false);
        for (index, row) in values.chunks_exact(row_bytes).enumerate() {
            let start = region.address().wrapping_offset(rows.offset(index));
            // SAFETY: this is one of the region's rows, in a writable buffer, with no other reference to it.
            kernels::stream(row, unsafe { std::slice::from_raw_parts_mut(start, row_bytes) });
        }
    }

    /// Like [`Self::write`], but `change` starts from the elements' present values.
    pub fn update(&self, tile: &Tile, spare: &mut Register, change: impl FnOnce(&mut [u8])) {
        self.write(tile, spare, |values, is_in_place| {
            if !is_in_place {
                Region::of(&self.0, tile).gather(values);
            }
            change(values);
        });
    }
}

/// Copies the elements of a view, broadcast to a shape that is not empty, to `out` in row-major order.
pub fn gather_all(view: &View, shape: &[usize], out: &mut [u8]) {
    match view.bytes().filter(|values| values.len() == out.len()) {
        Some(values) => out.copy_from_slice(values),
        None => Region::whole(&in_row_major_order(view, shape)).gather(out),
    }
}

/// Overwrites all the elements of a view that is not empty, with as many `values` or with a single one.
pub fn scatter_all(values: &[u8], view: View) -> Result<()> {
    write_whole(&view, |out| {
        if values.len() == out.len() { out.copy_from_slice(values) } else { kernels::fill(values, out) }
    })
}

/// For views of one type and shape that are not empty, in different buffers.
pub fn copy_all(source: &View, destination: &View) -> Result<()> {
    write_whole(destination, |out| gather_all(source, source.layout().shape(), out))
}

/// Lets `produce` fill in all the elements of a view that is not empty, and that the operation does not read.
#[inline]
pub fn write_whole(view: &View, produce: impl FnOnce(&mut [u8])) -> Result<()> {
    if view.layout().contiguous_bytes(view.dtype().size()).is_some() {
        // SAFETY: nothing reads them.
        produce(unsafe { whole_span(view)?.bytes_mut() });
        return Ok(());
    }
    let shape = view.layout().shape();
    let target = Target::new(in_row_major_order(view, shape))?;
    target.write(&Tile::whole(shape), &mut Register::default(), |out, _| produce(out));
    Ok(())
}

/// The place of the elements of a contiguous view.
#[inline]
pub(super) fn whole_span(view: &View) -> Result<Span<'_>> {
    if !view.buffer().is_writable() {
        return Err(Error::ReadOnly.into());
    }
    let bytes = view.layout().contiguous_bytes(view.dtype().size()).expect("the view is contiguous");
    // SAFETY: these are the view's own bytes, in a writable buffer that it keeps alive.
    Ok(unsafe { Span::new(view.buffer().start().wrapping_add(bytes.start), bytes.len()) })
}

#[inline(always)]
fn in_row_major_order<'a>(view: &'a View, shape: &[usize]) -> Walked<'a> {
    static AXES: LazyLock<[usize; MAX_DIMENSIONS]> = LazyLock::new(|| std::array::from_fn(|axis| axis));
    Part::whole(shape).walk(view, &AXES[..shape.len()])
}

/// # Safety
/// Every address that `steps` lead to from `base` holds a `T`, and `out` is as long as their number.
unsafe fn gather<T: Word>(base: *const u8, steps: &[Step], out: &mut [T]) {
    let item = size_of::<T>() as isize;
    let at = |offset: isize| base.wrapping_offset(offset).cast::<T>();
    // SAFETY: each arm reads only at offsets that the steps give. The slices for kernels also span the
    // gaps between them, which lie in the same buffer.
    unsafe {
        match *steps {
            [] => out[0] = at(0).read_unaligned(),
            [Step::Stride { stride, .. }] if stride == item => copy_run(at(0), out),
            [Step::Stride { stride: 0, .. }] => out.fill(at(0).read_unaligned()),
            [Step::Stride { stride, .. }] if stride == 2 * item && at(0).is_aligned() => {
                kernels::every_other(std::slice::from_raw_parts(at(0), 2 * out.len() - 1), out)
            }
            [Step::Stride { stride, .. }] if stride == -item => read_backwards(at(0), out),
            [Step::Stride { stride, .. }] => {
                out.iter_mut().zip(0..).for_each(|(slot, index)| *slot = at(index * stride).read_unaligned());
            }
            [Step::List(offsets)] => {
                out.iter_mut().zip(offsets).for_each(|(slot, &by)| *slot = at(by).read_unaligned())
            }
            [Step::Stride { len, stride: 0 }, ref inner @ ..] => {
                let block = out.len() / len;
                gather(base, inner, &mut out[..block]);
                repeat_start(out, block);
            }
            [Step::Stride { len: columns, stride }, Step::Stride { len: rows, stride: pitch }]
                if stride == item && pitch > 0 && pitch % item == 0 && at(0).is_aligned() =>
            {
                let pitch = (pitch / item) as usize;
                let matrix = std::slice::from_raw_parts(at(0), (rows - 1) * pitch + columns);
                kernels::transpose(matrix, columns, pitch, out, Lookahead::Straight);
            }
            [outer, Step::Stride { len: 2, stride }] => gather_short_rows::<T, 2>(base, outer, stride, out),
            [outer, Step::Stride { len: 3, stride }] => gather_short_rows::<T, 3>(base, outer, stride, out),
            [outer, Step::Stride { len: 4, stride }] => gather_short_rows::<T, 4>(base, outer, stride, out),
            [outer, Step::Stride { len, stride }] if stride == item => {
                for (index, row) in out.chunks_exact_mut(len).enumerate() {
                    copy_run(at(outer.offset(index)), row);
                }
            }
            [outer, ref inner @ ..] => {
                let block = out.len() / outer.len();
                for (index, part) in out.chunks_exact_mut(block).enumerate() {
                    gather(base.wrapping_offset(outer.offset(index)), inner, part);
                }
            }
        }
    }
}

/// # Safety
/// `source` points to as many elements as `out` has.
#[inline(always)]
unsafe fn copy_run<T: Word>(source: *const T, out: &mut [T]) {
    // SAFETY: as required of the caller.
    let values = unsafe { std::slice::from_raw_parts(source.cast(), size_of_val(out)) };
    kernels::copy(values, cast_slice_mut(out));
}

/// # Safety
/// From `source` downwards lie as many elements as `out` has.
unsafe fn read_backwards<T: Word>(source: *const T, out: &mut [T]) {
    simd::vectorized(
        #[inline(always)]
        move || {
            for (index, slot) in out.iter_mut().enumerate() {
                // SAFETY: as required of the caller.
                *slot = unsafe { source.sub(index).read_unaligned() };
            }
        },
    );
}

/// # Safety
/// As for [`gather`], with the steps `outer` and then `LEN` elements `stride` apart.
unsafe fn gather_short_rows<T: Word, const LEN: usize>(
    base: *const u8,
    outer: Step,
    stride: isize,
    out: &mut [T],
) {
    for (index, row) in out.as_chunks_mut::<LEN>().0.iter_mut().enumerate() {
        let start = base.wrapping_offset(outer.offset(index));
        // SAFETY: as required of the caller.
        *row = std::array::from_fn(|column| unsafe {
            start.offset(column as isize * stride).cast::<T>().read_unaligned()
        });
    }
}

/// Repeats the first `len` elements to the end, doubling them each time.
fn repeat_start<T: Copy>(out: &mut [T], mut len: usize) {
    while len < out.len() {
        out.copy_within(..len.min(out.len() - len), len);
        len *= 2;
    }
}

/// # Safety
/// Every address that `steps` lead to from `base` is a writable `T`, and `values` is as long as their number.
unsafe fn scatter<T: Word>(values: &[T], base: *mut u8, steps: &[Step]) {
    let at = |offset: isize| base.wrapping_offset(offset).cast::<T>();
    // SAFETY: each arm writes only at offsets that the steps give.
    unsafe {
        match *steps {
            [] => at(0).write_unaligned(values[0]),
            [Step::Stride { stride, .. }] if stride == size_of::<T>() as isize => {
                base.copy_from(values.as_ptr().cast(), size_of_val(values))
            }
            [step] => values
                .iter()
                .enumerate()
                .for_each(|(index, &value)| at(step.offset(index)).write_unaligned(value)),
            [outer, Step::Stride { len: len @ ..=4, stride }] => {
                for (index, row) in values.chunks_exact(len).enumerate() {
                    let start = outer.offset(index);
                    row.iter()
                        .zip(0..)
                        .for_each(|(&value, column)| at(start + column * stride).write_unaligned(value));
                }
            }
            [outer, Step::Stride { len, stride }] if stride == size_of::<T>() as isize => {
                for (index, row) in values.chunks_exact(len).enumerate() {
                    at(outer.offset(index)).cast::<u8>().copy_from(row.as_ptr().cast(), size_of_val(row));
                }
            }
            [Step::Stride { len: columns, stride }, rows @ Step::Stride { .. }]
                if stride == size_of::<T>() as isize =>
            {
                scatter_columns(values, base, columns, rows)
            }
            [outer, ref inner @ ..] => {
                for (index, part) in values.chunks_exact(values.len() / outer.len()).enumerate() {
                    scatter(part, base.wrapping_offset(outer.offset(index)), inner);
                }
            }
        }
    }
}

/// Writes a few rows at a time, so that each cache line on either side is used up while it is at hand.
///
/// # Safety
/// As for [`scatter`], with the steps `columns` adjacent elements and then `rows`.
unsafe fn scatter_columns<T: Word>(values: &[T], base: *mut u8, columns: usize, rows: Step) {
    const BAND: usize = 8;
    let height = rows.len();
    for first in (0..height).step_by(BAND) {
        let starts: [*mut T; BAND] = std::array::from_fn(|row| {
            base.wrapping_offset(rows.offset((first + row).min(height - 1))).cast()
        });
        for next in first + BAND..height.min(first + 2 * BAND) {
            crate::memory::prefetch(base.wrapping_offset(rows.offset(next)), columns * size_of::<T>());
        }
        let count = BAND.min(height - first);
        for column in 0..columns {
            for (start, &value) in starts.iter().zip(&values[column * height + first..][..count]) {
                // SAFETY: each start is that of one of the rows, which has so many columns.
                unsafe { start.add(column).write_unaligned(value) };
            }
        }
    }
}
