# frozen_string_literal: true

module Rumo
  class RandomGenerator
    # What a generator chooses from: the slices of an array along an axis, or the integers below one.
    class Population
      attr_reader :size

      def initialize(source, axis)
        raise TypeError, "a population is an array or an Integer, not nil" if source.nil?

        @array = NArray.cast(source).view unless source.is_a?(Integer)
        # An array that is never filled holds no memory, and checks the Integer and the axis like any other.
        members = @array || Bit.new(source)
        @size = members.moveaxis(axis, 0).shape.first
        @earlier_axes = [true] * (axis % members.ndim)
      end

      def all = @array || Int64.new(size).seq

      def at(positions)
        return @array.gather(*@earlier_axes, positions) if @array

        positions.is_a?(NArray) ? Int64.cast(positions) : positions
      end

      # The weights as shares of the greatest, so that their sum is finite.
      def relative_weights(given)
        weights = DFloat.cast(given).view
        raise ArgumentError, "expected #{size} weights, not shape #{weights.shape}" unless weights.shape == [size]
        return weights if weights.empty?

        least, greatest = weights.minmax(nan: true)
        return weights / greatest if least >= 0 && greatest.positive? && greatest.finite?

        raise ArgumentError, "weights must be finite, not negative and not all zero"
      end
    end
    private_constant :Population
  end
end
