# frozen_string_literal: true

require_relative "../test_helper"

class SortingTest < RumoTest
  SHAPE = [3, 4, 5].freeze

  def test_sort_keeps_the_shape
    each_sample(REALS, SHAPE) do |array, cells|
      assert_cells cells.sort, array.sort, shape: SHAPE
      3.times { |axis| assert_cells Model.map_lanes(cells, SHAPE, [axis]) { |lane, _| lane.sort }, array.sort(axis:) }
      assert_cells cells, array
    end
  end

  def test_lengths_around_those_of_vectors_and_networks
    lengths = [*2..18, *[32, 64, 128, 256, 512, 1024].flat_map { |length| [length - 1, length, length + 1] }, 3001]
    random = Random.new(5)
    REALS.product(lengths) do |type, length|
      array = type.cast(Rumo::Int64.from_binary(random.bytes(8 * length)))
      cells = array.to_a

      assert_equal cells.sort, array.sort.to_a
      assert_equal cells.each_index.sort_by { |index| [cells[index], index] }, array.sort_index.to_a
    end
  end

  def test_wide_integers_at_any_distance_from_each_other
    starts = [-(2**63), -(2**62), -1, 2**52, 2**62, (2**63) - 1]
    steps = [1, 2**52, (2**61) - 1, 2**61, 2**62, 2**63]
    starts.product(steps) do |start, step|
      cells = [0, 1, -1, 0, -1, 1, 0].map { |count| (start + (count * step)).clamp(starts.first, starts.last) }

      assert_equal cells.sort, Rumo::Int64.cast(cells).sort.to_a
    end
  end

  def test_sort_in_place
    each_sample(REALS, [9]) do |array, cells|
      array.inplace.sort

      assert_cells cells.sort, array
    end
  end

  def test_sort_index_gives_flat_positions_and_argsort_positions_along_the_axis
    cells = (0...60).to_a.shuffle(random: Random.new(3))
    REALS.product([0, 1, -1]) do |type, axis|
      flat = Model.map_lanes(cells, SHAPE, [axis % 3]) { |_, indices| indices.sort_by { |index| cells[index] } }
      along = Model.map_lanes(cells, SHAPE, [axis % 3]) { |lane| lane.each_index.sort_by { |index| lane[index] } }
      each_layout(build(type, SHAPE, cells)) do |array|
        assert_cells flat, array.sort_index(axis:), shape: SHAPE
        assert_cells along, array.argsort(axis:), shape: SHAPE
      end
    end
  end

  def test_argsort_takes_its_axis_either_way
    matrix = Rumo::Int32[[3, 1, 2], [0, 9, 4]]

    assert_array Rumo::Int32, [[1, 2, 0], [0, 2, 1]], matrix.argsort
    assert_array Rumo::Int32, [[1, 0, 0], [0, 1, 1]], matrix.argsort(0)
    assert_array Rumo::Int32, [3, 1, 2, 0, 5, 4], matrix.argsort(nil)
    assert_refusals DimensionError => [-> { matrix.argsort(2) }],
                    NotImplementedError => [-> { Rumo::DComplex[1].argsort }]
  end

  def test_median_has_the_type_of_the_array
    each_sample(REALS, SHAPE) do |array, cells|
      3.times do |axis|
        lanes = Model.lanes(cells, SHAPE, [axis]).map(&:sort)
        middles = lanes.map { |lane| (lane[(lane.size - 1) / 2] + lane[lane.size / 2]) / 2.0 }

        assert_cells Model.fit(array.class, middles), array.median(axis:)
      end
    end
  end

  def test_index_sorts_are_stable
    each_sample(REALS, [300]) do |array, cells|
      expected = cells.each_index.sort_by { |index| [cells[index], index] }

      [array.sort_index, array.argsort].each { |order| assert_cells expected, order }
    end
  end
end
