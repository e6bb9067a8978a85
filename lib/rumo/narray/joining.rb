# frozen_string_literal: true

module Rumo
  # Joining arrays. Each piece is converted and written straight into its place in the result.
  class NArray
    class << self
      def concatenate(arrays, axis: 0)
        check_list(arrays)
        return join_pieces(arrays, 0, axis) if arrays.all?(NArray)

        type = self == NArray ? common_type(arrays) : self
        type.send(:join_pieces, arrays.map { |source| piece_from(source, type) }, 0, axis)
      end

      def vstack(arrays) = join_pieces(cast_each(arrays), 2, 0)

      def hstack(arrays)
        pieces = cast_each(arrays)
        join_pieces(pieces, 1, pieces.any? { |piece| piece.ndim > 1 } ? 1 : 0)
      end

      def stack(arrays, axis: 0) = join_layers(cast_each(check_list(arrays)), axis)

      def dstack(arrays) = stack_on_new_axis(arrays, 2)

      def column_stack(arrays) = stack_on_new_axis(arrays, 1)

      private

      def check_list(arrays)
        arrays.is_a?(Array) ? arrays : raise(TypeError, "expected an Array of arrays, not #{arrays.class}")
      end

      # `array_type` overlooks the type of a zero-dimensional array, so such a piece is given an axis.
      def common_type(sources)
        array_type(sources.map { |source| source.is_a?(NArray) ? asarray(source) : source }) || RObject
      end

      def piece_from(source, type)
        case source
        when NArray then source
        when Array then type.__send__(:cast_to_fit, source)
        when Numeric then type.__send__(:cast_to_fit, [source])
        else raise TypeError, "cannot join #{source.class} to an array"
        end
      end

      # An array of another type is left as it is, since joining converts it without a further pass.
      def cast_each(arrays)
        endless = arrays.respond_to?(:size) && arrays.size == Float::INFINITY
        raise ArgumentError, "cannot join an endless sequence" if endless

        check_list(arrays.map { |source| source.is_a?(NArray) ? source : cast(source) })
      end

      # A piece that does not reach `axis` becomes one layer along it.
      def stack_on_new_axis(arrays, axis)
        layers = cast_each(arrays).map { |piece| piece.ndim > axis ? piece : piece.expand_dims(-1) }
        join_pieces(layers, axis + 1, axis)
      end
    end

    def concatenate(*arrays, axis: 0) = self.class.concatenate([self, *arrays], axis:)

    def append(other, axis: nil)
      other = self.class.__send__(:cast_to_fit, other) unless other.is_a?(NArray)
      return self.class.concatenate([Axes.flat(self), Axes.flat(other)]) unless axis
      raise DimensionError, "cannot append #{other.ndim} dimensions to #{ndim}" unless other.ndim == ndim

      concatenate(other, axis: check_axis(axis))
    end
  end
end
