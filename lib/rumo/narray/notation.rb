# frozen_string_literal: true

module Rumo
  class NArray
    # Spells floats alike, so that their points line up: with the fewest decimals that they all need, and with
    # exponents if their sizes call for that.
    class Notation
      # Exponents are used if a number that is not zero has a size outside this range.
      PLAIN = (1e-6...1e8)

      def self.texts_of(numbers, precision)
        return numbers.map(&:to_s) if numbers.first.is_a?(Integer)

        notation = new(numbers.flat_map { |number| number.real? ? number : number.rect }, precision)
        numbers.map { |number| notation.spell(number) }
      end

      def initialize(floats, precision)
        finite = floats.select(&:finite?)
        letter = plain?(finite.map(&:abs).reject(&:zero?), precision) ? "f" : "e"
        needed = finite.map { |float| format("%.#{precision}#{letter}", float)[/\.(\d*?)0*(e|\z)/, 1].to_s.size }
        @template = "%.#{[[*needed, 1].max, precision].min}#{letter}"
      end

      def spell(number)
        return number.finite? ? format(@template, number) : number.to_s if number.real?

        real, imaginary = number.rect.map { |part| spell(part) }
        "#{real}#{"+" unless imaginary.start_with?("-")}#{imaginary}i"
      end

      private

      # At a low precision some small numbers may round to zero, but not all.
      def plain?(sizes, precision) = sizes.empty? || (sizes.all?(PLAIN) && sizes.max.round(precision).positive?)
    end
    private_constant :Notation
  end
end
