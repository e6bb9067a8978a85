# frozen_string_literal: true

require_relative "files/interchange"
require_relative "files/replacement"
require_relative "files/streams"

# Saving and loading. Paths are opened here, and the extension reads and writes the streams.
module Rumo
  class << self
    def save_npy(target, array)
      Streams.writing(target) { |io| write_npy(Streams.binary(io), array) }
    end

    def load_npy(source, mmap: false)
      return map_npy(Streams.mappable_path(source)) if mmap
      return read_npy_file(File.path(source)) if Streams.regular_file?(source)

      Streams.reading(source) { |io| read_npy(Streams.binary(io)) }
    end

    def save_npz(target, arrays = {}) = save_archive(target, arrays, compress: false)

    def save_npz_compressed(target, arrays = {}) = save_archive(target, arrays, compress: true)

    def load_npz(source)
      Streams.reading(source) { |io| read_npz(Streams.file_or_bytes(Streams.binary(io))) }
    end

    def save_csv(target, array, **options)
      Streams.writing(target) { |io| write_csv(io, array, **options) }
    end

    def load_csv(source, columns: nil, missing: nil, **options)
      text = Streams.reading(source, &:read)
      text = text.encode(Encoding::UTF_8) unless text.encoding.ascii_compatible?
      read_csv(text, columns: columns && column_list(columns), missing: Array(missing).map(&:to_s), **options)
    end

    private

    # A range may count from the end, so it is kept whole until the table's width is known.
    def column_list(columns)
      columns.is_a?(Range) || columns.is_a?(Enumerator::ArithmeticSequence) ? [columns] : Array(columns)
    end

    def save_archive(target, arrays, compress:)
      raise TypeError, "give each array a name, as in save_npz(path, x: array)" unless arrays.is_a?(Hash)

      Streams.writing(target) { |io| write_npz(Streams.binary(io), arrays.to_a, compress:) }
    end
  end
end
