# frozen_string_literal: true

module Rumo
  # Cuts matrices of any heights into blocks of one height.
  class Blocks
    def initialize(height)
      unless height.is_a?(Integer) && height > 0
        raise ArgumentError,
              "rows: must be a positive Integer, not #{height.inspect}"
      end

      @height = height
      @parts = []
      @rows = 0
    end

    # Yields each block that the matrix completes.
    def add(matrix, &)
      start = 0
      while start < matrix.shape.first
        count = [@height - @rows, matrix.shape.first - start].min
        @parts << matrix[start...(start + count), true]
        @rows += count
        start += count
        flush(&) if @rows == @height
      end
    end

    # Yields the rows that are left over, if there are any.
    def flush
      return if @parts.empty?

      block = @parts.first.class.concatenate(@parts)
      @parts = []
      @rows = 0
      yield block
    end
  end
  private_constant :Blocks
end
