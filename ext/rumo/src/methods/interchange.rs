//! Arrays from other libraries' objects.

use magnus::Value;
use rumo_core::files::{self, ItemFormat};

use crate::call::Call;
use crate::error::Result;
use crate::interpreter::NArray;
use crate::interpreter::memory_view::Borrowed;

pub fn from_memory_view(call: &Call) -> Result<Value> {
    let view = Borrowed::new(call.arguments[0])?;
    let format = ItemFormat::parse(&view.format())?;
    let (layout, bytes) = view.items(format.size())?;
    Ok(NArray::new(files::import(format, &layout, bytes)?).value())
}
