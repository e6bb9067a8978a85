//! The vector of each real type, for kernels that the compiler cannot vectorise well by itself.

use fearless_simd::{Simd, SimdBase};

use crate::types::Element;

/// A real type that vectors hold.
pub trait Lane: Element + PartialOrd {
    type Vector<S: Simd>: SimdBase<S, Element = Self>;
}

macro_rules! lanes {
    ($($lane:ty => $vector:ident),*) => {$(
        impl Lane for $lane {
            type Vector<S: Simd> = S::$vector;
        }
    )*};
}

lanes!(i8 => i8s, i16 => i16s, i32 => i32s, i64 => i64s, f32 => f32s);
lanes!(u8 => u8s, u16 => u16s, u32 => u32s, u64 => u64s, f64 => f64s);
