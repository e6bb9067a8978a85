# frozen_string_literal: true

module Rumo
  class NArray
    # The polynomial that passes closest to some points, by least squares in double precision.
    class PolynomialFit
      def initialize(points, heights, weights)
        @result_type = Precision.inexact_type([points, heights])
        type = Precision.complex?(@result_type) ? DComplex : DFloat
        @points, @heights = [points, heights].map { |given| type.cast(given).view }
        @weights = weights && DFloat.cast(weights).view
        check
      end

      def call(degree)
        powers = weighted(@points.expand_dims(1)**Int32.new(degree + 1).seq.reverse)
        raise ArgumentError, "the points overflow at a degree of #{degree}" unless powers.isfinite.all?

        # With columns of one length, the problem is far better conditioned.
        lengths = powers.norm(axis: 0).then { |norms| Rumo.where(norms.eq(0), 1, norms) }
        scaled, = LinearAlgebra.lstsq(powers / lengths, weighted(@heights), rcond: @points.size * Float::EPSILON)
        @result_type.cast(scaled / (scaled.ndim == 1 ? lengths : lengths.expand_dims(1))).dup
      end

      private

      def check
        arrays = [@points, @heights, @weights].compact
        raise ShapeError, "cannot fit points and heights of shapes #{arrays.map(&:shape)}" unless matching?
        raise ArgumentError, "cannot fit NaN or an infinity" unless arrays.all? { |array| array.isfinite.all? }
      end

      def matching?
        count = @points.size
        [@points, @weights].compact.all? { |vector| vector.shape == [count] } && !@heights.empty? &&
          @heights.ndim <= 2 && @heights.shape.first == count
      end

      def weighted(rows)
        return rows unless @weights

        rows * (rows.ndim == 1 ? @weights : @weights.expand_dims(1))
      end
    end
    private_constant :PolynomialFit
  end
end
