//! Array objects, as this library sees them through Rumo's extension.

use std::ffi::CStr;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use magnus::rb_sys::AsRawValue;
use magnus::{Error, RClass, RModule, RTypedData, Ruby, Value, prelude::*};
use rb_sys::rb_data_type_t;
use smallvec::SmallVec;

use crate::boundary::{Result, catching, value};
use crate::contract::{self, Access, Header, Table};

pub type Shape = SmallVec<[usize; 4]>;

#[repr(transparent)]
struct DataType(rb_data_type_t);

// SAFETY: its one pointer leads to a constant string.
unsafe impl Sync for DataType {}

/// Extensions check that an object descends from this type before they read its header.
#[unsafe(export_name = "na_data_type")]
static PARENT_TYPE: DataType = {
    // SAFETY: all-zero is a valid value of this C struct, and no object has the type itself.
    let mut data_type: rb_data_type_t = unsafe { std::mem::zeroed() };
    data_type.wrap_struct_name = c"Numo::NArray".as_ptr();
    DataType(data_type)
};

static TABLE: OnceLock<&'static Table> = OnceLock::new();

fn table() -> &'static Table {
    TABLE.get().expect("the table is fetched when the library loads")
}

/// Fetches the table from Rumo's extension, and makes its arrays pass for Numo's.
pub fn connect(ruby: &Ruby) -> Result<()> {
    let rumo: RModule = ruby.class_object().const_get("Rumo")?;
    let holder = rumo.const_get::<_, RModule>("Extension")?.const_get(contract::TABLE_CONSTANT)?;
    let version = RTypedData::from_value(holder).map(|holder| {
        // SAFETY: the object is typed data, and every data type has a name.
        unsafe { CStr::from_ptr((*rb_sys::RTYPEDDATA_TYPE(holder.as_raw())).wrap_struct_name) }
    });
    if version != Some(contract::TABLE_VERSION) {
        let message = "Rumo's two libraries come from different builds: build or install the gem again";
        return Err(Error::new(ruby.exception_load_error(), message));
    }
    // SAFETY: an object of that type holds the address of a static table.
    let table = TABLE.get_or_init(|| unsafe { &*rb_sys::RTYPEDDATA_GET_DATA(holder.as_raw()).cast() });
    // SAFETY: the type is a static, and Ruby never unloads a library.
    unsafe { (table.set_parent_type)(&PARENT_TYPE.0) };
    Ok(())
}

/// An array object. Like any `Value` it must stay on the stack.
#[derive(Clone, Copy)]
pub struct NArray {
    pub object: Value,
    header: *const Header,
}

impl NArray {
    pub fn from_value(object: Value) -> Result<Self> {
        // SAFETY: Ruby raises unless the object is an array, whose data starts with a header.
        let header = catching(|| unsafe { rb_sys::rb_check_typeddata(object.as_raw(), &PARENT_TYPE.0) })?;
        Ok(Self { object, header: header.cast() })
    }

    pub fn unallocated(class: Value, shape: &[usize]) -> Result<Self> {
        // SAFETY: the slice has as many lengths as is claimed.
        let object =
            catching(|| unsafe { (table().new_array)(class.as_raw(), shape.len(), shape.as_ptr()) })?;
        Self::from_value(value(object))
    }

    /// The reference must not be held while Ruby code runs, since that may reshape the array.
    pub fn header(&self) -> &Header {
        // SAFETY: the object owns the header, and is alive.
        unsafe { &*self.header }
    }

    pub fn shape(&self) -> Shape {
        // SAFETY: the header points at a length for each axis.
        Shape::from_slice(unsafe {
            std::slice::from_raw_parts(self.header().shape, self.header().ndim.into())
        })
    }

    pub fn is_contiguous(&self) -> bool {
        self.header().kind == contract::PLAIN
    }

    pub fn is_inplace(&self) -> bool {
        self.header().mode.load(Relaxed) & contract::INPLACE != 0
    }

    pub fn address(&self, access: Access) -> Result<*mut u8> {
        // SAFETY: the function checks the object itself.
        catching(|| unsafe { (table().address)(self.object.as_raw(), access) })
    }

    pub fn lend(&self, access: Access) -> Result<Loan> {
        // SAFETY: the function checks the object itself.
        catching(|| unsafe { (table().lend)(self.object.as_raw(), access) }).map(Loan)
    }
}

/// The elements of an array side by side, until this is dropped. It must stay on the stack.
pub struct Loan(contract::Loan);

impl Loan {
    pub fn address(&self) -> *mut u8 {
        self.0.address
    }

    pub fn element_size(&self) -> usize {
        self.0.element_size
    }

    pub fn write_back(&self) -> Result<()> {
        // SAFETY: the table made this loan, which has not been given back.
        catching(|| unsafe { (table().write_back)(self.0) })
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        // SAFETY: the table made this loan, and gets it back once.
        unsafe { (table().give_back)(self.0) };
    }
}

/// The class of an object, never its singleton class.
pub fn class_of(object: Value) -> Value {
    // SAFETY: every object has a class.
    value(unsafe { rb_sys::rb_obj_class(object.as_raw()) })
}

pub fn is_array_class(candidate: Value) -> bool {
    let narray = RClass::from_value(crate::globals::numo_cNArray.get());
    RClass::from_value(candidate).zip(narray).is_some_and(|(class, narray)| class.is_inherited(narray))
}
