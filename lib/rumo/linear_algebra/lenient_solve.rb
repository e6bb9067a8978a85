# frozen_string_literal: true

module Rumo
  module LinearAlgebra
    # For a singular matrix numo-linalg-alt's `solve` only warns, and gives the right-hand sides back. Rumale's
    # manifold learning depends on that, so `Linalg` does the same where it stands in for that gem.
    module LenientSolve
      def solve(a, b, **)
        super
      rescue NArray::LinalgError
        operands = [Operands.array(a), Operands.array(b)]
        raise if Rumo.strict || operands.any? { |operand| operand.ndim > 2 }

        warn "the factorization has been completed, but the factor is singular, so the solution could not be computed."
        Operands.float_type(*operands).cast(operands.last).dup
      end

      Linalg.singleton_class.prepend(self)
    end
    private_constant :LenientSolve
  end
end
