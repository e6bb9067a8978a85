# frozen_string_literal: true

require_relative "../test_helper"

# Descending sorts, partitions, and sorts by several keys.
class OrderingTest < RumoTest
  def test_descending_sorts_are_stable
    each_sample([*REALS, Rumo::HFloat], [3, 40]) do |array, cells|
      rows = cells.each_slice(40).to_a

      assert_array array.class, rows.map { _1.sort.reverse }, array.sort(axis: 1, descending: true)
      assert_equal rows.map { |row| (0...40).sort_by { [-row[_1], _1] } }, array.argsort(descending: true).to_a
      assert_cells (0...120).sort_by { [-cells[_1], _1] }, array.sort_index(descending: true)
      assert_equal [120], array.argsort(axis: nil, descending: true).shape
    end
  end

  def test_descending_sorts_keep_the_ends_of_a_type_and_put_nan_last
    each_type(INTEGERS) do |type|
      assert_cells [type::MAX, 1, type::MIN], type[1, type::MIN, type::MAX].sort(descending: true)
    end
    assert_cells [INFINITY, 1, -INFINITY, NAN], Rumo::SFloat[1, NAN, -INFINITY, INFINITY].sort(descending: true)
  end

  def test_partitions_along_each_axis
    each_sample([*REALS, Rumo::HFloat], [4, 600]) do |array|
      assert_partitions array, [300]
      assert_partitions array, [-1, 7, 8, 7, 0, 450]
      assert_equal array.sort(axis: 0)[1, true], array.partition(1, axis: 0)[1, true]
      assert_equal array.sort[999], array.flatten[array.argpartition(999, nil)[999]]
    end
  end

  def test_partitions_of_long_lanes_with_ties_near_ties_and_nan
    rng = Rumo::RandomGenerator.new(1)
    [3000, 150_000].each do |length|
      noise = rng.normal(2, length)
      nearly_equal = ((noise * 1e-13) + 1).tap { _1[true, 0] = -1e300 }

      [noise, noise.round, nearly_equal, Rumo.where(noise.gt(1), NAN, noise)].each do |array|
        assert_partitions array, [10, length / 2, -10]
      end
      assert_partitions noise, (0...length).step(length / 30).to_a
    end
  end

  def test_partitions_are_the_same_for_any_number_of_threads
    array = Rumo::RandomGenerator.new(1).normal(2, 200_000)
    one, other = [1, 3].map { |threads| with_settings(threads:) { [array.partition(999), array.argpartition(999)] } }

    assert_equal one, other
  end

  def test_lexsort
    keys = Rumo::RandomGenerator.new(1).integers(3, 50, high: 3)
    points = keys.reverse(0).transpose.to_a
    mixed = [keys[0, true].to_a, Rumo::SFloat.cast(keys[1, true]), keys[2, true]]

    assert_equal (0...50).sort_by { [points[_1], _1] }, Rumo::NArray.lexsort(keys).to_a
    assert_equal (0...50).sort_by { [points[_1].map(&:-@), _1] }, Rumo::NArray.lexsort(mixed, descending: true).to_a
    assert_equal [[1, 1], [0, 0]], Rumo::NArray.lexsort([[[2, 1], [1, 2]], Rumo::Bit[[0, 1], [0, 0]]], axis: 0).to_a
  end

  def test_refusals
    array = Rumo::Int32[3, 1, 2]

    assert_refusals IndexError => [-> { array.partition(3) }, -> { array.argpartition([0, -4]) }],
                    TypeError => [-> { array.partition(1.5) }, -> { Rumo::NArray.lexsort(3) }],
                    DimensionError => [-> { array.partition(0, axis: 1) }],
                    ShapeError => [-> { Rumo::NArray.lexsort([array, [1, 2]]) }],
                    ArgumentError => [-> { Rumo::NArray.lexsort([]) }]
  end

  private

  # Sorting the pieces between the ranks must sort the whole.
  def assert_partitions(matrix, ranks)
    length = matrix.shape.last
    cuts = [0, *ranks.flat_map { [_1 % length, (_1 % length) + 1] }, length].uniq.sort
    [matrix.partition(ranks), matrix.take_along_axis(matrix.argpartition(ranks))].each do |parted|
      pieces = cuts.each_cons(2).map { |start, stop| parted[true, start...stop].sort(axis: 1) }

      assert matrix.class.hstack(pieces).allclose?(matrix.sort(axis: 1), rtol: 0, atol: 0, equal_nan: true)
    end
  end
end
