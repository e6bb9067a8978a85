# frozen_string_literal: true

module Rumo
  # Reading an array from text.
  class NArray
    # Turns text into nested Arrays of literals. Nothing is evaluated, and no pattern backtracks.
    class TextParser
      BLANK_LINE = /\n[^\S\n]*+\n/
      END_OF_ROW = /[\n;]/
      WORDS = { "true" => true, "false" => false, "nil" => nil }.freeze

      # Converting digits takes more than linear time, so the length of one literal is bounded.
      LONGEST_LITERAL = 10_000

      def initialize(between_elements, between_rows, between_matrices)
        @between_elements = between_elements
        @between_rows = between_rows
        @between_matrices = between_matrices
      end

      # One matrix, or a list of them if the text holds several.
      def call(text)
        matrices = text.split(@between_matrices).map { |part| matrix(part) }.reject(&:empty?)
        matrices.size == 1 ? matrices.first : matrices
      end

      private

      def matrix(text) = text.split(@between_rows).map { |part| row(part) }.reject(&:empty?)

      def row(text) = text.split(@between_elements).each(&:strip!).reject(&:empty?).map { |token| literal(token) }

      def literal(token)
        refuse(token) if token.size > LONGEST_LITERAL
        Integer(token, exception: false) || Float(token, exception: false) || imaginary(token) ||
          WORDS.fetch(token) { refuse(token) }
      end

      # Kernel#Complex also reads fractions, whose exponents it would work out digit by digit.
      def imaginary(token)
        Complex(token, exception: false) if token.end_with?("i") && !token.include?("/")
      end

      def refuse(token) = raise(ArgumentError, "invalid literal: #{token[0, 60].inspect}")
    end
    private_constant :TextParser

    def self.parse(text, split1d: " ", split2d: TextParser::END_OF_ROW, split3d: TextParser::BLANK_LINE)
      cast(TextParser.new(split1d, split2d, split3d).call(text))
    end
  end
end
