# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/examples"
require_relative "../support/places"

# Holds the gem to its table of operations: the examples are true, and the methods are those declared.
class ApiExamplesTest < Minitest::Test
  include Examples

  TABLE = RumoGenerator::Table.new

  TABLE.topics.each do |topic|
    topic.operations.select(&:example).each_with_index do |operation, number|
      define_method("test_#{topic.slug}_#{number}_#{operation.name}") do
        in_new_folder { keeping_settings { run_example(operation.example) } }
      end
    end
  end

  def test_every_public_row_has_an_example_with_a_result
    bare = TABLE.operations.reject { |operation| operation.private? || operation.example&.match?(CLAIM) }

    assert_empty bare.map(&:name)
  end

  def test_every_row_is_a_method
    missing = TABLE.by_place.flat_map do |place, rows|
      hidden, shown = rows.partition(&:private?).map { |list| list.flat_map(&:names).map(&:to_sym) }
      holder = Places.holder_of(place)
      describe(place, (shown - holder.public_instance_methods) + (hidden - holder.private_instance_methods))
    end

    assert_empty missing
  end

  def test_every_public_method_is_a_row
    undeclared = all_places.flat_map do |place|
      defined = Places.holder_of(place)&.public_instance_methods(false) || []
      describe(place, defined - TABLE.by_place.fetch(place, []).flat_map(&:names).map(&:to_sym))
    end

    assert_empty undeclared
  end

  private

  def all_places
    owners = RumoGenerator::OWNERS.values.flatten.uniq
    owners.product(RumoGenerator::Operation::SCOPES).map { |owner, scope| RumoGenerator::Place.new(owner, scope) }
  end

  def describe(place, names) = names.map { |name| "#{place.owner} (#{place.scope}): #{name}" }
end
