# frozen_string_literal: true

require_relative "pairwise_moments"

module Rumo
  class NArray
    # The covariance of variables that are rows of observations, with optional weights for the columns.
    class Covariance
      # The rows come in one or two `blocks`, which may differ in type.
      def initialize(blocks, frequencies, reliabilities)
        @count = blocks.first.shape.last
        @frequencies = frequencies && whole(checked(frequencies, "fweights"))
        @reliabilities = reliabilities && checked(reliabilities, "aweights")
        @result_type = Precision.inexact_type([*blocks, @frequencies, @reliabilities].compact)
        @type = Precision.working(@result_type)
        @weights = [@frequencies, @reliabilities].compact.map { |weights| DFloat.cast(weights).view }.inject(:*)
        @samples = joined(blocks.map { |block| @type.cast(shifted_to_fit(block)) })
      end

      def call(ddof, nan:)
        return of_pairs(@samples) { |pairs| pairs.covariances(ddof, @reliabilities) } if nan && @samples.isnan.any?

        deviations = deviations_of(@samples)
        weighted = @weights ? deviations * @type.cast(@weights) : deviations
        products = weighted.dot(deviations.conj.transpose)
        Precision.rounded(products / degrees_of_freedom(ddof), @result_type)
      end

      # Pearson's correlation coefficients.
      def normalised(nan:)
        rows = near_one(@samples)
        return of_pairs(rows) { |pairs| bounded(pairs.correlations) } if nan && rows.isnan.any?

        deviations = deviations_of(rows.ndim == 1 ? rows.expand_dims(0) : rows)
        products = deviations.dot(deviations.conj.transpose)
        # The root of a rounded square is exact, so the diagonal is 1.
        finished(bounded(products / NMath.sqrt(products.diagonal.real.then { |squares| squares.outer(squares) })))
      end

      private

      # Far from zero, the rounding of a mean is as large as the deviations. Centring again takes it out.
      def deviations_of(rows) = centred(centred(rows))

      def of_pairs(rows)
        rows = rows.expand_dims(0) if rows.ndim == 1
        2.times { rows -= rows.mean(axis: -1, keepdims: true, nan: true) }
        finished(yield(PairwiseMoments.new(rows, @weights)))
      end

      def finished(matrix) = Precision.rounded(@samples.ndim == 1 ? matrix[0] : matrix, @result_type)

      # Each row times a power of two, which changes no digit, so that no sum or square leaves the range of the type.
      def near_one(rows)
        peaks = rows.abs.max(axis: -1, keepdims: true)
        return rows if peaks.is_a?(RObject)

        least = peaks.class::MIN
        rows * (2.0**-NMath.log2(peaks.clip(least, 1 / least)).floor)
      end

      # Rounding may carry a coefficient just past 1.
      def bounded(coefficients) = coefficients.respond_to?(:signbit) ? coefficients.clip(-1, 1) : coefficients

      def checked(source, name)
        weights = NArray.cast(source)
        raise ArgumentError, "#{name} must have shape [#{@count}], not #{weights.shape}" if weights.shape != [@count]
        raise ArgumentError, "#{name} must not be negative" if DFloat.cast(weights).min.negative?

        weights
      end

      def whole(frequencies)
        unless frequencies.is_a?(Bit) || frequencies.view.floor == frequencies
          raise ArgumentError,
                "fweights must be whole numbers"
        end

        frequencies
      end

      # 64-bit integers less the least of their row, which have the same covariance and keep their low bits.
      def shifted_to_fit(block)
        Precision.long?(block.class) ? Precision.difference(block, block.min(axis: -1, keepdims: true)) : block
      end

      # A view is never `inplace`, so arithmetic on it leaves the caller's array alone.
      def joined(blocks) = blocks.one? ? blocks.first.view : NArray.vstack(blocks)

      def centred(rows)
        return rows - rows.mean(axis: -1, keepdims: true) unless @weights

        rows - rows.mulsum(@type.cast(@weights / @weights.sum), axis: -1, keepdims: true)
      end

      def degrees_of_freedom(ddof)
        return (@count - ddof).to_f unless @weights

        total = @weights.sum
        total - (ddof * (@reliabilities ? @weights.mulsum(DFloat.cast(@reliabilities)) / total : 1))
      end
    end
    private_constant :Covariance
  end
end
