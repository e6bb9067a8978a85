//! Conversions between element types.
#![allow(unsafe_code)]

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::Level;
use half::slice::HalfFloatSliceExt;
use half::{bf16, f16};

use super::loops::Io;
use crate::simd;
use crate::types::{Bit, DType, Element, Kind, with_element};

pub fn run(from: DType, to: DType, io: Io) -> bool {
    match (from, to) {
        _ if !from.casts_to(to) => return false,
        (DType::HFloat, DType::SFloat) => {
            widen_halves(simd::level(), cast_slice(io.a), cast_slice_mut(io.out))
        }
        (DType::SFloat, DType::HFloat) => {
            cast_slice_mut::<_, f16>(io.out).convert_from_f32_slice(cast_slice(io.a))
        }
        (DType::BFloat, DType::SFloat) => return io.map(bf16::to_f32),
        (DType::SFloat, DType::BFloat) => return io.map(bf16::from_f32),
        (DType::Bit, _) => return from_real::<u8>(to, io),
        (DType::SComplex, DType::DComplex) => return from_real::<f32>(DType::DFloat, io),
        (DType::DComplex, DType::SComplex) => return from_real::<f64>(DType::SFloat, io),
        _ => return with_element!(from, real T => from_real::<T>(to, io), _ => one_by_one(from, to, io)),
    }
    true
}

#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn widen_halves(level: Level, halves: &[f16], out: &mut [f32]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = level.as_avx2() {
        let ((halves, rest), (out, rest_out)) = (halves.as_chunks(), out.as_chunks_mut());
        widen_vectors(avx2, halves, out);
        if !rest.is_empty() {
            rest.convert_to_f32_slice(rest_out);
        }
        return;
    }
    halves.convert_to_f32_slice(out);
}

// The `half` crate has the same instruction, and makes a call for each use of it.
#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn widen_vectors(_avx2: Avx2, halves: &[[f16; 8]], out: &mut [[f32; 8]]) {
        for (out, &halves) in out.iter_mut().zip(halves) {
            *out = bytemuck::cast(std::arch::x86_64::_mm256_cvtph_ps(bytemuck::cast(halves)));
        }
    }
);

fn from_real<T: Element>(to: DType, io: Io) -> bool {
    // Signed and unsigned results have the same bits.
    match (to.kind(), to.size()) {
        (Kind::Bit, _) => io.map(convert::<T, Bit>),
        (Kind::Signed | Kind::Unsigned, 1) => to_integer::<T, u8>(io),
        (Kind::Signed | Kind::Unsigned, 2) => to_integer::<T, u16>(io),
        (Kind::Signed | Kind::Unsigned, 4) => to_integer::<T, u32>(io),
        (Kind::Signed | Kind::Unsigned, _) => to_integer::<T, u64>(io),
        (Kind::Float, 4) => io.map(convert::<T, f32>),
        (Kind::Float, 8) => io.map(convert::<T, f64>),
        (Kind::Complex, 8) => io.map_each(convert::<T, num_complex::Complex32>),
        (Kind::Complex, _) => io.map_each(convert::<T, num_complex::Complex64>),
        _ => one_by_one(T::DTYPE, to, io),
    }
}

#[inline(always)]
fn convert<T: Element, R: Element>(value: T) -> R {
    R::from_scalar(value.to_scalar())
}

fn to_integer<T: Element, R: Element>(io: Io) -> bool {
    if const { !matches!(T::DTYPE.kind(), Kind::Float) } {
        io.map(convert::<T, R>)
    } else {
        truncate_small::<T, R>(cast_slice(io.a), cast_slice_mut(io.out)) || io.map_each(convert::<T, R>)
    }
}

/// Every instruction set converts floats that fit 32 bits in vectors. Gives false if one did not fit.
#[inline(never)]
fn truncate_small<T: Element, R: Element>(values: &[T], out: &mut [R]) -> bool {
    simd::vectorized(
        #[inline(always)]
        || {
            let mut all_fit = true;
            for (result, &value) in out.iter_mut().zip(values) {
                let value = convert::<T, f64>(value);
                let fits = value.abs() < f64::from(i32::MAX);
                all_fit &= fits;
                // SAFETY: the value is finite and within the range of `i32`.
                *result = convert(unsafe { if fits { value } else { 0.0 }.to_int_unchecked::<i32>() });
            }
            all_fit
        },
    )
}

/// The rare pairs, which involve a half float, share one loop.
fn one_by_one(from: DType, to: DType, io: Io) -> bool {
    for (result, value) in io.out.chunks_exact_mut(to.size()).zip(io.a.chunks_exact(from.size())) {
        crate::types::Scalar::read(from, value).write(to, result);
    }
    true
}
