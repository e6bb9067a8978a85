# frozen_string_literal: true

module Rumo
  # Products, in the types that the decompositions give.
  module LinearAlgebra
    module_function

    def dot(a, b)
      factors = [Operands.array(a), Operands.array(b)]
      type = Operands.float_type(*factors)
      Matrices.product(*factors.map { |factor| type.cast(factor) })
    end

    def matmul(a, b) = dot(Operands.matrix(a, error: ArgumentError), Operands.matrix(b, "b", error: ArgumentError))

    def matrix_power(a, n)
      base = Operands.floats(Operands.square(a))
      raise ArgumentError, "exponent n must be an integer, not #{n.inspect}" unless n.is_a?(Integer)
      return Matrices.identity(base).broadcast_to(base.shape).dup if n.zero?

      base = inv(base) if n.negative?
      n.abs.digits(2).reverse.drop(1).inject(base.dup) do |power, bit|
        square = Matrices.product(power, power)
        bit.zero? ? square : Matrices.product(square, base)
      end
    end

    def blas_char(*arrays)
      type = Operands.float_type(*arrays.map { |array| Operands.array(array) })
      { SFloat => "s", DFloat => "d", SComplex => "c", DComplex => "z" }.fetch(type)
    rescue ArgumentError => e
      raise TypeError, e.message
    end
  end
end
