# frozen_string_literal: true

# Seeded noise, and comparing results whose error is relative to the largest of them.
module Signals
  private

  def noise(type, *shape)
    Rumo::NArray.srand(shape.sum)
    draw = -> { Rumo::DFloat.new(*shape).rand(-1, 1) }
    return type.cast(draw.call + (draw.call * 1i)) if RumoTest::COMPLEXES.include?(type)

    type.cast(RumoTest::INTEGERS.include?(type) ? draw.call.abs * 100 : draw.call)
  end

  def assert_near(expected, actual)
    expected = Rumo::DComplex.cast(expected)
    tolerance = [Rumo::SFloat, Rumo::SComplex].include?(actual.class) ? 1e-5 : 1e-12

    assert_equal expected.shape, actual.shape
    assert_operator (expected - actual).abs.max(nan: true), :<=, tolerance * [expected.abs.max, 1].max
  end

  def assert_same_on_any_threads
    results = [1, 2, 5].map { |threads| with_settings(threads:) { yield.to_binary } }

    assert_equal 1, results.uniq.size
  end
end
