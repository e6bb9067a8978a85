# frozen_string_literal: true

module Rumo
  class NArray
    # The bins of a histogram of points in a plane.
    class BinGrid
      # `bins` is what `Bins` takes, for both `coordinates`, or a pair of such. `ranges` is a pair, if given.
      def initialize(coordinates, bins, ranges)
        @shape = coordinates.first.shape
        check_shape(coordinates.last, "coordinates")
        raise ArgumentError, "range: must have one range for each axis" unless ranges in nil | [_, _]

        pair = bins.is_a?(Array) && bins.size == 2 ? bins : [bins, bins]
        @rows, @columns = coordinates.zip(pair, ranges.to_a).map { |arguments| Bins.new(*arguments) }
      end

      def edges = [@rows.edges, @columns.edges]

      def totals(weights)
        check_shape(weights, "weights") if weights
        height, width = edges.map { |bounds| bounds.size + 1 }
        type = weights ? DFloat : Int64
        return type.zeros(height - 2, width - 2) if @shape.include?(0)

        slots = (Int64.cast(@rows.slots) * width) + @columns.slots
        framed = slots.bincount(weights && Axes.flat(weights), minlength: height * width).reshape!(height, width)
        type.cast(framed[1...-1, 1...-1]).dup
      end

      def density(totals) = DFloat.cast(totals) / @rows.widths.outer(@columns.widths) / totals.sum

      private

      def check_shape(array, name)
        raise ShapeError, "#{name} of shape #{array.shape} do not match #{@shape}" unless array.shape == @shape
      end
    end
    private_constant :BinGrid
  end
end
