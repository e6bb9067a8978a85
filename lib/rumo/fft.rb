# frozen_string_literal: true

module Rumo
  # Fourier and cosine transforms, which the extension defines, and the frequencies that go with them.
  module FFT
    class << self
      def fftfreq(n, positional_d = 1.0, d: positional_d)
        resolution = resolution(n, d)
        ifftshift(DFloat.new(n).seq(-(n / 2))) * resolution
      end

      def rfftfreq(n, positional_d = 1.0, d: positional_d)
        resolution = resolution(n, d)
        DFloat.new((n / 2) + 1).seq * resolution
      end

      def fftshift(array, axes: nil) = roll_by_half(NArray.cast(array), axes, 1)

      def ifftshift(array, axes: nil) = roll_by_half(NArray.cast(array), axes, -1)

      private

      # The distance between neighbouring frequencies.
      def resolution(points, spacing)
        raise TypeError, "the number of points must be an Integer, not #{points.class}" unless points.is_a?(Integer)
        raise ArgumentError, "the number of points must be positive, not #{points}" unless points.positive?
        raise TypeError, "the spacing must be a real number, not #{spacing.class}" unless spacing.is_a?(Numeric)
        raise ZeroDivisionError, "the spacing of the points is 0" if spacing.zero?

        1 / (points * Float(spacing))
      end

      def roll_by_half(array, axes, direction)
        axes = axes.nil? ? (0...array.ndim).to_a : [axes].flatten(1)
        raise TypeError, "axes: must be Integers, not #{axes}" unless axes.all?(Integer)

        # An axis that the array lacks is left for `roll` to refuse.
        lengths = axes.map { |axis| array.shape[axis] || 0 }
        array.roll(lengths.map { |length| direction * (length / 2) }, axis: axes)
      end
    end
  end
end
