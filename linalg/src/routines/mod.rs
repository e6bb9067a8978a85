//! The table of routines.

mod factors;
mod spectra;
mod systems;

use faer::c64;

use crate::failure::Result;
use crate::problem::Problem;
use factors::*;
use spectra::*;
use systems::*;

pub struct Routine {
    pub name: &'static str,
    pub operands: &'static [Part],
    pub results: &'static [Part],
    /// The time it takes is about `effort`, times the length `depth`, times the size of all its parts. The unit is
    /// a sixty-fourth of an addition.
    pub effort: usize,
    pub depth: char,
    /// For real and for complex numbers.
    kernels: [Kernel; 2],
}

type Kernel = fn(&mut Problem) -> Result<()>;

/// An operand or a result.
#[derive(Clone, Copy)]
pub struct Part {
    pub kind: Kind,
    /// A letter for the length of each axis. `p` is the lesser of the first operand's two.
    pub axes: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Real or complex, as the problem is.
    Same,
    Real,
    Complex,
    /// Whole numbers, held in doubles.
    Index,
}

impl Routine {
    pub fn named(name: &str) -> Option<&'static Self> {
        ROUTINES.iter().find(|routine| routine.name == name)
    }

    pub fn run(&self, problem: &mut Problem, is_complex: bool) -> Result<()> {
        self.kernels[usize::from(is_complex)](problem)
    }
}

const fn same(axes: &'static str) -> Part {
    Part { kind: Kind::Same, axes }
}

const fn real(axes: &'static str) -> Part {
    Part { kind: Kind::Real, axes }
}

const fn complex(axes: &'static str) -> Part {
    Part { kind: Kind::Complex, axes }
}

const fn index(axes: &'static str) -> Part {
    Part { kind: Kind::Index, axes }
}

const fn row(
    name: &'static str,
    operands: &'static [Part],
    results: &'static [Part],
    (effort, depth): (usize, char),
    kernels: [Kernel; 2],
) -> Routine {
    Routine { name, operands, results, effort, depth, kernels }
}

const SQUARE: Part = same("nn");
const MATRIX: Part = same("mn");
const BANDS: Part = same("bn");
const SIDES: Part = same("nk");

/// Rows that share a kernel differ in their results, and it computes no more than those.
#[rustfmt::skip]
static ROUTINES: &[Routine] = &[
    row("solve", &[SQUARE, SIDES], &[SIDES], (8, 'n'), [solve::<f64>, solve::<c64>]),
    row("inverse", &[SQUARE], &[SQUARE], (16, 'n'), [inverse::<f64>, inverse::<c64>]),
    row("solve_triangular", &[SQUARE, SIDES], &[SIDES], (16, 'k'), [solve_triangular::<f64>, solve_triangular::<c64>]),
    row("solve_lu", &[SQUARE, index("n"), SIDES], &[SIDES], (32, 'k'), [solve_lu::<f64>, solve_lu::<c64>]),
    row("solve_cholesky", &[SQUARE, SIDES], &[SIDES], (32, 'k'), [solve_cholesky::<f64>, solve_cholesky::<c64>]),
    row("solve_banded", &[BANDS, SIDES], &[SIDES], (256, 'b'), [solve_banded::<f64>, solve_banded::<c64>]),
    row("solve_cholesky_banded", &[BANDS, SIDES], &[SIDES], (256, 'b'), [solve_cholesky_banded::<f64>, solve_cholesky_banded::<c64>]),
    row("least_squares", &[MATRIX, same("mk")], &[SIDES, real("k"), index(""), real("p")], (64, 'p'), [least_squares::<f64>, least_squares::<c64>]),

    row("determinant", &[SQUARE], &[same("")], (8, 'n'), [determinant::<f64>, determinant::<c64>]),
    row("log_determinant", &[SQUARE], &[same(""), real("")], (8, 'n'), [log_determinant::<f64>, log_determinant::<c64>]),
    row("lu", &[MATRIX], &[MATRIX, index("p"), index("m")], (4, 'p'), [lu::<f64>, lu::<c64>]),
    row("cholesky", &[SQUARE], &[SQUARE], (2, 'n'), [cholesky::<f64>, cholesky::<c64>]),
    row("cholesky_banded", &[BANDS], &[BANDS], (128, 'b'), [cholesky_banded::<f64>, cholesky_banded::<c64>]),
    row("ldl", &[SQUARE], &[SQUARE, SQUARE, index("n")], (4, 'n'), [ldl::<f64>, ldl::<c64>]),
    row("qr_full", &[MATRIX], &[MATRIX, same("mm")], (12, 'p'), [qr::<f64>, qr::<c64>]),
    row("qr_thin", &[MATRIX], &[same("pn"), same("mp")], (16, 'p'), [qr::<f64>, qr::<c64>]),
    row("qr_r", &[MATRIX], &[MATRIX], (12, 'p'), [qr::<f64>, qr::<c64>]),
    row("qr_packed", &[MATRIX], &[MATRIX, same("p")], (12, 'p'), [qr_packed::<f64>, qr_packed::<c64>]),

    row("svd_full", &[MATRIX], &[real("p"), same("mm"), SQUARE], (80, 'p'), [svd::<f64>, svd::<c64>]),
    row("svd_thin", &[MATRIX], &[real("p"), same("mp"), same("pn")], (80, 'p'), [svd::<f64>, svd::<c64>]),
    row("svd_values", &[MATRIX], &[real("p")], (128, 'p'), [svd::<f64>, svd::<c64>]),
    row("eigh", &[SQUARE], &[real("n"), SQUARE], (64, 'n'), [eigh::<f64>, eigh::<c64>]),
    row("eigh_values", &[SQUARE], &[real("n")], (64, 'n'), [eigh::<f64>, eigh::<c64>]),
    row("eigh_pencil", &[SQUARE, SQUARE], &[real("n"), SQUARE], (64, 'n'), [eigh::<f64>, eigh::<c64>]),
    row("eigh_pencil_values", &[SQUARE, SQUARE], &[real("n")], (48, 'n'), [eigh::<f64>, eigh::<c64>]),
    row("eigh_tridiagonal", &[real("bn")], &[real("n"), real("nn")], (64, 'n'), [eigh_tridiagonal; 2]),
    row("eigh_tridiagonal_values", &[real("bn")], &[real("n")], (2048, 'n'), [eigh_tridiagonal; 2]),
    row("eig_values", &[SQUARE], &[complex("n")], (512, 'n'), [eig::<f64>, eig::<c64>]),
    row("eig_right", &[SQUARE], &[complex("n"), complex("nn")], (384, 'n'), [eig::<f64>, eig::<c64>]),
    row("eig_both", &[SQUARE], &[complex("n"), complex("nn"), complex("nn")], (320, 'n'), [eig::<f64>, eig::<c64>]),
    row("balance", &[SQUARE], &[SQUARE, real("n"), index("n")], (16, 'n'), [balance::<f64>, balance::<c64>]),
    row("hessenberg", &[SQUARE], &[SQUARE, SQUARE], (48, 'n'), [hessenberg::<f64>, hessenberg::<c64>]),
    row("schur", &[SQUARE], &[SQUARE, SQUARE], (512, 'n'), [schur::<f64>, schur::<c64>]),
    row("exponential", &[SQUARE], &[SQUARE], (256, 'n'), [exponential::<f64>, exponential::<c64>]),
    row("square_root", &[SQUARE], &[complex("nn")], (2048, 'n'), [square_root::<f64>, square_root::<c64>]),
    row("logarithm", &[SQUARE], &[complex("nn")], (2048, 'n'), [logarithm::<f64>, logarithm::<c64>]),
];
