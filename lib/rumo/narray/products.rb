# frozen_string_literal: true

module Rumo
  # The products that are made of broadcast multiplications.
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

    def cross(other, axis: -1)
      other = NArray.cast(other)
      type = self.class.upcast(other.class) || self.class
      (x, y, z), (u, v, w) = [self, other].map { |vectors| components_of(vectors, axis, Precision.working(type)) }
      product = NArray.concatenate([(y * w) - (z * v), (z * u) - (x * w), (x * v) - (y * u)], axis: -1)
      Precision.rounded(product, type).moveaxis(-1, axis)
    end

    private

    # The three components as `type`, each with a last axis of length 1.
    def components_of(vectors, axis, type)
      rows = type.cast(vectors).moveaxis(axis, -1)
      raise ShapeError, "axis #{axis} of #{vectors.shape} does not have 3 elements" unless rows.shape.last == 3

      Array.new(3) { |position| rows[false, position..position] }
    end
  end
end
