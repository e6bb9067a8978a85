# frozen_string_literal: true

module Rumo
  # Systems of equations, inverses and determinants. A `driver` or a `uplo` that only picks among LAPACK's routines
  # for one result is taken and ignored.
  module LinearAlgebra
    module_function

    # rubocop:disable Lint/UnusedMethodArgument
    def solve(a, b, driver: nil, uplo: nil) = Routines.solve(:solve, Operands.square(a), b)

    def inv(a, driver: nil, uplo: nil) = Routines.run(:inverse, Operands.square(a)).first

    def lstsq(a, b, driver: nil, rcond: nil)
      a = Operands.matrix(a)
      b = Operands.array(b)
      cutoff = rcond.nil? || rcond < 0 ? Fits.default_cutoff(a) : rcond
      x, residuals, rank, values = Routines.run(:least_squares, a, b.ndim > 1 ? b : b.expand_dims(-1), cutoff:)
      residuals = Fits.overdetermined?(a, rank) ? Fits.for_sides(residuals, b) : residuals.class[]
      [Fits.for_sides(x, b), residuals, rank, values]
    end
    # rubocop:enable Lint/UnusedMethodArgument

    def solve_triangular(a, b, lower: false) = Routines.solve(:solve_triangular, Operands.square(a), b, lower:)

    def lu_solve(lu, ipiv, b, trans: "N")
      factors = Operands.square(lu, "lu")
      trans = Operands.choice(trans, "trans", %w[N T C])
      factors = factors.conj if trans == "C"
      Routines.solve(:solve_lu, factors, Operands.array(ipiv), b, transposed: trans != "N")
    end

    def lu_inv(lu, ipiv) = lu_solve(lu, ipiv, Matrices.identity(Operands.square(lu, "lu")))

    def cho_solve(a, b, uplo: "U")
      Routines.solve(:solve_cholesky, Operands.square(a), b, lower: Operands.lower?(uplo))
    end

    def cho_inv(a, uplo: "U") = cho_solve(a, Matrices.identity(Operands.square(a)), uplo:)

    def det(a) = Routines.run(:determinant, Operands.square(a)).first

    def slogdet(a) = Routines.run(:log_determinant, Operands.square(a))

    # The parts of `lstsq`.
    module Fits
      module_function

      # What rounding leaves of a singular value that is zero: in the elements, or in the work, which is in double.
      def default_cutoff(a) = [Operands.real_type(a)::EPSILON, Float::EPSILON * a.shape.last(2).max].max

      def overdetermined?(a, rank)
        rows, columns = a.shape.last(2)
        rows > columns && Int32.cast(rank).ne(columns).none?
      end

      # Drops the axis that counts the right-hand sides, if they were one vector.
      def for_sides(result, b) = b.ndim > 1 ? result : Routines.without_last_axis(result).extract
    end
    private_constant :Fits
  end
end
