//! Settings of the whole process.

use magnus::{Value, prelude::*};
use rumo_core::{graph, memory};

use crate::call::Call;
use crate::error::Result;
use crate::interpreter::{ruby, values};
use crate::{arguments, collection, numbers, strict};

pub fn threads(_call: &Call) -> Result<Value> {
    Ok(numbers::from_count(rumo_core::threads::count()))
}

pub fn set_threads(call: &Call) -> Result<Value> {
    rumo_core::threads::set_count(arguments::integer(call.arguments[0])?.try_into().unwrap_or(0))?;
    Ok(call.arguments[0])
}

pub fn simd(_call: &Call) -> Result<Value> {
    Ok(ruby().str_new(rumo_core::simd::name()).as_value())
}

pub fn strict(_call: &Call) -> Result<Value> {
    Ok(values::boolean(strict::is_on()))
}

pub fn set_strict(call: &Call) -> Result<Value> {
    strict::set(call.arguments[0].to_bool());
    Ok(call.arguments[0])
}

pub fn fusion(_call: &Call) -> Result<Value> {
    Ok(values::boolean(graph::is_enabled()))
}

pub fn set_fusion(call: &Call) -> Result<Value> {
    graph::set_enabled(call.arguments[0].to_bool());
    Ok(call.arguments[0])
}

pub fn fusion_threshold(_call: &Call) -> Result<Value> {
    Ok(numbers::from_count(graph::threshold()))
}

pub fn set_fusion_threshold(call: &Call) -> Result<Value> {
    graph::set_threshold(arguments::count(call.arguments[0])?);
    Ok(call.arguments[0])
}

pub fn memory_allowance(_call: &Call) -> Result<Value> {
    Ok(numbers::from_count(memory::allowance()))
}

pub fn set_memory_allowance(call: &Call) -> Result<Value> {
    memory::set_allowance(arguments::count(call.arguments[0])?);
    collection::restart_count();
    Ok(call.arguments[0])
}
