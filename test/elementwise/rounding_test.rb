# frozen_string_literal: true

require_relative "../test_helper"

# Decimal places, and the limits of floats.
class RoundingTest < RumoTest
  HALVES = [Rumo::HFloat, Rumo::BFloat].freeze

  def test_floats_round_to_digits_as_rubys_do
    numbers = [*-3000..3000].map { _1 / 1000.0 } + [1234.5678, -150.0, 250.0]
    [*FLOATS, Rumo::HFloat].product([-2, 1, 2, 5]) do |type, digits|
      array = type.cast(numbers)

      assert_equal type.cast(array.to_a.map { _1.round(digits) }), array.round(digits), "#{type}, #{digits}"
    end
  end

  def test_extreme_digits_and_values
    array = Rumo::DFloat[0, 0.1, -1e300, INFINITY, NAN]

    [17, 400, 2**62].each { |digits| assert_cells array.to_a, array.round(digits), tolerance: 0 }
    [-301, -400, -2**63].each { |digits| assert_cells [0, 0, 0, INFINITY, NAN], array.round(digits) }
    assert_equal [1e15 + 0.5], Rumo::DFloat[1e15 + 0.5].round(1).to_a
    assert_equal [1], Rumo::DFloat[-0.001].round(1).signbit.to_a
  end

  def test_integers_round_exactly_and_wrap
    INTEGERS.product([*-21..-17, -10, -9, -5, -4, -3, -2, -1, 0, 3]) do |type, digits|
      cells = Model.fit(type, [0, 4, 5, 49, 50, -5, -14, -15, type::MAX, type::MIN, type::MAX / 2])

      assert_array type, Model.fit(type, cells.map { _1.round(digits) }), type.cast(cells).round(digits)
    end
  end

  def test_digits_of_other_types_and_in_place
    array = Rumo::DFloat[1.26, 1.24]
    array.inplace.round(1)

    assert_equal [1.3, 1.2], array.to_a
    assert_array Rumo::SComplex, [1.3 - 0.5i], Rumo::SComplex[1.26 - 0.54i].round(1)
    assert_array Rumo::RObject, [33r / 100], Rumo::RObject[1r / 3].round(2)
    assert_raises(TypeError) { array.round("1") }
  end

  def test_nextafter_steps_through_every_half_float
    each_type(HALVES) do |type|
      rising = Rumo::UInt16.new(type[INFINITY].reinterpret(Rumo::UInt16)[0] + 1).seq.reinterpret(type)
      [1, -1].each do |sign|
        line = rising * sign

        assert_equal line[1..].to_binary, Rumo::NMath.nextafter(line[0...-1], sign * INFINITY).to_binary
        assert_equal line[0...-1].to_binary, Rumo::NMath.nextafter(line[1..], -sign).to_binary
      end
    end
  end

  def test_nextafter_keeps_the_type
    each_type(FLOATS + HALVES) do |type|
      assert_cells [1 + type::EPSILON, 1 - (type::EPSILON / 2), 1, NAN, NAN, INFINITY],
                   Rumo::NMath.nextafter(type[1, 1, 1, 1, NAN, INFINITY], type[2, 0, 1, NAN, 1, INFINITY]), tolerance: 0
      assert_instance_of type, Rumo::NMath.nextafter(type[1], 2.0)
    end
  end

  def test_nan_to_num
    each_type(FLOATS + HALVES) do |type|
      each_layout(type[1, NAN, INFINITY, -INFINITY]) do |array|
        assert_array type, [1, 0, type::MAX, -type::MAX], array.nan_to_num
        assert_array type, [1, 6, 2, -3], array.nan_to_num(nan: [5, 6, 7, 8], posinf: 2, neginf: -3)
        array.inplace.nan_to_num(nan: INFINITY, posinf: 2)

        assert_cells [1, INFINITY, 2, -type::MAX], array
      end
    end
    assert_array Rumo::DComplex, [7 + 2i, 1 + 9i],
                 Rumo::DComplex[Complex(NAN, 2), Complex(1, INFINITY)].nan_to_num(nan: 7, posinf: 9)
    assert_array Rumo::Int8, [1], Rumo::Int8[1].nan_to_num(posinf: 1e300)
  end
end
