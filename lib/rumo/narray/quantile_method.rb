# frozen_string_literal: true

module Rumo
  class NArray
    # Where a quantile lies in a sorted sample, under NumPy's names for the definitions. Most are from Hyndman and Fan,
    # "Sample quantiles in statistical packages" (1996).
    class QuantileMethod
      # The two plotting positions, alpha and beta, of the methods that are continuous in the fraction.
      CONTINUOUS = Ractor.make_shareable({ interpolated_inverted_cdf: [0, 1], hazen: [0.5, 0.5], weibull: [0, 0],
                                           median_unbiased: [1.0 / 3] * 2, normal_unbiased: [0.375, 0.375] })
      ELEMENTS = %i[lower higher nearest inverted_cdf closest_observation].freeze
      NAMES = [:linear, :midpoint, :averaged_inverted_cdf, *ELEMENTS, *CONTINUOUS.keys].freeze

      def initialize(name)
        @name = name.is_a?(String) ? name.to_sym : name
        return if NAMES.include?(@name)

        raise ArgumentError, "method: must be one of #{NAMES.join(", ")}, not #{name.inspect}"
      end

      # Whether a quantile may lie between two elements.
      def interpolates? = !ELEMENTS.include?(@name)

      # The rank, counted from 0, of each fraction of `count` elements. Either may be a number or an array.
      def ranks(count, fractions)
        ranks = unbounded(count, fractions)
        ranks.is_a?(NArray) ? ranks.clip(0, count - 1) : ranks.clamp(0, count - 1)
      end

      private

      def unbounded(count, fractions)
        case @name
        when :linear, :lower, :higher, :nearest, :midpoint then rounded(fractions * (count - 1))
        when :inverted_cdf then (fractions * count).ceil - 1
        when :averaged_inverted_cdf then midway(fractions * count) - 0.5
        when :closest_observation then nearest(fractions * count) - 1
        else plotted(count, fractions, *CONTINUOUS.fetch(@name))
        end
      end

      def rounded(ranks)
        case @name
        when :lower then ranks.floor
        when :higher then ranks.ceil
        when :nearest then nearest(ranks)
        when :midpoint then midway(ranks)
        else ranks
        end
      end

      def midway(ranks) = (ranks.floor + ranks.ceil) * 0.5

      def nearest(ranks) = ranks.is_a?(NArray) ? ranks.rint : ranks.round(half: :even)

      def plotted(count, fractions, alpha, beta) = (fractions * (count + 1 - alpha - beta)) + (alpha - 1)
    end
    private_constant :QuantileMethod
  end
end
