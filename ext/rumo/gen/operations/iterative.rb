# frozen_string_literal: true

topic "Iterative linear algebra", <<~TEXT
  These functions of `Rumo::Linalg` only multiply by their matrix, so it may be large, and a `Sparse`.
  [Linear algebra](../linalg.md#iterative-methods) covers their accuracy, their cost and their errors.
TEXT

matrix_or_function = "(operand | Sparse | ^(NArray) -> operand)"

section "Systems", on: :linalg

op "cg",
   sig: "(#{matrix_or_function} a, operand b, ?x0: operand?, ?rtol: Numeric, ?atol: Numeric, ?maxiter: Integer?, " \
        "?preconditioner: #{matrix_or_function}?) -> NArray",
   doc: "The `x` for which `a.dot(x)` is `b`, by conjugate gradients from `x0` (zeros). `a` is symmetric or " \
        "Hermitian, and positive definite. The norm of the residual is at most `rtol` (1e-5) times that of `b`, or " \
        "`atol` (0), within `maxiter` steps (ten for each unknown). The preconditioner is near the inverse of `a`. " \
        "Either may be a function that gives its product with a vector.",
   example: <<~RUBY
     a = Rumo::DFloat[[4, 1], [1, 3]]
     Rumo::Linalg.cg(Rumo::Sparse.from_dense(a), [6, 7]) # => [1.0, 2.0]
     Rumo::Linalg.cg(a, [6, 7], preconditioner: ->(residual) { residual / a.diagonal }) # => [1.0, 2.0]
   RUBY

section "Singular values", on: :linalg

op "truncated_svd",
   sig: "(operand | Sparse a, Integer k, ?random: RandomGenerator?, ?rtol: Numeric?, ?maxiter: Integer) -> " \
        "[NArray, NArray, NArray]",
   doc: "The `k` largest singular values, largest first, with their left vectors as columns and their right ones " \
        "as rows, like `svd`. No residual is above `rtol` (1e-12, or `EPSILON` in single precision) times the " \
        "largest value, within `maxiter` restarts (10,000). The starting vectors come from `random`, or from a " \
        "fixed seed.",
   example: <<~RUBY
     s, u, vt = Rumo::Linalg.truncated_svd(Rumo::Sparse.diag([3, 1, 2]), 2)
     s # => [3.0, 2.0]
     (u * s).dot(vt) # => [[3.0, 0.0, 0.0], [0.0, 0.0, 0.0], [0.0, 0.0, 2.0]]
   RUBY
