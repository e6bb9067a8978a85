# frozen_string_literal: true

require_relative "struct/definition"
require_relative "struct/lists"

module Rumo
  # An array of records with named, packed fields. Each field is a view of the records' bytes.
  class Struct
    extend Definition

    class << self
      def cast(source) = source.is_a?(self) ? source : Lists.load(self, source)

      def [](*records) = cast(records)
    end

    def definitions = self.class::DEFINITIONS

    def definition(key)
      return definitions.fetch(key) if key.is_a?(Numeric)

      definitions.find { |name, _model| name.to_s == key.to_s }
    end

    def field(key) = whole_field(key).extract

    def field_set(key, values)
      whole_field(key).store(values)
      values
    end

    def store(source)
      return Lists.store(self, source) if source.is_a?(Array)
      raise CastError, "cannot store #{source.class} into #{self.class}" unless source.instance_of?(self.class)

      store_records(source)
    end

    def ==(other)
      return false unless other.instance_of?(self.class) && other.shape == shape

      definitions.each_index.all? { |key| field(key) == other.field(key) }
    end

    def []=(*subscripts, source)
      selection = subscripts.empty? ? self : self[*subscripts]
      selection.store(source)
      self[subscripts.first.flatten].store(selection.flatten) if copied?(selection, subscripts)
    end

    def extract = self

    def to_a = Lists.dump(self)

    def inspect
      records = RObject.new(shape)
      records.store(Lists.nest(Lists.describe(self), shape)) unless empty?
      "#{self.class}#{records.inspect.delete_prefix(RObject.name).delete('"\\')}"
    end

    private

    # A lone index array of several dimensions selects a copy, where its flat form selects a view.
    def copied?(selection, subscripts)
      subscripts.size == 1 && selection.ndim > 1 && subscripts.first.respond_to?(:flatten)
    end

    def whole_field(key)
      _name, model, offset = definition(key) || raise(TypeError, "#{self.class} has no field #{key.inspect}")
      field_view(model.class, offset, model.shape)
    end
  end
end
