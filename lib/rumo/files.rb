# frozen_string_literal: true

require_relative "files/blocks"
require_relative "files/heat_map"
require_relative "files/interchange"
require_relative "files/streams"

# Saving and loading. Paths are told from streams here, and the extension reads and writes both.
module Rumo
  class << self
    def save_npy(target, array)
      Streams.writing(target) { |sink| write_npy(Streams.binary(sink), array) }
    end

    def load_npy(source, mmap: false)
      return map_npy(Streams.mappable_path(source)) if mmap
      return read_npy_file(File.path(source)) if Streams.regular_file?(source)

      Streams.reading(source) { |io| read_npy(Streams.binary(io)) }
    end

    def create_npy(path, type, *shape)
      Streams.writing_to_path(Streams.creatable_path(path)) { |regular| create_mapped_npy(regular, type, *shape) }
    end

    def save_npz(target, arrays = {}) = save_archive(target, arrays, compress: false)

    def save_npz_compressed(target, arrays = {}) = save_archive(target, arrays, compress: true)

    def load_npz(source, only: nil)
      Streams.seeking(source) { |archive| read_npz(archive, only:) }
    end

    def save_safetensors(target, arrays = {}, metadata: nil, **more)
      raise TypeError, "give each array a name, as in save_safetensors(path, x: array)" unless arrays.is_a?(Hash)

      notes = Hash(metadata).each do |key, note|
        raise TypeError, "metadata: must hold Strings, but #{key} is #{note.inspect}" unless note in String | Symbol
      end
      Streams.writing(target) { |sink| write_safetensors(Streams.binary(sink), [*arrays, *more], notes.to_a) }
    end

    def load_safetensors(source, mmap: false, only: nil)
      return map_safetensors(Streams.mappable_path(source), only:).each_value(&:freeze) if mmap

      Streams.seeking(source) { |file| read_safetensors(file, only:) }
    end

    def load_safetensors_metadata(source) = Streams.seeking(source) { |file| read_safetensors_metadata(file) }

    def save_png(target, array, range: nil)
      pixels = pixels_of(NArray.cast(array), range)
      Streams.writing(target) { |sink| write_png(Streams.binary(sink), pixels) }
    end

    def load_png(source) = Streams.reading(source) { |io| read_png(Streams.binary(io).read) }

    def save_csv(target, array, **options)
      Streams.writing(target) { |sink| write_csv(sink, array, **options) }
    end

    def load_csv(source, **options) = read_csv(Streams.reading(source, &:read), **csv_options(**options))

    def each_csv(source, rows: 10_000, **options, &block)
      blocks = Blocks.new(rows)
      return enum_for(:each_csv, source, rows:, **options) unless block

      Streams.reading(source) do |io|
        more = -> { io.gets(nil, Streams::BYTES_PER_READ) }
        read_csv_in_pieces(more, **csv_options(**options)) { |matrix| blocks.add(matrix, &block) }
      end
      blocks.flush(&block)
      nil
    end

    private

    def pixels_of(array, range)
      is_heat_map = array.ndim == 2 && !array.empty? && (array in HFloat | BFloat | SFloat | DFloat)
      return HeatMap.pixels(array, range) if is_heat_map
      raise ArgumentError, "range: is for a matrix of floats, not #{array.class} of shape #{array.shape}" if range

      array.is_a?(Bit) ? UInt8.cast(array) * UInt8::MAX : array
    end

    def csv_options(columns: nil, missing: nil, **options)
      options[:comment] ||= false if options.key?(:comment)
      { columns: columns && column_list(columns), missing: Array(missing), **options }
    end

    # A range may count from the end, so it is kept whole until the table's width is known.
    def column_list(columns)
      columns.is_a?(Range) || columns.is_a?(Enumerator::ArithmeticSequence) ? [columns] : Array(columns)
    end

    def save_archive(target, arrays, compress:)
      raise TypeError, "give each array a name, as in save_npz(path, x: array)" unless arrays.is_a?(Hash)

      Streams.writing(target) { |sink| write_npz(Streams.binary(sink), arrays.to_a, compress:) }
    end
  end
end
