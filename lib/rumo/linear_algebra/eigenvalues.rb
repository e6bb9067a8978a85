# frozen_string_literal: true

module Rumo
  # Eigenvalues, and the forms that show them.
  module LinearAlgebra
    module_function

    def eigh(a, b = nil, vals_only: false, vals_range: nil, uplo: "U", turbo: false) # rubocop:disable Lint/UnusedMethodArgument
      operands = b ? [:eigh_pencil, Operands.square(a), Operands.square(b, "b")] : [:eigh, Operands.square(a)]
      Routines.eigenpairs(*operands, vals_only:, vals_range:, lower: Operands.lower?(uplo))
    end

    def eigvalsh(a, b = nil, vals_range: nil, uplo: "U", turbo: false)
      eigh(a, b, vals_only: true, vals_range:, uplo:, turbo:).first
    end

    def eig(a, left: false, right: true)
      a = Operands.square(a)
      without_left = right ? :eig_right : :eig_values
      values, *vectors = Routines.run(left ? :eig_both : without_left, a)
      vectors.map! { |columns| columns.real.dup } unless Operands.complex?(a) || values.imag.ne(0).any?
      [values, vectors[1], (vectors[0] if right)]
    end

    def eigvals(a) = Routines.run(:eig_values, Operands.square(a)).first

    def hessenberg(a, calc_q: false)
      form, basis = Routines.run(:hessenberg, Operands.square(a))
      calc_q ? [form, basis] : form
    end

    # The last result counts the eigenvalues that `sort:` has moved to the front.
    def schur(a, sort: nil)
      raise ArgumentError, "schur does not sort the eigenvalues: leave out sort:" if sort

      [*Routines.run(:schur, Operands.square(a)), 0]
    end

    def matrix_balance(a, permute: true, scale: true, separate: false)
      balanced, scales, order = Routines.run(:balance, Operands.square(a), permute:, scale:)
      return [balanced, scales, order] if separate

      [balanced, Matrices.permutation(order, scales.class) * scales.expand_dims(-2)]
    end
  end
end
