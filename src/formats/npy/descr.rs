//! NumPy's type strings, such as `<f8`: a byte order, a kind and a size in bytes.

use crate::error::Result;
use crate::formats::{excerpt, refuse};
use crate::types::DType;

const SHARED_TYPES: [(&str, DType); 14] = [
    ("b1", DType::Bit),
    ("i1", DType::Int8),
    ("i2", DType::Int16),
    ("i4", DType::Int32),
    ("i8", DType::Int64),
    ("u1", DType::UInt8),
    ("u2", DType::UInt16),
    ("u4", DType::UInt32),
    ("u8", DType::UInt64),
    ("f2", DType::HFloat),
    ("f4", DType::SFloat),
    ("f8", DType::DFloat),
    ("c8", DType::SComplex),
    ("c16", DType::DComplex),
];

const NATIVE_ORDER: char = if cfg!(target_endian = "little") { '<' } else { '>' };
const FOREIGN_ORDER: char = if cfg!(target_endian = "little") { '>' } else { '<' };

/// The type that `descr` names, and whether its bytes are in this machine's order.
pub(super) fn parse(descr: &str) -> Result<(DType, bool)> {
    let code = descr.strip_prefix(['<', '>', '|', '=']).unwrap_or(descr);
    if let Some(&(_, dtype)) = SHARED_TYPES.iter().find(|(shared, _)| *shared == code) {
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

pub(super) fn format(dtype: DType) -> Result<String> {
    let order = if dtype.size() == 1 { '|' } else { NATIVE_ORDER };
    match SHARED_TYPES.iter().find(|(_, shared)| *shared == dtype) {
        Some((code, _)) => Ok(format!("{order}{code}")),
        None => refuse(format!("NumPy has no type for {}; cast it first, to SFloat or DFloat", dtype.name())),
    }
}
