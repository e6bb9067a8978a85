//! Hugging Face's safetensors: the length of a header in JSON, that header, and the little-endian bytes of each tensor.

use std::collections::BTreeMap;
use std::io::{Read, SeekFrom};
use std::ops::Range;

use serde_json::{Map, Value, json};

use super::npy::{self, Contents};
use super::npz::ReadSeek;
use super::{excerpt, excerpts, refuse};
use crate::error::{Error, Result};
use crate::layout::MAX_DIMENSIONS;
use crate::types::DType;

const TYPES: [(DType, &str); 14] = [
    (DType::Bit, "BOOL"),
    (DType::Int8, "I8"),
    (DType::Int16, "I16"),
    (DType::Int32, "I32"),
    (DType::Int64, "I64"),
    (DType::UInt8, "U8"),
    (DType::UInt16, "U16"),
    (DType::UInt32, "U32"),
    (DType::UInt64, "U64"),
    (DType::HFloat, "F16"),
    (DType::BFloat, "BF16"),
    (DType::SFloat, "F32"),
    (DType::DFloat, "F64"),
    (DType::SComplex, "C64"),
];

const METADATA: &str = "__metadata__";

/// The header's length takes a word, and the tensors start at a multiple of one.
const WORD: usize = size_of::<u64>();

/// This describes some 100,000 tensors. Parsing takes many times as much memory, and cannot be interrupted.
const LONGEST_HEADER: usize = 16 << 20;

pub struct Header {
    pub metadata: Vec<(String, String)>,
    /// In the order of their bytes, which fill the rest of the file.
    entries: Vec<Entry>,
}

/// A tensor whose type need not be one of ours.
struct Entry {
    name: String,
    type_name: String,
    shape: Vec<usize>,
    bytes: Range<usize>,
}

/// Its bytes lie within the file, and are as many as its type and shape need.
pub struct Tensor {
    pub name: String,
    pub dtype: DType,
    pub shape: Vec<usize>,
    pub bytes: Range<usize>,
}

impl Header {
    pub fn read(file: &mut dyn ReadSeek) -> Result<Self> {
        let file_len = file.seek(SeekFrom::End(0))? as usize;
        file.rewind()?;
        let text = read_text(file, file_len)?;
        let mut fields: Map<String, Value> = serde_json::from_slice(&text)
            .map_err(|error| Error::Format(format!("the safetensors header is no JSON object: {error}")))?;
        let metadata: Option<BTreeMap<_, _>> =
            serde_json::from_value(fields.remove(METADATA).unwrap_or_default())
                .map_err(|_| Error::Format("the safetensors metadata must map strings to strings".into()))?;

        let start = WORD + text.len();
        let entries = fields.into_iter().map(|(name, fields)| Entry::parse(name, &fields, start));
        let mut entries = entries.collect::<Result<Vec<_>>>()?;
        entries.sort_by_key(|entry| (entry.bytes.start, entry.bytes.end));
        check_coverage(&entries, start..file_len)?;
        Ok(Self { metadata: metadata.into_iter().flatten().collect(), entries })
    }

    /// All the tensors, or `only` those named. The others may have any type.
    pub fn tensors(&self, only: Option<&[String]>) -> Result<Vec<Tensor>> {
        let Some(names) = only else { return self.entries.iter().map(Entry::checked).collect() };
        let named = |name: &String| match self.entries.iter().find(|entry| entry.name == *name) {
            Some(entry) => entry.checked(),
            None => {
                let known = excerpts(self.entries.iter().map(|entry| &entry.name));
                refuse(format!("only: has {}, which is not among {known}", excerpt(name)))
            }
        };
        names.iter().map(named).collect()
    }
}

fn read_text(file: &mut dyn Read, file_len: usize) -> Result<Vec<u8>> {
    let Some(room) = file_len.checked_sub(WORD) else {
        return refuse("not a safetensors file: it ends before the length of its header");
    };
    let mut word = [0; WORD];
    file.read_exact(&mut word)?;
    match u64::from_le_bytes(word) as usize {
        len if len > room => {
            refuse(format!("not a whole safetensors file: its header claims {len} bytes, and {room} follow"))
        }
        len if len > LONGEST_HEADER => {
            refuse(format!("the safetensors header has {len} bytes; the limit is {LONGEST_HEADER}"))
        }
        len => {
            let mut text = vec![0; len];
            file.read_exact(&mut text)?;
            Ok(text)
        }
    }
}

/// Gaps and overlaps are forbidden, so that a file can neither hide data nor claim more than it holds.
fn check_coverage(entries: &[Entry], data: Range<usize>) -> Result<()> {
    let mut end = data.start;
    for entry in entries {
        if entry.bytes.start != end {
            return refuse(format!(
                "the tensor {} does not start where the last one ends",
                excerpt(&entry.name)
            ));
        }
        end = entry.bytes.end;
    }
    if end == data.end {
        return Ok(());
    }
    let (declared, present) = (end - data.start, data.len());
    refuse(format!("the safetensors header declares {declared} bytes of data, but {present} follow it"))
}

impl Entry {
    fn parse(name: String, fields: &Value, data_start: usize) -> Result<Self> {
        let counts = |key: &str| -> Option<Vec<usize>> {
            fields[key].as_array()?.iter().map(|count| count.as_u64()?.try_into().ok()).collect()
        };
        let bytes = counts("data_offsets").and_then(|offsets| match offsets[..] {
            [start, end] if start <= end => {
                Some(data_start.checked_add(start)?..data_start.checked_add(end)?)
            }
            _ => None,
        });
        match (fields["dtype"].as_str(), counts("shape"), bytes) {
            (Some(type_name), Some(shape), Some(bytes)) => {
                Ok(Self { name, type_name: type_name.into(), shape, bytes })
            }
            _ => refuse(format!("the tensor {} lacks a valid dtype, shape or data_offsets", excerpt(&name))),
        }
    }

    fn checked(&self) -> Result<Tensor> {
        let Self { name, type_name, shape, bytes } = self;
        let complain = |fault: String| refuse(format!("the tensor {} {fault}", excerpt(name)));
        let Some(&(dtype, _)) = TYPES.iter().find(|(_, known)| known == type_name) else {
            return complain(format!(
                "has the type {}, which Rumo lacks; only: leaves it out",
                excerpt(type_name)
            ));
        };
        if shape.len() > MAX_DIMENSIONS {
            return complain(format!("has more than {MAX_DIMENSIONS} axes"));
        }
        if npy::data_size(dtype, shape) != Some(bytes.len()) {
            return complain(format!("has {} bytes, which do not fill the shape {shape:?}", bytes.len()));
        }
        Ok(Tensor { name: name.clone(), dtype, shape: shape.clone(), bytes: bytes.clone() })
    }
}

impl Tensor {
    pub fn read(&self, mut file: &mut dyn ReadSeek) -> Result<Contents> {
        file.seek(SeekFrom::Start(self.bytes.start as u64))?;
        let header = npy::Header {
            dtype: self.dtype,
            shape: self.shape.clone(),
            fortran_order: false,
            native_endian: cfg!(target_endian = "little"),
            data_offset: 0,
            data_size: self.bytes.len(),
        };
        npy::read_data(&mut file, header, Some(self.bytes.len() as u64))
    }
}

/// What comes before the bytes of these tensors. With the widest types first, each is aligned.
pub fn encode_header(tensors: &[(&str, DType, &[usize])], metadata: &[(String, String)]) -> Result<Vec<u8>> {
    let mut fields = Map::new();
    if !metadata.is_empty() {
        fields.insert(METADATA.into(), metadata.iter().cloned().collect());
    }
    let mut end = 0usize;
    for &(name, dtype, shape) in tensors {
        let Some((_, type_name)) = TYPES.iter().find(|(known, _)| *known == dtype) else {
            return refuse(format!("safetensors has no type for {dtype}"));
        };
        let start = end;
        end = npy::data_size(dtype, shape)
            .and_then(|size| start.checked_add(size))
            .ok_or_else(|| Error::Format(format!("the shape {shape:?} is too large for a file")))?;
        let entry = json!({ "dtype": type_name, "shape": shape, "data_offsets": [start, end] });
        if name == METADATA || fields.insert(name.into(), entry).is_some() {
            return refuse(format!("the name {} is taken", excerpt(name)));
        }
    }
    let mut text = Value::Object(fields).to_string().into_bytes();
    text.resize(text.len().next_multiple_of(WORD), b' ');
    if text.len() > LONGEST_HEADER {
        return refuse(format!("the names and metadata take more than {LONGEST_HEADER} bytes"));
    }
    Ok([&(text.len() as u64).to_le_bytes(), &text[..]].concat())
}
