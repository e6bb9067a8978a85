# frozen_string_literal: true

require_relative "../test_helper"

class ShapeTest < RumoTest
  SHAPE = [2, 3, 4].freeze

  # A call, the shape that it gives, and where each element of the result comes from.
  VIEWS = [
    [[:transpose], [4, 3, 2], ->(i, j, k) { [k, j, i] }],
    [[:transpose, 1, 2, 0], [3, 4, 2], ->(i, j, k) { [k, i, j] }],
    [[:swapaxes, 0, -2], [3, 2, 4], ->(i, j, k) { [j, i, k] }],
    [[:reverse], SHAPE, ->(i, j, k) { [1 - i, 2 - j, 3 - k] }],
    [[:reverse, -1], SHAPE, ->(i, j, k) { [i, j, 3 - k] }],
    [[:flipud], SHAPE, ->(i, j, k) { [1 - i, j, k] }],
    [[:fliplr], SHAPE, ->(i, j, k) { [i, 2 - j, k] }],
    [[:rot90], [3, 2, 4], ->(i, j, k) { [j, 2 - i, k] }],
    [[:rot90, 2], SHAPE, ->(i, j, k) { [1 - i, 2 - j, k] }],
    [[:rot90, -1, [1, 2]], [2, 4, 3], ->(i, j, k) { [i, 2 - k, j] }],
    [[:rot90, 4], SHAPE, ->(*position) { position }],
    [[:expand_dims, 1], [2, 1, 3, 4], ->(i, _, j, k) { [i, j, k] }],
    [[:diagonal], [2, 3], ->(i, j) { [i, j, j] }],
    [[:diagonal, 2], [2, 2], ->(i, j) { [i, j, j + 2] }],
    [[:diagonal, -1], [2, 2], ->(i, j) { [i, j + 1, j] }],
    [[:flatten], [24], ->(i) { [i / 12, i / 4 % 3, i % 4] }]
  ].freeze

  def test_views_rearrange_the_elements
    each_sample(TYPES, SHAPE) do |array, cells|
      VIEWS.each do |call, shape, source|
        context(call) { assert_cells Model.gather(cells, SHAPE, shape, &source), array.public_send(*call), shape: }
      end
    end
  end

  def test_views_write_through
    VIEWS.each do |call, shape, source|
      array = Rumo::Int32.zeros(*SHAPE)
      array.public_send(*call).fill(1)

      assert_equal Model.gather((0...24).to_a, SHAPE, shape, &source).sort, array.eq(1).where.to_a, call.inspect
    end
  end

  def test_reshape_keeps_row_major_order
    each_sample(TYPES, SHAPE) do |array, cells|
      assert_cells cells, array.reshape(6, 4), shape: [6, 4]
      assert_cells cells, array.reshape(nil, 2), shape: [12, 2]
    end
  end

  def test_reshape_in_place
    array = Rumo::Int32[1..4]

    assert_same array, array.reshape!(2, 2)
    assert_array Rumo::Int32, [[1, 2], [3, 4]], array
  end

  def test_contiguity
    matrix = Rumo::DFloat.new(2, 3).seq

    [matrix, matrix[1, true], matrix.transpose.dup].each { |array| assert_predicate array, :contiguous? }
    [matrix.transpose, matrix[true, 0], matrix.reverse, matrix[[0, 1], true]].each do |array|
      refute_predicate array, :contiguous?
    end
    assert_predicate matrix.transpose, :fortran_contiguous?
    assert_equal [true, false], [matrix.row_major?, matrix.column_major?]
  end

  def test_results_do_not_inherit_the_strides_of_axes_of_length_one
    matrix = Rumo::DFloat.new(3, 3).seq
    [matrix[0..0, true].transpose, matrix[0..0, 0..1], matrix[0..0, 0..0], matrix.flatten[0..2, :new]].each do |part|
      [part.dup, part + 1, part * part, -part, part.gt(1), Rumo::Int64.cast(part)].each do |result|
        assert_predicate result.view, :contiguous?
      end
    end
  end

  def test_reshape_takes_a_list_and_minus_one
    array = Rumo::Int32.new(6).seq

    assert_equal [[2, 3], [3, 2], [6]],
                 [array.reshape(-1, 3), array.reshape([3, -1]), array.reshape!([-1])].map(&:shape)
    assert_equal 0, Rumo::Int32[7].reshape([]).ndim
    assert_refusals ArgumentError => [[-1, -1], [-1, nil], [-2, 3], [-1, 4], [[2], 3], []].map { |s|
                                       lambda {
                                         array.reshape(*s)
                                       }
                                     }
  end

  def test_broadcasting_together
    row = Rumo::Int32[1, 2]
    views = Rumo::NArray.broadcast_arrays(row, [[0.5], [1.5]], 7)
    row[0] = 9

    assert_equal [[[9, 2]] * 2, [[0.5] * 2, [1.5] * 2], [[7] * 2] * 2], views.map(&:to_a)
    assert views.all?(&:frozen?)
    assert_equal [[], [0, 3]], [Rumo.broadcast_shapes, Rumo.broadcast_shapes([0, 1], 3, [])]
    assert_refusals ShapeError => [-> { Rumo.broadcast_shapes([2], [3]) }, -> { Rumo.broadcast_arrays(row, [1, 2, 3]) }]
  end

  def test_refusals
    matrix = Rumo::DFloat.new(2, 3).seq

    assert_refusals ArgumentError => [-> { matrix.reshape(4) }, -> { matrix.reshape(nil, nil) },
                                      -> { matrix.transpose(0, 0) }, -> { matrix.diagonal(9) }],
                    DimensionError => [-> { matrix.swapaxes(0, 2) }, -> { matrix.expand_dims(5) },
                                       -> { matrix.flatten.fliplr }],
                    TypeError => [-> { matrix.rot90(1.5) }]
  end
end
