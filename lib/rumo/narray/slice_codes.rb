# frozen_string_literal: true

module Rumo
  class NArray
    # One number for each slice of an array, such that the numbers compare as the slices do in lexical order.
    module SliceCodes
      module_function

      # Each round replaces the elements by their ranks, and packs as many neighbours as fit into one integer.
      def along(array, axis)
        codes = array.moveaxis(axis, 0).reshape(array.shape[axis], true)
        while codes.shape.last > 1
          distinct, ranks = codes.unique(return_inverse: true)
          codes = packed(UInt64.cast(ranks), distinct.size.bit_length)
        end
        codes[true, 0]
      end

      def packed(ranks, bits)
        rows, columns = ranks.shape
        count = [64 / bits, columns].min
        raise RangeError, "there are too many different elements to compare slices" if count < 2

        groups = ranks.pad([[0, 0], [0, -columns % count]]).reshape!(rows, true, count)
        (groups << UInt64.new(count).seq(0, bits).reverse).sum(axis: -1)
      end
    end
    private_constant :SliceCodes
  end
end
