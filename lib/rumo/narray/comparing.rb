# frozen_string_literal: true

module Rumo
  # Comparing within a tolerance.
  class NArray
    def isclose(other, rtol: 1e-5, atol: 1e-8, equal_nan: false)
      raise TypeError, "nil is not an operand" if other.nil?

      other = Precision.cast(other)
      mine, theirs = widened_with(other)
      distance = (long_beside_real?(other) ? Precision.difference(self, other) : mine - theirs).abs
      # An infinity makes the tolerance infinite too, and is close only to itself.
      close = (distance.le((theirs.abs * rtol) + atol) & theirs.isfinite) | (mine.eq(theirs) & mine.isinf)
      equal_nan ? close | (mine.isnan & theirs.isnan) : close
    end

    def allclose?(other, **tolerances) = isclose(other, **tolerances).count_false.zero?

    private

    # Both arrays in double precision, where a difference does not wrap around, and neither marked as in place.
    def widened_with(other)
      arrays = [self, other]
      type = arrays.all? { |array| real_valued?(array) } ? DFloat : DComplex
      arrays.map { |array| type.cast(array).view }
    end

    def long_beside_real?(other)
      [self, other].all? { |array| real_valued?(array) } && [self, other].any? { |array| Precision.long?(array.class) }
    end

    def real_valued?(array) = array.is_a?(Bit) || array.respond_to?(:sort_index)
  end
end
