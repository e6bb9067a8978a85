# frozen_string_literal: true

module Rumo
  class Sparse
    # The named arrays in which SciPy stores a matrix.
    class Archive
      READERS = { "csr" => :from_rows, "csc" => :from_columns, "coo" => :from_coordinates,
                  "dia" => :from_diagonals, "bsr" => :from_blocks }.freeze

      # The name of a format, and the arrays that go with it. SciPy has neither half floats nor unsigned indices.
      def self.parts_of(matrix)
        format, by_rows = matrix.compression == :rows ? ["csr", matrix] : ["csc", matrix.transpose]
        starts, positions, values = by_rows.to_csr
        values = SFloat.cast(values) if values in HFloat | BFloat
        index_type = [*matrix.shape, values.size].max <= Int32::MAX ? Int32 : Int64
        [format, { shape: Int64.cast(matrix.shape), data: values, indices: index_type.cast(positions),
                   indptr: index_type.cast(starts), _is_array: Bit.cast(1) }]
      end

      def initialize(arrays, row_limit)
        @arrays = arrays
        @row_limit = row_limit
      end

      def to_matrix
        send(READERS.fetch(format_name) { |name| refuse("its format, #{name.inspect}, is unknown") })
      rescue IndexError, NArray::ShapeError => e
        refuse(e.message)
      end

      private

      def from_rows = compressed_rows(part("data", 1), shape)

      def from_columns = compressed_rows(part("data", 1), shape.reverse).transpose

      def compressed_rows(values, shape)
        Sparse.from_csr(integers("indptr"), one_for_each(values, "indices"), values, shape:)
      end

      def from_coordinates
        values = part("data", 1)
        matrix_of(one_for_each(values, "row"), one_for_each(values, "col"), values)
      end

      # Each diagonal has a value for every column, also where it lies outside the matrix.
      def from_diagonals
        data = part("data", 2)
        diagonals, columns, values = nonzeros(data)
        rows = columns - one_for_each(data, "offsets").gather(diagonals)
        inside = ((rows >= 0) & (rows < shape.first) & (columns < shape.last)).where
        matrix_of(*[rows, columns, values].map { |list| list.gather(inside) })
      end

      def from_blocks
        values = part("data", 3)
        count, height, width = values.shape
        block_rows, block_columns = block_positions(count, height, width)
        blocks, rows, columns, values = nonzeros(values)
        matrix_of((block_rows.gather(blocks) * height) + rows, (block_columns.gather(blocks) * width) + columns, values)
      end

      def block_positions(count, *block)
        # A matrix with an entry for each block checks the indices.
        grid = compressed_rows(Int8.zeros(count), shape_in_blocks(block))
        starts = integers("indptr")
        [Int64.new(grid.shape.first).seq.repeat(starts[1..] - starts[...-1]), integers("indices")]
      end

      def shape_in_blocks(block)
        shape.zip(block).map do |length, side|
          refuse("blocks of #{block} do not fill the shape #{shape}") unless side.positive? && (length % side).zero?
          length / side
        end
      end

      # The position along each axis, and the value. Zeros in diagonals and blocks are only filling.
      def nonzeros(values)
        positions = values.nonzero.map { |indices| Int64.cast(indices) }
        [*positions, values.gather(*positions)]
      end

      def matrix_of(rows, columns, values)
        @row_limit.check(shape.first, values.size)
        Sparse.from_entries(rows, columns, values, shape:)
      end

      def format_name
        characters = @arrays.fetch("format") do
          refuse("it names no format; read its arrays with Rumo.load_npz, and give them to Sparse.from_csr")
        end
        refuse("its format is not one short name") unless characters.ndim == 1 && characters.size < 16
        characters.to_binary.delete("\0")
      end

      def shape
        lengths = integers("shape")
        refuse("its shape has #{lengths.size} axes, not 2") unless lengths.size == 2
        refuse("its shape, #{lengths.to_a}, is out of range") unless lengths.to_a.all?(0..UInt32::MAX)
        lengths.to_a
      end

      def one_for_each(values, name)
        indices = integers(name)
        count = values.shape.first
        indices.size == count ? indices : refuse("#{name} has #{indices.size} elements, but data has #{count}")
      end

      def integers(name)
        array = part(name, 1)
        return Int64.cast(array) if array in UInt8 | UInt16 | UInt32 | UInt64

        (array in Int8 | Int16 | Int32 | Int64) ? array : refuse("#{name} holds #{array.class}, not integers")
      end

      def part(name, ndim)
        array = @arrays.fetch(name) { refuse("it lacks #{name}") }
        array.ndim == ndim ? array : refuse("#{name} has #{array.ndim} axes, not #{ndim}")
      end

      def refuse(cause)
        raise ArgumentError, "the .npz archive is not a sparse matrix of SciPy's: #{cause}"
      end
    end
    private_constant :Archive
  end
end
