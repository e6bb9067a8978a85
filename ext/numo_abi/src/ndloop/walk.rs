//! Calling the callback at each position of the outer shape, in row-major order.

use std::ffi::{c_int, c_void};
use std::ptr::null;

use magnus::rb_sys::AsRawValue;
use magnus::{Error, ExceptionClass, TryConvert, prelude::*};

use super::MAX_ARGUMENTS;
use super::operands::{Operand, Operands};
use super::structs::{Argument, Cursor, Frame, Function, HAS_LOOP};
use crate::array::Loan;
use crate::boundary::{Result, catching, ruby, value};
use crate::globals::nary_eShapeError;

/// The way through one operand.
struct Track {
    loan: Loan,
    /// The bytes between neighbours along each outer axis; zero where the operand is broadcast.
    strides: Vec<isize>,
    core_shape: Vec<usize>,
    cursors: Vec<Cursor>,
}

impl Track {
    fn new(operand: &Operand, outer_shape: &[usize]) -> Result<Self> {
        let loan = operand.array.lend(operand.access)?;
        let (own_shape, core_shape) = operand.shapes()?;
        // Casting and allocating run Ruby code, which may have changed an operand since it was checked.
        let fits =
            own_shape.iter().rev().zip(outer_shape.iter().rev()).all(|(&own, &len)| own == len || own == 1);
        if !fits || own_shape.len() > outer_shape.len() || !operand.array.is_contiguous() {
            return Err(
                nary_eShapeError.error("an array changed while a C extension was preparing its loop".into())
            );
        }

        let mut step = loan.element_size() as isize;
        let mut cursors = vec![cursor(0)];
        for &len in core_shape.iter().rev() {
            cursors.insert(0, cursor(step));
            step *= len as isize;
        }
        let mut strides = vec![0; outer_shape.len()];
        for (stride, &len) in strides.iter_mut().rev().zip(own_shape.iter().rev()) {
            *stride = if len == 1 { 0 } else { step };
            step *= len as isize;
        }
        Ok(Self { loan, strides, core_shape, cursors })
    }

    fn argument(&mut self, operand: &Operand) -> Argument {
        Argument {
            object: operand.array.object.as_raw(),
            element_size: self.loan.element_size() as isize,
            address: self.loan.address(),
            ndim: self.core_shape.len() as c_int,
            shape: self.core_shape.as_ptr(),
            cursors: self.cursors.as_mut_ptr(),
        }
    }

    fn position_at(&self, index: &[usize]) -> isize {
        index.iter().zip(&self.strides).map(|(&index, stride)| index as isize * stride).sum()
    }
}

fn cursor(step: isize) -> Cursor {
    Cursor { position: 0, step, offsets: null() }
}

/// Takes as many last axes off `shape` as one step can cover in every operand, and makes them a core.
fn take_run(shape: &mut Vec<usize>, tracks: &mut [Track]) -> usize {
    let mut run = 1;
    while let Some(&len) = shape.last() {
        let axis = shape.len() - 1;
        if run == 1 {
            tracks.iter_mut().for_each(|track| track.cursors[0].step = track.strides[axis]);
        } else if len > 1
            && tracks.iter().any(|track| track.strides[axis] != track.cursors[0].step * run as isize)
        {
            break;
        }
        run *= len;
        shape.pop();
    }
    tracks.iter_mut().for_each(|track| track.core_shape.push(run));
    run
}

/// Moves to the next position, unless this was the last.
fn advance(index: &mut [usize], shape: &[usize]) -> bool {
    index.iter_mut().zip(shape).rev().any(|(index, len)| {
        *index = (*index + 1) % len;
        *index > 0
    })
}

pub fn walk(
    function: &Function,
    context: *mut c_void,
    operands: &Operands,
    outer_shape: &[usize],
) -> Result<()> {
    let mut tracks =
        operands.iter().map(|operand| Track::new(operand, outer_shape)).collect::<Result<Vec<_>>>()?;
    if outer_shape.contains(&0) {
        return Ok(());
    }
    let mut shape = outer_shape.to_vec();
    let core_ndim = tracks.iter().map(|track| track.core_shape.len()).max().unwrap_or(0);
    let takes_runs = function.has(HAS_LOOP) && core_ndim == 0;
    let lengths = if takes_runs { vec![take_run(&mut shape, &mut tracks)] } else { vec![1; core_ndim + 1] };

    // SAFETY: all-zero is a valid value of this C struct.
    let mut arguments: [Argument; MAX_ARGUMENTS] = unsafe { std::mem::zeroed() };
    for ((argument, track), operand) in arguments.iter_mut().zip(&mut tracks).zip(operands.iter()) {
        *argument = track.argument(operand);
    }
    let mut frame = Frame {
        argument_count: tracks.len() as c_int,
        ndim: if takes_runs { 1 } else { core_ndim as c_int },
        lengths: lengths.as_ptr(),
        arguments: arguments.as_ptr(),
        option: operands.option.as_raw(),
        context,
        failure: ruby().qfalse().as_value().as_raw(),
    };

    let mut index = vec![0; shape.len()];
    catching(|| {
        loop {
            for (argument, track) in arguments.iter().zip(&tracks) {
                // SAFETY: every track has a first cursor, which nothing else refers to between calls.
                unsafe { (*argument.cursors).position = track.position_at(&index) };
            }
            // SAFETY: the frame describes memory that the loans keep in place.
            unsafe { (function.callback)(&raw mut frame) };
            if value(frame.failure).to_bool() || !advance(&mut index, &shape) {
                break;
            }
        }
    })?;
    match Some(value(frame.failure)).filter(|failure| failure.to_bool()) {
        Some(class) => Err(Error::new(ExceptionClass::try_convert(class)?, "error in NArray operation")),
        None => Ok(()),
    }
}
