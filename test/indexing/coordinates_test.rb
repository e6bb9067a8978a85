# frozen_string_literal: true

require_relative "../test_helper"

class CoordinatesTest < RumoTest
  NArray = Rumo::NArray

  def test_nonzero_and_argwhere
    each_type(TYPES) do |type|
      each_layout(type[[[0, 1], [0, 0]], [[1, 0], [0, 1]]]) do |array|
        assert_array Rumo::Int32, [[0, 0, 1], [1, 0, 0], [1, 1, 1]], array.argwhere
        assert_equal [[0, 1, 1], [0, 0, 1], [1, 0, 1]], array.nonzero.map(&:to_a)
      end
    end
    assert_cells [1], Rumo::DFloat[-0.0, NAN].nonzero.first
  end

  def test_argwhere_without_points_or_axes
    arrays = [Rumo::Int32.zeros(2, 3), Rumo::Int32.zeros(0, 3), Rumo::Int32.cast(5), Rumo::Int32.cast(0)]

    assert_equal [[0, 2], [0, 2], [1, 0], [0, 0]], arrays.map { _1.argwhere.shape }
  end

  def test_unravelling_and_ravelling_undo_each_other
    each_type(INTEGERS) do |type|
      each_layout(type.new(4, 6).seq) do |positions|
        indices = NArray.unravel_index(positions, [2, 3, 4])

        assert_equal [0, 1].product([0, 1, 2], [0, 1, 2, 3]).transpose, indices.map { cells_of(_1) }
        assert_equal positions, NArray.ravel_multi_index(indices, [2, 3, 4])
      end
    end
  end

  def test_single_positions_and_vast_shapes
    assert_equal [3, 5], NArray.unravel_index((3 << 40) + 5, [4, 2**40])
    assert_equal (3 << 40) + 5, NArray.ravel_multi_index([3, 5], [4, 2**40])
  end

  def test_modes_and_broadcasting
    assert_cells [5, 4], NArray.ravel_multi_index([1, [-1, 4]], [2, 3], mode: :wrap)
    assert_cells [3, 5], NArray.ravel_multi_index([1, [-1, 4]], [2, 3], mode: :clip)
  end

  def test_refusals
    assert_refusals IndexError => [-> { NArray.unravel_index(6, [2, 3]) }, -> { NArray.unravel_index([-1], [2, 3]) },
                                   -> { NArray.ravel_multi_index([0, 3], [2, 3]) }],
                    TypeError => [-> { NArray.unravel_index(1.0, [2]) }, -> { NArray.unravel_index(nil, [2]) }],
                    ArgumentError => [-> { NArray.ravel_multi_index([0], [2, 3]) },
                                      -> { NArray.ravel_multi_index([0], [2], mode: :fold) }]
  end
end
