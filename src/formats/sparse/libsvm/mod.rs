//! The text of LIBSVM and SVMlight, with a line for each row: `label [qid:query] index:value ... [# comment]`.

mod reader;
mod writer;

pub use reader::{ReadOptions, Samples, read};
pub use writer::{SamplesToWrite, write};

const QUERY: &str = "qid:";
