//! NumPy's type strings, such as `<f8`: a byte order, and a kind and a size in bytes or another name.

use crate::error::Result;
use crate::formats::{excerpt, refuse};
use crate::types::DType;

/// Each type's code as NumPy writes it, and the other spellings that NumPy reads on a 64-bit Unix.
const SHARED_TYPES: [(DType, &str, &[&str]); 14] = [
    (DType::Bit, "b1", &["?", "bool", "bool_"]),
    (DType::Int8, "i1", &["b", "int8", "byte"]),
    (DType::Int16, "i2", &["h", "int16", "short"]),
    (DType::Int32, "i4", &["i", "int32", "intc"]),
    (DType::Int64, "i8", &["l", "q", "n", "p", "int64", "int", "int_", "intp", "long", "longlong"]),
    (DType::UInt8, "u1", &["B", "uint8", "ubyte"]),
    (DType::UInt16, "u2", &["H", "uint16", "ushort"]),
    (DType::UInt32, "u4", &["I", "uint32", "uintc"]),
    (DType::UInt64, "u8", &["L", "Q", "N", "P", "uint64", "uint", "uintp", "ulong", "ulonglong"]),
    (DType::HFloat, "f2", &["e", "float16", "half"]),
    (DType::SFloat, "f4", &["f", "float32", "single"]),
    (DType::DFloat, "f8", &["d", "float64", "float", "double"]),
    (DType::SComplex, "c8", &["F", "complex64", "csingle"]),
    (DType::DComplex, "c16", &["D", "complex128", "complex", "cdouble"]),
];

const NATIVE_ORDER: char = if cfg!(target_endian = "little") { '<' } else { '>' };
const FOREIGN_ORDER: char = if cfg!(target_endian = "little") { '>' } else { '<' };

/// The type that `descr` names, and whether its bytes are in this machine's order.
pub(super) fn parse(descr: &str) -> Result<(DType, bool)> {
    let code = descr.strip_prefix(['<', '>', '|', '=']).unwrap_or(descr);
    if let Some(&(dtype, ..)) =
        SHARED_TYPES.iter().find(|(_, usual, others)| *usual == code || others.contains(&code))
    {
        return Ok((dtype, dtype.size() == 1 || !descr.starts_with(FOREIGN_ORDER)));
    }
    let holding = match code.chars().next() {
        Some('O') => "pickled Python objects",
        Some('S' | 'U' | 'a') => "strings",
        Some('M' | 'm') => "dates or durations",
        Some('V') => "raw records",
        _ => "an unsupported type",
    };
    refuse(format!("the .npy file holds {holding} ({}); only numbers and booleans are read", excerpt(descr)))
}

/// The type of each character of a string such as `|S3` or `<U3`, as [`parse`] gives it, and their number.
pub(super) fn parse_string(descr: &str) -> Result<(DType, bool, usize)> {
    let code = descr.strip_prefix(['<', '>', '|', '=']).unwrap_or(descr);
    match code.split_at_checked(1).map(|(kind, len)| (kind, len.parse())) {
        Some(("S", Ok(len))) => Ok((DType::UInt8, true, len)),
        Some(("U", Ok(len))) => Ok((DType::UInt32, !descr.starts_with(FOREIGN_ORDER), len)),
        _ => refuse(format!("the .npy file holds {} in place of a string", excerpt(descr))),
    }
}

pub(super) fn format(dtype: DType) -> Result<String> {
    let order = if dtype.size() == 1 { '|' } else { NATIVE_ORDER };
    match SHARED_TYPES.iter().find(|(shared, ..)| *shared == dtype) {
        Some((_, code, _)) => Ok(format!("{order}{code}")),
        None => refuse(format!("NumPy has no type for {}; cast it first, to SFloat or DFloat", dtype.name())),
    }
}
