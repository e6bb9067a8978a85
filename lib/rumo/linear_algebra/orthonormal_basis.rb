# frozen_string_literal: true

module Rumo
  module LinearAlgebra
    # Orthonormal vectors, added one at a time and kept as the rows of one array.
    class OrthonormalBasis
      # A pass of Gram-Schmidt that leaves this share of a vector's length has left it orthogonal to within rounding.
      ENOUGH_LEFT = Math.sqrt(0.5)
      PASSES = 3

      attr_reader :size

      def initialize(type, capacity, length, random)
        @vectors = type.zeros(capacity, length)
        @random = random
        @size = 0
      end

      def [](position) = @vectors[position, true]

      # Adds the part of `vector` that is new, and writes the coordinates of the whole into `coordinates`, which holds
      # zeros. Most of the rest is expected along the `recent` last vectors: with that gone, one full pass will do.
      def add(vector, coordinates, recent:)
        negligible = vector.norm * Float::EPSILON
        vector = project_out(vector, [@size - recent, 0].max...@size, coordinates)
        vector, length = orthogonalize(vector, coordinates, negligible)
        return add_random unless vector

        coordinates[@size] = length
        append(vector / length)
      end

      def add_random
        vector = @vectors.class.cast(@random.normal(@vectors.shape.last))
        add(vector, @vectors.class.zeros(@size + 1), recent: 0)
      end

      # One combination of the first vectors for each row of `weights`.
      def combine(weights) = weights.dot(@vectors[0...weights.shape.last, true])

      # Puts those combinations in place of the vectors that they are made of. Any later ones move up.
      def compress(weights)
        kept, used = weights.shape
        later = @size - used
        @vectors[0...kept, true] = combine(weights)
        @vectors[kept...(kept + later), true] = @vectors[used...@size, true] if later.positive?
        @size = kept + later
      end

      private

      # What is left of the vector and its length, or nil if it lies in the span of the basis.
      def orthogonalize(vector, coordinates, negligible)
        length = vector.norm
        PASSES.times do
          before = length
          vector = project_out(vector, 0...@size, coordinates)
          length = vector.norm
          break if length <= [negligible, Float::MIN].max
          return [vector, length] if length >= before * ENOUGH_LEFT
        end
        nil
      end

      def project_out(vector, positions, coordinates)
        return vector if positions.none?

        rows = @vectors[positions, true]
        shares = rows.dot(vector.conj).conj
        coordinates[positions] += shares
        (vector - shares.dot(rows)).compute
      end

      def append(vector)
        @vectors[@size, true] = vector
        @size += 1
      end
    end
    private_constant :OrthonormalBasis
  end
end
