# frozen_string_literal: true

module Rumo
  # Triangles and diagonals of the last two axes. An offset counts diagonals above the main one.
  class NArray
    class << self
      def triu_indices(rows, columns, offset = 0)
        matrix_positions(rows, columns, offset) { |column, diagonal| column >= diagonal }
      end

      def tril_indices(rows, columns, offset = 0)
        matrix_positions(rows, columns, offset) { |column, diagonal| column <= diagonal }
      end

      def diag_indices(rows, columns, offset = 0)
        raise ArgumentError, "a matrix cannot have shape #{[rows, columns]}" if rows.negative? || columns.negative?

        row = [-offset, 0].max
        column = [offset, 0].max
        count = [rows - row, columns - column].min
        return Int32.zeros(0) unless count.positive?

        (rows * columns > Int32::MAX ? Int64 : Int32).new(count).seq((row * columns) + column, columns + 1)
      end

      private

      # The flat positions that the block picks, given each column and where the diagonal crosses each row.
      def matrix_positions(rows, columns, offset)
        column = Int64.new(columns)
        diagonal = Int64.new(rows, 1)
        return Int32.zeros(0) if column.empty? || diagonal.empty?

        yield(column.seq, diagonal.seq(offset.clamp(-rows, columns))).where
      end
    end

    def triu(offset = 0) = dup.triu!(offset)

    def tril(offset = 0) = dup.tril!(offset)

    def triu!(offset = 0)
      diagonal = nearest_diagonal(offset)
      empty? ? self : clear_below(diagonal)
    end

    def tril!(offset = 0)
      diagonal = nearest_diagonal(offset)
      empty? ? self : clear_above(diagonal)
    end

    def triu_indices(offset = 0) = NArray.triu_indices(*matrix_shape, offset)

    def tril_indices(offset = 0) = NArray.tril_indices(*matrix_shape, offset)

    def diag_indices(offset = 0) = NArray.diag_indices(*matrix_shape, offset)

    def diag(offset = 0)
      side = shape[check_axis(-1)] + offset.abs
      matrices = Placement.beside(self) { self.class.zeros(*shape[0...-1], side, side) }
      matrices.diagonal(offset).store(self) unless empty?
      matrices
    end

    def trace(offset = nil, axes = nil, nan: false) = diagonal(offset, axes).sum(axis: -1, nan:)

    private

    def matrix_shape
      raise ShapeError, "a matrix needs two axes, and shape #{shape} has #{ndim}" if ndim < 2

      shape.last(2)
    end

    # All offsets beyond a corner of the matrix act alike.
    def nearest_diagonal(offset)
      rows, columns = matrix_shape
      offset.to_int.clamp(-rows, columns)
    end
  end
end
