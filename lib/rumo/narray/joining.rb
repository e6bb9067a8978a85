# frozen_string_literal: true

module Rumo
  # Joining arrays. Each piece is converted and written straight into its place in the result.
  class NArray
    # The pieces of one join. A piece with too few axes gains leading ones, as in broadcasting.
    class Concatenation
      # `owner` is the class that was asked: an element type, or NArray to let the pieces choose.
      def initialize(owner, sources, min_ndim: 0)
        raise TypeError, "expected an Array of arrays, not #{sources.class}" unless sources.is_a?(Array)
        raise ArgumentError, "there are no arrays to join" if sources.empty?

        @type = owner == NArray ? common_type(sources) : owner
        @pieces = sources.map { |source| piece_from(source) }
        @ndim = [@pieces.map(&:ndim).max, min_ndim].max
      end

      def along(axis)
        unless axis.is_a?(Integer) && axis >= -@ndim && axis < @ndim
          raise ArgumentError, "axis #{axis.inspect} is out of range for #{@ndim}-dimensional arrays"
        end

        @type.send(:join_pieces, @pieces, @ndim, axis)
      end

      private

      # `array_type` overlooks the type of a zero-dimensional array, so such a piece is given an axis.
      def common_type(sources)
        NArray.array_type(sources.map { |source| source.is_a?(NArray) ? NArray.asarray(source) : source })
      end

      def piece_from(source)
        case source
        when NArray then source
        when Array then (@type || RObject).cast(source)
        when Numeric then @type[source]
        else raise TypeError, "cannot join #{source.class} to an array"
        end
      end
    end
    private_constant :Concatenation

    class << self
      def concatenate(arrays, axis: 0) = Concatenation.new(self, arrays).along(axis)

      def vstack(arrays) = Concatenation.new(self, cast_each(arrays), min_ndim: 2).along(0)

      def hstack(arrays)
        pieces = cast_each(arrays)
        Concatenation.new(self, pieces, min_ndim: 1).along(pieces.any? { |piece| piece.ndim > 1 } ? 1 : 0)
      end

      def dstack(arrays) = stack_on_new_axis(arrays, 2)

      def column_stack(arrays) = stack_on_new_axis(arrays, 1)

      private

      # An array of another type is left as it is, since joining converts it without a further pass.
      def cast_each(arrays)
        endless = arrays.respond_to?(:size) && arrays.size == Float::INFINITY
        raise ArgumentError, "cannot join an endless sequence" if endless

        arrays.map { |source| source.is_a?(NArray) ? source : cast(source) }
      end

      # A piece that does not reach `axis` becomes one layer along it.
      def stack_on_new_axis(arrays, axis)
        layers = cast_each(arrays).map { |piece| piece.ndim > axis ? piece : piece.expand_dims(-1) }
        Concatenation.new(self, layers, min_ndim: axis + 1).along(axis)
      end
    end

    def concatenate(*arrays, axis: 0) = self.class.concatenate([self, *arrays], axis:)

    def append(other, axis: nil)
      other = self.class.cast(other) unless other.is_a?(NArray)
      return self.class.concatenate([Axes.flat(self), Axes.flat(other)]) unless axis
      raise DimensionError, "cannot append #{other.ndim} dimensions to #{ndim}" unless other.ndim == ndim

      concatenate(other, axis: check_axis(axis))
    end
  end
end
