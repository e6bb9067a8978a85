//! NumPy's `.npz` format: a zip archive with one `.npy` file for each named array.

mod reader;
mod writer;
mod zip;

use std::collections::HashSet;

pub use reader::{ReadSeek, read, read_sparse};
pub use writer::{write, write_sparse};

use super::{excerpt, refuse};
use crate::error::{Error, Result};

const SUFFIX: &str = ".npy";

/// The string by which SciPy tells how the other arrays of an archive make up a sparse matrix.
const SPARSE_FORMAT: &str = "format";

fn check_distinct(names: &mut dyn Iterator<Item = &str>) -> Result<()> {
    let mut seen = HashSet::new();
    for name in names {
        if !seen.insert(name) {
            return refuse(format!("two arrays in the .npz archive are named {}", excerpt(name)));
        }
    }
    Ok(())
}

fn in_entry(name: &str, cause: &str) -> Error {
    Error::Format(format!("{} in the .npz archive: {cause}", excerpt(name)))
}
