# frozen_string_literal: true

require_relative "notation"

module Rumo
  class NArray
    # The elements at both ends of each axis of an array, as text.
    class Excerpt
      PRECISION = 6
      EDGE = 3
      MOST_SHOWN_WHOLE = 1000

      # Past this, as with many short axes, outer axes show only their first place.
      MOST_ELEMENTS = 100_000

      # For each axis, the places that are shown, with nil for a gap.
      attr_reader :places

      # The text of each element that is shown, in row-major order.
      attr_reader :cells

      def self.usual_edge(array) = array.size > MOST_SHOWN_WHOLE ? EDGE : MOST_SHOWN_WHOLE

      def initialize(array, edge, precision)
        check(edge, "edge", 1..)
        check(precision, "precision", 0..100)
        @places = places_in(array.shape, [edge, MOST_ELEMENTS / 2].min)
        @cells = cells_of(array, @places.map(&:compact), precision)
      end

      private

      def check(given, name, range)
        return if given.is_a?(Integer) && range.cover?(given)

        raise ArgumentError, "#{name}: must be an Integer in #{range}, not #{given.inspect}"
      end

      def places_in(shape, edge)
        count = 1
        from_innermost = shape.reverse.map do |length|
          count *= [length, 2 * edge].min
          next [0, nil] if count > MOST_ELEMENTS && length > 1

          length > 2 * edge ? [*0...edge, nil, *(length - edge)...length] : [*0...length]
        end
        from_innermost.reverse
      end

      def cells_of(array, shown, precision)
        return Axes.flat(array[*shown]).to_a.map(&:inspect) if array.is_a?(RObject) && shown.any?
        return [array.extract.inspect] if array.is_a?(RObject)

        Notation.texts_of(Serial.elements(array.__send__(:excerpt, *shown)), precision)
      end
    end
    private_constant :Excerpt
  end
end
