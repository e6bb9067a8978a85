# frozen_string_literal: true

require_relative "types"
require_relative "signature"
require_relative "operation"
require_relative "topic"

module RumoGenerator
  # A mistake in a row of the table.
  class TableError < StandardError; end

  # The table of operations: every file under operations/, checked as a whole.
  class Table
    attr_reader :topics

    def initialize(folder = File.join(__dir__, "operations"))
      @topics = Dir.glob("**/*.rb", base: folder).map { |file| Topic.new(File.join(folder, file)) }
      refuse_repeats(topics.map(&:slug)) { |slug| "two topics are in files named #{slug}.rb" }
      by_place.each do |place, rows|
        refuse_repeats(rows.flat_map(&:names)) { |name| "#{name} is declared twice on #{place.owner} (#{place.scope})" }
      end
    end

    def operations = topics.flat_map(&:operations)

    # The operations of each place that has any, in the table's order.
    def by_place
      @by_place ||= operations.each_with_object({}) do |operation, rows|
        operation.places.each { |place| (rows[place] ||= []) << operation }
      end
    end

    private

    def refuse_repeats(names)
      repeated, = names.tally.find { |_name, count| count > 1 }
      raise TableError, yield(repeated) if repeated
    end
  end
end
