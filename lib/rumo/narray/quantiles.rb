# frozen_string_literal: true

require_relative "quantile_method"

module Rumo
  class NArray
    # Quantiles along the last axis of an array. Only the ranks that are needed are put in order.
    class Quantiles
      # `fractions` is a Float or a vector. NaN is skipped, unless it is to `propagate_nan`.
      def initialize(lanes, fractions, method, propagate_nan:)
        raise ShapeError, "cannot reduce an empty array of shape #{lanes.shape}" if lanes.empty?

        unless lanes.respond_to?(:median)
          raise NotImplementedError,
                "#{lanes.class} has no quantiles: cast it to DFloat"
        end

        @method = method
        @length = lanes.shape.last
        @has_nan = Precision.inexact?(lanes.class) && lanes.max(axis: 0.., nan: true).nan?
        @ranks = @has_nan ? ranks_beside_nan(lanes, fractions, propagate_nan) : method.ranks(@length, fractions)
        @ordered = @has_nan ? lanes.sort(axis: -1) : lanes.partition(neighbours)
      end

      # One for each lane and fraction, with the fractions along the last axis.
      def all
        ranks = @ranks.is_a?(NArray) ? @ranks : DFloat[@ranks]
        lower = at(ranks.floor)
        @method.interpolates? ? interpolate(lower, at(ranks.ceil), ranks - ranks.floor) : lower
      end

      # The quantile of a single lane at a single fraction. A Ruby number has room for more digits than an element.
      def sole
        return all[0] if @has_nan
        return @ordered[@ranks] unless @method.interpolates?

        rank, beyond = @ranks.divmod(1)
        beyond.zero? ? @ordered[rank].to_f : between_numbers(@ordered[rank], @ordered[rank + 1], beyond)
      end

      private

      def neighbours = @ranks.is_a?(NArray) ? Int64.hstack([@ranks.floor, @ranks.ceil]) : [@ranks.floor, @ranks.ceil]

      # Each lane has its own count of numbers, and so its own ranks. NaN sorts last.
      def ranks_beside_nan(lanes, fractions, propagate_nan)
        counts = DFloat.cast(lanes.isnan.count_false(axis: -1, keepdims: true))
        ranks = @method.ranks(DFloat.maximum(counts, 1), fractions)
        propagate_nan ? Rumo.where(counts.lt(@length), @length - 1, ranks) : ranks
      end

      def at(ranks)
        @has_nan ? @ordered.take_along_axis(Int64.cast(ranks)) : @ordered.gather(false, Int64.cast(ranks))
      end

      def interpolate(lower, upper, beyond)
        return between_longs(lower, upper, beyond) if Precision.long?(lower.class)

        type = Precision.inexact?(lower.class) ? lower.class : DFloat
        type.cast(between_floats(*[lower, upper].map { |values| Precision.working(type).cast(values) }, beyond))
      end

      def between_numbers(lower, upper, beyond)
        return (lower + ((upper - lower) * beyond.to_r)).to_f if lower.is_a?(Integer)

        (upper - lower).finite? ? lower + ((upper - lower) * beyond) : (lower * (1 - beyond)) + (upper * beyond)
      end

      def between_longs(lower, upper, beyond)
        Precision.split(lower).zip(Precision.split(upper)).map { |ends| between_floats(*ends, beyond) }.inject(:+)
      end

      # A weighted sum rounds worse than a share of the gap, but serves where the gap overflows or an end is infinite.
      def between_floats(lower, upper, beyond)
        share, rest = [beyond, 1 - beyond].map { |weights| lower.class.cast(weights) }
        gap = upper - lower
        between = Rumo.where(gap.isfinite, lower + (gap * share), (lower * rest) + (upper * share))
        Rumo.where(beyond.eq(0), lower, between)
      end
    end
    private_constant :Quantiles
  end
end
