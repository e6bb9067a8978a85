# frozen_string_literal: true

module RumoGenerator
  # The RBS method types of an operation, one for each overload, and the arguments they accept together.
  class Signature
    OPENING = "([{"
    CLOSING = ")]}"
    KEYWORD = /\A\??(\w+):\s/

    attr_reader :overloads

    def initialize(overloads)
      @overloads = Array(overloads)
      raise TableError, "sig: is empty" if @overloads.empty?

      @parameters = @overloads.map { |overload| parameters_of(overload) }
    end

    # The fewest positional arguments that a call may pass.
    def required
      positionals.map { |list| list.grep_v(/\A[?*]/).size }.min
    end

    # The most positional arguments that a call may pass, or nil when there is no limit.
    def most
      positionals.map(&:size).max if positionals.flatten.none?(/\A\*/)
    end

    def keywords
      @parameters.flatten.filter_map { |parameter| parameter[KEYWORD, 1] }.uniq
    end

    def block? = overloads.any? { |overload| overload.match?(/\) \??\{ /) }

    private

    def positionals
      @parameters.map { |list| list.grep_v(KEYWORD).grep_v(/\A\*\*/) }
    end

    # Splits the first parenthesised list at the commas that are not inside a nested type.
    def parameters_of(overload)
      raise TableError, "sig: #{overload.inspect} is not like \"(...) -> type\"" unless overload.match?(/\(.*\).*-> /)

      parameters = [+""]
      each_parameter_character(overload) do |character, depth|
        character == "," && depth.zero? ? parameters << +"" : parameters.last << character
      end
      parameters.map(&:strip).reject(&:empty?)
    end

    def each_parameter_character(overload)
      depth = 0
      overload.partition("(").last.each_char do |character|
        depth += 1 if OPENING.include?(character)
        depth -= 1 if CLOSING.include?(character)
        break if depth.negative?

        yield character, depth
      end
    end
  end
end
