mod csv;
mod fuzz;
mod libsvm;
mod matrix_market;
mod npy;
mod npz;

use crate::error::{Error, Result};
use crate::formats::npy::{Contents, Source};
use crate::types::Scalar;

fn source(array: &Contents) -> Source<'_> {
    Source { dtype: array.dtype, shape: &array.shape, data: &array.data }
}

fn scalars(array: &Contents) -> Vec<Scalar> {
    array.data.chunks(array.dtype.size()).map(|element| Scalar::read(array.dtype, element)).collect()
}

/// Asserts that the input was refused as malformed, in words that include all of `phrases`.
#[track_caller]
fn assert_refused<T>(result: Result<T>, phrases: &[&str]) {
    match result.map_err(|error| *error) {
        Err(Error::Format(message)) => {
            for phrase in phrases {
                assert!(message.contains(phrase), "{phrase:?} is not in: {message}");
            }
        }
        Err(other) => panic!("expected a format error, not: {other}"),
        Ok(_) => panic!("expected an error with {phrases:?}"),
    }
}
