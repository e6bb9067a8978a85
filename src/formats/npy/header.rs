//! Everything in a `.npy` file before the elements: magic, version, length and dictionary.

use std::io::Read;

use super::{descr, literal, read_exactly};
use crate::error::Result;
use crate::formats::refuse;
use crate::types::DType;

const MAGIC: &[u8] = b"\x93NUMPY";

/// The elements start at a multiple of this, so that a mapped file is aligned for any type.
const ALIGNMENT: usize = 64;

/// Only structured types, which are refused anyway, have headers of more than a few hundred bytes.
const MAX_DICTIONARY: usize = 1 << 20;

/// What a file says of its array. `data_size` is known not to have overflowed.
#[derive(Clone, Debug, PartialEq)]
pub struct Header {
    pub dtype: DType,
    pub shape: Vec<usize>,
    pub fortran_order: bool,
    /// Whether the file's byte order is this machine's, as mapping it requires.
    pub native_endian: bool,
    /// Bytes before the first element. Old or foreign writers may leave it unaligned.
    pub data_offset: usize,
    /// Bytes of elements.
    pub data_size: usize,
}

/// What a file is expected to hold.
#[derive(Clone, Copy)]
pub(in crate::formats) enum Holding {
    Numbers,
    /// They are read as the codes of their characters, along one more axis.
    Strings,
}

impl Header {
    /// Reads a header of version 1, 2 or 3 and leaves `reader` at the first element.
    pub fn read(reader: &mut dyn Read) -> Result<Self> {
        Self::read_holding(reader, Holding::Numbers)
    }

    pub(in crate::formats) fn read_holding(reader: &mut dyn Read, holding: Holding) -> Result<Self> {
        let mut read_part = |part: &mut [u8]| {
            read_exactly(reader, part, || "the .npy file is empty or ends within its header".to_owned())
        };
        let mut start = [0; MAGIC.len() + 2];
        read_part(&mut start)?;
        let length_bytes = match start.strip_prefix(MAGIC) {
            Some([1, 0]) => 2,
            Some([2 | 3, 0]) => 4,
            Some([major, minor]) => return refuse(format!(".npy version {major}.{minor} is not supported")),
            _ if start.starts_with(b"PK") => return refuse("this is a zip archive; read it with load_npz"),
            _ => return refuse("not a .npy file: it does not start with \\x93NUMPY"),
        };

        let mut length = [0; 4];
        read_part(&mut length[..length_bytes])?;
        let length = u32::from_le_bytes(length) as usize;
        if length > MAX_DICTIONARY {
            return refuse(format!("the .npy header claims {length} bytes; the limit is {MAX_DICTIONARY}"));
        }
        let mut dictionary = vec![0; length];
        read_part(&mut dictionary)?;

        // Versions 2 and 3 differ only in how field names are encoded; every accepted header is ASCII.
        let dictionary = String::from_utf8_lossy(&dictionary);
        let literal::Fields { descr, fortran_order, mut shape } = literal::parse(&dictionary)?;
        let (dtype, native_endian) = match holding {
            Holding::Numbers => descr::parse(descr)?,
            Holding::Strings => {
                let (dtype, native_endian, characters) = descr::parse_string(descr)?;
                shape.push(characters);
                (dtype, native_endian)
            }
        };
        let Some(data_size) = data_size(dtype, &shape) else {
            return refuse("the .npy header declares a shape too large to address");
        };
        let data_offset = start.len() + length_bytes + length;
        Ok(Self { dtype, shape, fortran_order, native_endian, data_offset, data_size })
    }

    /// The header of a row-major array in this machine's byte order, for a caller that writes the
    /// elements piece by piece. It has version 1, which every reader knows.
    pub fn encode(dtype: DType, shape: &[usize]) -> Result<Vec<u8>> {
        Self::encode_described(&descr::format(dtype)?, shape)
    }

    /// The header of one string of `len` bytes.
    pub(in crate::formats) fn encode_string(len: usize) -> Result<Vec<u8>> {
        Self::encode_described(&format!("|S{len}"), &[])
    }

    fn encode_described(descr: &str, shape: &[usize]) -> Result<Vec<u8>> {
        let lengths = shape.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
        let comma = if shape.len() == 1 { "," } else { "" };
        let dictionary =
            format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({lengths}{comma}), }}");

        let prefix = MAGIC.len() + 4;
        let total = (prefix + dictionary.len() + 1).next_multiple_of(ALIGNMENT);
        let Ok(length) = u16::try_from(total - prefix) else {
            return refuse(format!("{} dimensions are too many for a .npy file", shape.len()));
        };
        let mut bytes = [MAGIC, &[1, 0], &length.to_le_bytes(), dictionary.as_bytes()].concat();
        bytes.resize(total - 1, b' ');
        bytes.push(b'\n');
        Ok(bytes)
    }

    /// Bytes of header and elements together.
    pub fn file_size(&self) -> u64 {
        self.data_offset as u64 + self.data_size as u64
    }

    /// Checks that a file of `length` bytes holds all that this header declares.
    pub fn check_file_size(&self, length: u64) -> Result<()> {
        if length >= self.file_size() {
            return Ok(());
        }
        let present = length.saturating_sub(self.data_offset as u64);
        refuse(format!("the .npy header declares {} bytes of data, but {present} follow it", self.data_size))
    }
}

/// The bytes that an array takes, unless they overflow. An empty axis does not excuse the others,
/// whose product still appears in strides.
pub fn data_size(dtype: DType, shape: &[usize]) -> Option<usize> {
    let span = shape.iter().try_fold(dtype.size(), |bytes, &length| bytes.checked_mul(length.max(1)))?;
    isize::try_from(span).ok()?;
    Some(if shape.contains(&0) { 0 } else { span })
}
