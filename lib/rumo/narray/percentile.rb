# frozen_string_literal: true

module Rumo
  class NArray
    # A percentile of each lane of an array that is sorted along its last axis, by linear interpolation
    # between the two nearest ranks. NaN is skipped, as `median` skips it.
    class Percentile
      def initialize(sorted, percent)
        @sorted = sorted
        @fraction = percent / 100.0
        @length = sorted.shape.last
      end

      def call = ends_in_nan? ? of_uneven_lanes : of_full_lanes

      private

      # NaN sorts last, so a lane that has any ends in one.
      def ends_in_nan? = @sorted.respond_to?(:isnan) && @sorted[false, -1..].isnan.any?

      def of_full_lanes
        rank, beyond = (@fraction * (@length - 1)).divmod(1)
        lower = at_rank(rank)
        return lower.dup if rank == @length - 1
        return inexact(lower).dup if beyond.zero?

        interpolate(lower, at_rank(rank + 1), beyond)
      end

      def at_rank(rank) = Axes.take(@sorted, @sorted.ndim - 1, rank)

      # Ruby's integers cannot overflow, so only arrays need converting before they are subtracted.
      def interpolate(lower, upper, beyond)
        lower = inexact(lower) if lower.is_a?(NArray)
        lower + ((upper - lower) * beyond)
      end

      def inexact(values)
        return values.to_f unless values.is_a?(NArray)

        values.respond_to?(:isnan) ? values : DFloat.cast(values)
      end

      # Each lane has its own count of numbers, and so its own rank.
      def of_uneven_lanes
        ranks = last_numbers * @fraction
        lower = at_ranks(ranks.floor)
        result = interpolate(lower, at_ranks(ranks.ceil), @sorted.class.cast(ranks - ranks.floor))
        exact = ranks.eq(ranks.floor)
        result[exact] = lower[exact] if exact.any?
        @sorted.ndim == 1 ? result[0] : result.reshape!(*@sorted.shape[0...-1])
      end

      # The rank of the last number in each lane, or 0 where all are NaN.
      def last_numbers
        counts = @sorted.isnan.count_false(axis: -1, keepdims: true)
        DFloat.maximum(DFloat.cast(Axes.flat(counts)) - 1, 0)
      end

      def at_ranks(ranks) = @sorted[Int64.new(ranks.size).seq(0, @length) + Int64.cast(ranks)]
    end
    private_constant :Percentile
  end
end
