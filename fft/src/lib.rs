//! Forward Fourier transforms of rows of complex numbers.
//!
//! rustfft is generic, and slow to compile. It is instantiated here, once for each precision, and reached through
//! trait objects, so that no change elsewhere compiles it again.

use std::sync::Arc;

use rustfft::num_complex::Complex;
use rustfft::{Fft, FftNum, FftPlanner};

/// `f32` or `f64`.
pub trait Precision: FftNum {
    /// Aborts if memory runs out, so make sure of [`Plan::bytes_to_make`] first.
    fn plan(len: usize) -> Plan<Self>;
}

impl Precision for f32 {
    #[inline(never)]
    fn plan(len: usize) -> Plan<Self> {
        Plan(FftPlanner::new().plan_fft_forward(len))
    }
}

impl Precision for f64 {
    #[inline(never)]
    fn plan(len: usize) -> Plan<Self> {
        Plan(FftPlanner::new().plan_fft_forward(len))
    }
}

/// The transform of one length, not normalised. Running it allocates nothing.
pub struct Plan<T: Precision>(Arc<dyn Fft<T>>);

impl<T: Precision> Plan<T> {
    /// A bound on the memory that planning takes. The worst is a prime length, which needs several tables of up
    /// to four times that length.
    pub fn bytes_to_make(len: usize) -> usize {
        (16 * len + 4096) * size_of::<Complex<T>>()
    }

    /// About what the plan's tables hold. They grow with its inner transforms, as its scratch space does.
    pub fn bytes(&self) -> usize {
        2 * (self.row_len() + self.scratch_len()) * size_of::<Complex<T>>()
    }

    pub fn row_len(&self) -> usize {
        self.0.len()
    }

    /// Enough for either way of running the plan, on any number of rows.
    pub fn scratch_len(&self) -> usize {
        self.0.get_inplace_scratch_len().max(self.0.get_immutable_scratch_len())
    }

    pub fn transform_in_place(&self, rows: &mut [Complex<T>], scratch: &mut [Complex<T>]) {
        self.0.process_with_scratch(rows, scratch);
    }

    pub fn transform(&self, rows: &[Complex<T>], out: &mut [Complex<T>], scratch: &mut [Complex<T>]) {
        self.0.process_immutable_with_scratch(rows, out, scratch);
    }
}
