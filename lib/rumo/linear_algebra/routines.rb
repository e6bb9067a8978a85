# frozen_string_literal: true

module Rumo
  module LinearAlgebra
    # The way to the extension's routines, which take stacks of matrices and give a list of results.
    module Routines
      module_function

      def run(...) = Rumo.__send__(:apply_routine, ...)

      # For a routine whose last operand holds right-hand sides as columns. One vector may stand in their place.
      def solve(name, *operands, given, **options)
        sides = Operands.array(given)
        return run(name, *operands, sides, **options).first if sides.ndim > 1
        unless sides.size == operands.first.shape.last
          raise NArray::ShapeError, "incompatible dimensions: #{operands.first.shape} and a vector of #{sides.size}"
        end

        without_last_axis(run(name, *operands, sides.expand_dims(-1), **options).first)
      end

      def without_last_axis(columns) = columns.reshape!(columns.shape[...-1])

      # The eigenvalues and eigenvectors at the positions in `range`, or from the first in a list to its last.
      def eigenpairs(name, *operands, vals_only:, vals_range:, **options)
        values, vectors = run(vals_only ? :"#{name}_values" : name, *operands, **options)
        return [values, vectors] unless vals_range

        range = vals_range.is_a?(Array) ? (vals_range.first..vals_range.last) : vals_range
        raise ArgumentError, "vals_range must be a range or a list of positions" unless range.is_a?(Range)

        [values, vectors].map { |part| part && part[false, range].dup }
      end
    end
    private_constant :Routines
  end
end
