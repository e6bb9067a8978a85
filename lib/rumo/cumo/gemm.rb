# frozen_string_literal: true

# Cumo's general matrix product.
module Cumo
  # Gives the float and complex types `gemm`.
  module Gemm
    # `alpha * self.dot(other) + beta * addend`, in the receiver's type, for matrices or batches of them.
    # The result is written into `addend` if that is marked `inplace`.
    def gemm(other, addend = nil, alpha: nil, beta: nil)
      product = Gemm.product(self, self.class.cast(other))
      product.store(product * alpha) if alpha
      addend ? Gemm.add(product, self.class.cast(addend), beta || 0) : product
    end

    class << self
      # Batches pair up by their count, whatever their shapes, and a single matrix pairs with every other.
      def product(left, right)
        [left, right].each { |factor| check_matrices(factor) }
        leader = [left, right].max_by { |factor| batch_count(factor) }
        as_batch(left).dot(as_batch(right)).reshape!(*leader.shape[...-2], left.shape[-2], right.shape[-1])
      end

      def add(product, addend, beta)
        check_matrices(addend)
        unless addend.shape.last(2) == product.shape.last(2) && addend.size == product.size
          raise NArray::ShapeError, "cannot add shape #{addend.shape} to a product of shape #{product.shape}"
        end

        product.reshape!(*addend.shape)
        # As in BLAS, the addend is not read when it has no weight, and so may be unallocated or hold NaN.
        product.store(product + (addend.view.out_of_place! * beta)) unless beta == 0
        addend.inplace? ? addend.store(product) : product
      end

      private

      def check_matrices(array)
        return if array.ndim >= 2 && !array.empty?

        raise NArray::ShapeError, "gemm needs matrices that are not empty, not shape #{array.shape}"
      end

      def batch_count(array) = array.shape[...-2].inject(1, :*)

      def as_batch(array) = array.ndim > 3 ? array.reshape(batch_count(array), *array.shape.last(2)) : array
    end
  end
  [SFloat, DFloat, SComplex, DComplex].each { |type| type.include(Gemm) }
  private_constant :Gemm

  # The same product as a function.
  module Blas
    def self.gemm(matrix, ...) = matrix.gemm(...)
  end
end
