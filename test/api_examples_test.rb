# frozen_string_literal: true

require_relative "test_helper"
require_relative "../ext/rumo/gen/table"

# Holds the gem to its table of operations: the examples are true, and the methods are those declared.
class ApiExamplesTest < Minitest::Test
  TABLE = RumoGenerator::Table.new
  CLAIM = /^(?<code>.*\S) +# => (?<expected>.+)$/
  FOUR_PLACES = 1e-4

  # Examples write these as Ruby prints them.
  NaN = Float::NAN
  Infinity = Float::INFINITY

  TABLE.topics.each do |topic|
    topic.operations.select(&:example).each_with_index do |operation, number|
      define_method("test_#{topic.slug}_#{number}_#{operation.name}") do
        keeping_settings { run_example(operation.example) }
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
      holder = holder_of(place)
      describe(place, (shown - holder.public_instance_methods) + (hidden - holder.private_instance_methods))
    end

    assert_empty missing
  end

  def test_every_public_method_is_a_row
    undeclared = all_places.flat_map do |place|
      defined = holder_of(place)&.public_instance_methods(false) || []
      describe(place, defined - TABLE.by_place.fetch(place, []).flat_map(&:names).map(&:to_sym))
    end

    assert_empty undeclared
  end

  private

  # Turns each `code # => value` into an assertion, and runs the example in a scope of its own.
  def run_example(example)
    source = example.gsub(CLAIM) do |line|
      claim = Regexp.last_match
      "assert_result((#{claim[:expected]}), (#{claim[:code]}), #{line.inspect})"
    end
    empty_scope.eval(source)
  end

  def empty_scope = binding

  def assert_result(expected, actual, claim)
    actual = plain(actual)

    assert same?(expected, actual), "#{claim}\nbut the result is #{actual.inspect}"
  end

  def plain(value)
    case value
    when Rumo::NArray then value.to_a
    when Array then value.map { |item| plain(item) }
    when Hash then value.transform_values { |item| plain(item) }
    else value
    end
  end

  def same?(expected, actual)
    return false unless actual.instance_of?(expected.class)

    case expected
    when Array then expected.size == actual.size && expected.zip(actual).all? { |pair| same?(*pair) }
    when Float, Complex then expected.to_s == actual.to_s || (expected - actual).abs <= FOUR_PLACES
    else expected == actual
    end
  end

  def keeping_settings
    settings = { Rumo => %i[threads fusion fusion_threshold], Rumo::NArray => %i[inspect_rows inspect_cols] }
    saved = settings.flat_map { |owner, names| names.map { |name| [owner, name, owner.public_send(name)] } }
    yield
  ensure
    saved&.each { |owner, name, value| owner.public_send("#{name}=", value) }
  end

  def all_places
    owners = RumoGenerator::OWNERS.values.flatten.uniq
    owners.product(RumoGenerator::Operation::SCOPES).map { |owner, scope| RumoGenerator::Place.new(owner, scope) }
  end

  # The module whose instance methods are the methods of `place`, if there is one.
  def holder_of(place)
    owner = place.owner == "Rumo" ? Rumo : Rumo.const_get(place.owner, false)
    case place.scope
    when :instance then owner unless RumoGenerator::MODULES.include?(place.owner)
    when :class then owner.singleton_class
    when :math then owner::Math.singleton_class if owner.const_defined?(:Math, false)
    end
  end

  def describe(place, names) = names.map { |name| "#{place.owner} (#{place.scope}): #{name}" }
end
