# frozen_string_literal: true

module Rumo
  module LinearAlgebra
    # Golub and Kahan's Lanczos process with thick restarts. It starts from a block of `width` random vectors, and
    # takes them one at a time as in Ruhe's band method, so the right basis is always `width` vectors ahead.
    #
    # Column j of `@forward` holds the coordinates of A v[j] in the left basis, and column j of `@backward` those of
    # A* u[j] in the right one. The singular triplets of `@forward` give the estimates of those of A.
    class Bidiagonalization
      # The number of vectors in a full basis. Spare ones speed up convergence, and make each step dearer.
      def self.capacity(k, width) = k + [k, 24, 8 * width].max

      def initialize(operator, k, width, random)
        @operator = operator
        @k = k
        @width = width
        @capacity = self.class.capacity(k, width)
        @left = OrthonormalBasis.new(operator.type, @capacity, operator.shape.first, random)
        @right = OrthonormalBasis.new(operator.type, @capacity + width, operator.shape.last, random)
        @forward = operator.type.zeros(@capacity, @capacity)
        @backward = operator.type.zeros(@capacity + width, @capacity)
        width.times { @right.add_random }
      end

      # Fills the bases, and estimates the triplets anew.
      def expand
        (@left.size...@capacity).each { |position| Rumo.scope { step(position) } }
        @values, @left_weights, @right_weights = LinearAlgebra.svd(@forward)
      end

      # The `k` largest singular values, as estimated by the last `expand`.
      def values = @values[0...@k].dup

      # The largest norm of A* u - s v among the `k` triplets. It lies along the vectors that the right basis is ahead.
      def residual = @backward[@capacity.., true].dot(@left_weights[true, 0...@k]).norm(axis: 0).max

      # Keeps the best estimates, and some beyond the `k`, which would otherwise have to be found again.
      def restart
        kept = 0...(@k + ((@capacity - @k) / 3))
        @left.compress(@left_weights[true, kept].transpose)
        @right.compress(@right_weights[kept, true].conj)
        @backward.fill(0)
        @forward.fill(0)
        @forward.diagonal[kept] = @values[kept]
      end

      def triplets
        u = @left.combine(@left_weights[true, 0...@k].transpose).transpose
        [values, u.dup, @right.combine(@right_weights[0...@k, true].conj).conj.dup]
      end

      private

      def step(position)
        @left.add(@operator.apply(@right[position]), @forward[true, position], recent: @width)
        @right.add(@operator.apply_adjoint(@left[position]), @backward[true, position], recent: @width)
      end
    end
    private_constant :Bidiagonalization
  end
end
