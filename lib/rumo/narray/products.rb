# frozen_string_literal: true

module Rumo
  # The products that are one broadcast multiplication.
  class NArray
    def inner(other, axis: -1) = mulsum(other, axis:)

    def outer(other, axis: nil)
      other = NArray.cast(other)
      from_end = axis ? check_axis(axis) - ndim : -1
      return expand_dims(-1) * other.view if axis.nil? && other.ndim.zero?
      raise ArgumentError, "axis #{axis} is out of range for shape #{other.shape}" if other.ndim < -from_end

      expand_dims(from_end) * other.expand_dims(from_end - 1)
    end

    def kron(other)
      other = NArray.cast(other)
      lengths = Axes.padded_shape(self, other.ndim).zip(Axes.padded_shape(other, ndim)).map { |a, b| a * b }
      return NArray.array_type([expand_dims(0), other.expand_dims(0)]).zeros(*lengths) if lengths.include?(0)

      product = Axes.gaps_after(self) * Axes.gaps_before(other)
      lengths.empty? ? product : product.reshape!(*lengths)
    end
  end
end
