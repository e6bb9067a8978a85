//! The scopes that are open in the running fiber, kept in an object that is collected with it.

use std::ffi::CStr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use magnus::rb_sys::{AsRawId, AsRawValue, FromRawValue};
use magnus::typed_data::DataTypeBuilder;
use magnus::value::{LazyId, Opaque};
use magnus::{DataType, DataTypeFunctions, RClass, Ruby, TypedData, Value, gc, prelude::*};
use rumo_core::lock;

use super::ruby;
use super::values::is_same;
use crate::error::Result;
use crate::scopes::Scope;

static FIBER_VARIABLE: LazyId = LazyId::new("rumo_scopes");

/// Until then, no array has to ask.
static HAS_BEEN_USED: AtomicBool = AtomicBool::new(false);

pub struct FiberScopes {
    /// Libraries copy fiber-local variables to other fibers, where these scopes do not count.
    fiber: Opaque<Value>,
    /// The innermost is last.
    open: Mutex<Vec<Scope>>,
}

impl DataTypeFunctions for FiberScopes {
    fn mark(&self, marker: &gc::Marker) {
        marker.mark(self.fiber);
    }
}

// SAFETY: the data type is this type's own. `Object` has no method that would take its instances for another's.
unsafe impl TypedData for FiberScopes {
    fn class(ruby: &Ruby) -> RClass {
        ruby.class_object()
    }

    fn data_type() -> &'static DataType {
        static DATA_TYPE: DataType =
            DataTypeBuilder::<FiberScopes>::new(c"Rumo scopes").mark().free_immediately().build();
        &DATA_TYPE
    }
}

impl FiberScopes {
    /// The object of the running fiber, if it has ever opened a scope.
    #[inline(always)]
    pub fn find() -> Option<Value> {
        if HAS_BEEN_USED.load(Relaxed) { Self::look_up() } else { None }
    }

    fn look_up() -> Option<Value> {
        let name = LazyId::get_inner_with(&FIBER_VARIABLE, &ruby()).as_raw();
        // SAFETY: this only reads a table of the running fiber, and gives a value or nil.
        let object =
            unsafe { Value::from_raw(rb_sys::rb_thread_local_aref(rb_sys::rb_thread_current(), name)) };
        let fiber = ruby().get_inner(Self::within(&object)?.fiber);
        is_same(fiber, ruby().fiber_current()).then_some(object)
    }

    /// Like [`Self::find`], but makes the object if there is none.
    pub fn find_or_make() -> Result<Value> {
        if let Some(object) = Self::look_up() {
            return Ok(object);
        }
        let ruby = ruby();
        let object =
            ruby.wrap(Self { fiber: ruby.fiber_current().as_value().into(), open: Mutex::default() });
        ruby.thread_current().local_aset(*FIBER_VARIABLE, object)?;
        HAS_BEEN_USED.store(true, Relaxed);
        Ok(object.as_value())
    }

    /// The scopes in an object that this type has given. No Ruby code may run while they are locked.
    pub fn open_in(object: &Value) -> MutexGuard<'_, Vec<Scope>> {
        lock(&Self::within(object).expect("it holds scopes").open)
    }

    /// Unlike a conversion, this raises nothing, not even to catch it.
    fn within(object: &Value) -> Option<&Self> {
        let raw = object.as_raw();
        let own_type = std::ptr::from_ref(Self::data_type()).cast();
        // SAFETY: each test makes the next read valid, and an object of this data type holds this type.
        unsafe {
            let is_typed =
                rb_sys::RB_TYPE(raw) == rb_sys::ruby_value_type::RUBY_T_DATA && rb_sys::RTYPEDDATA_P(raw);
            let is_ours = is_typed && std::ptr::eq(rb_sys::RTYPEDDATA_TYPE(raw), own_type);
            is_ours.then(|| &*rb_sys::RTYPEDDATA_GET_DATA(raw).cast::<Self>())
        }
    }
}

/// The file and line of the Ruby code that is calling.
pub fn source_location() -> Option<String> {
    // SAFETY: Ruby gives null or the name of a file that is being run, which is copied before anything else runs.
    unsafe {
        let file = rb_sys::rb_sourcefile();
        (!file.is_null())
            .then(|| format!("{}:{}", CStr::from_ptr(file).to_string_lossy(), rb_sys::rb_sourceline()))
    }
}
