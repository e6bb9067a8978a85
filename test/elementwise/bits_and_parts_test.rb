# frozen_string_literal: true

require_relative "../test_helper"

# The bits of integers, and the questions whose answers are trivial for some types.
class BitsAndPartsTest < RumoTest
  def test_popcount_counts_the_ones_of_the_absolute_value
    each_type(INTEGERS) do |type|
      cells = Model.fit(type, [0, 1, -1, 0b1011, -6, type::MAX, type::MIN] * 20)
      each_layout(type.cast(cells)) do |array|
        assert_array Rumo::UInt8, cells.map { _1.abs.to_s(2).count("1") }, array.popcount
      end
    end
    assert_array Rumo::UInt8, [1, 0], Rumo::Bit[1, 0].popcount
  end

  def test_an_integer_on_the_left_of_a_shift
    each_type([*INTEGERS, Rumo::RObject]) do |type|
      assert_array type, [3, 6, 96], 3 << type[0, 1, 5]
      assert_array type, [100, 50, 3], 100 >> type[0, 1, 5]
    end
    assert_raises(NoMethodError) { 1 << Rumo::DFloat[1] }
  end

  def test_shifts_among_integers_are_unchanged
    [0, 1, -1, 5, (2**62) - 1, -2**62, 2**70].product([-70, -1, 0, 1, 62, 63, 64, 65, 200]) do |integer, count|
      assert_equal (integer * (2r**count)).floor, integer << count
      assert_equal (integer / (2r**count)).floor, integer >> count
    end
    assert_equal 4, 1 << 2.5
    assert_raises(TypeError) { 1 << nil }
  end

  def test_integers_are_finite
    each_sample([Rumo::Bit, *INTEGERS], [2, 3]) do |array, cells|
      %i[isnan isinf isposinf isneginf].each { |name| assert_array Rumo::Bit, [[0] * 3] * 2, array.public_send(name) }
      assert_array Rumo::Bit, [[1] * 3] * 2, array.isfinite
      assert_cells cells.map { _1.negative? ? 1 : 0 }, array.signbit unless array.is_a?(Rumo::Bit)
    end
    assert_equal [0, 2], Rumo::Int8.zeros(0, 2).isnan.shape
  end

  def test_every_type_has_parts
    each_sample(TYPES, [2, 3]) do |array, cells|
      %i[real imag arg conj].each { |name| assert_cells cells.map(&name), array.public_send(name), shape: [2, 3] }
    end
  end

  def test_unary_plus_copies
    array = Rumo::Int32[1, -2]

    assert_array Rumo::Int32, [1, -2], +array
    refute_equal array, (+array).fill(0)
  end

  def test_isclose
    array = Rumo::DFloat[1, 1e10, 0, INFINITY, INFINITY, NAN]
    other = [1.001, 1.000001e10, 1e-9, INFINITY, -INFINITY, NAN]

    assert_array Rumo::Bit, [0, 1, 1, 1, 0, 0], array.isclose(other)
    assert_array Rumo::Bit, [1, 1, 0, 1, 0, 1], array.isclose(other, rtol: 0.01, atol: 0, equal_nan: true)
    assert_array Rumo::Bit, [[1, 0], [0, 1]], Rumo::UInt8[[1], [255]].isclose([2, 254], atol: 1)
  end
end
