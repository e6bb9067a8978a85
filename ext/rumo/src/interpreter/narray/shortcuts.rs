//! The engine's work on an object's array where it lies, which spares small calls a clone.
//!
//! Ruby code could replace that array. So only work that runs none belongs here: it neither computes a pending
//! result nor polls for interrupts. Each method gives none where the engine has no such shortcut.

use magnus::Value;
use rumo_core::array::Array;
use rumo_core::error::Result;
use rumo_core::indexing::Cut;
use rumo_core::kernels::Op;
use rumo_core::reductions::{self, Reduction};
use rumo_core::types::Scalar;
use rumo_core::{elementwise, indexing, products};

use super::NArray;
use crate::interpreter::values;

impl NArray {
    #[inline(always)]
    pub fn is_at_hand(&self) -> bool {
        self.wrapper().array.is_at_hand()
    }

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
    pub fn strided_block(&self, subscripts: &[Value]) -> Option<Array> {
        indexing::strided_block(&self.wrapper().array, subscripts, cut)
    }
}

#[inline(always)]
fn cut(subscript: Value) -> Option<Cut> {
    match (values::fixnum(subscript), values::as_boolean(subscript)) {
        (Some(index), _) => Some(Cut::Index(index)),
        (_, Some(true)) => Some(Cut::All),
        _ => values::as_plain_range(subscript).map(Cut::Range),
    }
}
