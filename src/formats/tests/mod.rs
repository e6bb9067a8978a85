mod csv;
mod fuzz;
mod npy;
mod npz;

use crate::error::{Error, Result};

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
