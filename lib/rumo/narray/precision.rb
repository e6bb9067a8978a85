# frozen_string_literal: true

module Rumo
  class NArray
    # What the composed methods share for the types that ordinary float arithmetic serves badly: half floats,
    # which overflow on the way to a result, and 64-bit integers, of which a double drops the low bits.
    module Precision
      # A double holds every integer up to this.
      EXACT_IN_DOUBLE = 2**Float::MANT_DIG

      module_function

      def half?(type) = type <= HFloat || type <= BFloat

      def long?(type) = type <= Int64 || type <= UInt64

      def complex?(type) = [SComplex, DComplex].any? { |complex| type <= complex }

      def inexact?(type) = type.const_defined?(:EPSILON)

      # Whether the type holds more than whole numbers.
      def fractional?(type) = inexact?(type) || type <= RObject

      def integer?(type) = type.const_defined?(:MAX) && !inexact?(type)

      # The type in which the steps towards a result of `type` are taken.
      def working(type) = half?(type) ? DFloat : type

      # An array or number from those steps, rounded to `type`.
      def rounded(result, type) = half?(type) ? type.cast(result).extract : result

      # Like `NArray.cast`, which makes objects of integers that only `UInt64` holds.
      def cast(source)
        array = NArray.cast(source)
        return array unless array.is_a?(RObject)

        is_unsigned = Axes.flat(array).to_a.all? { |number| number.is_a?(Integer) && number.between?(0, UInt64::MAX) }
        is_unsigned ? UInt64.cast(array) : array
      end

      # The type of a result that is no whole number. Integers would overflow and truncate, so they give `DFloat`.
      def inexact_type(arrays)
        type = NArray.array_type(arrays.map { |array| array.expand_dims(0) })
        fractional?(type) ? type : DFloat
      end

      # The differences of neighbours along the last axis, in double precision.
      def steps(points)
        return DFloat.zeros(*points.shape[0...-1], 0) if points.empty?

        later, earlier = [1.., 0...-1].map { |range| points[false, range] }
        long?(points.class) ? difference(later, earlier) : DFloat.cast(later) - DFloat.cast(earlier)
      end

      # Two `DFloat` arrays that add up to the real `array` exactly: its rounding, and what that dropped.
      def split(array)
        rough = DFloat.cast(array).view
        return [rough, rough.new_zeros] unless long?(array.class)

        [rough, DFloat.cast(Int64.cast(array.view - array.class.cast(rough)))]
      end

      # `one - other` in double precision, without rounding either first.
      def difference(one, other)
        split(one).zip(split(other)).map { |mine, theirs| mine - theirs }.inject(:+)
      end
    end
    private_constant :Precision
  end
end
