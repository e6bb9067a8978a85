//! The parts of a buffer that a view leaves out.

use smallvec::SmallVec;

use crate::error::Result;
use crate::layout::{Axis, Layout};

/// Between shorter runs, copying the gaps costs more than copying everything.
const SHORTEST_RUN: usize = 8;

/// Layouts of all the other elements of `item` bytes in a buffer of `len` bytes. None unless `layout`, which is not
/// empty, is runs of elements in ascending order, as a block of a matrix is.
pub(super) fn gaps_around(layout: &Layout, item: usize, len: usize) -> Result<Option<SmallVec<[Layout; 4]>>> {
    let mut axes = SmallVec::<[(usize, usize); 4]>::new();
    for (count, axis) in layout.dimensions().filter(|&(count, _)| count > 1) {
        match axis.stride().map(usize::try_from) {
            Some(Ok(stride)) if stride.is_multiple_of(item) => axes.push((count, stride)),
            _ => return Ok(None),
        }
    }
    let first = layout.offset_at_flat(0) as usize;
    let has_runs = axes.last().is_some_and(|&(count, stride)| count >= SHORTEST_RUN && stride == item);
    if !(has_runs && first.is_multiple_of(item) && len.is_multiple_of(item)) {
        return Ok(None);
    }

    let mut gaps = SmallVec::new();
    let mut add_gaps = |start: usize, repeats: &[(usize, usize)], bytes: usize| -> Result<()> {
        if bytes > 0 {
            let dimensions = repeats.iter().copied().chain([(bytes / item, item)]);
            let dimensions = dimensions.map(|(count, stride)| (count, Axis::Stride(stride as isize)));
            gaps.push(Layout::from_dimensions(start as isize, dimensions)?);
        }
        Ok(())
    };
    // From the first byte to the last of one block of the axes so far.
    let mut extent = item;
    while let Some(&(count, stride)) = axes.last() {
        let Some(between) = stride.checked_sub(extent) else { return Ok(None) };
        *axes.last_mut().expect("it has just been read") = (count - 1, stride);
        add_gaps(first + extent, &axes, between)?;
        extent += (count - 1) * stride;
        axes.pop();
    }
    add_gaps(0, &[], first)?;
    add_gaps(first + extent, &[], len.saturating_sub(first + extent))?;
    Ok(Some(gaps))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_and_its_gaps_are_every_element_once() {
        let whole = Layout::contiguous(&[4, 5, 12], 4).unwrap();
        let block = whole.sliced(0, 1, 2, 2).unwrap().sliced(1, 1, 1, 3).unwrap().sliced(2, 2, 1, 9).unwrap();
        let gaps = gaps_around(&block, 4, 960).unwrap().unwrap();
        let mut offsets: Vec<_> = gaps.iter().chain([&block]).flat_map(Layout::offsets).collect();
        offsets.sort_unstable();

        assert!(offsets.into_iter().eq(whole.offsets()));
        assert!(gaps_around(&block.permuted(&[1, 0, 2]).unwrap(), 4, 960).unwrap().is_none());
    }
}
