# frozen_string_literal: true

module Rumo
  # Arrays in JSON, in YAML and in patterns.
  class NArray
    # Between arrays and the plain values that text formats hold.
    module Serial
      NARROW = [HFloat, BFloat, SFloat].freeze

      module_function

      # The array, or one of doubles that Ruby prints with no more digits than its narrow floats need.
      def shortened(array)
        return array if array.empty?
        return array.__send__(:shortest_decimals) if NARROW.any? { |type| array.is_a?(type) }
        return array unless array.is_a?(SComplex)

        parts = Axes.flat(array).dup.reinterpret(SFloat)
        shortened(parts).reinterpret(DComplex).reshape(array.shape)
      end

      def elements(array) = Axes.flat(shortened(array)).to_a

      # YAML has no complex numbers or records of its own, so those go as pairs and as bytes.
      def dump(array)
        return array.marshal_dump.last if array.is_a?(Struct) || array.is_a?(RObject)

        Precision.complex?(array.class) ? elements(array).map(&:rect) : elements(array)
      end

      # The last part of the array's Marshal payload.
      def payload(array, dumped)
        return dumped if array.is_a?(Struct) || array.is_a?(RObject)

        check_count(array, dumped)
        array.class.cast(Precision.complex?(array.class) ? dumped.map { |pair| Complex(*pair) } : dumped).to_binary
      end

      def check_count(array, dumped)
        has_count = dumped.is_a?(Array) && dumped.size == array.size
        return if has_count && (Precision.complex?(array.class) || dumped.all?(Numeric))

        raise ArgumentError, "the YAML of this #{array.class} does not have the #{array.size} elements of its shape"
      end
    end
    private_constant :Serial

    def as_json(*options)
      lists = Serial.shortened(self).to_a
      # Rails has rules of its own for the elements.
      lists = lists.as_json(*options) if lists.respond_to?(:as_json)
      ndim.zero? ? lists.first : lists
    end

    def to_json(*options)
      require "json" unless [].respond_to?(:to_json)
      as_json.to_json(*options)
    end

    def encode_with(coder)
      coder["shape"] = shape
      coder["elements"] = Serial.dump(self)
    end

    def init_with(coder)
      lengths, elements = %w[shape elements].map { |key| coder[key] }
      raise ArgumentError, "the YAML of this #{self.class} lacks its shape or elements" unless lengths && elements

      initialize(lengths)
      empty? ? self : marshal_load([1, lengths, 0, Serial.payload(self, elements)])
    end

    def deconstruct
      return [extract] if ndim.zero?

      ndim == 1 && !is_a?(Struct) ? to_a : Axes.rows(self)
    end

    def deconstruct_keys(_keys) = { shape:, ndim:, size:, device: }
  end
end
