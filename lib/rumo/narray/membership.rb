# frozen_string_literal: true

require_relative "object_set"

module Rumo
  class NArray
    # Finds which elements equal one of some candidates, without comparing every pair.
    module Membership
      module_function

      def of(elements, given)
        among(elements, Axes.flat(given.is_a?(NArray) ? given : from_ruby(given, elements.class)).view)
      end

      # Real numbers as an array that can be sorted, and compared with elements of `type`.
      def comparable(given, type)
        raise TypeError, "nil is not an operand" if given.nil?

        array = given.is_a?(NArray) ? given : rounded_like(type, Precision.cast(given))
        array.empty? ? type.zeros(*array.shape) : array
      end

      def from_ruby(given, type)
        objects = -> { RObject.cast(given.is_a?(Enumerable) ? given.to_a : [given]) }
        candidates = NArray.cast(given) unless type <= RObject
        return objects.call if candidates.nil? || (Precision.long?(type) && may_be_rounded?(candidates))

        rounded_like(type, candidates)
      end

      # One float in a list makes floats of the integers beside it.
      def may_be_rounded?(candidates)
        Precision.fractional?(candidates.class) && !candidates.is_a?(RObject) &&
          candidates.abs.ge(Precision::EXACT_IN_DOUBLE).any?
      end

      # As in a comparison, Ruby's floats take the precision of a float array.
      def rounded_like(type, candidates)
        return candidates unless Precision.fractional?(type)
        return type.cast(candidates) if candidates.is_a?(DFloat)
        return type.cast(candidates) if Precision.complex?(candidates.class) && type <= SComplex

        candidates.is_a?(Int64) ? DFloat.cast(candidates) : candidates
      end

      def among(elements, candidates)
        return Bit.zeros(*elements.shape) if elements.empty? || candidates.empty?
        return among_objects(elements, candidates) if [elements, candidates].any?(RObject)

        case [elements, candidates].map { |array| Precision.complex?(array.class) }
        in [true, true] then among_complexes(elements, candidates)
        in [true, false] then among(elements.real, candidates) & elements.imag.eq(0)
        in [false, true] then among(elements, candidates.real[candidates.imag.eq(0)])
        else among_reals(*[elements, candidates].map { |array| array.is_a?(Bit) ? UInt8.cast(array) : array })
        end
      end

      def among_reals(elements, candidates)
        sorted = candidates.sort
        row = elements.expand_dims(0)
        nearest = sorted.gather(sorted.searchsorted(row).clip(0, sorted.size - 1))
        same_values(nearest, row).squeeze(0)
      end

      # `eq` between integers and floats, or floats of two types, would round one side.
      def same_values(one, other)
        types = [one.class, other.class].uniq
        return one.eq(other) if types.one? || types.none? { Precision.fractional?(_1) }
        return Precision.difference(one, other).eq(0) if types.any? { Precision.long?(_1) }

        DFloat.cast(one).eq(DFloat.cast(other))
      end

      # Each part is replaced by its rank among those of the candidates, and the two ranks make one integer.
      def among_complexes(elements, candidates)
        reals, imags = [candidates.real, candidates.imag].map(&:sort)
        code = lambda do |numbers|
          (Int64.cast(reals.searchsorted(numbers.real)) * (imags.size + 1)) + imags.searchsorted(numbers.imag)
        end
        row = elements.expand_dims(0)
        has_parts = among_reals(row.real, reals) & among_reals(row.imag, imags)
        (has_parts & among_reals(code.call(row), code.call(candidates))).squeeze(0)
      end

      def among_objects(elements, candidates)
        set = ObjectSet.new(candidates.to_a)
        found = Bit.cast(Axes.flat(elements).to_a.map { |element| set.include?(element) ? 1 : 0 })
        elements.ndim.zero? ? found.squeeze : found.reshape!(*elements.shape)
      end
    end
    private_constant :Membership
  end
end
