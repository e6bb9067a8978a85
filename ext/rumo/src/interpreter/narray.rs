//! The Ruby object that holds an array.

mod draft;
mod header;
mod shortcuts;

use std::cell::UnsafeCell;
use std::ffi::{CStr, c_void};
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use magnus::rb_sys::{AsRawValue, FromRawValue};
use magnus::{RClass, Value, prelude::*};
use rb_sys::rbimpl_typeddata_flags::{
    RUBY_TYPED_FREE_IMMEDIATELY, RUBY_TYPED_FROZEN_SHAREABLE, RUBY_TYPED_WB_PROTECTED,
};
use rb_sys::{VALUE, rb_data_type_t};
use rumo_core::array::{Array, Storage};
use rumo_core::layout::{Axis, AxisSet, Layout};
use rumo_core::memory::Shared;
use rumo_core::types::{DType, Scalar};
use smallvec::SmallVec;

pub use draft::Draft;

use super::Hold;
use super::boundary::guarded;
use super::contract::{Header, INPLACE};
use super::values::{self, class_of, keep_alive, nil};
use crate::error::{Error, Result};
use crate::scopes::Membership;
use crate::{classes, collection};

const SWAPPED: u8 = 1;

#[repr(C)]
struct Wrapper {
    header: Header,
    array: Array,
    /// The object whose storage a view shows, or nil. Freezing it also protects the view.
    base: Value,
    /// The integer that `coerce` could not fit into this array, or nil.
    origin: Value,
    /// Of an array that a scope made, and that is no view.
    membership: Option<Membership>,
    is_read_only: bool,
    marked_axes: AxisSet,
    /// Storage that an `RObject` had before it was initialised again. A call under way may still read it.
    #[expect(clippy::box_collection, reason = "few arrays have any, and a small wrapper is quicker to make")]
    retired: Option<Box<Vec<Shared<Storage>>>>,
    /// What [`Header::axes`] points at.
    axis_words: SmallVec<[isize; 2]>,
    /// One for each buffer whose address C code has been given. A frozen object may be asked in two Ractors.
    holds: OnceLock<Box<Mutex<Vec<Hold>>>>,
}

struct DataType(UnsafeCell<rb_data_type_t>);

// SAFETY: its pointers lead to immutable statics, and only `set_parent_type` writes to it.
unsafe impl Sync for DataType {}

impl DataType {
    const fn new(name: &'static CStr, flags: VALUE) -> Self {
        // SAFETY: all-zero is a valid value of this C struct, whose other fields differ between Rubies.
        let mut data_type: rb_data_type_t = unsafe { std::mem::zeroed() };
        data_type.wrap_struct_name = name.as_ptr();
        data_type.function.dmark = Some(mark);
        data_type.function.dfree = Some(free);
        data_type.function.dsize = Some(memory_size);
        data_type.flags = flags | RUBY_TYPED_FREE_IMMEDIATELY as VALUE;
        Self(UnsafeCell::new(data_type))
    }
}

/// Its references are all set before the object exists, so it needs no write barrier.
static NUMBERS: DataType =
    DataType::new(c"Rumo::NArray", RUBY_TYPED_FROZEN_SHAREABLE as VALUE | RUBY_TYPED_WB_PROTECTED as VALUE);
static OBJECTS: DataType = DataType::new(c"Rumo::RObject", 0);

/// # Safety
/// The type must live as long as the process, and this must be called while a library is being loaded.
pub unsafe extern "C" fn set_parent_type(parent: *const rb_data_type_t) {
    for data_type in [&NUMBERS, &OBJECTS] {
        // SAFETY: Ruby reads this word only to check an object against another type than its own.
        unsafe { (*data_type.0.get()).parent = parent };
    }
}

unsafe extern "C" fn mark(data: *mut c_void) {
    // SAFETY: Ruby passes the pointer that the object was made with.
    let wrapper = unsafe { &*data.cast::<Wrapper>() };
    // SAFETY: only values that the wrapper has kept alive until now are passed. Marking also pins them.
    let keep = |object: VALUE| unsafe { rb_sys::rb_gc_mark(object) };
    keep(wrapper.base.as_raw());
    keep(wrapper.origin.as_raw());
    if wrapper.array.dtype() == DType::RObject {
        // A view leaves the elements to its base, or many views would each mark them all.
        let own = wrapper.base.is_nil().then(|| wrapper.array.storage());
        for buffer in own.into_iter().chain(wrapper.retired()).filter_map(|storage| storage.buffer()) {
            bytemuck::cast_slice::<u8, VALUE>(buffer.bytes()).iter().copied().for_each(keep);
        }
    }
}

unsafe extern "C" fn free(data: *mut c_void) {
    collection::count_array(-1);
    // SAFETY: Ruby passes the box that the object was made with, once.
    drop(unsafe { Box::from_raw(data.cast::<Wrapper>()) });
}

unsafe extern "C" fn memory_size(data: *const c_void) -> rb_sys::size_t {
    // SAFETY: Ruby passes the pointer that the object was made with.
    let Wrapper { array, base, .. } = unsafe { &*data.cast::<Wrapper>() };
    let has_elements = base.is_nil() && array.storage().is_allocated() && !array.storage().is_freed();
    let elements = if has_elements { array.size() * array.dtype().size() } else { 0 };
    let lists =
        array.layout().dimensions().filter(|(_, axis)| matches!(axis, Axis::List(_))).map(|(len, _)| len);
    (size_of::<Wrapper>() + elements + lists.sum::<usize>() * size_of::<isize>()) as _
}

impl Wrapper {
    fn retired(&self) -> &[Shared<Storage>] {
        self.retired.as_deref().map_or(&[], Vec::as_slice)
    }

    #[inline(always)]
    fn new(array: Array) -> Box<Self> {
        let (base, origin, retired) = (nil(), nil(), None);
        // Allocating first lets the fields be written where they will stay.
        Box::write(
            Box::new_uninit(),
            Self {
                header: header::blank(),
                array,
                base,
                origin,
                membership: None,
                is_read_only: false,
                marked_axes: AxisSet::NONE,
                retired,
                axis_words: SmallVec::new(),
                holds: OnceLock::new(),
            },
        )
    }
}

/// A Ruby array object. Like any `Value` it must stay on the stack, where it keeps the object alive.
pub struct NArray {
    object: Value,
    wrapper: *mut Wrapper,
}

impl Drop for NArray {
    #[inline]
    fn drop(&mut self) {
        keep_alive(self.object);
    }
}

impl NArray {
    #[inline]
    pub fn from_value(object: Value) -> Option<Self> {
        let raw = object.as_raw();
        // SAFETY: each test makes the next read valid.
        let wrapper = unsafe {
            let is_typed =
                rb_sys::RB_TYPE(raw) == rb_sys::ruby_value_type::RUBY_T_DATA && rb_sys::RTYPEDDATA_P(raw);
            let is_ours = is_typed
                && [NUMBERS.0.get(), OBJECTS.0.get()]
                    .into_iter()
                    .any(|ours| std::ptr::eq(rb_sys::RTYPEDDATA_TYPE(raw), ours));
            is_ours.then(|| rb_sys::RTYPEDDATA_GET_DATA(raw))
        }?;
        Some(Self { object, wrapper: wrapper.cast() })
    }

    /// An object of the array's own class, for an array whose storage no other object has.
    #[inline]
    pub fn new(array: Array) -> Self {
        Draft::new(array).into_object()
    }

    #[inline]
    pub fn of_class(class: RClass, array: Array) -> Self {
        Draft::of_class(class, array).into_object()
    }

    /// A zero-dimensional array that remembers the integer it stands for.
    pub fn standing_for(origin: Value, array: Array) -> Self {
        let mut draft = Draft::new(array);
        draft.wrapper.origin = origin;
        let object = draft.into_object();
        keep_alive(origin);
        object
    }

    /// An object of the same class and byte order: a view if `array` shares this one's storage.
    #[inline]
    pub fn derive(&self, array: Array) -> Self {
        self.draft(array).into_object()
    }

    /// Like [`Self::derive`], before there is an object.
    #[inline]
    pub fn draft(&self, array: Array) -> Draft {
        self.draft_as(class_of(self.object), array)
    }

    #[inline]
    pub fn draft_as(&self, class: RClass, array: Array) -> Draft {
        let (parent, mut draft) = (self.wrapper(), Draft::of_class(class, array));
        let wrapper = &mut draft.wrapper;
        wrapper.header.byte_order = AtomicU8::new(parent.header.byte_order.load(Relaxed));
        let shares = |storage: &Shared<Storage>| Shared::ptr_eq(storage, wrapper.array.storage());
        if shares(parent.array.storage()) || parent.retired().iter().any(shares) {
            wrapper.is_read_only = parent.is_read_only || self.object.is_frozen();
            wrapper.base = if parent.base.is_nil() || !shares(parent.array.storage()) {
                self.object
            } else {
                parent.base
            };
        }
        draft
    }

    /// The reference must not be held while Ruby code runs, since that may call [`Self::replace`].
    #[inline]
    fn wrapper(&self) -> &Wrapper {
        // SAFETY: the object owns the wrapper, and is alive.
        unsafe { &*self.wrapper }
    }

    /// Only an object that is not frozen may change, so no other Ractor is reading it.
    fn change(&self, change: impl FnOnce(&mut Wrapper)) {
        assert!(!self.object.is_frozen());
        // SAFETY: this thread holds its Ractor's lock, and no reference to the wrapper outlives a method here.
        let wrapper = unsafe { &mut *self.wrapper };
        change(wrapper);
        wrapper.update_header();
    }

    #[inline]
    pub fn value(&self) -> Value {
        self.object
    }

    /// The array as it is now. It stays valid whatever is done to the object afterwards.
    #[inline]
    pub fn array(&self) -> Array {
        self.wrapper().array.clone()
    }

    #[inline]
    pub fn dtype(&self) -> DType {
        self.wrapper().array.dtype()
    }

    /// Answers a question about the layout without cloning it. `ask` must not allocate or run Ruby code.
    #[inline]
    pub fn ask<T>(&self, ask: impl FnOnce(&Layout) -> T + Send) -> T {
        ask(self.wrapper().array.layout())
    }

    /// Whether it is an array of numbers or bits, with no mark that changes what operations do.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        !matches!(self.dtype(), DType::RObject | DType::Record(_))
            && !self.is_inplace()
            && self.origin().is_none()
    }

    #[inline(always)]
    pub fn offset_of(&self, indices: &[i64]) -> Option<isize> {
        self.wrapper().array.layout().offset_of(indices)
    }

    /// The element at an offset that the layout gave.
    #[inline(always)]
    pub fn get(&self, offset: isize) -> Result<Value> {
        // Computing a pending array may run Ruby code, so only that needs a clone.
        match self.wrapper().array.get_if_ready(offset) {
            // SAFETY: it has just been read from this object's array.
            Some(element) => Ok(unsafe { values::from_element(self.dtype(), element) }),
            None => values::element_of(&self.array(), offset),
        }
    }

    /// The array, if it may be written through this object.
    #[inline]
    pub fn writable(&self) -> Result<Array> {
        self.check_writable().map(|()| self.array())
    }

    /// Sets the element at an offset that the layout gave.
    #[inline(always)]
    pub fn set(&self, offset: isize, element: Scalar) -> Result<()> {
        self.check_writable()?;
        if self.wrapper().array.set_if_free(offset, element) {
            Ok(())
        } else {
            Ok(self.array().set(offset, element)?)
        }
    }

    #[inline]
    pub fn is_writable(&self) -> bool {
        let wrapper = self.wrapper();
        let has_frozen_base = !wrapper.base.is_nil() && wrapper.base.is_frozen();
        !(wrapper.is_read_only || has_frozen_base || self.object.is_frozen())
    }

    #[inline]
    fn check_writable(&self) -> Result<()> {
        if self.is_writable() { Ok(()) } else { Err(frozen()) }
    }

    #[inline]
    pub fn check_not_frozen(&self) -> Result<()> {
        if self.object.is_frozen() { Err(frozen()) } else { Ok(()) }
    }

    /// Gives the object another layout over the same storage, or else storage of its own.
    pub fn replace(&self, array: Array) -> Result<()> {
        self.check_not_frozen()?;
        assert_eq!(self.dtype() == DType::RObject, array.dtype() == DType::RObject);
        self.change(|wrapper| {
            let old = std::mem::replace(&mut wrapper.array, array);
            if !Shared::ptr_eq(old.storage(), wrapper.array.storage()) {
                (wrapper.base, wrapper.is_read_only) = (nil(), false);
                wrapper.membership.iter().for_each(|membership| membership.move_to(wrapper.array.storage()));
                if old.dtype() == DType::RObject && old.size() > 0 {
                    wrapper.retired.get_or_insert_default().push(old.storage().clone());
                }
            }
            (wrapper.origin, wrapper.marked_axes) = (nil(), AxisSet::NONE);
        });
        Ok(())
    }

    /// Keeps `hold` for as long as the object that owns the elements lives, which a view may not.
    pub fn keep_hold(&self, hold: Hold) {
        let base = Self::from_value(self.wrapper().base);
        let mut holds =
            rumo_core::lock(base.as_ref().unwrap_or(self).wrapper().holds.get_or_init(Box::default));
        if !holds.iter().any(|held| held.is_on_same_buffer(&hold)) {
            holds.push(hold);
        }
    }

    /// Gives `access` the membership of the object that owns the elements, if a scope made that.
    pub fn with_membership<T>(&self, access: impl FnOnce(&Membership) -> T + Send) -> Option<T> {
        let base = Self::from_value(self.wrapper().base);
        base.as_ref().unwrap_or(self).wrapper().membership.as_ref().map(access)
    }

    pub fn is_view(&self) -> bool {
        !self.wrapper().base.is_nil()
    }

    #[inline]
    pub fn origin(&self) -> Option<Value> {
        Some(self.wrapper().origin).filter(|origin| !origin.is_nil())
    }

    /// The axes that a subscript marked for the next reduction.
    pub fn marked_axes(&self) -> AxisSet {
        self.wrapper().marked_axes
    }

    /// For an object that has just been made.
    pub fn with_marked_axes(self, axes: AxisSet) -> Self {
        self.change(|wrapper| wrapper.marked_axes = axes);
        self
    }

    #[inline]
    pub fn is_inplace(&self) -> bool {
        self.wrapper().header.mode.load(Relaxed) & INPLACE != 0
    }

    pub fn set_inplace(&self, inplace: bool) {
        self.wrapper().header.mode.store(if inplace { INPLACE } else { 0 }, Relaxed);
    }

    pub fn is_byte_swapped(&self) -> bool {
        self.wrapper().header.byte_order.load(Relaxed) & SWAPPED != 0
    }

    pub fn set_byte_swapped(&self, swapped: bool) {
        self.wrapper().header.byte_order.store(if swapped { SWAPPED } else { 0 }, Relaxed);
    }
}

#[cold]
fn frozen() -> Error {
    Error::runtime("cannot write to frozen NArray.")
}

/// Makes `allocate` on `class` and its subclasses give an empty array of their type.
pub fn define_allocator(class: RClass) {
    unsafe extern "C" fn allocate(class: VALUE) -> VALUE {
        guarded(|| {
            // SAFETY: Ruby passes the class.
            let class = RClass::try_convert(unsafe { Value::from_raw(class) })?;
            Ok(NArray::of_class(class, Array::unallocated(classes::element_type(class)?, &[0])?)
                .value()
                .as_raw())
        })
    }
    // SAFETY: the function has the signature of an allocator.
    unsafe { rb_sys::rb_define_alloc_func(class.as_raw(), Some(allocate)) };
}
