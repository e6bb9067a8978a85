//! Arrays to and from streams, mapped files and other libraries' memory. [`crate::formats`] has the codecs.

mod disk;
mod foreign;
mod numpy;
mod pictures;
mod saving;
mod sparse;
mod tables;
mod tensors;

pub use foreign::{ItemFormat, format_of, import};
pub use numpy::{
    create_npy, map_npy, read_npy, read_npz, read_sparse_npz, write_npy, write_npz, write_sparse_npz,
};
pub use pictures::{read_png, write_png};
pub use saving::save;
pub use sparse::{Entries, Samples, read_libsvm, read_matrix_market, write_libsvm, write_matrix_market};
pub use tables::{read_csv, read_csv_in_pieces, write_csv};
pub use tensors::{map_safetensors, read_safetensors, write_safetensors};
