//! The table of operations: all that is known of each one, but for how it is computed.

use super::Op;
use crate::math::{self, Function};
use crate::types::{DType, Kind};

/// Sets of the types that operations are computed in. Half floats are computed in single precision.
const BIT: u8 = 1;
const INTEGER: u8 = 2;
const FLOAT: u8 = 4;
const COMPLEX: u8 = 8;
/// Half floats and objects, which can only be moved and cast.
const STORED: u8 = 16;
const REAL: u8 = INTEGER | FLOAT;
const INEXACT: u8 = FLOAT | COMPLEX;
const NUMBER: u8 = REAL | COMPLEX;
const ANY: u8 = NUMBER | BIT | STORED;

#[derive(Clone, Copy)]
enum Gives {
    Same,
    Bits,
    /// The type of each part of a complex operand.
    Parts,
    Complexes,
    Only(DType),
}

/// When the result is zero, where a zero that is not stored stays one beside NaN and infinity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zero {
    /// Zero operands may give something else.
    Lost,
    IfAll,
    IfFirst,
    IfAny,
}

struct Row {
    name: &'static str,
    arity: usize,
    types: u8,
    gives: Gives,
    /// For one real element, in additions.
    cost: usize,
    zero: Zero,
}

impl Op {
    #[inline(always)]
    fn row(self) -> Row {
        use Gives::{Bits, Complexes, Only, Parts, Same};
        use Zero::{IfAll, IfAny, IfFirst, Lost};
        let (name, arity, types, gives, cost, zero) = match self {
            Self::Cast(to) => (to.name(), 1, ANY, Only(to), 1, IfAll),
            Self::Select => ("select", 3, ANY, Same, 1, IfAll),
            Self::SwapBytes => ("swapbytes", 1, ANY, Same, 1, IfAll),

            Self::Add => ("add", 2, NUMBER, Same, 1, IfAll),
            Self::Sub => ("sub", 2, NUMBER, Same, 1, IfAll),
            Self::Mul => ("mul", 2, NUMBER, Same, 1, IfAny),
            Self::Div => ("div", 2, NUMBER, Same, 2, IfFirst),
            Self::Mod => ("mod", 2, REAL, Same, 6, IfFirst),
            Self::FloorDiv => ("floordiv", 2, REAL, Same, 6, IfFirst),
            Self::FloorMod => ("floormod", 2, REAL, Same, 6, IfFirst),
            Self::Pow => ("pow", 2, NUMBER, Same, 24, Lost),
            Self::Neg => ("neg", 1, NUMBER, Same, 1, IfAll),
            Self::Abs => ("abs", 1, NUMBER, Parts, 1, IfAll),
            Self::AbsSquared => ("abssquared", 1, INEXACT, Parts, 1, IfAll),
            Self::Sign => ("sign", 1, NUMBER, Same, 1, IfAll),
            Self::Square => ("square", 1, NUMBER, Same, 1, IfAll),
            Self::Reciprocal => ("reciprocal", 1, NUMBER, Same, 2, Lost),
            Self::CopySign => ("copysign", 2, INEXACT, Same, 1, IfFirst),
            Self::NextAfter => ("nextafter", 2, FLOAT, Same, 8, IfAll),

            Self::Min => ("min", 2, REAL, Same, 1, IfAll),
            Self::Max => ("max", 2, REAL, Same, 1, IfAll),
            Self::MinOrNan => ("minornan", 2, REAL, Same, 1, IfAll),
            Self::MaxOrNan => ("maxornan", 2, REAL, Same, 1, IfAll),
            Self::AtLeast => ("atleast", 2, REAL, Same, 1, IfAll),
            Self::AtMost => ("atmost", 2, REAL, Same, 1, IfAll),
            Self::NanTo => ("nanto", 2, INEXACT, Same, 1, IfFirst),

            Self::Floor => ("floor", 1, INEXACT, Same, 1, IfAll),
            Self::Ceil => ("ceil", 1, INEXACT, Same, 1, IfAll),
            Self::Round => ("round", 1, INEXACT, Same, 1, IfAll),
            Self::Trunc => ("trunc", 1, INEXACT, Same, 1, IfAll),
            Self::Rint => ("rint", 1, INEXACT, Same, 1, IfAll),
            Self::Fraction => ("fraction", 1, FLOAT, Same, 1, IfAll),
            Self::Mantissa => ("mantissa", 1, FLOAT, Same, 16, IfAll),
            Self::Exponent => ("exponent", 1, FLOAT, Only(DType::Int32), 16, IfAll),
            Self::Ldexp => ("ldexp", 2, FLOAT, Same, 24, IfFirst),

            Self::Eq => ("eq", 2, NUMBER | BIT, Bits, 1, Lost),
            Self::Ne => ("ne", 2, NUMBER | BIT, Bits, 1, IfAll),
            Self::Lt => ("lt", 2, REAL, Bits, 1, IfAll),
            Self::Le => ("le", 2, REAL, Bits, 1, Lost),
            Self::Gt => ("gt", 2, REAL, Bits, 1, IfAll),
            Self::Ge => ("ge", 2, REAL, Bits, 1, Lost),
            Self::NearlyEq => ("nearlyeq", 2, NUMBER, Bits, 1, Lost),
            Self::IsNan => ("isnan", 1, INEXACT, Bits, 1, IfAll),
            Self::IsInf => ("isinf", 1, INEXACT, Bits, 1, IfAll),
            Self::IsPosInf => ("isposinf", 1, INEXACT, Bits, 1, IfAll),
            Self::IsNegInf => ("isneginf", 1, INEXACT, Bits, 1, IfAll),
            Self::IsFinite => ("isfinite", 1, INEXACT, Bits, 1, Lost),
            Self::SignBit => ("signbit", 1, FLOAT, Bits, 1, IfAll),

            Self::And => ("and", 2, INTEGER | BIT, Same, 1, IfAny),
            Self::Or => ("or", 2, INTEGER | BIT, Same, 1, IfAll),
            Self::Xor => ("xor", 2, INTEGER | BIT, Same, 1, IfAll),
            Self::Not => ("not", 1, INTEGER | BIT, Same, 1, Lost),
            Self::Shl => ("shl", 2, INTEGER, Same, 1, IfFirst),
            Self::Shr => ("shr", 2, INTEGER, Same, 1, IfFirst),
            Self::PopCount => ("popcount", 1, INTEGER, Only(DType::UInt8), 1, IfAll),

            Self::Conj => ("conj", 1, COMPLEX, Same, 1, IfAll),
            Self::Im => ("im", 1, COMPLEX, Same, 1, IfAll),
            Self::Real => ("real", 1, COMPLEX, Parts, 1, IfAll),
            Self::Imag => ("imag", 1, COMPLEX, Parts, 1, IfAll),
            Self::Arg => ("arg", 1, COMPLEX, Parts, 24, IfAll),
            Self::Complex => ("complex", 2, FLOAT, Complexes, 1, IfAll),

            Self::Math(function) => {
                let types = if math::complex::function(function).is_some() { INEXACT } else { FLOAT };
                (function.name(), 1, types, Same, cost_of(function), zero_of(function))
            }
            Self::Derivative(function) => (function.name(), 1, FLOAT, Same, 8, Lost),
            Self::Atan2 => ("atan2", 2, FLOAT, Same, 24, IfAll),
            Self::Hypot => ("hypot", 2, FLOAT, Same, 24, IfAll),
            Self::LogAddExp => ("logaddexp", 2, FLOAT, Same, 16, Lost),
        };
        Row { name, arity, types, gives, cost, zero }
    }

    /// A name for messages and explanations.
    pub fn name(self) -> String {
        let prime = if let Self::Derivative(_) = self { "'" } else { "" };
        format!("{}{prime}", self.row().name)
    }

    pub fn arity(self) -> usize {
        self.row().arity
    }

    /// Whether the operation exists for operands of this type.
    pub fn takes(self, operand: DType) -> bool {
        let set = match operand.kind() {
            _ if operand != operand.working() => STORED,
            Kind::Bit => BIT,
            Kind::Signed | Kind::Unsigned => INTEGER,
            Kind::Float => FLOAT,
            Kind::Complex => COMPLEX,
            Kind::Object | Kind::Record => STORED,
        };
        if let Self::Cast(to) = self { operand.casts_to(to) } else { self.row().types & set != 0 }
    }

    #[inline]
    pub fn result_type(self, operand: DType) -> DType {
        match self.row().gives {
            Gives::Same => operand,
            Gives::Bits => DType::Bit,
            Gives::Parts => operand.real(),
            Gives::Complexes => operand.promote(DType::SComplex),
            Gives::Only(dtype) => dtype,
        }
    }

    /// The rough cost of one element, in additions.
    #[inline]
    pub fn cost(self, operand: DType) -> usize {
        let is_complex = operand != operand.real();
        match self {
            Self::Math(_) | Self::Pow if is_complex => 200,
            Self::Div | Self::Reciprocal if is_complex => 16,
            Self::Abs if is_complex => 8,
            Self::Div | Self::Mod | Self::FloorDiv | Self::FloorMod if operand.is_integer() => 4,
            _ => self.row().cost,
        }
    }

    pub fn zero(self) -> Zero {
        self.row().zero
    }
}

#[inline(always)]
fn cost_of(function: Function) -> usize {
    match function {
        Function::Relu => 1,
        Function::Sqrt => 3,
        Function::Lgamma => 64,
        _ => 8,
    }
}

#[inline(always)]
fn zero_of(function: Function) -> Zero {
    use Function::*;
    match function {
        Sqrt | Cbrt | Log1p | Expm1 | Sin | Tan | Asin | Atan | Sinh | Tanh | Asinh | Atanh | Erf => {
            Zero::IfAll
        }
        Relu | Softsign | Gelu | GeluTanh | Silu | Selu => Zero::IfAll,
        _ => Zero::Lost,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels;
    use crate::types::{Cell, Scalar};

    fn every_op() -> impl Iterator<Item = Op> {
        use Op::*;
        let plain = [
            Select, SwapBytes, Add, Sub, Mul, Div, Mod, FloorDiv, FloorMod, Pow, Neg, Abs, AbsSquared, Sign,
            Square, Reciprocal, CopySign, Min, Max, MinOrNan, MaxOrNan, AtLeast, AtMost, NanTo, Floor, Ceil,
            Round, Trunc, Rint, Fraction, Mantissa, Exponent, Ldexp, Eq, Ne, Lt, Le, Gt, Ge, NearlyEq, IsNan,
            IsInf, IsPosInf, IsNegInf, IsFinite, SignBit, And, Or, Xor, Not, Shl, Shr, Conj, Im, Real, Imag,
            Arg, Complex, Atan2, Hypot, NextAfter, PopCount, LogAddExp,
        ];
        let functions = Function::ALL.iter().flat_map(|&function| [Math(function), Derivative(function)]);
        plain.into_iter().chain(functions).chain(DType::ALL.map(Cast))
    }

    /// None if there is no such kernel.
    fn computed(op: Op, dtype: DType, [first, second]: [i128; 2]) -> Option<Scalar> {
        let [first, second] = [first, second].map(|int| Cell::new(dtype, Scalar::Int(int)));
        let mut result = Cell::zero(op.result_type(dtype));
        kernels::run(op, dtype, [first.bytes(), second.bytes(), &[0]], result.bytes_mut())
            .then(|| result.value())
    }

    #[test]
    fn the_table_lists_the_kernels_that_there_are() {
        for (op, dtype) in every_op().flat_map(|op| DType::ALL.map(|dtype| (op, dtype))) {
            assert_eq!(op.takes(dtype), computed(op, dtype, [1, 1]).is_some(), "{op:?} of {dtype}");
        }
    }

    #[test]
    fn zeros_are_kept_where_the_table_says_so() {
        for (op, dtype) in every_op().flat_map(|op| DType::ALL.map(|dtype| (op, dtype))) {
            let cases: &[_] = match op.zero() {
                Zero::Lost => &[],
                Zero::IfAll => &[[0, 0]],
                Zero::IfFirst => &[[0, 3]],
                Zero::IfAny => &[[0, 3], [3, 0]],
            };
            for result in cases.iter().filter_map(|&operands| computed(op, dtype, operands)) {
                assert!(!result.is_nonzero(), "{op:?} of {dtype} gives {result}");
            }
        }
    }
}
