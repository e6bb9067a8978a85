//! The table of functions on which the library of Numo's C symbols is built.
//!
//! It travels in a private constant, so that this library exports none of those symbols itself.
#![allow(unsafe_code)]

use std::ptr::from_ref;

use magnus::rb_sys::{AsRawValue, FromRawValue};
use magnus::{RClass, RModule, Ruby, Value, prelude::*};
use rb_sys::{VALUE, rb_data_type_t};
use rumo_core::array::Array;
use rumo_core::memory::Shared;
use rumo_core::types::DType;

use crate::error::{Error, Result};
use crate::interpreter::boundary::guarded;
use crate::interpreter::contract::{self, Access, Loan, Table};
use crate::interpreter::{Hold, NArray, set_parent_type};
use crate::{arguments, classes, collection, operands};

static TABLE: Table = Table { set_parent_type, new_array, address, lend, write_back, give_back };

/// What a loan's receipt points at.
struct Receipt {
    _hold: Hold,
    /// A scattered array that was lent for writing, and the copy that stands in for it.
    unsaved: Option<(Array, Array)>,
}

/// The object's array, if C code may have such access to it.
fn accessible(object: &NArray, access: Access) -> Result<Array> {
    if object.dtype() == DType::Bit {
        let message = "a C extension cannot have a pointer into a Bit array, which Rumo does not pack: \
                       cast it to UInt8 first";
        return Err(Error::wrong_type(message));
    }
    let array = if access == Access::Read { object.array() } else { object.writable()? };
    if access == Access::Write && !array.storage().is_allocated() {
        operands::fill_with_blanks(&array)?;
    }
    Ok(array)
}

/// Finishing pending work lets other threads run, and C code goes by the header as it is afterwards.
fn check_unchanged(object: &NArray, array: &Array) -> Result<()> {
    let now = object.array();
    if Shared::ptr_eq(now.storage(), array.storage()) && now.shape() == array.shape() {
        return Ok(());
    }
    Err(Error::runtime("the array changed while a C extension was asking for its address"))
}

/// # Safety
/// `raw` must be a live object.
unsafe fn narray(raw: VALUE) -> Result<NArray> {
    // SAFETY: the caller's promise.
    arguments::narray(unsafe { Value::from_raw(raw) })
}

unsafe extern "C" fn new_array(class: VALUE, ndim: usize, shape: *const usize) -> VALUE {
    guarded(|| {
        // SAFETY: the other library passes an object and the parts of a slice.
        let (class, shape) = unsafe { (Value::from_raw(class), std::slice::from_raw_parts(shape, ndim)) };
        let class = RClass::try_convert(class)?;
        let array = Array::unallocated(classes::element_type(class)?, shape)?;
        // A loop may call nothing but a C extension.
        collection::run_if_due()?;
        Ok(NArray::of_class(class, array).value().as_raw())
    })
}

unsafe extern "C" fn address(object: VALUE, access: Access) -> *mut u8 {
    guarded(|| {
        // SAFETY: the other library passes an object.
        let object = unsafe { narray(object) }?;
        let array = accessible(&object, access)?;
        let hold = Hold::take(&array, access)?;
        check_unchanged(&object, &array)?;
        let address = hold.address_at(object.origin_offset());
        object.keep_hold(hold);
        object.publish_address(address);
        Ok(address)
    })
}

unsafe extern "C" fn lend(object: VALUE, access: Access) -> Loan {
    guarded(|| {
        // SAFETY: the other library passes an object.
        let object = unsafe { narray(object) }?;
        let array = accessible(&object, access)?;
        let copy = if array.is_contiguous() { None } else { Some(array.copy()?) };
        let keeper = match &copy {
            Some(copy) if copy.dtype() == DType::RObject => NArray::new(copy.clone()).value(),
            _ => object.value(),
        };
        let lent = copy.as_ref().unwrap_or(&array);
        let hold = Hold::take(lent, access)?;
        check_unchanged(&object, &array)?;
        let (address, element_size) = (hold.address_at(lent.layout().offset()), lent.dtype().size());
        let unsaved = copy.filter(|_| access != Access::Read).map(|copy| (array, copy));
        let receipt = Box::into_raw(Box::new(Receipt { _hold: hold, unsaved })).cast();
        Ok(Loan { address, element_size, keeper: keeper.as_raw(), receipt })
    })
}

unsafe extern "C" fn write_back(loan: Loan) {
    // SAFETY: the other library passes a loan that it has not given back.
    let receipt = unsafe { &*loan.receipt.cast::<Receipt>() };
    if let Some((array, copy)) = &receipt.unsaved {
        guarded(|| Ok(array.store_array(copy)?));
    }
}

unsafe extern "C" fn give_back(loan: Loan) {
    // SAFETY: the other library gives each loan back once.
    drop(unsafe { Box::from_raw(loan.receipt.cast::<Receipt>()) });
}

pub fn register(ruby: &Ruby) -> Result<(), magnus::Error> {
    // SAFETY: all-zero is a valid data type, with nothing to mark or free. It and the table are never dropped.
    let holder = unsafe {
        let data_type: &mut rb_data_type_t = Box::leak(Box::new(std::mem::zeroed()));
        data_type.wrap_struct_name = contract::TABLE_VERSION.as_ptr();
        let class = RClass::new(ruby.class_object())?;
        class.undef_default_alloc_func();
        let table = from_ref(&TABLE).cast_mut().cast();
        Value::from_raw(rb_sys::rb_data_typed_object_wrap(class.as_raw(), table, data_type))
    };
    let extension: RModule = classes::top_module(ruby)?.define_module("Extension")?;
    extension.const_set(contract::TABLE_CONSTANT, holder)?;
    extension.funcall::<_, _, Value>("private_constant", (contract::TABLE_CONSTANT,)).map(drop)
}
