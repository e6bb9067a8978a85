# frozen_string_literal: true

module Rumo
  # Ordering by several keys.
  class NArray
    class << self
      def lexsort(keys, axis: -1, descending: false)
        least, *others = sort_keys(keys)
        axis = Axes.resolve(least, axis)

        # Each sort is stable, so what ties in a later key stays in the order of the earlier ones.
        others.inject(least.argsort(axis:, descending:)) do |order, key|
          order.take_along_axis(key.take_along_axis(order, axis:).argsort(axis:, descending:), axis:)
        end
      end

      private

      def sort_keys(given)
        keys = Axes.rows(given).map { |key| Precision.cast(key) }
        raise ArgumentError, "there must be a key to sort by" if keys.empty?

        shapes = keys.map(&:shape).uniq
        raise ShapeError, "keys of shapes #{shapes.first} and #{shapes.last} do not match" unless shapes.one?

        keys.map { |key| key.is_a?(Bit) ? UInt8.cast(key) : key }
      end
    end
  end
end
