# frozen_string_literal: true

module Rumo
  module LinearAlgebra
    # Scaling by powers of two, which rounds nothing.
    module Scaling
      # Within these exponents, no product that an iteration forms leaves the range of doubles.
      MODERATE = (-200..200)

      module_function

      # The power of two that the largest part of an element has, or zero where scaling would gain nothing.
      def exponent(values)
        return 0 if values.shape.include?(0)

        parts = Operands.complex?(values) ? [values.real, values.imag] : [values]
        exponent = Math.frexp(parts.map { |part| part.abs.max }.max).last
        MODERATE.cover?(exponent) ? 0 : exponent
      end

      # `values * 2**exponent`, in steps, since that power may be no double itself.
      def times(values, exponent)
        return values if exponent.zero?

        step = exponent.clamp(-1000, 1000)
        times(values * Math.ldexp(1, step), exponent - step)
      end
    end
    private_constant :Scaling

    # A matrix as an iteration sees it: divided by `2**exponent`, and good for products with vectors.
    class MatrixOperator
      attr_reader :exponent

      def initialize(matrix)
        @exponent = Scaling.exponent(matrix)
        @matrix = Scaling.times(matrix, -@exponent).compute
        @transpose = @matrix.transpose
      end

      def shape = @matrix.shape

      def type = Operands.element_type(@matrix)

      def to_dense = @matrix.is_a?(Sparse) ? @matrix.to_dense : @matrix

      def apply(vector) = @matrix.dot(vector)

      def apply_adjoint(vector) = @transpose.dot(vector.conj).conj
    end
    private_constant :MatrixOperator

    # A caller's function that stands for a square matrix.
    class FunctionOperator
      def initialize(function, name)
        @function = function
        @name = name
      end

      def exponent = 0

      # The function gets a copy, and its result is copied, since it may write into the one and reuse the other.
      def apply(vector)
        result = Operands.array(@function.call(vector.dup))
        unless result.shape == vector.shape
          raise NArray::ShapeError, "#{@name} gave shape #{result.shape} for a vector of #{vector.size}"
        end

        Iterative.finite_doubles(result, "the result of #{@name}", vector.class).dup
      end
    end
    private_constant :FunctionOperator
  end
end
