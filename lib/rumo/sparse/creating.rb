# frozen_string_literal: true

module Rumo
  # The ways to make a matrix.
  class Sparse
    class << self
      undef_method :new

      def from_entries(rows, columns, values, shape: nil, type: nil)
        assemble(rows, columns, values, shape: shape || [length_for(rows), length_for(columns)], type:)
      end

      def from_dense(matrix)
        return matrix if matrix.is_a?(Sparse)

        dense = numbers(matrix, 2)
        return from_entries([], [], [], shape: dense.shape, type: dense.class) if dense.empty?

        positions = dense.ne(0).where
        from_entries(*positions.divmod(dense.shape[1]), dense[positions], shape: dense.shape)
      end

      def eye(rows, columns = rows, k: 0, type: DFloat)
        shape = Int8.new(rows, columns).shape
        on_diagonal(1, [shape[0] + [k, 0].min, shape[1] - [k, 0].max].min.clamp(0..), k, shape:, type:)
      end

      def diag(vector, k: 0)
        values = numbers(vector, 1)
        on_diagonal(values, values.size, k, shape: [values.size + k.abs] * 2)
      end

      private

      def length_for(indices)
        indices = NArray.cast(indices)
        indices.empty? ? 0 : [indices.max.to_i + 1, 0].max
      end

      # An array that arithmetic leaves alone, even if the given one is `inplace`.
      def numbers(given, ndim)
        array = NArray.cast(given).view
        raise NArray::ShapeError, "expected #{ndim} dimensions, not the shape #{array.shape}" if array.ndim != ndim

        array
      end

      def on_diagonal(values, length, offset, **options)
        raise TypeError, "k: must be an Integer, not #{offset.class}" unless offset.is_a?(Integer)

        steps = Int64.new(length).seq
        from_entries(steps - [offset, 0].min, steps + [offset, 0].max, values, **options)
      end
    end
  end
end
