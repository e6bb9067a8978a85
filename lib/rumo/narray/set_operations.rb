# frozen_string_literal: true

require_relative "membership"

module Rumo
  # Intersections, differences and unions of the values in two arrays.
  class NArray
    def intersect1d(other, return_indices: false)
      return unique.then { |values| masked(values, values.isin(other)) } unless return_indices

      values, mine = unique(return_index: true)
      candidates, theirs = Membership.comparable(other, self.class).unique(return_index: true)
      is_shared = values.isin(candidates)
      [masked(values, is_shared), masked(mine, is_shared), masked(theirs, candidates.isin(values))]
    end

    def setdiff1d(other) = unique.then { |values| masked(values, values.isin(other, invert: true)) }

    def union1d(other)
      sets = [self, Membership.comparable(other, self.class)].reject(&:empty?).map(&:unique)
      sets.empty? ? unique : type_holding(sets).concatenate(sets).unique
    end

    private

    # The type that arithmetic would give, unless integers would wrap around in it.
    def type_holding(sets)
      type = NArray.array_type(sets)
      return type unless Precision.integer?(type)

      least, greatest = sets.flat_map { |set| [set[0], set[-1]] }.minmax
      holding = [type, Int64, UInt64].find { |candidate| candidate::MIN <= least && greatest <= candidate::MAX }
      holding or raise RangeError, "no integer type holds both #{least} and #{greatest}"
    end

    def masked(vector, mask) = vector.empty? ? vector : vector.gather(mask)
  end
end
