# frozen_string_literal: true

module Rumo
  class NArray
    # Moments of each pair of rows, over the columns in which neither is NaN.
    class PairwiseMoments
      # `deviations` are near a mean of zero in each row, and `weights` has one for each column.
      def initialize(deviations, weights)
        @present = deviations.class.cast(~deviations.isnan)
        @deviations = Rumo.where(deviations.isnan, 0, deviations)
        @weights = weights ? deviations.class.cast(weights) : 1
        @totals = sums(@present)
        @means = sums(@deviations) / @totals
      end

      # `reliabilities` are a factor of the weights that does not count observations.
      def covariances(ddof, reliabilities)
        lost = reliabilities ? sums(@present * @present.class.cast(reliabilities)) / @totals : 1
        freedom = @totals - (lost * ddof)
        # With weights, rounding leaves a trace of freedom to a single observation.
        is_defined = @present.dot(@present.transpose).abs.gt(reliabilities ? ddof : 0) & freedom.abs.gt(0)
        Rumo.where(is_defined, comoments / freedom, Float::NAN)
      end

      def correlations
        squares = sums(@deviations.abs**2).abs
        scatter = squares - ((@means.abs**2) * @totals.abs)
        # Where a row is constant beside another, only rounding errors are left of its scatter.
        noise = squares * (16 * (squares.is_a?(SFloat) ? SFloat::EPSILON : Float::EPSILON))
        spreads = NMath.sqrt(Rumo.where(scatter.gt(noise), scatter, Float::NAN))
        comoments / (spreads * spreads.transpose)
      end

      private

      # The weighted sum of each row over the columns that each other row has.
      def sums(rows) = (rows * @weights).dot(@present.transpose)

      def comoments
        products = (@deviations * @weights).dot(@deviations.conj.transpose)
        products - (@means * @means.conj.transpose * @totals)
      end
    end
    private_constant :PairwiseMoments
  end
end
