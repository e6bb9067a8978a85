# frozen_string_literal: true

require_relative "../test_helper"

class SetsTest < RumoTest
  def test_set_operations
    each_sample(REALS, [3, 4]) do |array, cells|
      other = [cells[5], 99, cells[0], 99]

      assert_array array.class, (cells & other).sort, array.intersect1d(other)
      assert_array array.class, (cells - other).uniq.sort, array.setdiff1d(other)
      assert_array array.class, (cells | other).uniq(&:to_r).sort, array.union1d(array.class.cast(other))
    end
  end

  def test_the_positions_of_an_intersection
    assert_equal [[1, 4], [1, 0], [2, 1]],
                 Rumo::Int32[[4, 1], [3, 1]].intersect1d([7.5, 4, 1, 4], return_indices: true).map(&:to_a)
  end

  def test_values_are_compared_exactly
    long = Rumo::Int64[(2**60) + 1, -1]

    assert_empty long.intersect1d(Rumo::DFloat[2.0**60])
    assert_equal [-1, 200], Rumo::Int8[-1].union1d(Rumo::UInt8[200]).to_a
    assert_equal [1, 2.5], Rumo::Int32[1].union1d([2.5]).to_a
    assert_raises(RangeError) { long.union1d(Rumo::UInt64[2**63]) }
  end

  def test_nan_equals_nothing_but_is_listed_once
    array = Rumo::DFloat[NAN, 1, NAN]

    assert_cells [1], array.intersect1d(array)
    assert_cells [NAN], array.setdiff1d(array)
    assert_cells [1, NAN], array.union1d(array)
  end

  def test_empty_sets
    assert_equal [[], [1], [1]], %i[intersect1d setdiff1d union1d].map { Rumo::Int32[1, 1].public_send(_1, []).to_a }
    assert_equal [[], [], [1]], %i[intersect1d setdiff1d union1d].map { Rumo::Int32[].public_send(_1, [1]).to_a }
  end

  def test_unique_slices
    rng = Rumo::RandomGenerator.new(1)
    [1, 3, 200].product([Rumo::UInt8, Rumo::DFloat]) do |width, type|
      rows = rng.choice(type.cast(rng.integers(9, width, high: 100)), 30).scatter([3, 4], -1, 101)
      each_layout(rows) { |array| assert_unique_rows array.to_a, array }

      assert_equal rows.unique(axis: 0).transpose, rows.transpose.unique(axis: -1)
    end
  end

  def test_unique_slices_of_bits_nan_and_nothing
    assert_array Rumo::Bit, [[0, 1], [1, 0]], Rumo::Bit[[1, 0], [0, 1], [1, 0]].unique(axis: 0)
    assert_array Rumo::DFloat, [[1, 2], [1, NAN]], Rumo::DFloat[[1, NAN], [1, 2], [1, NAN]].unique(axis: 0)
    assert_equal [[0, 3], [0, 1]], [0, 1].map { Rumo::DFloat.zeros(0, 3).unique(axis: _1).shape }
  end

  private

  def assert_unique_rows(rows, array)
    distinct = rows.uniq.sort
    counts = distinct.map { rows.count(_1) }

    assert_equal [distinct, distinct.map { rows.index(_1) }, rows.map { distinct.index(_1) }, counts],
                 array.unique(axis: 0, return_index: true, return_inverse: true, return_counts: true).map(&:to_a)
  end
end
