//! What operations take, and how it becomes part of an expression.

use super::Array;
use crate::device::Device;
use crate::error::{Error, Result};
use crate::graph::Expr;
use crate::types::{DType, Kind, Scalar};
use crate::view::View;

#[derive(Clone)]
pub enum Operand {
    Array(Array),
    /// A number that has no type of its own.
    Scalar(Scalar),
}

impl Operand {
    #[inline]
    pub fn shape(&self) -> &[usize] {
        match self {
            Self::Array(array) => array.shape(),
            Self::Scalar(_) => &[],
        }
    }

    #[inline]
    pub fn device(&self) -> Device {
        if let Self::Array(array) = self { array.device() } else { Device::CPU }
    }

    #[inline]
    pub fn is_pending(&self) -> bool {
        matches!(self, Self::Array(array) if array.storage.is_pending())
    }

    /// The type of a result that mixes this operand with an array of `dtype`.
    #[inline]
    pub fn promote(&self, dtype: DType) -> DType {
        match self {
            Self::Array(array) => dtype.promote(array.dtype()),
            Self::Scalar(value) => value.promote(dtype),
        }
    }
}

impl From<Array> for Operand {
    fn from(array: Array) -> Self {
        Self::Array(array)
    }
}

/// Turns the operands of one operation into expressions.
pub struct Reader {
    is_lazy: bool,
}

impl Reader {
    /// For an expression that is computed before the operation returns.
    pub fn now() -> Self {
        Self { is_lazy: false }
    }

    /// For an expression that may be left pending.
    pub fn lazily() -> Self {
        Self { is_lazy: true }
    }

    /// Whether everything that was read will keep its values.
    pub fn is_lazy(&self) -> bool {
        self.is_lazy
    }

    pub fn read(&mut self, operand: &Operand, dtype: DType) -> Result<Expr> {
        match operand {
            Operand::Array(array) => self.read_array(array)?.cast(dtype),
            Operand::Scalar(value) => Ok(Expr::constant(dtype, *value)),
        }
    }

    /// The expression is on the array's device. It may be smaller than the array, and then broadcasts to it.
    pub fn read_array(&mut self, array: &Array) -> Result<Expr> {
        if array.dtype.kind() == Kind::Record {
            return Err(Error::Unsupported { operation: "computing".into(), dtype: array.dtype }.into());
        }
        let device = array.device();
        if let Some(pending) = array.pending_expr() {
            return pending.on(device);
        }
        let layout = array.layout.without_repeats()?;
        // Nothing waits for a device to hand over a single element.
        if layout.size() == 1 && (device.is_cpu() || array.storage.buffer().is_some()) {
            return Expr::constant(array.dtype, array.first()?).on(device);
        }
        if self.is_lazy {
            match array.storage.read_lazily(array.dtype, &layout)? {
                Some(input) => return Ok(input),
                None => self.is_lazy = false,
            }
        }
        Ok(Expr::input(View::new(array.dtype, layout, array.storage.read_on(device)?)?, None))
    }
}
