//! The table of element types, and the rules by which they combine.

use std::fmt;

use half::{bf16, f16};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DType {
    Bit,
    Int8,
    Int16,
    Int32,
    Int64,
    UInt8,
    UInt16,
    UInt32,
    UInt64,
    HFloat,
    BFloat,
    SFloat,
    DFloat,
    SComplex,
    DComplex,
    /// The host's own values. The engine moves them as words and never looks inside.
    RObject,
    /// A structure of this many bytes, whose fields are views of other types.
    Record(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Bit,
    Unsigned,
    Signed,
    Float,
    Complex,
    Object,
    Record,
}

impl DType {
    /// Every type but records.
    pub const ALL: [Self; 16] = [
        Self::Bit,
        Self::Int8,
        Self::Int16,
        Self::Int32,
        Self::Int64,
        Self::UInt8,
        Self::UInt16,
        Self::UInt32,
        Self::UInt64,
        Self::HFloat,
        Self::BFloat,
        Self::SFloat,
        Self::DFloat,
        Self::SComplex,
        Self::DComplex,
        Self::RObject,
    ];

    #[inline]
    const fn row(self) -> (&'static str, Kind, usize) {
        match self {
            Self::Bit => ("Bit", Kind::Bit, 1),
            Self::Int8 => ("Int8", Kind::Signed, 1),
            Self::Int16 => ("Int16", Kind::Signed, 2),
            Self::Int32 => ("Int32", Kind::Signed, 4),
            Self::Int64 => ("Int64", Kind::Signed, 8),
            Self::UInt8 => ("UInt8", Kind::Unsigned, 1),
            Self::UInt16 => ("UInt16", Kind::Unsigned, 2),
            Self::UInt32 => ("UInt32", Kind::Unsigned, 4),
            Self::UInt64 => ("UInt64", Kind::Unsigned, 8),
            Self::HFloat => ("HFloat", Kind::Float, 2),
            Self::BFloat => ("BFloat", Kind::Float, 2),
            Self::SFloat => ("SFloat", Kind::Float, 4),
            Self::DFloat => ("DFloat", Kind::Float, 8),
            Self::SComplex => ("SComplex", Kind::Complex, 8),
            Self::DComplex => ("DComplex", Kind::Complex, 16),
            Self::RObject => ("RObject", Kind::Object, 8),
            Self::Record(bytes) => ("Struct", Kind::Record, bytes as usize),
        }
    }

    pub const fn name(self) -> &'static str {
        self.row().0
    }

    #[inline]
    pub const fn kind(self) -> Kind {
        self.row().1
    }

    /// The bytes that one element takes in memory.
    #[inline]
    pub const fn size(self) -> usize {
        self.row().2
    }

    #[inline]
    pub fn is_integer(self) -> bool {
        matches!(self.kind(), Kind::Signed | Kind::Unsigned)
    }

    /// Whether the type is a float or a complex float, and so can hold NaN.
    #[inline]
    pub fn is_inexact(self) -> bool {
        matches!(self.kind(), Kind::Float | Kind::Complex)
    }

    /// The type of each part of a complex number; any other type is its own.
    #[inline]
    pub fn real(self) -> Self {
        match self {
            Self::SComplex => Self::SFloat,
            Self::DComplex => Self::DFloat,
            other => other,
        }
    }

    /// The type in which arithmetic is done: single precision for half floats, and otherwise the same.
    #[inline]
    pub fn working(self) -> Self {
        if matches!(self, Self::HFloat | Self::BFloat) { Self::SFloat } else { self }
    }

    /// The type of arithmetic among arrays of this one: bits count as `Int64`.
    #[inline]
    pub fn for_arithmetic(self) -> Self {
        if self == Self::Bit { Self::Int64 } else { self }
    }

    /// The largest type of the same kind.
    pub fn widest(self) -> Self {
        match self.kind() {
            Kind::Signed => Self::Int64,
            Kind::Unsigned => Self::UInt64,
            Kind::Float => Self::DFloat,
            Kind::Complex => Self::DComplex,
            Kind::Bit | Kind::Object | Kind::Record => self,
        }
    }

    /// The smallest and largest value of an integer type or of `Bit`.
    #[inline]
    pub fn integer_range(self) -> Option<(i128, i128)> {
        let bits = 8 * self.size();
        match self.kind() {
            Kind::Bit => Some((0, 1)),
            Kind::Unsigned => Some((0, (1 << bits) - 1)),
            Kind::Signed => Some((-(1 << (bits - 1)), (1 << (bits - 1)) - 1)),
            _ => None,
        }
    }

    /// The least positive normal value, the greatest value and the epsilon of a float, or of its parts.
    pub fn float_limits(self) -> Option<[f64; 3]> {
        match self.real() {
            Self::HFloat => Some([f16::MIN_POSITIVE, f16::MAX, f16::EPSILON].map(f64::from)),
            Self::BFloat => Some([bf16::MIN_POSITIVE, bf16::MAX, bf16::EPSILON].map(f64::from)),
            Self::SFloat => Some([f32::MIN_POSITIVE, f32::MAX, f32::EPSILON].map(f64::from)),
            Self::DFloat => Some([f64::MIN_POSITIVE, f64::MAX, f64::EPSILON]),
            _ => None,
        }
    }

    /// The type of positions among `len` elements.
    pub fn for_positions(len: usize) -> Self {
        if len <= 1 << 31 { Self::Int32 } else { Self::Int64 }
    }

    /// The type of a result that mixes the two, by Numo's rules: the higher kind wins, at the larger
    /// size among integers and at the larger precision among floats.
    #[inline]
    pub fn promote(self, other: Self) -> Self {
        if self == other {
            return self;
        }
        let (low, high) = if self.kind() <= other.kind() { (self, other) } else { (other, self) };
        match (low.kind(), high.kind()) {
            (Kind::Float, Kind::Float) if low.size() == high.size() => Self::SFloat,
            (Kind::Float, Kind::Complex) if low == Self::DFloat => Self::DComplex,
            // `Int8` alone makes room for every value of a larger unsigned type.
            (Kind::Unsigned, Kind::Signed) if high == Self::Int8 && low != Self::UInt8 => {
                Self::signed_of_size(2 * low.size())
            }
            (Kind::Unsigned, Kind::Signed) => Self::signed_of_size(low.size().max(high.size())),
            (a, b) if a == b && low.size() > high.size() => low,
            _ => high,
        }
    }

    /// Whether arrays of this type convert to `other`. Only complex numbers refuse to lose a part.
    pub fn casts_to(self, other: Self) -> bool {
        match (self.kind(), other.kind()) {
            (Kind::Object | Kind::Record, _) | (_, Kind::Object | Kind::Record) => self == other,
            (from, to) => from != Kind::Complex || to == Kind::Complex,
        }
    }

    pub fn signed_of_size(bytes: usize) -> Self {
        match bytes {
            1 => Self::Int8,
            2 => Self::Int16,
            4 => Self::Int32,
            _ => Self::Int64,
        }
    }
}

impl fmt::Display for DType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
