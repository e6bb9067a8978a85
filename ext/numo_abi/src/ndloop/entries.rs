//! The four ways to call a loop: with or without a context, and with the arguments in a Ruby Array or not.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use magnus::{RArray, TryConvert};
use rb_sys::VALUE;

use super::structs::Function;
use crate::boundary::{returning, value};

/// Where `variadic.c` comes in.
#[unsafe(no_mangle)]
unsafe extern "C" fn rumo_ndloop(
    function: &Function,
    context: *mut c_void,
    count: c_int,
    arguments: *const VALUE,
) -> VALUE {
    // SAFETY: `run` asks only for arguments below a count that it has checked.
    let argument = |index: usize| Ok(value(unsafe { arguments.add(index).read() }));
    returning(|| super::run(function, context, count as usize, argument))
}

#[unsafe(no_mangle)]
extern "C" fn na_ndloop2(function: &Function, arguments: VALUE) -> VALUE {
    na_ndloop4(function, null_mut(), arguments)
}

#[unsafe(no_mangle)]
extern "C" fn na_ndloop4(function: &Function, context: *mut c_void, arguments: VALUE) -> VALUE {
    returning(|| {
        let list = RArray::try_convert(value(arguments))?;
        super::run(function, context, list.len(), |index| list.entry(index as isize))
    })
}

/// A Rust library exports only what Rust defines, so each variadic name is a bare jump to its C function.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod variadic {
    unsafe extern "C" {
        fn rumo_variadic_ndloop();
        fn rumo_variadic_ndloop3();
    }

    macro_rules! export_as {
        ($name:ident, $target:ident) => {
            #[unsafe(naked)]
            #[unsafe(no_mangle)]
            unsafe extern "C" fn $name() {
                #[cfg(target_arch = "x86_64")]
                std::arch::naked_asm!("jmp {}", sym $target);
                #[cfg(target_arch = "aarch64")]
                std::arch::naked_asm!("b {}", sym $target);
            }
        };
    }

    export_as!(na_ndloop, rumo_variadic_ndloop);
    export_as!(na_ndloop3, rumo_variadic_ndloop3);
}
