# frozen_string_literal: true

require_relative "polynomial_fit"

module Rumo
  # Polynomials, as their coefficients from the highest power down.
  class NArray
    def polyfit(heights, degree, weights: nil)
      raise TypeError, "the degree must be an Integer, not #{degree.class}" unless degree.is_a?(Integer)
      raise ArgumentError, "the degree must not be negative, and #{degree} is" if degree.negative?

      PolynomialFit.new(self, NArray.cast(heights), weights).call(degree)
    end

    def polyval(points)
      raise TypeError, "nil is not an operand" if points.nil?
      raise ShapeError, "coefficients need an axis of powers" if ndim.zero?

      points = NArray.cast(points).view unless points.is_a?(Numeric)
      first = Axes.blank(self, [1, *shape.drop(1)]).fill(0)
      result_type = (first * points).class
      type = Precision.working(result_type)
      Precision.rounded(horner(type.cast(empty? ? first : self).view, type.cast(points).view), result_type)
    end

    private

    def horner(coefficients, points)
      terms = Array.new(coefficients.shape.first) { |power| coefficients[power, false] }
      terms.drop(1).inject(points.new_zeros + terms.first) { |sum, term| (sum * points) + term }.extract
    end
  end
end
