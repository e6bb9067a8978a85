# frozen_string_literal: true

require_relative "slopes"

module Rumo
  # Derivatives and integrals of sampled functions.
  class NArray
    def gradient(*spacings, axis: nil, edge_order: 1)
      axes = Axes.resolve_all(self, axis)
      raise ArgumentError, "edge_order must be 1 or 2, not #{edge_order.inspect}" unless [1, 2].include?(edge_order)

      spacings = [spacings.fetch(0, 1)] * axes.size if spacings.empty? || (spacings in [Numeric])
      raise ArgumentError, "#{spacings.size} spacings do not match #{axes.size} axes" if spacings.size != axes.size

      gradients = axes.zip(spacings).map { |along, spacing| Slopes.new(self, along, spacing).at_samples(edge_order) }
      gradients.one? ? gradients.first : gradients
    end

    def trapezoid(positional_x = nil, x: positional_x, dx: 1, axis: -1)
      axis = Axes.resolve(self, axis)
      points = x && NArray.cast(x)
      result_type = Precision.inexact_type([self, *([points] if x.is_a?(NArray))])
      heights = Precision.working(result_type).cast(self).moveaxis(axis, -1)
      areas = trapezoid_areas(heights, points ? heights.class.cast(widths_along(points, axis)) : dx)
      Precision.rounded(areas.sum(axis: -1, initial: 0), result_type)
    end

    private

    # The steps between points, which are a vector or have the axes of this array, along the last axis.
    def widths_along(points, axis)
      lanes = points.ndim == ndim ? points.moveaxis(axis, -1) : points
      return Precision.steps(lanes) if [1, ndim].include?(points.ndim) && lanes.shape.last == shape[axis]

      raise ShapeError, "points of shape #{points.shape} do not match axis #{axis} of #{shape}"
    end

    # Each height is halved first, since the sum of two may overflow.
    def trapezoid_areas(heights, widths)
      return heights.new_zeros if heights.empty? || heights.shape.last == 1

      ((heights[false, 1..] * 0.5) + (heights[false, 0...-1] * 0.5)) * widths
    end
  end
end
