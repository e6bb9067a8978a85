# frozen_string_literal: true

require_relative "../test_helper"

# `abs` of complex numbers.
class MagnitudeTest < RumoTest
  def test_whole_magnitudes_are_exact_at_every_scale
    { Rumo::SComplex => -149..122, Rumo::DComplex => -1074..1018 }.each do |type, exponents|
      scales = exponents.map { |exponent| Math.ldexp(1, exponent) }
      { 3 + 4i => 5, -12 + 5i => 13, 21 - 20i => 29, -7i => 7, 0i => 0 }.each do |number, magnitude|
        assert_equal scales.map { |scale| magnitude * scale }, type.cast(scales.map { |scale| number * scale }).abs.to_a
      end
    end
  end

  def test_the_error_is_below_one_unit_in_the_last_place
    random = Random.new(5)
    numbers = Array.new(2000) { Complex(random.rand(-1.0..1), random.rand(-1.0..1) * (2.0**random.rand(-30..3))) }
    numbers.zip(Rumo::DComplex.cast(numbers).abs.to_a).each do |number, magnitude|
      neighbours = (magnitude.prev_float.to_r**2)...(magnitude.next_float.to_r**2)

      assert_operator(neighbours, :cover?, number.rect.sum { |part| part.to_r**2 })
    end
  end

  def test_an_infinite_part_wins_over_nan
    parts = [[INFINITY, NAN], [NAN, -INFINITY], [-INFINITY, 1], [NAN, 0], [0, NAN], [3, 4]] * 20
    each_type(COMPLEXES) do |type|
      assert_cells [INFINITY, INFINITY, INFINITY, NAN, NAN, 5] * 20, type.cast(parts.map { Complex(*_1) }).abs
    end
  end
end
