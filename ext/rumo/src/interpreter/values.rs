//! Ruby values: the quick paths, and the calls that magnus does not wrap.

use std::ffi::{CStr, c_int, c_long};

use magnus::rb_sys::{AsRawValue, FromRawValue, protect};
use magnus::value::{Opaque, ReprValue};
use magnus::{RArray, RClass, RHash, RString, Symbol, Value, prelude::*};
use rb_sys::VALUE;
use rumo_core::array::Array;
use rumo_core::layout::range::Range;
use rumo_core::types::{DType, Scalar};

use crate::error::Result;

#[inline]
fn value(raw: VALUE) -> Value {
    // SAFETY: callers in this module pass only what Ruby has just given them, or an immediate.
    unsafe { Value::from_raw(raw) }
}

/// Calls a C function of Ruby's that may raise.
#[inline]
fn protected(function: impl FnOnce() -> VALUE) -> Result<Value> {
    Ok(value(protect(function)?))
}

#[inline]
pub fn nil() -> Value {
    value(rb_sys::Qnil.into())
}

#[inline]
pub fn boolean(truth: bool) -> Value {
    value(if truth { rb_sys::Qtrue } else { rb_sys::Qfalse }.into())
}

#[inline]
pub fn as_boolean(given: Value) -> Option<bool> {
    [true, false].into_iter().find(|&truth| is_same(given, boolean(truth)))
}

#[inline]
pub fn is_same(one: impl ReprValue, other: impl ReprValue) -> bool {
    one.as_value().as_raw() == other.as_value().as_raw()
}

#[inline]
pub fn fixnum(given: Value) -> Option<i64> {
    rb_sys::FIXNUM_P(given.as_raw()).then(|| given.as_raw() as i64 >> 1)
}

#[inline(always)]
pub fn as_float(given: Value) -> Option<f64> {
    magnus::Float::from_value(given).map(magnus::Float::to_f64)
}

#[inline]
pub fn float(number: f64) -> Value {
    super::ruby().float_from_f64(number).as_value()
}

#[inline]
pub fn integer(number: i128) -> Value {
    const FIXNUMS: std::ops::Range<i128> = -(1 << 62)..1 << 62;
    if FIXNUMS.contains(&number) {
        value((number << 1 | 1) as VALUE)
    } else {
        super::ruby().integer_from_i128(number).as_value()
    }
}

pub fn complex(real: f64, imaginary: f64) -> Value {
    // SAFETY: this only allocates.
    value(unsafe { rb_sys::rb_dbl_complex_new(real, imaginary) })
}

/// The C types to which Ruby converts integers.
#[derive(Clone, Copy)]
pub enum CInteger {
    Int,
    UnsignedInt,
    Long,
    UnsignedLong,
}

/// A number as Ruby's macro for the C type takes it, truncating floats. Numo uses the same macros, and gems test
/// the wording of their errors.
pub fn to_integer(given: Value, target: CInteger) -> Result<i128> {
    let mut number = 0;
    protected(|| {
        // SAFETY: these accept any value, and what they raise is caught.
        number = unsafe {
            match target {
                CInteger::Int => rb_sys::rb_num2int(given.as_raw()).into(),
                CInteger::UnsignedInt => (rb_sys::rb_num2uint(given.as_raw()) as u32).into(),
                CInteger::Long => rb_sys::rb_num2long(given.as_raw()).into(),
                CInteger::UnsignedLong => rb_sys::rb_num2ulong(given.as_raw()).into(),
            }
        };
        nil().as_raw()
    })?;
    Ok(number)
}

/// The class of a value, never its singleton class.
#[inline]
pub fn class_of(given: Value) -> RClass {
    // SAFETY: it accepts any value.
    let class = value(unsafe { rb_sys::rb_obj_class(given.as_raw()) });
    RClass::from_value(class).unwrap_or_else(|| super::ruby().class_object())
}

pub fn class_name(given: Value) -> String {
    name_of(class_of(given))
}

/// How a message shows a value. Unlike magnus's, this passes on what `inspect` raises or throws.
pub fn inspect(given: Value) -> Result<String> {
    if !given.respond_to("inspect", true)? {
        return Ok(class_name(given));
    }
    // SAFETY: it accepts any value, and what it raises is caught.
    let text = RString::try_convert(protected(|| unsafe { rb_sys::rb_inspect(given.as_raw()) })?)?;
    Ok(with_bytes(text, |bytes| String::from_utf8_lossy(bytes).into_owned()))
}

/// A constant of a class or its ancestors, without a call to `const_missing`.
pub fn constant(class: RClass, name: &CStr) -> Option<Value> {
    // SAFETY: the name ends in a NUL, and neither function can raise.
    let is_defined =
        unsafe { rb_sys::rb_const_defined(class.as_raw(), rb_sys::rb_intern(name.as_ptr())) != 0 };
    is_defined.then(|| class.const_get(&*name.to_string_lossy()).ok())?
}

pub fn name_of(class: RClass) -> String {
    // SAFETY: the name is copied before Ruby runs again.
    unsafe { class.name() }.into_owned()
}

/// The element at `index`, or nil past the end, which a callback may have moved.
#[inline]
pub fn entry(list: RArray, index: usize) -> Value {
    // SAFETY: the slice is dropped before Ruby runs again.
    unsafe { list.as_slice() }.get(index).copied().unwrap_or_else(nil)
}

/// The elements that `list` has now, each read when it is reached.
#[inline]
pub fn entries(list: RArray) -> impl ExactSizeIterator<Item = Value> + Clone {
    (0..list.len()).map(move |index| entry(list, index))
}

pub fn pair(first: Value, second: Value) -> Value {
    super::ruby().ary_new_from_values(&[first, second]).as_value()
}

/// An empty Array with room for `len` elements, or NoMemoryError.
pub fn list_with_room(len: usize) -> Result<RArray> {
    const SURELY_AVAILABLE: usize = 4096;
    if len <= SURELY_AVAILABLE {
        return Ok(super::ruby().ary_new_capa(len));
    }
    // SAFETY: what it raises is caught.
    Ok(RArray::try_convert(protected(|| unsafe { rb_sys::rb_ary_new_capa(len as c_long) })?)?)
}

/// Appends to an Array that only the extension has seen and that has room.
#[inline]
pub fn push(list: RArray, element: Value) {
    // SAFETY: such an Array is not frozen and need not grow, so this cannot raise.
    unsafe { rb_sys::rb_ary_push(list.as_raw(), element.as_raw()) };
}

/// Like [`push`], for several elements, which must be on the stack.
#[inline]
pub fn extend(list: RArray, elements: &[Value]) {
    // SAFETY: as in `push`, and `Value` is a transparent wrapper of `VALUE`.
    unsafe { rb_sys::rb_ary_cat(list.as_raw(), elements.as_ptr().cast(), elements.len() as c_long) };
}

/// A new binary String with these bytes, which are copied a piece at a time so as to answer interrupts.
pub fn binary_string(bytes: &[u8]) -> Result<RString> {
    const PIECE: usize = 4 << 20;
    // SAFETY: what it raises is caught.
    let string =
        RString::try_convert(protected(|| unsafe { rb_sys::rb_str_buf_new(bytes.len() as c_long) })?)?;
    for (number, piece) in bytes.chunks(PIECE).enumerate() {
        if number > 0 {
            rumo_core::threads::checkpoint()?;
        }
        string.cat(piece);
    }
    Ok(string)
}

/// Runs `read` on the bytes that a String has now, whatever other code does to it meanwhile.
pub fn with_bytes<T>(string: RString, read: impl FnOnce(&[u8]) -> T) -> T {
    let frozen = RString::new_frozen(string);
    // SAFETY: a frozen String's bytes stay in place, and the use after the call keeps it alive and pinned.
    let result = read(unsafe { frozen.as_slice() });
    keep_alive(frozen.as_value());
    result
}

/// Keeps a value where the collector finds it, up to this call.
#[inline]
pub fn keep_alive(kept: Value) {
    std::hint::black_box(&kept);
}

#[inline]
pub fn keywords_given() -> bool {
    // SAFETY: it only reads the current frame.
    unsafe { rb_sys::rb_keyword_given_p() != 0 }
}

/// The value of a Symbol key. Looking one up runs no Ruby code.
#[inline]
pub fn lookup(hash: RHash, key: Value) -> Option<Value> {
    let missing = rb_sys::Qundef.into();
    // SAFETY: the marker for a missing key never leaves this function.
    let found = unsafe { rb_sys::rb_hash_lookup2(hash.as_raw(), key.as_raw(), missing) };
    (found != missing).then(|| value(found))
}

#[inline]
pub fn yield_value(argument: Value) -> Result<Value> {
    // SAFETY: what the block raises or throws is caught.
    protected(|| unsafe { rb_sys::rb_yield(argument.as_raw()) })
}

/// An Enumerator that calls the receiver's method `name`, and takes its size from the receiver.
pub fn enumerator(receiver: Value, name: Symbol) -> Result<Value> {
    unsafe extern "C" fn size(receiver: VALUE, _arguments: VALUE, _enumerator: VALUE) -> VALUE {
        super::NArray::from_value(value(receiver))
            .map_or(nil(), |array| integer(array.array().size() as i128))
            .as_raw()
    }
    // SAFETY: there are no arguments to point to, and what it raises is caught.
    protected(|| unsafe {
        rb_sys::rb_enumeratorize_with_size(receiver.as_raw(), name.as_raw(), 0, std::ptr::null(), Some(size))
    })
}

/// A Range or an arithmetic sequence, taken apart.
pub struct Sequence {
    pub first: Value,
    pub last: Value,
    pub step: Value,
    pub excludes_last: bool,
}

/// A Range whose ends are small integers or missing, as nearly all are. This runs no Ruby code.
#[inline(always)]
pub fn as_plain_range(given: Value) -> Option<Range> {
    magnus::RStruct::from_value(given).filter(|_| is_same(class_of(given), super::ruby().class_range()))?;
    let (mut first, mut last, mut excludes_last) = (nil().as_raw(), nil().as_raw(), 0);
    // SAFETY: of a Range it only reads the fields.
    unsafe { rb_sys::rb_range_values(given.as_raw(), &raw mut first, &raw mut last, &raw mut excludes_last) };
    let bound = |bound: Value| if bound.is_nil() { Some(None) } else { fixnum(bound).map(Some) };
    let (first, last) = (bound(value(first))?, bound(value(last))?);
    Some(Range { first, last, excludes_last: excludes_last != 0, step: 1 })
}

pub fn as_sequence(given: Value) -> Result<Option<Sequence>> {
    let ruby = super::ruby();
    if !given.is_kind_of(ruby.class_range()) && !given.is_kind_of(ruby.class_enumerator()) {
        return Ok(None);
    }
    let none = nil().as_raw();
    let mut parts =
        rb_sys::rb_arithmetic_sequence_components_t { begin: none, end: none, step: none, exclude_end: 0 };
    let mut found: c_int = 0;
    protected(|| {
        // SAFETY: it accepts any value and fills in `parts`, and what it raises is caught.
        found = unsafe { rb_sys::rb_arithmetic_sequence_extract(given.as_raw(), &raw mut parts) };
        none
    })?;
    let (first, last, step) = (value(parts.begin), value(parts.end), value(parts.step));
    Ok((found != 0).then_some(Sequence { first, last, step, excludes_last: parts.exclude_end != 0 }))
}

/// Keeps a value alive and in place for as long as the process lives.
pub fn pinned<T: ReprValue>(value: T) -> Opaque<T> {
    super::ruby().gc_register_mark_object(value);
    value.into()
}

/// The word that an `RObject` keeps for a value.
#[inline]
pub fn to_word(object: Value) -> Scalar {
    Scalar::Int(object.as_raw().into())
}

#[inline(always)]
pub fn number(scalar: Scalar) -> Value {
    match scalar {
        Scalar::Int(int) => integer(int),
        Scalar::Float(real) => float(real),
        Scalar::Complex(parts) => complex(parts.re, parts.im),
    }
}

/// The element at an offset that the array's layout gave.
#[inline]
pub fn element_of(array: &Array, offset: isize) -> Result<Value> {
    let element = array.get(offset)?;
    // SAFETY: it has just been read from the array.
    Ok(unsafe { from_element(array.dtype(), element) })
}

/// The first element of an array that is not empty.
#[inline]
pub fn first_of(array: &Array) -> Result<Value> {
    element_of(array, array.layout().offset_at_flat(0))
}

/// # Safety
/// The element has just been read from an array of `dtype`. The storage of an `RObject` holds only zeros, which
/// are `false`, and words from [`to_word`], which its Ruby object keeps pinned.
#[inline(always)]
pub(super) unsafe fn from_element(dtype: DType, element: Scalar) -> Value {
    if dtype == DType::RObject { value(element.wrapped() as VALUE) } else { number(element) }
}
