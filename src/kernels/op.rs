//! The element-wise operations.

use crate::math::Function;
use crate::types::DType;

/// All operands of an operation have one type, except where noted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Cast(DType),
    /// The first operand where the third, a `Bit`, is set, and the second elsewhere.
    Select,
    SwapBytes,

    Add,
    Sub,
    Mul,
    Div,
    Mod,
    FloorDiv,
    FloorMod,
    Pow,
    Neg,
    Abs,
    /// The square of the absolute value.
    AbsSquared,
    Sign,
    Square,
    Reciprocal,
    CopySign,

    /// The smaller operand, or the one that is not NaN.
    Min,
    Max,
    /// The smaller operand, or NaN if either is.
    MinOrNan,
    MaxOrNan,
    /// The first operand, raised to the second if it is below it.
    AtLeast,
    AtMost,
    /// The first operand, or the second where the first is NaN.
    NanTo,

    Floor,
    Ceil,
    Round,
    Trunc,
    Rint,
    /// What `Trunc` cuts off.
    Fraction,
    Mantissa,
    Exponent,
    Ldexp,

    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    NearlyEq,
    IsNan,
    IsInf,
    IsPosInf,
    IsNegInf,
    IsFinite,
    SignBit,

    And,
    Or,
    Xor,
    Not,
    Shl,
    Shr,

    Conj,
    /// Multiplies by the imaginary unit.
    Im,
    Real,
    Imag,
    Arg,
    /// A complex number from two real operands.
    Complex,

    Math(Function),
    Derivative(Function),
    Atan2,
    Hypot,
}

impl Op {
    #[inline]
    pub fn result_type(self, operand: DType) -> DType {
        match self {
            Self::Cast(to) => to,
            Self::NearlyEq | Self::SignBit => DType::Bit,
            Self::IsNan | Self::IsInf | Self::IsPosInf | Self::IsNegInf | Self::IsFinite => DType::Bit,
            Self::Abs | Self::AbsSquared | Self::Real | Self::Imag | Self::Arg => operand.real(),
            Self::Exponent => DType::Int32,
            Self::Complex => operand.promote(DType::SComplex),
            _ if self.is_comparison() => DType::Bit,
            _ => operand,
        }
    }

    #[inline]
    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge)
    }

    /// The comparison that gives the same answer with its operands exchanged.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Lt => Self::Gt,
            Self::Le => Self::Ge,
            Self::Gt => Self::Lt,
            Self::Ge => Self::Le,
            other => other,
        }
    }

    /// The rough cost of one element, in additions.
    #[inline]
    pub fn cost(self, operand: DType) -> usize {
        let is_complex = operand != operand.real();
        match self {
            Self::Math(_) | Self::Pow if is_complex => 200,
            Self::Math(Function::Relu) => 1,
            Self::Math(Function::Sqrt) => 3,
            Self::Math(_) | Self::Derivative(_) => 8,
            Self::Pow | Self::Atan2 | Self::Hypot | Self::Arg | Self::Ldexp => 24,
            Self::Div | Self::Mod | Self::FloorDiv | Self::FloorMod
                if operand.is_integer() && operand.size() <= 4 =>
            {
                4
            }
            Self::Mod | Self::FloorDiv | Self::FloorMod | Self::Mantissa | Self::Exponent => 16,
            Self::Div | Self::Reciprocal | Self::Abs if is_complex => 16,
            Self::Div if operand.is_integer() => 12,
            Self::Div | Self::Reciprocal => 2,
            _ => 1,
        }
    }

    /// A name for messages and explanations.
    pub fn name(self) -> String {
        match self {
            Self::Cast(to) => to.name().to_owned(),
            Self::Math(function) => function.name().to_owned(),
            Self::Derivative(function) => format!("{}'", function.name()),
            other => format!("{other:?}").to_lowercase(),
        }
    }
}
