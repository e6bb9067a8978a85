# frozen_string_literal: true

topic "Linear algebra", <<~TEXT
  `Rumo::Linalg` has the names, keywords and order of results of numo-linalg-alt's `Numo::Linalg`. A matrix may also be
  a stack of matrices, whose leading axes broadcast. [Linear algebra](../linalg.md) covers types, errors, and what
  differs from that gem.
TEXT

word = "(Symbol | String)"
uplo = "?uplo: #{word}"
driver = "?driver: #{word}?"
positions = "?vals_range: (Range[Integer?] | Array[Integer])?"
of_matrix = "(operand a) -> NArray"

section "Routines", on: :rumo, private: true

op "apply_routine",
   sig: "(Symbol routine, *NArray operands, ?lower: boolish, ?transposed: boolish, ?permute: boolish, " \
        "?scale: boolish, ?cutoff: Numeric?, ?subdiagonals: Integer?) -> Array[untyped]",
   rust: "linalg::apply", doc: "Runs a routine of the decompositions on each matrix of a stack."

section "Systems and inverses", "`b` is one vector, or holds right-hand sides as columns.", on: :linalg

op "solve",
   sig: "(operand a, operand b, #{driver}, #{uplo}?) -> NArray",
   doc: "The `x` for which `a.dot(x)` is `b`.",
   example: "Rumo::Linalg.solve([[2, 1], [1, 3]], [5, 10]) # => [1.0, 3.0]"

op "solve_triangular",
   sig: "(operand a, operand b, ?lower: boolish) -> NArray",
   doc: "The same for the upper triangle of `a`, or the lower one.",
   example: "Rumo::Linalg.solve_triangular([[2, 0], [1, 3]], [2, 10], lower: true) # => [1.0, 3.0]"

op "inv",
   sig: "(operand a, #{driver}, #{uplo}?) -> NArray",
   doc: "The inverse.",
   example: "Rumo::Linalg.inv([[1, 2], [3, 4]]) # => [[-2.0, 1.0], [1.5, -0.5]]"

op "pinv",
   sig: "(operand a, #{driver}, ?rcond: Numeric?) -> NArray",
   doc: "The pseudo-inverse. Singular values of at most `rcond` times the largest count as zero. Unless given, " \
        "`rcond` is the type's `EPSILON` times the longer side.",
   example: "Rumo::Linalg.pinv([[1, 1]]) # => [[0.5], [0.5]]"

op "lstsq",
   sig: "(operand a, operand b, #{driver}, ?rcond: Numeric?) -> [NArray, untyped, untyped, NArray]",
   doc: "The shortest `x` that brings `a.dot(x)` nearest to `b`, the sums of the squared residuals, the rank and the " \
        "singular values. The residuals are empty unless `a` is tall and of full rank.",
   example: "Rumo::Linalg.lstsq([[0, 1], [1, 1], [2, 1]], [1, 3, 5]).first # => [2.0, 1.0]"

section "Numbers from a matrix", on: :linalg

op "det",
   sig: "(operand a) -> untyped",
   doc: "The determinant.",
   example: "Rumo::Linalg.det([[1, 2], [3, 4]]) # => -2.0"

op "slogdet",
   sig: "(operand a) -> [untyped, untyped]",
   doc: "The sign or phase of the determinant, and the logarithm of its magnitude, which does not overflow.",
   example: "Rumo::Linalg.slogdet([[1, 2], [3, 4]]) # => [-1.0, 0.6931]"

op "norm",
   sig: "(operand a, ?(Numeric | Symbol | String)? ord, ?axis: (Integer | Array[Integer] | NArray)?, " \
        "?keepdims: boolish) -> untyped",
   doc: "A norm of vectors along one axis, or of matrices along two. For vectors `ord` is any power, `\"inf\"` or " \
        "`\"-inf\"`. For matrices it is ±1, ±2, either of those two, `\"fro\"` or `\"nuc\"`. Without `ord` it is the " \
        "root of the sum of squares.",
   example: <<~RUBY
     Rumo::Linalg.norm([3, 4]) # => 5.0
     Rumo::Linalg.norm([[1, 2], [3, 4]], "inf") # => 7.0
   RUBY

op "cond",
   sig: "(operand a, ?(Numeric | Symbol | String)? ord) -> untyped",
   doc: "The condition number in a norm of matrices, 2 unless given. It is infinite for a singular matrix.",
   example: "Rumo::Linalg.cond([[4, 0], [0, 1]]) # => 4.0"

op "matrix_rank",
   sig: "(operand a, ?tol: operand?, #{driver}) -> untyped",
   doc: "The number of singular values above `tol`, or above the limit that `pinv` takes.",
   example: "Rumo::Linalg.matrix_rank([[1, 2], [2, 4]]) # => 1"

section "Products", on: :linalg

op "dot",
   sig: "(operand a, operand b) -> untyped",
   doc: "`a.dot(b)` in floats. A factor may be empty.",
   example: "Rumo::Linalg.dot([1, 2], [3, 4]) # => 11.0"

op "matmul",
   sig: "(operand a, operand b) -> NArray",
   doc: "The same for matrices only.",
   example: "Rumo::Linalg.matmul([[1, 2]], [[3], [4]]) # => [[11.0]]"

op "matrix_power",
   sig: "(operand a, Integer n) -> NArray",
   doc: "The product of `n` factors `a`, or of its inverse if `n` is negative.",
   example: "Rumo::Linalg.matrix_power([[1, 1], [1, 0]], 10) # => [[89.0, 55.0], [55.0, 34.0]]"

op "blas_char",
   sig: "(*operand arrays) -> String",
   doc: "BLAS's letter for the type that these operands give: `s`, `d`, `c` or `z`.",
   example: "Rumo::Linalg.blas_char(Rumo::SFloat[1]) # => \"s\""

section "Triangular factors", "`uplo:` is `\"U\"` (the default) or `\"L\"`. Only that triangle is read.", on: :linalg

op "lu",
   sig: "(operand a, ?permute_l: boolish) -> Array[NArray]",
   doc: "A permutation `p`, a lower triangle `l` and an upper triangle `u`, whose product is `a`. With `permute_l:` " \
        "the first two are multiplied.",
   example: "Rumo::Linalg.lu([[1, 2], [2, 2]]).last # => [[2.0, 2.0], [0.0, 1.0]]"

op "lu_fact",
   sig: "(operand a) -> [NArray, NArray]",
   doc: "Both triangles in one matrix, and the row, counted from 1, that each step exchanged. It warns if `a` is " \
        "singular.",
   example: "Rumo::Linalg.lu_fact([[1, 2], [2, 2]]) # => [[[2.0, 2.0], [0.5, 1.0]], [2, 2]]"

op "lu_solve",
   sig: "(operand lu, operand ipiv, operand b, ?trans: #{word}) -> NArray",
   doc: "`solve` from the results of `lu_fact`. `trans: \"T\"` solves for the transpose, and `\"C\"` for the adjoint.",
   example: "Rumo::Linalg.lu_solve(*Rumo::Linalg.lu_fact([[2, 1], [1, 3]]), [5, 10]) # => [1.0, 3.0]"

op "lu_inv",
   sig: "(operand lu, operand ipiv) -> NArray",
   doc: "`inv` from the results of `lu_fact`.",
   example: "Rumo::Linalg.lu_inv(*Rumo::Linalg.lu_fact([[1, 2], [3, 4]])) # => [[-2.0, 1.0], [1.5, -0.5]]"

op "cholesky",
   sig: "(operand a, #{uplo}) -> NArray", aliases: ["cho_fact"],
   doc: "For a positive definite `a`, the upper triangle `u` for which it is `uᴴ·u`, or the lower `l` of `l·lᴴ`.",
   example: "Rumo::Linalg.cholesky([[4, 2], [2, 10]], uplo: \"L\") # => [[2.0, 0.0], [1.0, 3.0]]"

op "cho_solve",
   sig: "(operand factor, operand b, #{uplo}) -> NArray",
   doc: "`solve` from the result of `cholesky`.",
   example: "Rumo::Linalg.cho_solve([[2, 1], [0, 3]], [6, 12]) # => [1.0, 1.0]"

op "cho_inv",
   sig: "(operand factor, #{uplo}) -> NArray",
   doc: "`inv` from the result of `cholesky`.",
   example: "Rumo::Linalg.cho_inv([[2, 0], [0, 1]]) # => [[0.25, 0.0], [0.0, 1.0]]"

op "ldl",
   sig: "(operand a, #{uplo}, ?hermitian: boolish) -> [NArray, NArray, NArray]",
   doc: "For any Hermitian `a`, the `l` and `d` of `l·d·lᴴ`, and the order of rows that makes `l` triangular. " \
        "`d` has blocks of one or two rows on its diagonal.",
   example: "Rumo::Linalg.ldl([[4, 2], [2, -1]], uplo: \"L\")[1] # => [[4.0, 0.0], [0.0, -2.0]]"

section "Unitary factors", on: :linalg

op "qr",
   sig: "(operand a, ?mode: #{word}) -> untyped",
   doc: "A square unitary `q` and an upper triangular `r`, whose product is `a`. `mode: \"economic\"` cuts both to " \
        "the shorter side, `\"r\"` gives `r` alone, and `\"raw\"` the packed reflections and their weights.",
   example: "Rumo::Linalg.qr([[3], [4]], mode: \"economic\").map(&:abs) # => [[[0.6], [0.8]], [[5.0]]]"

op "rq",
   sig: "(operand a, ?mode: #{word}) -> untyped",
   doc: "The `r` and `q` of the product in the other order. The modes are `\"full\"`, `\"economic\"` and `\"r\"`.",
   example: "Rumo::Linalg.rq([[3, 4]], mode: \"r\").abs # => [[0.0, 5.0]]"

op "polar",
   sig: "(operand a, ?side: #{word}) -> [NArray, NArray]",
   doc: "A unitary `u` and a positive semidefinite `p`. `a` is `u·p`, or `p·u` with `side: \"left\"`.",
   example: "Rumo::Linalg.polar([[0, -2], [3, 0]]).first # => [[0.0, -1.0], [1.0, 0.0]]"

op "orthogonal_procrustes",
   sig: "(operand a, operand b) -> [NArray, untyped]",
   doc: "The unitary `r` that brings `a.dot(r)` nearest to `b`, and the sum of the singular values of `aᴴ·b`.",
   example: "Rumo::Linalg.orthogonal_procrustes([[1, 0], [0, 1]], [[0, 2], [2, 0]]).first # => [[0.0, 1.0], [1.0, 0.0]]"

section "Singular values", on: :linalg

op "svd",
   sig: "(operand a, #{driver}, ?job: #{word}) -> [NArray, NArray?, NArray?]",
   doc: "The singular values `s`, largest first, and the unitary `u` and `vt` of `u·diag(s)·vt`, in that order. " \
        "`job: \"S\"` cuts both to the shorter side, and `\"N\"` leaves them out.",
   example: "Rumo::Linalg.svd([[0, 2], [3, 0], [0, 0]], job: \"S\").map(&:shape) # => [[2], [3, 2], [2, 2]]"

op "svdvals",
   sig: "(operand a, #{driver}) -> NArray",
   doc: "The singular values alone.",
   example: "Rumo::Linalg.svdvals([[0, 2], [3, 0]]) # => [3.0, 2.0]"

op "diagsvd",
   sig: "(operand s, Integer m, Integer n) -> NArray",
   doc: "The `m` × `n` matrix with `s` on its diagonal.",
   example: "Rumo::Linalg.diagsvd([3, 2], 2, 3) # => [[3, 0, 0], [0, 2, 0]]"

op "orth",
   sig: "(operand a, ?rcond: Numeric?) -> NArray",
   doc: "An orthonormal basis, as columns, of the range of one matrix. `rcond` is as for `pinv`.",
   example: "Rumo::Linalg.orth([[3, 6], [4, 8]]).abs # => [[0.6], [0.8]]"

op "null_space",
   sig: "(operand a, ?rcond: Numeric?) -> NArray",
   doc: "The same for the vectors that it takes to zero.",
   example: "Rumo::Linalg.null_space([[3, 4]]).abs # => [[0.8], [0.6]]"

section "Eigenvalues", "Eigenvectors are columns.", on: :linalg

op "eigh",
   sig: "(operand a, ?operand? b, ?vals_only: boolish, #{positions}, #{uplo}, ?turbo: boolish) -> [NArray, NArray?]",
   doc: "The eigenvalues of a Hermitian matrix, least first, and its eigenvectors. With a positive definite `b` " \
        "they solve `a·v = λ·b·v`. `vals_range:` keeps those at some positions.",
   example: "Rumo::Linalg.eigh([[2, 1], [1, 2]], vals_range: 1..1).map(&:abs) # => [[3.0], [[0.7071], [0.7071]]]"

op "eigvalsh",
   sig: "(operand a, ?operand? b, #{positions}, #{uplo}, ?turbo: boolish) -> NArray",
   doc: "Those eigenvalues alone.",
   example: "Rumo::Linalg.eigvalsh([[2, 1], [1, 2]]) # => [1.0, 3.0]"

op "eig",
   sig: "(operand a, ?left: boolish, ?right: boolish) -> [NArray, NArray?, NArray?]",
   doc: "The complex eigenvalues of any square matrix, in no order, its left eigenvectors if `left:` is true, and " \
        "its right ones unless `right:` is false. The vectors are real if `a` and all the values are.",
   example: "Rumo::Linalg.eig([[2, 0], [0, 3]]) # => [[2 + 0i, 3 + 0i], nil, [[1.0, 0.0], [0.0, 1.0]]]"

op "eigvals",
   sig: of_matrix,
   doc: "Those eigenvalues alone.",
   example: "Rumo::Linalg.eigvals([[0, -1], [1, 0]]).imag.sort # => [-1.0, 1.0]"

op "hessenberg",
   sig: "(operand a, ?calc_q: boolish) -> untyped",
   doc: "The `h` of `q·h·qᴴ` that is zero below its first subdiagonal, and with `calc_q:` the unitary `q`.",
   example: "Rumo::Linalg.hessenberg([[1, 0, 0], [3, 1, 0], [4, 0, 1]])[true, 0].abs # => [1.0, 5.0, 0.0]"

op "schur",
   sig: "(operand a, ?sort: nil) -> [NArray, NArray, Integer]",
   doc: "The upper triangular `t` and the unitary `z` of `z·t·zᴴ`, and 0. A real `t` has a block of two rows for " \
        "each complex pair of eigenvalues.",
   example: "Rumo::Linalg.schur([[2, 1], [1, 2]]).first.diagonal.sort # => [1.0, 3.0]"

op "matrix_balance",
   sig: "(operand a, ?permute: boolish, ?scale: boolish, ?separate: boolish) -> Array[NArray]",
   doc: "A matrix `t⁻¹·a·t` whose rows and columns have like norms, and `t`. With `separate:` the scales and the " \
        "permutation take the place of `t`.",
   example: "Rumo::Linalg.matrix_balance([[0, 16], [1, 0]]).first # => [[0.0, 4.0], [4.0, 0.0]]"

section "Functions of a matrix", <<~TEXT, on: :linalg
  Errors are relative to the matrix's norm, so small eigenvalues beside huge ones lose their digits. Sines, cosines and
  tangents are made from exponentials: they lose digits for a norm far from 1, and overflow where those do.
TEXT

op "expm",
   sig: "(operand a, ?Integer? ord) -> NArray",
   doc: "The exponential. `ord` is ignored.",
   example: "Rumo::Linalg.expm([[0, 3], [0, 0]]) # => [[1.0, 3.0], [0.0, 1.0]]"

op "sqrtm",
   sig: of_matrix,
   doc: "The principal square root, as complex numbers.",
   example: "Rumo::Linalg.sqrtm([[4, 5], [0, 9]]).real # => [[2.0, 1.0], [0.0, 3.0]]"

op "logm",
   sig: of_matrix,
   doc: "The principal logarithm, as complex numbers.",
   example: "Rumo::Linalg.logm([[1, 3], [0, 1]]).real # => [[0.0, 3.0], [0.0, 0.0]]"

op "signm",
   sig: of_matrix,
   doc: "The sign, as complex numbers: each eigenvalue becomes that of its real part.",
   example: "Rumo::Linalg.signm([[2, 0], [0, -3]]).real # => [[1.0, 0.0], [0.0, -1.0]]"

{ sinm: "sine", cosm: "cosine", tanm: "tangent" }.each do |name, function|
  at_nilpotent = name == :cosm ? "[[1.0, 0.0], [0.0, 1.0]]" : "[[0.0, 3.0], [0.0, 0.0]]"
  { name.to_s => function, name.to_s.sub(/m\z/, "hm") => "hyperbolic #{function}" }.each do |method, meaning|
    op method, sig: of_matrix, doc: "The #{meaning}.",
               example: "Rumo::Linalg.#{method}([[0, 3], [0, 0]]) # => #{at_nilpotent}"
  end
end

section "Band matrices", <<~TEXT, on: :linalg
  `ab` has one diagonal in each row, the highest first, and each element keeps its column. For a Hermitian matrix it
  has the main diagonal and those above it, or those below with `lower: true` or `uplo: "L"`.
TEXT

op "solve_banded",
   sig: "(Array[Integer] l_u, operand ab, operand b) -> NArray",
   doc: "`solve` for a matrix with `l_u[0]` diagonals below the main one, and `l_u[1]` above.",
   example: "Rumo::Linalg.solve_banded([1, 1], [[0, 1, 1], [2, 2, 2], [1, 1, 0]], [3, 4, 3]) # => [1.0, 1.0, 1.0]"

op "solveh_banded",
   sig: "(operand ab, operand b, ?lower: boolish) -> NArray",
   doc: "The same for a positive definite one.",
   example: "Rumo::Linalg.solveh_banded([[0, 1, 1], [2, 2, 2]], [3, 4, 3]) # => [1.0, 1.0, 1.0]"

op "cholesky_banded",
   sig: "(operand ab, #{uplo}) -> NArray",
   doc: "The bands of its `cholesky`.",
   example: "Rumo::Linalg.cholesky_banded([[0, 2], [4, 10]]) # => [[0.0, 1.0], [2.0, 3.0]]"

op "cho_solve_banded",
   sig: "(operand factor, operand b, #{uplo}) -> NArray",
   doc: "`solve` from those.",
   example: "Rumo::Linalg.cho_solve_banded([[0, 1], [2, 3]], [6, 12]) # => [1.0, 1.0]"

op "eig_banded",
   sig: "(operand ab, ?vals_only: boolish, #{positions}, ?lower: boolish) -> [NArray, NArray?]",
   doc: "`eigh` of a Hermitian band matrix, which is first made whole.",
   example: "Rumo::Linalg.eig_banded([[0, 1], [2, 2]]).first # => [1.0, 3.0]"

op "eigvals_banded",
   sig: "(operand ab, #{positions}, ?lower: boolish) -> NArray",
   doc: "Those eigenvalues alone.",
   example: "Rumo::Linalg.eigvals_banded([[2, 2], [1, 0]], lower: true) # => [1.0, 3.0]"

op "eigh_tridiagonal",
   sig: "(operand d, operand e, ?vals_only: boolish, #{positions}) -> [NArray, NArray?]",
   doc: "`eigh` of the real matrix with `d` on its diagonal and `e` on either side.",
   example: "Rumo::Linalg.eigh_tridiagonal([2, 2], [1]).first # => [1.0, 3.0]"

op "eigvalsh_tridiagonal",
   sig: "(operand d, operand e, #{positions}) -> NArray",
   doc: "Those eigenvalues alone.",
   example: "Rumo::Linalg.eigvalsh_tridiagonal([2, 2], [1]) # => [1.0, 3.0]"
