# frozen_string_literal: true

require "json"
require "yaml"
require_relative "../test_helper"

# JSON, YAML and patterns.
class SharingTest < RumoTest
  Point = Rumo::Struct.new { int8 :x }

  def test_json_has_nested_lists
    arrays = [Rumo::SFloat[[0.1, 1e-20]], Rumo::HFloat[0.1, 65_504], Rumo::Bit[1, 0], Rumo::Int64.cast(2**62),
              Rumo::DFloat.zeros(2, 0), Rumo::RObject["a", nil], Rumo::SComplex[0.1i]]

    assert_equal [[[0.1, 1e-20]], [0.1, 65_500], [1, 0], 2**62, [[], []], ["a", nil], ["0.0+0.1i"]],
                 JSON.parse(JSON.generate(arrays))
    assert_equal JSON.pretty_generate({ v: [[1]] }), JSON.pretty_generate({ v: Rumo::Int8[[1]] })
  end

  def test_nan_is_left_to_the_json_library
    assert_raises(JSON::GeneratorError) { Rumo::SFloat[NAN].to_json }
    assert_equal "[NaN]", JSON.generate(Rumo::SFloat[NAN], allow_nan: true)
  end

  def test_short_digits_give_every_narrow_float_back
    patterns = Rumo::UInt16.new(2**16).seq
    singles = Rumo::RandomGenerator.new(1).integers(50_000, high: 2**32, type: Rumo::UInt32).append([0x15ae43fd])
    [patterns.reinterpret(Rumo::HFloat), patterns.reinterpret(Rumo::BFloat), singles.reinterpret(Rumo::SFloat)]
      .each do |floats|
      finite = floats[floats.isfinite]

      assert_equal finite.to_binary, floats.class.cast(JSON.parse(finite.to_json)).to_binary
    end
  end

  def test_yaml_gives_every_type_and_view_back
    each_sample([*TYPES, Rumo::HFloat], [2, 3]) { |array, _| assert_survives_yaml array }
    [Rumo::DFloat[NAN, -0.0, -INFINITY], Rumo::SComplex.cast(0.1i), Rumo::Int8.zeros(0, 3),
     Rumo::RObject.new(2).fill("a"), Point[[1], [2]]].each { |array| assert_survives_yaml array }
  end

  def test_yaml_without_all_its_elements_is_refused
    ["{}", "{shape: [1]}", "{shape: [1], elements: [[1]]}", "{shape: [2], elements: [1]}",
     "{shape: [1], elements: 1}"].each do |fields|
      assert_raises(ArgumentError) { YAML.unsafe_load("!ruby/object:Rumo::DFloat #{fields}") }
    end
  end

  def test_patterns
    Rumo::Int32[[1, 2, 3], [4, 5, 6]] => [[x, *], last] => matrix

    assert_equal [1, [4, 5, 6]], [x, last.to_a]
    assert((matrix in { shape: [_, 3], ndim: 2 }))
    refute((matrix in [_, _, _] | { shape: [3, _] }))
    refute_respond_to matrix, :to_ary
  end

  private

  def assert_survives_yaml(array)
    loaded = YAML.safe_load(YAML.dump(array), permitted_classes: [array.class], aliases: true)

    assert_equal array.inspect.sub("(view)", ""), loaded.inspect
    assert_equal array.marshal_dump, loaded.marshal_dump unless array.inspect.match?(/nan/)
  end
end
