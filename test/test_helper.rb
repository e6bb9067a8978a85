# frozen_string_literal: true

require "minitest/autorun"
require "rumo"
require_relative "support/compaction"
require_relative "support/layouts"
require_relative "support/model"

# The base of every test of arrays: the families of types, samples in each layout, and assertions on arrays.
class RumoTest < Minitest::Test
  SIGNED = [Rumo::Int8, Rumo::Int16, Rumo::Int32, Rumo::Int64].freeze
  UNSIGNED = [Rumo::UInt8, Rumo::UInt16, Rumo::UInt32, Rumo::UInt64].freeze
  INTEGERS = (SIGNED + UNSIGNED).freeze
  FLOATS = [Rumo::SFloat, Rumo::DFloat].freeze
  COMPLEXES = [Rumo::SComplex, Rumo::DComplex].freeze
  REALS = (INTEGERS + FLOATS).freeze
  NUMBERS = [*REALS, *COMPLEXES, Rumo::RObject].freeze
  TYPES = [Rumo::Bit, *NUMBERS].freeze

  NAN = Float::NAN
  INFINITY = Float::INFINITY

  ShapeError = Rumo::NArray::ShapeError
  DimensionError = Rumo::NArray::DimensionError

  private

  # Yields an array of each type in each layout, with its elements in row-major order.
  def each_sample(types, shape, layouts: Layouts::NAMES)
    types.each do |type|
      cells = Model.sample(type, shape.inject(1, :*))
      each_layout(build(type, shape, cells), layouts) { |array| yield array, cells }
    end
  end

  # Yields an array equal to `original` in each layout.
  def each_layout(original, layouts = Layouts::NAMES)
    layouts.each do |layout|
      context("#{original.class} #{original.shape} #{layout}") { yield Layouts.copy(original, layout) }
    end
  end

  def each_type(types)
    types.each { |type| context(type) { yield type } }
  end

  # Says which case of a table a failure belongs to.
  def context(label)
    yield
  rescue Minitest::Assertion, StandardError => e
    raise e.exception("#{label}: #{e.message}")
  end

  def with_settings(**settings)
    before = settings.to_h { |name, _| [name, Rumo.public_send(name)] }
    settings.each { |name, value| Rumo.public_send("#{name}=", value) }
    yield
  ensure
    before.each { |name, value| Rumo.public_send("#{name}=", value) }
  end

  def build(type, shape, cells) = type.cast(cells).reshape!(*shape)

  def cells_of(array) = array.to_a.flatten

  # Checks the type, and the shape and elements against nested Arrays.
  def assert_array(type, rows, array)
    assert_instance_of type, array
    assert_cells rows.flatten, array, shape: Model.shape_of(rows)
  end

  # Checks the elements in row-major order: integers exactly, floats to the precision of their type.
  def assert_cells(expected, array, shape: array.shape, tolerance: Model.tolerance(array.class))
    assert_equal shape, array.shape
    actual = cells_of(array)
    assert_equal expected.size, actual.size
    return pass if expected == actual

    wrong = expected.each_index.find { |index| !Model.close?(expected[index], actual[index], tolerance) }
    assert_nil wrong, -> { "element #{wrong} is #{actual[wrong].inspect}, not #{expected[wrong].inspect}" }
  end

  def assert_close(expected, actual, tolerance = Model.tolerance(Rumo::DFloat))
    assert Model.close?(expected, actual, tolerance), -> { "#{actual.inspect} is not close to #{expected.inspect}" }
  end

  # Checks a table from each exception class to the calls that must raise it.
  def assert_refusals(table)
    table.each do |error, calls|
      calls.each { |call| assert_raises(error, "the call on line #{call.source_location.last}", &call) }
    end
  end
end
