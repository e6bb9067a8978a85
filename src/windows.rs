//! Views of every window of an array.

use crate::array::Array;
use crate::error::{Error, Result};
use crate::layout::Axis;

/// A window of `len` elements that moves along an axis by `step`.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub axis: usize,
    pub len: usize,
    pub step: usize,
}

/// Each window's axis comes to count its places, and a new last axis runs within it. The windows overlap in
/// memory, so the result must not be written.
pub fn sliding_windows(array: &Array, windows: &[Window]) -> Result<Array> {
    // The offset of an element must be that of its window plus that within it, which only a stride ensures.
    let is_listed = |window: &Window| matches!(array.layout().axes()[window.axis], Axis::List(_));
    let array = if windows.iter().any(is_listed) { array.copy()? } else { array.clone() };

    let mut layout = array.layout().clone();
    for &Window { axis, len, step } in windows {
        let own_len = layout.shape()[axis];
        let Some(room) = own_len.checked_sub(len) else {
            return Err(
                Error::Argument(format!("a window of {len} does not fit an axis of {own_len}")).into()
            );
        };
        if step == 0 {
            return Err(Error::Argument("the step of a window must be positive".into()).into());
        }
        let within = layout.axes()[axis].clone();
        layout =
            layout.sliced(axis, 0, step as isize, room / step + 1)?.with_axis(layout.ndim(), len, within)?;
    }
    Ok(array.with_layout(layout))
}
