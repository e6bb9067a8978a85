# frozen_string_literal: true

module Rumo
  # Matrices that are given by their diagonals, one in each row.
  module LinearAlgebra
    module_function

    def solve_banded(l_u, ab, b)
      unless (l_u in [Integer, Integer]) && l_u.none?(&:negative?)
        raise ArgumentError, "l_u must be an array of two integers, which count the diagonals below and above"
      end

      bands = Bands.checked(ab)
      if bands.shape[-2] != l_u.sum + 1
        raise NArray::ShapeError, "ab must have l + u + 1 = #{l_u.sum + 1} rows, not shape #{bands.shape}"
      end

      Routines.solve(:solve_banded, bands, b, subdiagonals: l_u.first)
    end

    def cholesky_banded(ab, uplo: "U")
      Routines.run(:cholesky_banded, Bands.checked(ab), lower: Operands.lower?(uplo)).first
    end

    def cho_solve_banded(ab, b, uplo: "U")
      Routines.solve(:solve_cholesky_banded, Bands.checked(ab), b, lower: Operands.lower?(uplo))
    end

    def solveh_banded(ab, b, lower: false)
      uplo = lower ? "L" : "U"
      cho_solve_banded(cholesky_banded(ab, uplo:), b, uplo:)
    end

    def eig_banded(ab, vals_only: false, vals_range: nil, lower: false)
      eigh(Bands.triangle(Bands.checked(ab), lower), vals_only:, vals_range:, uplo: lower ? "L" : "U")
    end

    def eigvals_banded(ab, vals_range: nil, lower: false) = eig_banded(ab, vals_only: true, vals_range:, lower:).first

    def eigh_tridiagonal(d, e, vals_only: false, vals_range: nil)
      bands = Bands.of_tridiagonal(Operands.array(d), Operands.array(e))
      Routines.eigenpairs(:eigh_tridiagonal, bands, vals_only:, vals_range:)
    end

    def eigvalsh_tridiagonal(d, e, vals_range: nil) = eigh_tridiagonal(d, e, vals_only: true, vals_range:).first

    # Between diagonals and matrices.
    module Bands
      module_function

      def checked(given) = Operands.matrix(given, "ab")

      # The whole matrix, from the diagonals on one side.
      def triangle(bands, is_lower)
        *stack, count, side = bands.shape
        matrix = Placement.beside(bands) { bands.class.zeros(*stack, side, side) }
        [count, matrix.empty? ? 0 : side].min.times do |distance|
          band = is_lower ? bands[false, distance, ...(side - distance)] : bands[false, -1 - distance, distance..]
          matrix.diagonal(is_lower ? -distance : distance).store(band)
        end
        matrix
      end

      def of_tridiagonal(main, beside)
        type = Operands.float_type(main, beside)
        raise ArgumentError, "eigh_tridiagonal does not support complex arrays" if [SComplex, DComplex].include?(type)

        *stack, side = main.shape
        unless side && beside.shape.last == [side - 1, 0].max
          raise NArray::ShapeError, "incompatible dimensions: d has shape #{main.shape}, and e #{beside.shape}"
        end

        bands = Placement.beside(main) { type.zeros(*stack, 2, side) }
        bands[false, 0, true] = main unless main.empty?
        bands[false, 1, ...-1] = beside unless beside.empty?
        bands
      end
    end
    private_constant :Bands
  end
end
