# frozen_string_literal: true

require "ripper"
require_relative "numpy_page"
require_relative "table"

module RumoGenerator
  # NumPy's names in alphabetical order, each with its equivalent and the entries of the reference that this uses.
  class NumpyIndex
    Line = Struct.new(:name, :equivalent, :references)

    # An operation's part of a page of the reference.
    Entry = Struct.new(:topic, :operation, :heading, :link)

    ARRAY_CLASSES = ["NArray", *TYPES.map(&:name)].freeze

    # The page's variables that hold something other than an array.
    CLASSES_OF_VARIABLES = { "rng" => "RandomGenerator", "c" => "Sparse" }.freeze

    def initialize(entries, page = NumpyPage.new)
      @entries = entries
      @page = page
    end

    def lines
      named = @page.equivalents.filter_map do |equivalent|
        name = name_of(equivalent.numpy)
        Line.new(name, equivalent, entries_of(equivalent)) if name
      end
      named.sort_by.with_index { |line, position| [line.name.downcase, position] }
    end

    private

    # The last name outside all brackets. A call that is only operators and subscripts has none.
    def name_of(call)
      call.gsub(/(?<nested>[(\[](?:[^()\[\]]|\g<nested>)*[)\]])/, "")[/\A\w+(?:\.\w+)*\.(\w+)\z/, 1]
    end

    # Beside a named method, an operator is only part of an argument.
    def entries_of(equivalent)
      named, operators = calls_in(Ripper.sexp(equivalent.rumo)).partition { |_, name| name.match?(/\w/) }
      calls = named.empty? ? operators : named
      calls.filter_map { |receiver, name| find_entry(receiver, name, equivalent.section) }.uniq
    end

    # Each method that a syntax tree calls, as the name of its receiver, if that has one, and its own name.
    def calls_in(node)
      return [] unless node.is_a?(Array)

      call = case node
             in [:call, receiver, _, [:@ident, name, _]] then [variable_in(receiver), name]
             in [:aref, receiver, _] then [variable_in(receiver), "[]"]
             in [:binary, left, operator, _] then [variable_in(left), operator.to_s]
             in [:unary, operator, receiver] then [variable_in(receiver), operator.to_s]
             else nil
             end
      [*node.flat_map { |child| calls_in(child) }, call].compact
    end

    def variable_in(node) = (node.dig(1, 1) if node in [:var_ref | :vcall, _])

    # A section that has a page of the same title is about that page's methods.
    def find_entry(receiver, name, section)
      owners, scope = place_of(receiver)
      alike = @entries.select { |entry| entry.operation.names.include?(name) }
      alike.find { |entry| entry.topic.title == section && entry.operation.places.first.scope == scope } ||
        alike.find { |entry| entry.operation.places.intersect?(owners.map { |owner| Place.new(owner, scope) }) }
    end

    def place_of(receiver)
      return [ARRAY_CLASSES, :class] if ARRAY_CLASSES.include?(receiver)
      return [[receiver], :class] if OTHER_OWNERS.value?(receiver)

      [Array(CLASSES_OF_VARIABLES.fetch(receiver, ARRAY_CLASSES)), :instance]
    end
  end
end
