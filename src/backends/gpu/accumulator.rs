//! The running state of a reduction or a scan, in the C of the kernels.

use super::language::{cast, fill, held_as, literal, type_name};
use crate::kernels::{Fold, Op, Running, Scan};
use crate::plan::Sink;
use crate::types::{DType, Kind};

pub struct Accumulator {
    /// Defines `State`, `empty`, `take`, `merge` and `finish`, each followed by the number of the output.
    pub source: String,
    /// What `finish` gives.
    pub dtype: DType,
}

impl Accumulator {
    pub fn new(number: usize, sink: Sink, values: DType) -> Self {
        let values = held_as(values);
        let (source, dtype) = match sink {
            Sink::Reduce(Fold::Sum, _) => total(values, false, false),
            Sink::Reduce(Fold::Product, _) => total(values, true, false),
            Sink::Scan(Scan { running: running @ (Running::Min | Running::Max), skip_nan }) => {
                (extreme(include_str!("c/extreme.h"), values, running == Running::Max, !skip_nan), values)
            }
            Sink::Scan(Scan { running, skip_nan }) => {
                total(values, running == Running::Product, skip_nan && values.is_inexact())
            }
            Sink::Reduce(Fold::ExactSum, _) => (include_str!("c/exact.h").to_owned(), DType::DFloat),
            Sink::Reduce(Fold::CompensatedSum, _) => {
                (include_str!("c/compensated.h").to_owned(), DType::DFloat)
            }
            Sink::Reduce(Fold::Extreme { greatest, nan_wins }, _) => {
                (extreme(include_str!("c/extreme.h"), values, greatest, nan_wins), values)
            }
            Sink::Reduce(Fold::Position { greatest, nan_wins }, _) => {
                (extreme(include_str!("c/position.h"), values, greatest, nan_wins), DType::Int64)
            }
            Sink::Store => unreachable!("a store has no state"),
        };
        Self { source: fill(&source, &[("$N", &number.to_string()), ("$T", &type_name(values))]), dtype }
    }
}

/// As on the CPU, integers wrap around at 64 bits and floats are kept in double precision.
fn total(values: DType, is_product: bool, skips_nan: bool) -> (String, DType) {
    let dtype = if values.is_inexact() { values.widest() } else { DType::UInt64 };
    let (combine, identity) = match (is_product, dtype.kind()) {
        (true, Kind::Complex) => ("times", "1"),
        (true, _) => ("mul", "1"),
        (false, _) => ("add", "0"),
    };
    let source = fill(
        include_str!("c/total.h"),
        &[
            ("$IDENTITY", &literal(dtype, if skips_nan { "NOT_A_NUMBER" } else { identity })),
            ("$SKIPS_NAN", &skips_nan.to_string()),
            ("$COMBINE", combine),
            ("$LIFTED", &cast(values, dtype, "value")),
            ("$S", &type_name(dtype)),
        ],
    );
    (source, dtype)
}

fn extreme(template: &str, values: DType, greatest: bool, nan_wins: bool) -> String {
    let identity = match values.integer_range() {
        Some((least, most)) => format!("{:#x}u", if greatest { least } else { most } as u64),
        None if !nan_wins => "NOT_A_NUMBER".into(),
        None => (if greatest { "-INFINITE" } else { "INFINITE" }).into(),
    };
    let combine = match (greatest, nan_wins) {
        (false, false) => Op::Min,
        (true, false) => Op::Max,
        (false, true) => Op::MinOrNan,
        (true, true) => Op::MaxOrNan,
    };
    fill(
        template,
        &[
            ("$IDENTITY", &literal(values, &identity)),
            ("$COMBINE", &combine.name()),
            ("$GREATEST", &greatest.to_string()),
            ("$NAN_WINS", &nan_wins.to_string()),
        ],
    )
}
