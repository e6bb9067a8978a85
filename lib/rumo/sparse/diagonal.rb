# frozen_string_literal: true

module Rumo
  class Sparse
    # The diagonal that lies `offset` places above the main one.
    module Diagonal
      module_function

      def checked(offset)
        (offset in Integer) ? offset : raise(TypeError, "the offset of a diagonal must be an Integer")
      end

      def length((rows, columns), offset) = [rows + [checked(offset), 0].min, columns - [offset, 0].max].min.clamp(0..)

      # The row and the column of each element.
      def places(shape, offset)
        steps = Int64.new(length(shape, offset)).seq
        [steps - [offset, 0].min, steps + [offset, 0].max]
      end
    end
    private_constant :Diagonal
  end
end
