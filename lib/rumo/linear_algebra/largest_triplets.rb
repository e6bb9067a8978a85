# frozen_string_literal: true

module Rumo
  module LinearAlgebra
    # The search for the `k` largest singular values of an operator, with their vectors.
    #
    # A Krylov space holds no more copies of a repeated value than its starting block has vectors. Narrow blocks
    # converge soonest, so the search starts with two, and is repeated with more if a value has used them all.
    class LargestTriplets
      # Values within this many tolerances of each other may have converged as one.
      CLUSTER = 1000

      def initialize(operator, k, random, rtol:, maxiter:)
        @operator = operator
        @k = k
        @random = random
        @rtol = [rtol, 4 * Float::EPSILON].max
        @maxiter = maxiter
      end

      def find(width = [@k, 2].min)
        return none if @k.zero?
        return from_full_decomposition if @operator.shape.min <= 2 * Bidiagonalization.capacity(@k, width)

        triplets = Rumo.scope { converge(Bidiagonalization.new(@operator, @k, width, @random)) }
        copies = most_copies(triplets.first.to_a)
        copies < width ? triplets : find([2 * copies, @k].min)
      end

      private

      def none
        rows, columns = @operator.shape
        [DFloat.zeros(0), @operator.type.zeros(rows, 0), @operator.type.zeros(0, columns)]
      end

      # For a matrix that as a dense one is at most twice the size of the bases.
      def from_full_decomposition
        values, u, vt = LinearAlgebra.svd(@operator.to_dense, job: "S")
        [values[0...@k], u[true, 0...@k], vt[0...@k, true]].map(&:dup)
      end

      def converge(process)
        (0..).each do |restarts|
          process.expand
          return process.triplets if process.residual <= @rtol * process.values[0]

          give_up(process) if restarts == @maxiter
          process.restart
        end
      end

      # The size of the largest cluster. Further copies of the last value would change nothing, so it does not count.
      def most_copies(values)
        tolerance = @rtol * values.first
        counts = values.select { |value| value - values.last > tolerance }.map do |value|
          reach = [CLUSTER * tolerance, value - values.last].min
          values.count { |other| other <= value && value - other < reach }
        end
        counts.max || 0
      end

      def give_up(process)
        reached = format("%.3g", process.residual / process.values[0])
        raise NArray::LinalgError, "truncated_svd did not converge: after #{@maxiter} restarts the residual is " \
                                   "#{reached} times the largest singular value, and #{@rtol} was asked for"
      end
    end
    private_constant :LargestTriplets
  end
end
