//! The Rust type behind each [`DType`](super::DType).

use bytemuck::{Pod, Zeroable};
use half::{bf16, f16};
use num_complex::{Complex32, Complex64};

use super::{DType, Scalar};

/// A number that an array can hold.
pub trait Element: Pod + Send + Sync {
    const DTYPE: DType;

    /// Converts as a cast does: integers wrap, floats round, and an imaginary part is dropped.
    fn from_scalar(value: Scalar) -> Self;

    fn to_scalar(self) -> Scalar;
}

/// One byte, 0 or 1. It is not a `bool`, so that no bit pattern is invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Bit(pub u8);

/// An element's bits, for code that only moves them.
pub trait Word: Pod + Send + Sync {}

impl<T: Pod + Send + Sync> Word for T {}

macro_rules! elements {
    ($($rust:ty => $dtype:ident, $from_scalar:expr, $to_scalar:expr;)*) => {$(
        impl Element for $rust {
            const DTYPE: DType = DType::$dtype;

            #[inline(always)]
            fn from_scalar(value: Scalar) -> Self {
                let convert: fn(Scalar) -> Self = $from_scalar;
                convert(value)
            }

            #[inline(always)]
            fn to_scalar(self) -> Scalar {
                let convert: fn(Self) -> Scalar = $to_scalar;
                convert(self)
            }
        }
    )*};
}

elements! {
    Bit => Bit, |x| Bit(u8::from(x.is_nonzero())), |x| Scalar::Int(x.0.into());
    i8 => Int8, |x| x.wrapped() as i8, |x| Scalar::Int(x.into());
    i16 => Int16, |x| x.wrapped() as i16, |x| Scalar::Int(x.into());
    i32 => Int32, |x| x.wrapped() as i32, |x| Scalar::Int(x.into());
    i64 => Int64, |x| x.wrapped() as i64, |x| Scalar::Int(x.into());
    u8 => UInt8, |x| x.wrapped() as u8, |x| Scalar::Int(x.into());
    u16 => UInt16, |x| x.wrapped() as u16, |x| Scalar::Int(x.into());
    u32 => UInt32, |x| x.wrapped() as u32, |x| Scalar::Int(x.into());
    u64 => UInt64, |x| x.wrapped(), |x| Scalar::Int(x.into());
    f16 => HFloat, |x| f16::from_f32(x.to_odd_f32()), |x| Scalar::Float(x.to_f64());
    bf16 => BFloat, |x| bf16::from_f32(x.to_odd_f32()), |x| Scalar::Float(x.to_f32().into());
    f32 => SFloat, |x| x.to_f32(), |x| Scalar::Float(x.into());
    f64 => DFloat, |x| x.to_f64(), Scalar::Float;
    Complex32 => SComplex,
        |x| Complex32::new(x.to_f32(), x.to_complex().im as f32),
        |x| Scalar::Complex(Complex64::new(x.re.into(), x.im.into()));
    Complex64 => DComplex, |x| x.to_complex(), Scalar::Complex;
}

/// Evaluates `$body` with `$T` as the [`Element`] of a numeric type, and `$other` for any other type.
macro_rules! with_element {
    ($dtype:expr, $T:ident => $body:expr, _ => $other:expr) => {
        $crate::types::with_element!(@arms $dtype, $T, $body, $other,
            Bit: $crate::types::Bit, Int8: i8, Int16: i16, Int32: i32, Int64: i64,
            UInt8: u8, UInt16: u16, UInt32: u32, UInt64: u64,
            HFloat: half::f16, BFloat: half::bf16, SFloat: f32, DFloat: f64,
            SComplex: num_complex::Complex32, DComplex: num_complex::Complex64)
    };
    // Only the ordered types that arithmetic is done in: integers, `f32` and `f64`.
    ($dtype:expr, real $T:ident => $body:expr, _ => $other:expr) => {
        $crate::types::with_element!(@arms $dtype, $T, $body, $other,
            Int8: i8, Int16: i16, Int32: i32, Int64: i64, UInt8: u8, UInt16: u16, UInt32: u32, UInt64: u64,
            SFloat: f32, DFloat: f64)
    };
    ($dtype:expr, integer $T:ident => $body:expr, _ => $other:expr) => {
        $crate::types::with_element!(@arms $dtype, $T, $body, $other,
            Int8: i8, Int16: i16, Int32: i32, Int64: i64, UInt8: u8, UInt16: u16, UInt32: u32, UInt64: u64)
    };
    (@arms $dtype:expr, $T:ident, $body:expr, $other:expr, $($name:ident: $rust:ty),*) => {
        match $dtype {
            $($crate::types::DType::$name => {
                type $T = $rust;
                $body
            })*
            _ => $other,
        }
    };
}

/// Evaluates `$body` with `$T` as the [`Word`] of an element size: 1, 2, 4, 8 or 16 bytes.
macro_rules! with_word {
    ($size:expr, $T:ident => $body:expr) => {
        $crate::types::with_word!(@arms $size, $T, $body, 1: u8, 2: u16, 4: u32, 8: u64, 16: [u64; 2])
    };
    (@arms $size:expr, $T:ident, $body:expr, $($bytes:literal: $rust:ty),*) => {
        match $size {
            $($bytes => {
                type $T = $rust;
                $body
            })*
            other => unreachable!("no element has {other} bytes"),
        }
    };
}

pub(crate) use {with_element, with_word};
