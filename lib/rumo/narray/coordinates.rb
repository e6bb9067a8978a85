# frozen_string_literal: true

module Rumo
  # Positions as one index for each axis.
  class NArray
    # Converts between the flat positions in an array of some shape and their indices.
    class Coordinates
      def initialize(shape)
        blank = Bit.new(shape.is_a?(NArray) ? shape.to_a : shape)
        @shape = blank.shape
        @size = blank.size
        @type = @size > Int32::MAX ? Int64 : Int32
      end

      def unravel(positions)
        rest = @type.cast(checked(integers(positions), @size))
        indices = @shape.reverse.map do |length|
          rest, index = rest.empty? ? [rest, rest.dup] : [rest / length, rest % length]
          index.extract
        end
        indices.reverse
      end

      def ravel(indices, mode)
        raise ArgumentError, "#{indices.size} indices do not match shape #{@shape}" if indices.size != @shape.size
        raise ArgumentError, "mode: must be :raise, :wrap or :clip" unless %w[raise wrap clip].include?(mode.to_s)

        flat = indices.zip(@shape).inject(@type.cast(0)) do |outer, (index, length)|
          (outer * length) + @type.cast(fitted(integers(index), length, mode.to_s))
        end
        flat.extract
      end

      private

      def integers(given)
        raise TypeError, "nil is not an index" if given.nil?

        array = Precision.cast(given)
        return Int64.zeros(*array.shape) if array.empty?
        return (array.is_a?(UInt64) ? array : Int64.cast(array)).view if Precision.integer?(array.class)

        raise TypeError, "indices must be integers of at most 64 bits, not #{given.class}"
      end

      def fitted(indices, length, mode)
        return checked(indices, length) if mode == "raise" || indices.empty? || length.zero?

        mode == "wrap" ? indices.floor_mod(length) : indices.clip(0, length - 1)
      end

      def checked(indices, length)
        outside = indices.minmax.find { |index| !index.between?(0, length - 1) } unless indices.empty?
        outside ? raise(IndexError, "index #{outside} is out of range for a length of #{length}") : indices
      end
    end
    private_constant :Coordinates

    def self.unravel_index(positions, shape) = Coordinates.new(shape).unravel(positions)

    def self.ravel_multi_index(indices, shape, mode: :raise) = Coordinates.new(shape).ravel(Axes.rows(indices), mode)

    def nonzero
      return Array.new(ndim) { Int32.zeros(0) } if empty?

      Coordinates.new(shape).unravel(truth.where)
    end

    def argwhere
      return Int32.zeros(truth.count_true, 0) if ndim.zero?

      NArray.stack(nonzero, axis: 1)
    end

    private

    def truth = is_a?(Bit) ? self : view.ne(0)
  end
end
