# frozen_string_literal: true

module Rumo
  class RandomGenerator
    # A normal distribution of vectors.
    class MultivariateNormal
      # How far correlations may be from symmetric and positive semidefinite. Those from single precision pass.
      TOLERANCE = 1e-5

      def initialize(mean, covariance)
        @mean, covariance = [mean, covariance].map { |given| DFloat.cast(given).view }
        check_shapes(covariance)
        raise ArgumentError, "mean and cov must be finite" unless @mean.isfinite.all? && covariance.isfinite.all?

        @factor = factor(covariance)
      end

      def size = @mean.size

      # Turns vectors of independent standard normal numbers, along the last axis, into ones of this distribution.
      def from_standard(vectors)
        return vectors if vectors.empty?

        (vectors.reshape(true, size).dot(@factor) + @mean).reshape!(*vectors.shape)
      end

      private

      def check_shapes(covariance)
        return if @mean.ndim == 1 && size.positive? && covariance.shape == [size, size]

        raise NArray::ShapeError, "a mean of shape #{@mean.shape} does not fit a covariance of #{covariance.shape}"
      end

      # The correlations are factored, in which a variable of small spread does not pass for a rounding error.
      def factor(covariance)
        spreads = NMath.sqrt(covariance.diagonal.abs)
        units = Rumo.where(spreads.eq(0), 1, spreads)
        square_root(covariance / units / units.expand_dims(1)) * spreads
      end

      # Of all the factors, the symmetric one is unique. So the numbers do not depend on which eigenvectors are found.
      def square_root(correlations)
        values, vectors = eigenpairs(correlations)
        # The root of a rounding error would be far larger than the error.
        roots = Rumo.where(values.gt(values.max * size * Float::EPSILON), NMath.sqrt(values), 0)
        (vectors * roots).dot(vectors.transpose)
      end

      def eigenpairs(correlations)
        raise ArgumentError, "cov must be symmetric" if (correlations - correlations.transpose).abs.max > TOLERANCE

        values, vectors = LinearAlgebra.eigh(correlations)
        raise ArgumentError, "cov must be positive semidefinite" unless values.min >= -TOLERANCE * values.max

        [values, vectors]
      end
    end
    private_constant :MultivariateNormal
  end
end
