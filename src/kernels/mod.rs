//! Vectorised loops over contiguous elements. Nothing here knows of shapes.

mod accumulators;
mod cast;
mod chain;
mod cold;
mod complex;
mod complex_products;
mod division;
mod float;
mod folds;
mod integer;
mod lane;
mod loops;
mod moves;
mod nonzero;
mod op;
mod positions;
mod rules;
mod scans;
mod search;
mod streaming;
mod table;
mod transpose;

pub use accumulators::{Accumulator, Fold, FoldShape, Portion, Sink, Start};
pub use cast::widen_halves;
pub use chain::{End, Link, Opcode, WHOLE_BLOCKS, run as run_chain};
pub use cold::run_into_cold;
pub use folds::BAND;
pub use moves::{copy, copy_rows, every_other, fill};
pub use nonzero::{pack_mask, write_nonzero};
pub use op::Op;
pub use rules::is_nan;
pub use scans::{Running, Scan, Scanner};
pub use streaming::{finish_streaming, stream, stream_made};
pub use table::Zero;
pub use transpose::transpose;

use crate::types::{DType, with_element};
use loops::Io;

/// The operands of one kernel call: each holds as many elements as the output, or a single one that
/// stands for all. At least one is as long as the output. Those that an operation does not take are unread.
pub type Operands<'a> = [&'a [u8]; 3];

/// Applies `op` to operands of `dtype`. Gives false, having done nothing, if the type lacks it.
#[inline]
pub fn run(op: Op, dtype: DType, operands: Operands, out: &mut [u8]) -> bool {
    let [a, b, c] = operands;
    let io = Io { a, b, out };
    match (op, dtype) {
        (Op::Gt, _) => run(Op::Lt, dtype, [b, a, c], io.out),
        (Op::Ge, _) => run(Op::Le, dtype, [b, a, c], io.out),
        (Op::Cast(to), _) => cast::run(dtype, to, io),
        (Op::Select, _) => moves::select(dtype.size(), c, io),
        (Op::SwapBytes, _) => moves::swap_bytes(dtype.real().size(), io),
        (_, DType::Bit) => integer::run_bit(op, io),
        (_, DType::SFloat) => float::run::<f32>(op, io),
        (_, DType::DFloat) => float::run::<f64>(op, io),
        (_, DType::SComplex) => complex::run::<f32>(op, io),
        (_, DType::DComplex) => complex::run::<f64>(op, io),
        _ => with_element!(dtype, integer T => integer::run::<T>(op, io), _ => false),
    }
}

/// Converts all of `values` to `to`, which may be their own type.
#[inline]
pub fn convert(from: DType, to: DType, values: &[u8], out: &mut [u8]) {
    if from == to {
        out.copy_from_slice(values);
    } else {
        assert!(run(Op::Cast(to), from, [values, &[], &[]], out));
    }
}
