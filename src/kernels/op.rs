//! The element-wise operations.

use crate::math::Function;
use crate::types::DType;

/// All operands of an operation have one type, except where noted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    /// The float beside the first operand, on the side of the second.
    NextAfter,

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
    /// The number of ones in the absolute value.
    PopCount,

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
    LogAddExp,
}

impl Op {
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
}
