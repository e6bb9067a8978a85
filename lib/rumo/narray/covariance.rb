# frozen_string_literal: true

module Rumo
  class NArray
    # The covariance of variables that are rows of observations, with optional weights for the columns.
    class Covariance
      def initialize(samples, frequencies, reliabilities)
        @count = samples.shape.last
        @frequencies = frequencies && whole(checked(frequencies, "fweights"))
        @reliabilities = reliabilities && checked(reliabilities, "aweights")
        @type = result_type([samples, @frequencies, @reliabilities].compact)
        @weights = [@frequencies, @reliabilities].compact.map { |weights| DFloat.cast(weights).view }.inject(:*)
        # A view is never `inplace`, so arithmetic on it leaves the caller's array alone.
        @samples = @type.cast(samples).view
      end

      def call(ddof)
        deviations = @samples - means
        weighted = @weights ? deviations * @type.cast(@weights) : deviations
        weighted.dot(conjugate(deviations).transpose) / degrees_of_freedom(ddof)
      end

      private

      def checked(source, name)
        weights = NArray.cast(source)
        raise ArgumentError, "#{name} must have shape [#{@count}], not #{weights.shape}" if weights.shape != [@count]
        raise ArgumentError, "#{name} must not be negative" if DFloat.cast(weights).min.negative?

        weights
      end

      def whole(frequencies)
        raise ArgumentError, "fweights must be whole numbers" unless frequencies.view.floor == frequencies

        frequencies
      end

      # Integers would overflow and truncate, so they are worked in DFloat.
      def result_type(arrays)
        type = NArray.array_type(arrays)
        type.method_defined?(:isnan) ? type : DFloat
      end

      def means
        return @samples.mean(axis: -1, keepdims: true) unless @weights

        @samples.mulsum(@type.cast(@weights / @weights.sum), axis: -1, keepdims: true)
      end

      def conjugate(values) = values.respond_to?(:signbit) ? values : values.conj

      def degrees_of_freedom(ddof)
        return (@count - ddof).to_f unless @weights

        total = @weights.sum
        total - (ddof * (@reliabilities ? @weights.mulsum(DFloat.cast(@reliabilities)) / total : 1))
      end
    end
    private_constant :Covariance
  end
end
