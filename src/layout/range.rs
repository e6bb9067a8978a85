//! Ranges of indices, as Ruby writes them.

use std::fmt;

use crate::error::{Error, Result};

/// Negative bounds count from the end, and a missing one reaches as far as the step leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub first: Option<i64>,
    pub last: Option<i64>,
    pub excludes_last: bool,
    pub step: i64,
}

/// The indices `start`, `start + step` and so on, all in range.
#[derive(Clone, Copy, Debug)]
pub struct Steps {
    pub start: usize,
    pub step: isize,
    pub count: usize,
}

impl Steps {
    pub fn indices(self) -> impl Iterator<Item = usize> {
        (0..self.count).map(move |number| self.start.wrapping_add_signed(self.step * number as isize))
    }
}

impl Range {
    pub const ALL: Self = Self { first: None, last: None, excludes_last: false, step: 1 };
    pub const REVERSED: Self = Self { step: -1, ..Self::ALL };

    #[inline(always)]
    pub fn is_all(&self) -> bool {
        self.first.is_none() && self.last.is_none() && self.step == 1
    }

    /// The bounds must name elements, except that those of an empty range may lie just outside.
    #[inline(always)]
    pub fn within(&self, len: usize) -> Result<Steps> {
        let (len, direction) = (len as i64, self.step.signum());
        let resolve = |bound: i64| if bound < 0 { bound + len } else { bound };
        let (near_end, far_end) = if direction > 0 { (0, len - 1) } else { (len - 1, 0) };
        let first = self.first.map_or(near_end, resolve);
        let last = self
            .last
            .map_or(far_end, |last| resolve(last).saturating_sub(direction * i64::from(self.excludes_last)));

        let is_empty = if direction > 0 { last < first } else { last > first };
        let slack = i64::from(is_empty);
        let is_valid = (-slack * i64::from(direction < 0)..len + slack).contains(&first)
            && (-slack..len + slack).contains(&last);
        if !is_valid || self.step == 0 {
            return Err(self.refusal(len as usize));
        }
        let count = match self.step.unsigned_abs() {
            _ if is_empty => 0,
            // A division costs more than all the rest.
            ..=1 => first.abs_diff(last) + 1,
            step => first.abs_diff(last) / step + 1,
        };
        Ok(Steps { start: first.max(0) as usize, step: self.step as isize, count: count as usize })
    }

    #[cold]
    fn refusal(&self, len: usize) -> Box<Error> {
        Box::new(match self.step {
            0 => Error::Argument("the step of a range must not be zero".into()),
            _ => Error::Range { subscript: self.to_string(), len },
        })
    }
}

impl fmt::Display for Range {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bound = |bound: Option<i64>| bound.map(|bound| bound.to_string()).unwrap_or_default();
        let dots = if self.excludes_last { "..." } else { ".." };
        write!(formatter, "{}{dots}{}", bound(self.first), bound(self.last))
    }
}
