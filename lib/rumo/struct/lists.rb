# frozen_string_literal: true

module Rumo
  class Struct
    # Records as Ruby Arrays, each a list of its fields' values. Values move a whole field at a time.
    module Lists
      MOST_DIMENSIONS = 62

      module_function

      def load(type, lists)
        raise NArray::CastError, "cannot cast #{lists.class} to #{type}" unless lists.is_a?(Array)

        shape = shape_of(lists, type)
        array = type.new(shape)
        return array if array.empty?

        records = shape.empty? ? [lists] : lists.flatten(shape.size - 1)
        check_records(records, array)
        records.transpose.each_with_index { |column, key| array.field_set(key, nest(column, shape, single: true)) }
        array
      end

      def dump(array) = nest(columns(array, &:to_a).transpose, array.shape)

      # One line of text for each record.
      def describe(array)
        names = array.definitions.map(&:first)
        columns(array) { |field| field.is_a?(Struct) ? nest(describe(field), field.shape) : field.format_to_a }
          .transpose.map { |record| "[#{names.zip(record).map { |name, text| "#{name}: #{text}" }.join(", ")}]" }
      end

      # Groups a flat list as `shape` does. With no axes it stays a list of one, unless `single`.
      def nest(flat, shape, single: false)
        return flat.first if single && shape.empty?
        return Int8.zeros(shape).to_a if flat.empty?

        shape.drop(1).reverse.reduce(flat) { |lists, length| lists.each_slice(length).to_a }
      end

      def columns(array)
        return [] if array.empty?

        records = array.reshape(array.size)
        array.definitions.each_index.map { |key| yield records.field(key) }
      end

      # Overwrites `array` from lists, which are padded with zeros or cut to fit.
      def store(array, lists)
        records = load(array.class, lists)
        return array.store(records) unless records.ndim == array.ndim && records.shape != array.shape

        corner = [array.shape, records.shape].transpose.map { |lengths| 0...lengths.min }
        fitted = array.new_narray
        fitted[*corner] = records[*corner] unless array.empty? || records.empty?
        array.store(fitted)
      end

      # The lists that lie outside the records are the array's axes.
      def shape_of(lists, type)
        lengths = []
        while lists.is_a?(Array) && lengths.size <= MOST_DIMENSIONS
          lengths << lists.size
          lists = lists.first
          lists = lists.to_a if lists.is_a?(NArray) && lists.ndim.positive?
        end
        lengths.last.zero? ? lengths : lengths[0...-record_depth(type)]
      end

      # How many lists deep the first number of a record lies.
      def record_depth(type)
        _name, model = type::DEFINITIONS.first
        1 + (model&.ndim || 0) + (model.is_a?(Struct) ? record_depth(model.class) : 0)
      end

      def check_records(records, array)
        fields = array.definitions.size
        return if records.size == array.size && records.all? { |record| record.is_a?(Array) && record.size == fields }

        raise NArray::ShapeError, "expected records of #{fields} values each, in the shape #{array.shape}"
      end
    end
    private_constant :Lists
  end
end
