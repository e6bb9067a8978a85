# frozen_string_literal: true

module Rumo
  # Arrays as sets of values.
  class NArray
    # The runs of equal elements in the sorted order of an array that is not empty.
    class Runs
      # Sorting positions costs more than sorting values, so it is done only `with_positions`.
      def initialize(array, with_positions:)
        @shape = array.shape
        row = Axes.flat(array).view
        @order = row.argsort if with_positions
        @sorted = @order ? row.gather(@order) : row.sort
        @begins = run_beginnings
        @starts = @begins.where
      end

      def values = @sorted.gather(@starts)

      def index = @order.gather(@starts)

      def inverse
        places = @order.new_zeros.scatter(@order, @order.class.cast(@begins).cumsum - 1)
        @shape.empty? ? places.squeeze : places.reshape!(*@shape)
      end

      def counts = Int64.concatenate([@starts, @sorted.size]).diff

      private

      def run_beginnings
        return Bit[1] if @sorted.size == 1

        earlier = @sorted[0...-1]
        # Only NaN can follow a NaN, and all of them count as one run.
        Bit.concatenate([1, @sorted[1..].ne(earlier) & earlier.eq(earlier)])
      end
    end
    private_constant :Runs

    def unique(return_index: false, return_inverse: false, return_counts: false)
      raise NotImplementedError, "#{self.class} has no order to sort by" unless real_valued?(self)

      wanted = { values: true, index: return_index, inverse: return_inverse, counts: return_counts }
      values, *others = unique_parts(wanted.select { |_, is_wanted| is_wanted }.keys)
      values = self.class.cast(values)
      others.empty? ? values : [values, *others]
    end

    def isin(candidates, invert: false)
      found = among(Axes.flat(as_candidates(candidates)).view)
      invert ? ~found : found
    end

    private

    def sortable(array) = array.is_a?(Bit) ? UInt8.cast(array) : array

    def unique_parts(names)
      return { values: [], index: Int32[], inverse: Int32.zeros(*shape), counts: Int64[] }.values_at(*names) if empty?

      runs = Runs.new(sortable(self), with_positions: names.intersect?(%i[index inverse]))
      names.map { |name| runs.public_send(name) }
    end

    # As in a comparison, Ruby's floats take the precision of a float array.
    def as_candidates(given)
      return given if given.is_a?(NArray)
      return RObject.cast(given.is_a?(Enumerable) ? given : [given]) if is_a?(RObject)

      candidates = NArray.cast(given)
      candidates.is_a?(DFloat) && respond_to?(:isnan) ? self.class.cast(candidates) : candidates
    end

    def among(candidates)
      return Bit.zeros(*shape) if empty? || candidates.empty?

      real_valued?(self) && real_valued?(candidates) ? among_sorted(sortable(candidates).sort) : among_any(candidates)
    end

    def among_sorted(sorted)
      elements = sortable(expand_dims(0))
      # Beside an array of another type, a narrow float would round what it is compared with.
      has_floats = sorted.respond_to?(:isnan) || respond_to?(:isnan)
      sorted = DFloat.cast(sorted) if has_floats && !instance_of?(sorted.class)
      nearest = sorted.gather(sorted.searchsorted(elements).clip(0, sorted.size - 1))
      nearest.eq(elements).squeeze(0)
    end

    # Without an order there is nothing to search by, so each candidate takes a pass.
    def among_any(candidates)
      (0...candidates.size).inject(Bit.zeros(*shape)) { |found, at| found | view.eq(candidates[at..at].squeeze) }
    end
  end
end
