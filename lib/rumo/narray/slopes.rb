# frozen_string_literal: true

module Rumo
  class NArray
    # The slopes of the chords between neighbouring samples along one axis.
    class Slopes
      # `spacing` is the distance between neighbours, or a vector of their coordinates.
      def initialize(samples, axis, spacing)
        @axis = axis
        @length = samples.shape[axis]
        @result_type = Precision.inexact_type([samples])
        @type = Precision.working(@result_type)
        @samples = samples.moveaxis(axis, -1)
        @widths = spacing.is_a?(Numeric) ? spacing : widths_between(NArray.cast(spacing))
      end

      # Inside, the slope of the parabola through each sample and its neighbours. At the ends, that of the nearest
      # chord or, for an `edge_order` of 2, the nearest parabola.
      def at_samples(edge_order)
        raise ShapeError, "#{@length} elements have no gradient of order #{edge_order}" if @length <= edge_order
        return @result_type.zeros(*@samples.moveaxis(-1, @axis).shape) if @samples.empty?

        ends = [[0..0, 1..1], [-1..-1, -2..-2]].map { |outer, inner| at_end(outer, edge_order == 2 && inner) }
        pieces = @length == 2 ? ends : ends.insert(1, inside)
        @result_type.cast(@type.concatenate(pieces.map { |piece| piece.moveaxis(-1, @axis) }, axis: @axis))
      end

      private

      def widths_between(coordinates)
        return @type.cast(Precision.steps(coordinates)) if coordinates.shape == [@length]

        raise ShapeError, "expected #{@length} coordinates, not shape #{coordinates.shape}"
      end

      def width(chords) = @widths.is_a?(NArray) ? @widths[chords] : @widths

      def slope(chords)
        later, earlier = [1.., 0...-1].map { |samples| @samples[false, samples][false, chords] }
        half_rise(later, earlier) / (width(chords) * 0.5)
      end

      # The whole may overflow where a slope does not.
      def half_rise(later, earlier)
        return Precision.difference(later, earlier) * 0.5 if Precision.long?(later.class)

        (@type.cast(later) * 0.5) - (@type.cast(earlier) * 0.5)
      end

      def inside
        return half_rise(@samples[false, 2..], @samples[false, 0...-2]) / @widths unless @widths.is_a?(NArray)

        before, after = [0...-1, 1..].map { |chords| width(chords) }
        (slope(0...-1) * (after / (before + after))) + (slope(1..) * (before / (before + after)))
      end

      def at_end(outer, inner)
        return slope(outer) unless inner

        share = @widths.is_a?(NArray) ? width(outer) / (width(outer) + width(inner)) : 0.5
        slope(outer) + ((slope(outer) - slope(inner)) * share)
      end
    end
    private_constant :Slopes
  end
end
