//! The engine's work on an object's array where it lies, which spares small calls a clone.
//!
//! Ruby code could replace that array. So only work that runs none belongs here: it neither computes a pending
//! result nor polls for interrupts. Each method gives none where the engine has no such shortcut.

use rumo_core::array::Array;
use rumo_core::error::Result;
use rumo_core::indexing::Subscript;
use rumo_core::kernels::Op;
use rumo_core::reductions::{self, Reduction};
use rumo_core::types::Scalar;
use rumo_core::{elementwise, indexing, products};

use super::NArray;

impl NArray {
    #[inline(always)]
    pub fn map_contiguous(&self, op: Op) -> Result<Option<Array>> {
        elementwise::map_contiguous(op, &self.wrapper().array)
    }

    #[inline(always)]
    pub fn zip_contiguous(&self, op: Op, other: &Self) -> Result<Option<Array>> {
        elementwise::zip_contiguous(op, &self.wrapper().array, &other.wrapper().array)
    }

    #[inline(always)]
    pub fn zip_with_float(&self, op: Op, number: f64) -> Result<Option<Array>> {
        elementwise::zip_with_float(op, &self.wrapper().array, number)
    }

    #[inline(always)]
    pub fn dot_contiguous(&self, other: &Self) -> Result<Option<Array>> {
        products::dot_contiguous(&self.wrapper().array, &other.wrapper().array)
    }

    #[inline(always)]
    pub fn reduce_to_number(&self, reduction: Reduction) -> Result<Option<Scalar>> {
        reductions::reduce_to_number(reduction, &self.wrapper().array)
    }

    #[inline(always)]
    pub fn select_strided(&self, subscripts: &[Subscript]) -> Result<Option<Array>> {
        indexing::select_strided(&self.wrapper().array, subscripts)
    }
}
