# frozen_string_literal: true

require_relative "../files/streams"
require_relative "files/archive"
require_relative "files/row_limit"

module Rumo
  # Saving and loading. The extension reads and writes plain arrays, and matrices are put together here.
  class Sparse
    class << self
      def save_npz(target, matrix, compress: true)
        format, parts = Archive.parts_of(to_be_saved(matrix))
        write_file(target, :write_sparse_npz, format, parts.to_a, compress:)
      end

      def load_npz(source, max_rows: nil)
        limit = RowLimit.new(max_rows)
        Archive.new(Streams.seeking(source) { |zip| Rumo.send(:read_sparse_npz, zip) }, limit).to_matrix
      end

      def save_matrix_market(target, matrix)
        entries = to_be_saved(matrix).entries
        write_file(target, :write_matrix_market, matrix.shape, *entries)
      end

      def load_matrix_market(source, type: nil, max_rows: nil)
        limit = RowLimit.new(max_rows)
        shape, rows, columns, values = read_file(source, :read_matrix_market, type:)
        limit.check(shape.first, values.size)
        from_entries(rows, columns, values, shape:)
      end

      def save_libsvm(target, matrix, labels, **options)
        write_file(target, :write_libsvm, *to_be_saved(matrix).to_csr, labels, **options)
      end

      def load_libsvm(source, **options)
        shape, row_starts, columns, values, *labels_and_queries = read_file(source, :read_libsvm, **options)
        [from_csr(row_starts, columns, values, shape:), *labels_and_queries]
      end

      private

      def read_file(source, codec, **options)
        Rumo.send(codec, Streams.reading(source) { |io| Streams.binary(io).read }, **options)
      end

      def write_file(target, codec, *parts, **options)
        Streams.writing(target) { |sink| Rumo.send(codec, Streams.binary(sink), *parts, **options) }
      end

      def to_be_saved(matrix)
        return matrix if matrix in Sparse

        raise TypeError, "only a Sparse is saved in this format; Sparse.from_dense makes one of an array"
      end
    end
  end
end
