# frozen_string_literal: true

module Rumo
  # The ways to make a matrix.
  class Sparse
    class << self
      undef_method :new

      def from_entries(rows, columns, values, shape: nil, type: nil)
        indices = [rows, columns].map { |list| NArray.cast(list) }
        assemble(*indices, values, shape: shape || indices.map { |list| length_for(list) }, type:)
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
        from_entries(*Diagonal.places(shape, k), 1, shape:, type:)
      end

      def diag(vector, k: 0)
        values = numbers(vector, 1)
        shape = [values.size + Diagonal.checked(k).abs] * 2
        from_entries(*Diagonal.places(shape, k), values, shape:)
      end

      private

      def length_for(indices) = indices.empty? ? 0 : [indices.max.to_i + 1, 0].max

      # An array that arithmetic leaves alone, even if the given one is `inplace`.
      def numbers(given, ndim)
        array = NArray.cast(given).view
        raise NArray::ShapeError, "expected #{ndim} dimensions, not the shape #{array.shape}" if array.ndim != ndim

        array
      end
    end
  end
end
