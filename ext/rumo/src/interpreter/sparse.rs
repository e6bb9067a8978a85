//! The Ruby object that holds a sparse matrix.

use std::sync::OnceLock;

use magnus::{DataType, DataTypeFunctions, RClass, RTypedData, Ruby, TypedData, Value, prelude::*};
use rumo_core::sparse::Matrix;

use super::NArray;
use crate::classes;
use crate::error::{Error, Result};

/// It is empty only from `allocate` until `dup`, Marshal or YAML fills it in.
#[derive(Default)]
pub struct Sparse(OnceLock<Matrix>);

impl DataTypeFunctions for Sparse {
    fn size(&self) -> usize {
        size_of::<Self>() + self.0.get().map_or(0, Matrix::byte_size)
    }
}

// SAFETY: the type is this one's alone. It holds no Ruby value, calls no Ruby when it is dropped, and is `Sync`.
unsafe impl TypedData for Sparse {
    fn class(_: &Ruby) -> RClass {
        classes::sparse()
    }

    fn data_type() -> &'static DataType {
        static DATA_TYPE: DataType = DataType::builder::<Sparse>(c"Rumo::Sparse")
            .size()
            .free_immediately()
            .wb_protected()
            .frozen_shareable()
            .build();
        &DATA_TYPE
    }
}

impl Sparse {
    /// Numbers and arrays are told apart without a search of their ancestors.
    #[inline]
    pub fn is(given: Value) -> bool {
        RTypedData::from_value(given).is_some()
            && NArray::from_value(given).is_none()
            && given.is_kind_of(classes::sparse())
    }

    pub fn matrix_of(given: Value) -> Result<Matrix> {
        let matrix = <&Self>::try_convert(given)?.0.get().cloned();
        super::values::keep_alive(given);
        matrix.ok_or_else(|| Error::wrong_type("uninitialized Sparse"))
    }

    pub fn wrap(matrix: Matrix) -> Result<Value> {
        Self::fill(classes::sparse().obj_alloc()?, matrix)
    }

    /// Gives a blank object its matrix, and freezes it.
    pub fn fill(blank: Value, matrix: Matrix) -> Result<Value> {
        if blank.is_frozen() || <&Self>::try_convert(blank)?.0.set(matrix).is_err() {
            return Err(Error::wrong_type("a Sparse cannot be changed"));
        }
        blank.freeze();
        Ok(blank)
    }
}
