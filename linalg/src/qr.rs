//! Householder's QR, on faer's reflectors. faer's own drops what is left of a column when that is below 16 rounding
//! errors for each row, which costs a tall matrix digits.

use faer::dyn_stack::MemStack;
use faer::linalg::householder::{
    apply_block_householder_on_the_left_in_place_scratch as reflection_needs,
    apply_block_householder_on_the_left_in_place_with_conj as reflect,
    apply_block_householder_transpose_on_the_left_in_place_with_conj as reflect_transposed,
    make_householder_in_place, upgrade_householder_factor,
};
use faer::linalg::matmul::dot::inner_prod;
use faer::linalg::qr::no_pivoting::factor::recommended_block_size;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Conj, Mat, MatMut, MatRef, Par};

use crate::failure::Result;
use crate::matrix::{copy_into, identity, slice, slice_mut, upper_part, workspace, zeros};
use crate::number::{Number, subtract_multiple, vectorised};

/// So few columns are reflected one by one.
const NARROW: usize = 8;

/// A unitary matrix, as a product of blocks of reflections.
#[derive(Clone, Copy)]
pub struct Reflections<'a, T> {
    /// Each vector starts with a 1 on the diagonal, which is not stored.
    pub vectors: MatRef<'a, T>,
    /// The triangular factor of each block, side by side.
    pub factors: MatRef<'a, T>,
}

impl<'a, T: Number> Reflections<'a, T> {
    /// The first row of each block, with its vectors and its factor.
    fn blocks(self) -> impl DoubleEndedIterator<Item = (usize, MatRef<'a, T>, MatRef<'a, T>)> {
        let (most, count) = self.factors.shape();
        (0..count).step_by(most).map(move |start| {
            let width = most.min(count - start);
            let columns = start..start + width;
            (start, self.vectors.get(start.., columns.clone()), self.factors.get(..width, columns))
        })
    }

    pub fn apply(self, matrix: MatMut<T>, par: Par) -> Result<()> {
        self.apply_to_columns(matrix, |_| 0, par)
    }

    /// Writes the leading columns of the unitary matrix over those of the identity.
    pub fn expand(self, identity: MatMut<T>, par: Par) -> Result<()> {
        self.apply_to_columns(identity, |start| start, par)
    }

    /// `first_changed` gives the first column that is not all zero from a row on.
    fn apply_to_columns(
        self,
        mut matrix: MatMut<T>,
        first_changed: fn(usize) -> usize,
        par: Par,
    ) -> Result<()> {
        let mut memory =
            workspace(reflection_needs::<T>(matrix.nrows(), self.factors.nrows(), matrix.ncols()))?;
        for (start, vectors, factor) in self.blocks().rev() {
            let part = matrix.rb_mut().get_mut(start.., first_changed(start)..);
            reflect(vectors, factor, Conj::No, part, par, MemStack::new(&mut memory));
        }
        Ok(())
    }

    pub fn apply_adjoint(self, mut matrix: MatMut<T>, par: Par) -> Result<()> {
        let mut memory =
            workspace(reflection_needs::<T>(matrix.nrows(), self.factors.nrows(), matrix.ncols()))?;
        for (start, vectors, factor) in self.blocks() {
            let part = matrix.rb_mut().get_mut(start.., ..);
            reflect_transposed(vectors, factor, Conj::Yes, part, par, MemStack::new(&mut memory));
        }
        Ok(())
    }

    /// For each reflection, the τ of I − τ v vᴴ.
    pub fn weights(self) -> impl Iterator<Item = T> {
        let diagonals = self.blocks().flat_map(|(_, _, factor)| factor.diagonal().column_vector().iter());
        diagonals.map(|inverse| inverse.real_part().recip().into())
    }
}

pub struct Qr<T> {
    /// R, with the vectors of the reflections under its diagonal.
    pub packed: Mat<T>,
    factors: Mat<T>,
}

impl<T: Number> Qr<T> {
    pub fn of(mut packed: Mat<T>, par: Par) -> Result<Self> {
        let (rows, columns) = packed.shape();
        let (count, most) = (rows.min(columns), recommended_block_size::<T>(rows, columns));
        let mut factors = zeros(most, count)?;
        let mut memory = workspace(reflection_needs::<T>(rows, most, columns))?;
        for start in (0..count).step_by(most) {
            let width = most.min(count - start);
            let factor = factors.get_mut(..width, start..start + width);
            triangulate(packed.get_mut(start.., start..), factor, par, MemStack::new(&mut memory));
        }
        Ok(Self { packed, factors })
    }

    pub fn reflections(&self) -> Reflections<'_, T> {
        Reflections { vectors: self.packed.as_ref(), factors: self.factors.as_ref() }
    }

    pub fn r(&self, rows: usize) -> Result<Mat<T>> {
        upper_part(self.packed.subrows(0, rows), 0)
    }

    pub fn q(&self, columns: usize, par: Par) -> Result<Mat<T>> {
        let mut q = identity(self.packed.nrows(), columns)?;
        self.reflections().expand(q.as_mut(), par)?;
        Ok(q)
    }

    /// The leading `columns` of Q times a block diagonal matrix of `corner` and the identity.
    pub fn q_times(&self, corner: MatRef<T>, columns: usize, par: Par) -> Result<Mat<T>> {
        let mut product = identity(self.packed.nrows(), columns)?;
        copy_into(product.get_mut(..corner.nrows(), ..corner.ncols()), corner);
        self.reflections().apply(product.as_mut(), par)?;
        Ok(product)
    }
}

/// Moves the phases of a complex R's diagonal into Q, since LAPACK's is real.
pub fn make_diagonal_real<T: Number>(r: &mut Mat<T>, mut q: Option<&mut Mat<T>>) {
    for index in 0..r.nrows().min(r.ncols()) {
        let element = r[(index, index)];
        if element.to_complex().im == 0.0 {
            continue;
        }
        let phase = element.phase();
        r.get_mut(index, index..).iter_mut().for_each(|element| *element *= phase.conjugate());
        r[(index, index)] = element.magnitude().into();
        if let Some(q) = &mut q {
            q.col_mut(index).iter_mut().for_each(|element| *element *= phase);
        }
    }
}

/// Clears as many columns as `factor` has below the diagonal, and reflects the other columns likewise.
fn triangulate<T: Number>(matrix: MatMut<T>, mut factor: MatMut<T>, par: Par, stack: &mut MemStack) {
    let width = factor.ncols();
    let (mut panel, rest) = matrix.split_at_col_mut(width);
    let mut done = 1;
    if width <= NARROW {
        vectorised(
            #[inline(always)]
            || triangulate_narrow(panel.rb_mut(), factor.rb_mut()),
        );
    } else {
        done = width.div_ceil(2);
        triangulate(panel.rb_mut(), factor.rb_mut().get_mut(..done, ..done), par, stack);
        triangulate(
            panel.rb_mut().get_mut(done.., done..),
            factor.rb_mut().get_mut(done.., done..),
            par,
            stack,
        );
    }
    upgrade_householder_factor(factor.rb_mut(), panel.rb(), width, done, par);
    if rest.ncols() > 0 {
        reflect_transposed(panel.rb(), factor.rb(), Conj::Yes, rest, par, stack);
    }
}

#[inline(always)]
fn triangulate_narrow<T: Number>(mut panel: MatMut<T>, mut factor: MatMut<T>) {
    for step in 0..panel.ncols() {
        let (column, heads, mut vector, tails) = panel.rb_mut().get_mut(step.., step..).split_at_mut(1, 1);
        let inverse_weight = make_householder_in_place(column.get_mut(0, 0), vector.rb_mut().col_mut(0)).tau;
        factor[(step, step)] = inverse_weight.into();
        // The column was clear already.
        if inverse_weight.is_infinite() {
            continue;
        }
        let vector = vector.rb().col(0);
        for (head, tail) in heads.row_mut(0).iter_mut().zip(tails.col_iter_mut()) {
            let share =
                (*head + inner_prod(vector.transpose(), Conj::Yes, tail.rb(), Conj::No)) / inverse_weight;
            *head -= share;
            subtract_multiple(slice_mut(tail), slice(vector), share);
        }
    }
}
