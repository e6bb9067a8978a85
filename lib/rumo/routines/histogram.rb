# frozen_string_literal: true

module Rumo
  # Counting elements in bins.
  class NArray
    # The bins of one histogram.
    class Bins
      attr_reader :edges

      # `bins` is either their edges, or how many to spread over `range` or else over the `values`.
      def initialize(values, bins, range)
        @values = Axes.flat(DFloat.cast(values))
        @edges = bins.is_a?(Numeric) ? even_edges(bins, *limits(range)) : checked_edges(DFloat.cast(bins).dup)
      end

      def totals(weights)
        count = edges.size - 1
        return (weights ? DFloat : Int64).zeros(count) if @values.empty?

        # The first slot takes what lies below all bins, and the last what lies above them or is NaN.
        slots = exclusive_edges.searchsorted(@values, side: :right)
        totals = slots.bincount(weights, minlength: count + 2)[1..count]
        weights ? totals.dup : Int64.cast(totals).dup
      end

      def density(totals) = DFloat.cast(totals) / edges.diff / totals.sum

      private

      def limits(range)
        low, high = range.is_a?(Range) ? [range.begin, range.end] : range || limits_of_values
        check_limits(low, high)
        low == high ? [low - 0.5, high + 0.5] : [low.to_f, high.to_f]
      end

      def check_limits(low, high)
        return if [low, high].all? { |limit| limit.is_a?(Numeric) && limit.finite? } && low <= high

        raise ArgumentError, "the range of a histogram must be finite and rising, not #{[low, high]}"
      end

      def limits_of_values = @values.empty? ? [0, 1] : @values.minmax

      def even_edges(count, low, high)
        unless count.is_a?(Integer) && count.positive?
          raise ArgumentError, "the number of bins must be a positive Integer, not #{count}"
        end

        checked_edges(DFloat.new(count + 1).seq(low, (high - low) / count).scatter(-1, high))
      end

      def checked_edges(edges)
        return edges if edges.ndim == 1 && edges.size > 1 && edges[1..].ge(edges[0...-1]).all?

        raise ArgumentError, "the edges of bins must be two or more numbers in rising order"
      end

      # The last bin includes its upper edge, so it ends at whatever sorts next.
      def exclusive_edges
        last = edges[-1]
        edges.dup.scatter(-1, last == Float::INFINITY ? Float::NAN : last.next_float)
      end
    end
    private_constant :Bins

    def histogram(positional_bins = 10, bins: positional_bins, range: nil, weights: nil, density: false)
      weights &&= DFloat.cast(weights)
      raise ShapeError, "weights of shape #{weights.shape} do not match #{shape}" if weights && weights.shape != shape

      bins = Bins.new(self, bins, range)
      totals = bins.totals(weights && Axes.flat(weights))
      [density ? bins.density(totals) : totals, bins.edges]
    end
  end
end
