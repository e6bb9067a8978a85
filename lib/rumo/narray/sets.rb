# frozen_string_literal: true

require_relative "membership"
require_relative "slice_codes"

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

    def unique(return_index: false, return_inverse: false, return_counts: false, axis: nil)
      raise NotImplementedError, "#{self.class} has no order to sort by" unless real_valued?(self)

      wanted = { values: true, index: return_index, inverse: return_inverse, counts: return_counts }
      names = wanted.select { |_, is_wanted| is_wanted }.keys
      values, *others = axis ? unique_slices(Axes.resolve(self, axis), names) : unique_parts(names)
      values = self.class.cast(values)
      others.empty? ? values : [values, *others]
    end

    def isin(candidates, invert: false)
      found = Membership.of(view, candidates)
      invert ? ~found : found
    end

    private

    def unique_slices(axis, names)
      codes = empty? ? Int32.zeros(shape[axis]) : SliceCodes.along(self, axis)
      _, index, inverse, counts = codes.unique(return_index: true, return_inverse: true, return_counts: true)
      { values: gather(*Axes.subscripts(self, axis, index)), index:, inverse:, counts: }.values_at(*names)
    end

    def sortable(array) = array.is_a?(Bit) ? UInt8.cast(array) : array

    def unique_parts(names)
      return { values: [], index: Int32[], inverse: Int32.zeros(*shape), counts: Int64[] }.values_at(*names) if empty?

      runs = Runs.new(sortable(self), with_positions: names.intersect?(%i[index inverse]))
      names.map { |name| runs.public_send(name) }
    end
  end
end
