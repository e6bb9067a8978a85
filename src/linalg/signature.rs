//! The shapes and types of a routine's results, from those of its operands.

use rumo_linalg::{Kind, Part, Routine};
use smallvec::SmallVec;

use crate::array::Array;
use crate::error::{Error, Result};
use crate::layout::{Shape, broadcast_shapes, checked_size};
use crate::tuning::LEAST_WORK_IN_A_MATRIX;
use crate::types::{self, DType};

/// The length that each letter of a routine stands for, and the shape of the stack before them.
pub struct Lengths {
    letters: SmallVec<[(char, usize); 4]>,
    stack: Shape,
}

impl Lengths {
    pub fn of(routine: &Routine, operands: &[Array]) -> Result<Self> {
        let mismatch = || {
            let shapes: Vec<_> = operands.iter().map(Array::shape).collect();
            let wanted: Vec<Vec<_>> =
                routine.operands.iter().map(|part| part.axes.chars().collect()).collect();
            let message = format!("incompatible dimensions: the shapes {shapes:?} must end in {wanted:?}");
            Error::Shape(message.replace('\'', ""))
        };
        if operands.len() != routine.operands.len() {
            return Err(mismatch().into());
        }
        let mut lengths = Self { letters: SmallVec::new(), stack: Shape::new() };
        for (part, operand) in routine.operands.iter().zip(operands) {
            let stacked = operand.ndim().checked_sub(part.axes.len()).ok_or_else(mismatch)?;
            let (stack, own) = operand.shape().split_at(stacked);
            lengths.stack = broadcast_shapes(&lengths.stack, stack)?;
            if !part.axes.chars().zip(own).all(|(letter, &len)| lengths.bind(letter, len)) {
                return Err(mismatch().into());
            }
        }
        let shorter = lengths.shape(&routine.operands[0]).into_iter().min();
        lengths.letters.extend(shorter.map(|len| ('p', len)));
        Ok(lengths)
    }

    /// False if the letter stands for another length already.
    fn bind(&mut self, letter: char, len: usize) -> bool {
        if self.get(letter).is_none() {
            self.letters.push((letter, len));
        }
        self.get(letter) == Some(len)
    }

    pub fn get(&self, letter: char) -> Option<usize> {
        self.letters.iter().find(|&&(known, _)| known == letter).map(|&(_, len)| len)
    }

    pub fn stack(&self) -> &[usize] {
        &self.stack
    }

    pub fn shape(&self, part: &Part) -> Shape {
        part.axes.chars().filter_map(|letter| self.get(letter)).collect()
    }

    pub fn stacked_shape(&self, part: &Part) -> Result<Shape> {
        let shape: Shape = self.stack.iter().copied().chain(self.shape(part)).collect();
        checked_size(&shape).map(|_| shape)
    }

    /// What one matrix of the stack costs, in additions.
    pub fn work(&self, routine: &Routine, is_complex: bool) -> Result<usize> {
        /// No memory limits the other axis of an empty matrix, and faer steps along it all the same.
        const LONGEST_BESIDE_EMPTY: usize = 1 << 31;
        let mut size = 0usize;
        for shape in routine.operands.iter().chain(routine.results).map(|part| self.shape(part)) {
            if shape.contains(&0) && shape.iter().any(|&len| len > LONGEST_BESIDE_EMPTY) {
                return Err(Error::TooManyElements { shape: shape.to_vec() }.into());
            }
            size = size.saturating_add(shape.iter().fold(1, |size, &len| len.max(1).saturating_mul(size)));
        }
        let per_element = 1 + routine.effort.saturating_mul(self.get(routine.depth).unwrap_or(1)) / 64;
        let work = size.saturating_mul(per_element).saturating_mul(if is_complex { 4 } else { 1 });
        Ok(work.saturating_add(LEAST_WORK_IN_A_MATRIX))
    }
}

#[derive(Clone, Copy)]
pub struct Precision {
    pub is_complex: bool,
    is_single: bool,
}

impl Precision {
    /// Integers call for double precision, and half floats for single.
    pub fn of(routine: &Routine, operands: &[Array]) -> Result<Self> {
        let mut precision = Self { is_complex: false, is_single: true };
        for (part, dtype) in routine.operands.iter().zip(operands.iter().map(Array::dtype)) {
            if matches!(dtype.kind(), types::Kind::Object | types::Kind::Record) {
                return Err(Error::Argument(format!("invalid array type: {dtype}")).into());
            }
            if part.kind != Kind::Index {
                precision.is_complex |= dtype.kind() == types::Kind::Complex;
                precision.is_single &= matches!(dtype.working(), DType::SFloat | DType::SComplex);
            }
        }
        Ok(precision)
    }

    pub fn working_type(self, kind: Kind) -> DType {
        let is_complex = kind == Kind::Complex || (kind == Kind::Same && self.is_complex);
        if is_complex { DType::DComplex } else { DType::DFloat }
    }

    pub fn result_type(self, kind: Kind) -> DType {
        match self.working_type(kind) {
            _ if kind == Kind::Index => DType::Int32,
            DType::DFloat if self.is_single => DType::SFloat,
            DType::DComplex if self.is_single => DType::SComplex,
            double => double,
        }
    }
}
