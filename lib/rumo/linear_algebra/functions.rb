# frozen_string_literal: true

module Rumo
  # Functions of square matrices.
  module LinearAlgebra
    module_function

    # The approximation is always exact to rounding, so its order is ignored.
    def expm(a, _ord = nil) = Routines.run(:exponential, Operands.square(a)).first

    def sqrtm(a) = Routines.run(:square_root, Operands.square(a)).first

    def logm(a) = Routines.run(:logarithm, Operands.square(a)).first

    # The sign does not depend on the scale, and a square might overflow.
    def signm(a)
      a = Operands.floats(Operands.square(a))
      a /= a.abs.max(axis: [-2, -1], keepdims: true).clip(Operands.real_type(a)::MIN, nil) unless a.empty?
      LinearAlgebra.solve(a, sqrtm(matrix_power(a, 2)))
    end

    def sinm(a) = Exponentials.circular(a).last

    def cosm(a) = Exponentials.circular(a).first

    def tanm(a) = solve(*Exponentials.circular(a))

    def sinhm(a) = Exponentials.hyperbolic(a).last

    def coshm(a) = Exponentials.hyperbolic(a).first

    def tanhm(a) = solve(*Exponentials.hyperbolic(a))

    # Cosines and sines, in that order.
    module Exponentials
      module_function

      def hyperbolic(given)
        a = Operands.floats(Operands.square(given))
        growth, decay = [a, -a].map { |exponent| LinearAlgebra.expm(exponent) }
        [(growth + decay) / 2, (growth - decay) / 2]
      end

      def circular(given)
        a = Operands.floats(Operands.square(given))
        return LinearAlgebra.expm(a * 1i).then { |turn| [turn.real.dup, turn.imag.dup] } unless Operands.complex?(a)

        cosine, sine = hyperbolic(a * 1i)
        [cosine, sine * -1i]
      end
    end
    private_constant :Exponentials
  end
end
