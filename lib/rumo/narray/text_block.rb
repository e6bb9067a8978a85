# frozen_string_literal: true

module Rumo
  class NArray
    # An excerpt as nested lists, with a line for each row and a blank line between matrices.
    class TextBlock
      LINE_WIDTH = 80
      GAP = "..."

      def initialize(excerpt)
        @places = excerpt.places
        width = excerpt.cells.map(&:size).max
        @cells = excerpt.cells.map { |cell| cell.rjust(width) }
      end

      def to_s = block(0, @cells.dup)

      private

      # Takes its elements from the front of `cells`.
      def block(axis, cells)
        return cells.shift if axis == @places.size

        parts = @places[axis].map { |place| place ? block(axis + 1, cells) : GAP }
        inner_axes = @places.size - 1 - axis
        parts = lines(parts, LINE_WIDTH - (2 * @places.size)) if inner_axes.zero?
        "[#{parts.join(",#{"\n" * inner_axes.clamp(1, 2)}#{" " * (axis + 1)}")}]"
      end

      def lines(parts, room)
        parts.each_with_object([]) do |part, lines|
          fits = lines.any? && lines.last.size + part.size + 2 <= room
          fits ? lines.last << ", " << part : lines << part.dup
        end
      end
    end
    private_constant :TextBlock
  end
end
