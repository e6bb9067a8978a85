//! Every sortable type maps, without loss, to a signed integer of its width that orders the same way.
//! The kernels therefore exist once per width and never meet a NaN.

use bytemuck::{Pod, cast, cast_slice_mut};
use fearless_simd::{Simd, SimdBase, SimdElement};

use crate::simd;

/// A signed integer that the kernels sort.
pub trait Key: SimdElement + Ord + Pod + Send + Sync + Into<i64> {
    const MIN: Self;
    const MAX: Self;
    type Vector<S: Simd>: SimdBase<S, Element = Self>;

    /// The low bits of `wide`.
    fn narrow(wide: i64) -> Self;
}

/// A real number type.
pub trait Sortable: Pod + Send + Sync {
    type Key: Key;

    /// NaNs, whatever their sign, have the highest keys, and -0.0 comes just before 0.0.
    fn to_key(self) -> Self::Key;

    fn from_key(key: Self::Key) -> Self;

    /// Like `to_key`, except that the two zeros tie, and so do all NaNs.
    fn to_tying_key(self) -> Self::Key {
        self.to_key()
    }

    fn is_nan(self) -> bool {
        false
    }
}

macro_rules! integers {
    ($signed:ty, $unsigned:ty, $vector:ident) => {
        impl Key for $signed {
            const MIN: Self = Self::MIN;
            const MAX: Self = Self::MAX;
            type Vector<S: Simd> = S::$vector;

            fn narrow(wide: i64) -> Self {
                wide as Self
            }
        }

        impl Sortable for $signed {
            type Key = Self;

            fn to_key(self) -> Self {
                self
            }

            fn from_key(key: Self) -> Self {
                key
            }
        }

        impl Sortable for $unsigned {
            type Key = $signed;

            fn to_key(self) -> $signed {
                self as $signed ^ <$signed>::MIN
            }

            fn from_key(key: $signed) -> Self {
                (key ^ <$signed>::MIN) as Self
            }
        }
    };
}

integers!(i8, u8, i8s);
integers!(i16, u16, i16s);
integers!(i32, u32, i32s);
integers!(i64, u64, i64s);

// Inverting the magnitude of negative floats puts all bit patterns in order, with the negative NaNs
// first. Subtracting their number, which is the mantissa's mask, wraps them round to the end.
macro_rules! floats {
    ($float:ty, $key:ty) => {
        impl Sortable for $float {
            type Key = $key;

            fn to_key(self) -> $key {
                let bits: $key = cast(self);
                let ordered = if bits < 0 { bits ^ <$key>::MAX } else { bits };
                ordered.wrapping_sub((1 << (Self::MANTISSA_DIGITS - 1)) - 1)
            }

            fn from_key(key: $key) -> Self {
                let ordered = key.wrapping_add((1 << (Self::MANTISSA_DIGITS - 1)) - 1);
                cast(if ordered < 0 { ordered ^ <$key>::MAX } else { ordered })
            }

            fn to_tying_key(self) -> $key {
                // Adding 0.0 turns -0.0 into 0.0 and changes nothing else.
                if self.is_nan() { <$key>::MAX } else { (self + 0.0).to_key() }
            }

            fn is_nan(self) -> bool {
                self.is_nan()
            }
        }
    };
}

floats!(f32, i32);
floats!(f64, i64);

/// Converts between the bits of values and their keys, in place. Code that takes a codec is compiled
/// once for each width, not once for each type.
#[derive(Clone, Copy)]
pub struct Codec<K> {
    /// Also counts the NaNs.
    pub encode: fn(&mut [K]) -> usize,
    pub decode: fn(&mut [K]),
    pub is_nan: fn(K) -> bool,
}

pub fn codec<T: Sortable>() -> Codec<T::Key> {
    Codec { encode: encode::<T>, decode: decode::<T>, is_nan: |key| T::from_key(key).is_nan() }
}

fn encode<T: Sortable>(values: &mut [T::Key]) -> usize {
    simd::vectorized(
        #[inline(always)]
        || {
            let mut nans = 0;
            for slot in values {
                let value: T = cast(*slot);
                nans += usize::from(value.is_nan());
                *slot = value.to_key();
            }
            nans
        },
    )
}

fn decode<T: Sortable>(keys: &mut [T::Key]) {
    simd::vectorized(
        #[inline(always)]
        || {
            for slot in cast_slice_mut::<_, T>(keys) {
                *slot = T::from_key(cast(*slot));
            }
        },
    );
}
