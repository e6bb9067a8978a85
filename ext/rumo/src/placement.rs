//! Which device a new array is on.
//!
//! A result is where the arrays that it was made from are, also if the CPU had to compute it. An array that is made
//! from nothing is on the current device.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use magnus::{RArray, Symbol, Value, prelude::*};
use rumo_core::array::Array;
use rumo_core::device::{self, AtomicDevice, Device};
use rumo_core::memory::Shared;
use rumo_core::types::DType;

use crate::call::Call;
use crate::error::{Error, Result};
use crate::interpreter::{NArray, ruby, values};

/// The fiber-local variable in which `Rumo.with_device` leaves a name.
const FIBER_VARIABLE: &str = "rumo_device";

static DEFAULT: AtomicDevice = AtomicDevice::new(Device::CPU);

/// The device that `RUMO_DEVICE` names is opened only for the first array, so a server can fork before that.
static FROM_ENVIRONMENT: LazyLock<String> =
    LazyLock::new(|| std::env::var("RUMO_DEVICE").unwrap_or_default());
static FOLLOWS_ENVIRONMENT: AtomicBool = AtomicBool::new(false);

pub fn read_environment() {
    FOLLOWS_ENVIRONMENT.store(!["", "cpu"].contains(&FROM_ENVIRONMENT.trim()), Relaxed);
}

/// Whether any array can be elsewhere than on the CPU.
#[inline(always)]
pub fn is_needed() -> bool {
    device::has_been_used() || FOLLOWS_ENVIRONMENT.load(Relaxed)
}

/// Opens the device that a String or Symbol names.
pub fn named(given: Value) -> Result<Device> {
    let name = match Symbol::from_value(given) {
        Some(symbol) => symbol.name()?.into_owned(),
        None if given.is_kind_of(ruby().class_string()) => String::try_convert(given)?,
        None => {
            let class = values::class_name(given);
            return Err(Error::wrong_type(format!(
                "a device is named by a Symbol or a String, not by {class}"
            )));
        }
    };
    Ok(device::find(&name)?)
}

pub fn set_default(device: Device) {
    DEFAULT.set(device);
    FOLLOWS_ENVIRONMENT.store(false, Relaxed);
}

#[inline]
pub fn current() -> Result<Device> {
    if is_needed() { chosen() } else { Ok(Device::CPU) }
}

fn chosen() -> Result<Device> {
    let for_fiber: Value = ruby().thread_current().local_aref(FIBER_VARIABLE)?;
    if !for_fiber.is_nil() {
        return named(for_fiber);
    }
    if FOLLOWS_ENVIRONMENT.load(Relaxed) {
        set_default(device::find(&FROM_ENVIRONMENT)?);
    }
    Ok(DEFAULT.get())
}

/// A new array, settled on the current device.
#[inline]
pub fn on_current(array: Array) -> Result<Array> {
    if is_needed() && !matches!(array.dtype(), DType::RObject | DType::Record(_)) {
        array.settle_on(chosen()?);
    }
    Ok(array)
}

/// Settles the new arrays among a call's results that the CPU made.
#[cold]
pub fn settle_results(call: &Call, result: Value) -> Result<()> {
    let mut results = arrays_in(result);
    // `on` has put its result where it was told to, and `scope` only hands on that of its block.
    if results.is_empty() || matches!(call.name(), "on" | "scope") {
        return Ok(());
    }
    let values = [call.receiver].into_iter().chain(call.arguments.iter().copied()).chain(call.keyword("out"));
    let given: Vec<_> = values.flat_map(arrays_in).collect();
    // What comes out of an `RObject` may be any old array.
    if given.first().is_some_and(|first| first.dtype() == DType::RObject) {
        return Ok(());
    }
    let is_given = |array: &Array| given.iter().any(|other| Shared::ptr_eq(other.storage(), array.storage()));
    results.retain(|array| array.device().is_cpu() && !is_given(array));
    if !results.is_empty() {
        let device =
            if given.is_empty() { chosen()? } else { Device::common(given.iter().map(Array::device)) };
        results.iter().for_each(|array| array.settle_on(device));
    }
    Ok(())
}

/// The value itself, or the arrays that a list starts with. A list of numbers is not gone through.
fn arrays_in(value: Value) -> Vec<Array> {
    let array = |value: Value| NArray::from_value(value).map(|object| object.array());
    match RArray::from_value(value) {
        Some(list) => values::entries(list).map_while(array).collect(),
        None => array(value).into_iter().collect(),
    }
}
