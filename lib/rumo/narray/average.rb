# frozen_string_literal: true

module Rumo
  class NArray
    # A weighted mean along some axes.
    class Average
      def initialize(values, weights, axes)
        @axes = axes
        @result_type = Precision.inexact_type([values, weights])
        @type = Precision.working(@result_type)
        @values = @type.cast(values).view
        @weights = @type.cast(aligned(weights)).view
      end

      def call(keepdims:, nan:)
        weights = nan ? Rumo.where(@values.isnan, 0, @weights) : @weights
        raise ZeroDivisionError, "the weights add up to zero" if @weights.sum(axis: @axes, keepdims: true).eq(0).any?

        values = nan ? Rumo.where(@values.isnan, 0, @values) : @values
        mean = values.mulsum(weights, axis: @axes, keepdims:) / weights.sum(axis: @axes, keepdims:)
        Precision.rounded(mean, @result_type)
      end

      private

      # The weights have the shape of the values, or just the lengths of the axes, in the order that those were given.
      def aligned(weights)
        return weights if weights.shape == @values.shape
        unless weights.shape == @values.shape.values_at(*@axes)
          raise ShapeError, "weights of shape #{weights.shape} do not match axes #{@axes} of #{@values.shape}"
        end

        padded = weights.reshape(*Axes.padded_shape(weights, @values.ndim))
        padded.moveaxis((-@axes.size..-1).to_a, @axes)
      end
    end
    private_constant :Average
  end
end
