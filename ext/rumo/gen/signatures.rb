# frozen_string_literal: true

require_relative "table"
require_relative "template"

module RumoGenerator
  # The RBS file of one class or module.
  class Signatures
    include Template

    # The content of each file, by its name.
    def self.files(table)
      owners = OTHER_OWNERS.values + TYPES.map(&:name)
      owners.to_h { |owner| ["#{owner.downcase}.rbs", new(table, owner).to_s] }
    end

    def initialize(table, owner)
      @table = table
      @owner = owner
    end

    def to_s = render("signatures.rbs")

    private

    attr_reader :owner

    def type = TYPES.find { |candidate| candidate.name == owner }

    def declaration
      return "module #{owner}" if MODULES.include?(owner)

      type || owner == "Struct" ? "class #{owner} < NArray" : "class #{owner}"
    end

    def rows(scope, of: owner) = @table.by_place.fetch(Place.new(of, scope), [])

    def definitions(operations)
      operations.flat_map { |operation| define(operation, operation.names) }
    end

    def instance_definitions
      hidden, shown = rows(:instance).partition(&:private?)
      lines = definitions(shown)
      lines += typed_definitions if owner == "NArray"
      lines += ["private", *definitions(hidden)] if hidden.any?
      lines
    end

    # A result whose class depends on its operands is declared as NArray. For `(a + b).sum` to pass a type
    # checker, NArray is therefore declared with every method that some element type has.
    def typed_definitions
      declared = rows(:instance).flat_map(&:names)
      TYPES.reverse.flat_map { |each_type| rows(:instance, of: each_type.name) }.flat_map do |operation|
        names = operation.names - declared
        declared += names
        define(operation, names)
      end
    end

    # The element types repeat each other's methods, so only the other owners carry the documentation.
    def define(operation, names)
      receiver = "self." if operation.scope != :instance || MODULES.include?(owner)
      lines = names.map { |name| "def #{receiver}#{name}: #{operation.signature.overloads.join(" | ")}" }
      type || lines.empty? ? lines : ["# #{operation.doc}", *lines]
    end

    def indent(lines, depth) = lines.map { |line| "#{"  " * depth}#{line}\n" }.join
  end
end
