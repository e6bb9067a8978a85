# frozen_string_literal: true

require_relative "average"
require_relative "covariance"
require_relative "quantiles"

module Rumo
  # Differences, ranks, averages and covariances.
  class NArray
    def diff(order = 1, axis: -1)
      axis = check_axis(axis)
      length = shape[axis]
      raise ShapeError, "#{length} elements have no difference of order #{order}" unless order.between?(0, length - 1)
      return dup if order.zero?
      return Axes.take(self, axis, order..).dup if empty?

      start = order > 1 && Precision.half?(self.class) ? DFloat.cast(self) : self
      steps = order.times.inject(start) { |values, _| Axes.take(values, axis, 1..) - Axes.take(values, axis, 0...-1) }
      Precision.rounded(steps, self.class)
    end

    def percentile(percents, axis: nil, keepdims: false, method: :linear, nan: false)
      axes = Axes.resolve_all(self, axis)
      fractions = fractions_of(percents, 100, "percentile")
      # As in Numo, a single percentile that can only be the last element has that element's type.
      is_last = percents.is_a?(Numeric) && (percents == 100 || axes.all? { |reduced| shape[reduced] == 1 })
      quantiles_along(axes, fractions, is_last && method == :linear ? :higher : method, keepdims, nan)
    end

    def quantile(fractions, axis: nil, keepdims: false, method: :linear, nan: false)
      quantiles_along(Axes.resolve_all(self, axis), fractions_of(fractions, 1, "quantile"), method, keepdims, nan)
    end

    def average(axis: nil, weights: nil, keepdims: false, nan: false)
      return mean(axis:, keepdims:, nan:) if weights.nil?

      Average.new(self, NArray.cast(weights), Axes.resolve_all(self, axis)).call(keepdims:, nan:)
    end

    def cov(other = nil, ddof: 1, fweights: nil, aweights: nil, nan: false)
      raise ArgumentError, "ddof must be 0 or 1, not #{ddof.inspect}" unless [0, 1].any? { |valid| valid == ddof }

      Covariance.new(variables_with(other, "cov"), fweights, aweights).call(ddof, nan:)
    end

    def corrcoef(other = nil, nan: false) = Covariance.new(variables_with(other, "corrcoef"), nil, nil).normalised(nan:)

    private

    # A Float for a single number, and otherwise an array.
    def fractions_of(given, whole, name)
      raise TypeError, "a #{name} must be a number or a list of them, not nil" if given.nil?

      parts = given.is_a?(Numeric) ? given : DFloat.cast(given).view.extract
      outside = extremes_of(parts).find { |part| !(part >= 0 && part <= whole) }
      raise ArgumentError, "a #{name} must be from 0 to #{whole}, not #{outside}" if outside

      parts / whole.to_f
    end

    def extremes_of(numbers)
      return [numbers] if numbers.is_a?(Numeric)

      numbers.empty? ? [] : numbers.minmax(axis: 0.., nan: true)
    end

    def quantiles_along(axes, fractions, method, keepdims, nan)
      outer, row = fractions.is_a?(NArray) ? [fractions.shape, Axes.flat(fractions)] : [[], fractions]
      lengths = outer + Axes.reduced_shape(self, axes, keepdims)
      quantiles = Quantiles.new(Axes.lanes(self, axes), row, QuantileMethod.new(method), propagate_nan: nan)
      lengths.empty? ? quantiles.sole : quantiles.all.moveaxis(-1, 0).reshape(*lengths)
    end

    def variables_with(other, name)
      blocks = (other ? [self, other] : [self]).map { |block| NArray.asarray(block) }
      deepest = blocks.max_by(&:ndim)
      raise ShapeError, "#{name} needs one or two axes, not shape #{deepest.shape}" if deepest.ndim > 2

      blocks
    end
  end
end
