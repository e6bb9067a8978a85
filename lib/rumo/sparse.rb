# frozen_string_literal: true

require_relative "sparse/creating"
require_relative "sparse/diagonal"
require_relative "sparse/files"
require_relative "sparse/sharing"
require_relative "sparse/showing"

module Rumo
  # An immutable matrix that stores only some entries, in compressed rows or columns. All other elements are zero.
  # The extension defines whatever loops over entries.
  class Sparse
    def ndim = 2

    def size = shape.inject(:*)

    def +@ = self

    def ==(other) = other.is_a?(Sparse) && shape == other.shape && ne(other).count_nonzero.zero?

    def diagonal(offset = 0)
      rows, columns, values = entries
      dense = dtype.zeros(Diagonal.length(shape, offset))
      found = (columns - rows).eq(offset).where
      dense[(offset.negative? ? columns : rows)[found]] = values[found] unless found.empty?
      dense
    end

    def eliminate_zeros
      return transpose.eliminate_zeros.transpose if compression == :columns

      rows, columns, values = entries
      kept = values.ne(0).where
      return self if kept.size == nnz

      Sparse.from_entries(rows[kept], columns[kept], values[kept], shape:)
    end
  end
end
