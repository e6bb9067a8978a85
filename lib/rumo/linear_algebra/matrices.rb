# frozen_string_literal: true

module Rumo
  module LinearAlgebra
    # Small steps on stacks of matrices, which may be empty.
    module Matrices
      module_function

      def transpose(a) = a.swapaxes(-1, -2)

      def adjoint(a) = transpose(a).conj

      def reversed(a) = a.reverse(-2, -1)

      # The matrices of `a`'s type and place with ones on the diagonal, and not stacked.
      def identity(a, rows = a.shape[-1], columns = rows)
        Placement.beside(a) { Operands.float_type(a).new(rows, columns).eye }
      end

      # The permutation matrix whose column `j` has its one in the row `order[j]`.
      def permutation(order, type)
        rows = Int32.new(order.shape.last, 1).seq
        type.cast(order.expand_dims(-2).eq(rows))
      end

      # `NArray#dot` refuses empty factors, whose product is zero.
      def product(a, b)
        return a.dot(b) unless a.empty? || b.empty?

        product = a.class.zeros(*product_shape(a.shape, b.shape))
        product.ndim.zero? ? product.extract : product
      end

      def product_shape(left, right)
        inner, *columns = right.last(2)
        if left.last != inner
          raise NArray::ShapeError, "cannot multiply shapes #{left} and #{right}: the inner lengths differ"
        end

        NArray.broadcast_shapes(left[...-2], right[...-2]) + left.last(2)[...-1] + columns
      end

      # A reduction of the last axis, which is zero where that is empty.
      def reduce(values, name)
        return values.public_send(name, axis: -1) unless values.empty?

        values.ndim == 1 ? 0.0 : values.class.zeros(*values.shape[...-1])
      end
    end
    private_constant :Matrices
  end
end
