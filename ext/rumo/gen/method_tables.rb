# frozen_string_literal: true

require_relative "table"
require_relative "template"

module RumoGenerator
  # The Rust source that tells the extension which methods each class has, and which function runs each.
  class MethodTables
    include Template

    def initialize(table)
      @table = table
    end

    def to_s = render("method_tables.rs")

    private

    def operations = @operations ||= @table.operations.select(&:native?)

    def tables
      @table.by_place.transform_values { |rows| rows & operations }.reject { |_place, rows| rows.empty? }
    end

    def owner(place)
      OTHER_OWNERS.value?(place.owner) ? "Owner::#{place.owner}" : "Owner::Type(DType::#{place.owner})"
    end

    def run(operation)
      function, arguments = operation.rust.match(Operation::RUST).captures
      arguments ? "|call| #{function}(call, #{arguments})" : function
    end
  end
end

print RumoGenerator::MethodTables.new(RumoGenerator::Table.new) if $PROGRAM_NAME == __FILE__
