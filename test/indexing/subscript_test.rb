# frozen_string_literal: true

require_relative "../test_helper"

class SubscriptTest < RumoTest
  # Subscripts of an axis of length 5, and the positions that they select.
  SELECTIONS = {
    true => [0, 1, 2, 3, 4], (1..3) => [1, 2, 3], (1...3) => [1, 2], (-2..) => [3, 4], (2..2) => [2],
    (0..).step(2) => [0, 2, 4], 3.step(0, -2) => [3, 1], [4, 0, 0, -2] => [4, 0, 0, 3],
    Rumo::Int32[2, 1] => [2, 1], Rumo::UInt8[4] => [4], Rumo::Bit[1, 0, 0, 1, 1] => [0, 3, 4]
  }.freeze

  def test_every_layout_holds_its_elements
    each_sample(TYPES, [2, 3, 4]) { |array, cells| assert_cells cells, array, shape: [2, 3, 4] }
  end

  def test_integers_select_an_element
    each_sample(TYPES, [2, 3]) do |array, cells|
      assert_equal cells.values_at(1, 5, 3), [array[0, 1], array[-1, -1], array[1, -3]]
      assert_equal cells.values_at(4, -1), [array[4], array[-1]]
    end
  end

  def test_two_subscripts_select_a_block
    each_sample([Rumo::Bit, Rumo::Int16, Rumo::DFloat, Rumo::RObject], [5, 5]) do |array, cells|
      SELECTIONS.to_a.product(SELECTIONS.to_a) do |(down, rows), (across, columns)|
        expected = rows.product(columns).map { |row, column| cells[(5 * row) + column] }

        context([rows, columns]) { assert_cells expected, array[down, across], shape: [rows.size, columns.size] }
      end
    end
  end

  def test_one_subscript_selects_flat_positions
    each_sample(TYPES, [2, 3]) do |array, cells|
      assert_array array.class, cells[2..4], array[2..4]
      assert_array array.class, cells.values_at(5, 0), array[[5, 0]]
      assert_array array.class, [cells.values_at(0, 1), cells.values_at(5, 4)], array[Rumo::Int32[[0, 1], [5, 4]]]
      assert_array array.class, cells.values_at(0, 4, 5), array[Rumo::Bit[[1, 0, 0], [0, 1, 1]]]
    end
  end

  def test_at_selects_points
    each_sample(TYPES, [2, 3]) do |array, cells|
      assert_array array.class, cells.values_at(2, 3, 5), array.at([0, 1, -1], Rumo::Int32[2, 0, 2])
    end
  end

  def test_subscripts_add_and_drop_axes
    cube = Rumo::Int32.new(2, 3, 4).seq

    assert_array Rumo::Int32, [[1, 5, 9], [13, 17, 21]], cube[false, 1]
    assert_array Rumo::Int32, [14, 18, 22], cube[1, true, 2]
    assert_equal [2, 1, 3, 4, 1], cube[true, :new, false, :new].shape
    assert_equal [1, 3, 1], cube.slice(1, true, 2).shape
  end

  def test_ranges_need_not_be_plain
    vector = Rumo::Int32.new(5).seq

    [Class.new(Range).new(1, 3), 1.0..3.0, 1..3.5, (1..3).dup.tap(&:singleton_class)].each do |range|
      assert_array Rumo::Int32, [1, 2, 3], vector[range]
    end
    assert_refusals RangeError => [-> { vector[1..(2**70)] }],
                    IndexError => [-> { vector[Struct.new(:a, :b).new(1, 3)] }]
  end

  def test_views_of_one_shape_keep_their_own_strides
    base = Rumo::Int32.new(2000).seq
    views = (1..600).map { |step| base[(0..(2 * step)).step(step)] }

    assert_equal((1..600).map { |step| [0, step, 2 * step] }, views.map(&:to_a))
  end

  def test_a_marked_axis_is_the_one_reduced
    matrix = Rumo::DFloat[[1, 2], [3, 4]]

    assert_array Rumo::DFloat, [4, 6], matrix[:sum, true].sum
    assert_array Rumo::DFloat, [2, 4], matrix[true, :reduce].max
  end

  def test_views_are_live
    base = Rumo::Int32.new(2, 3).seq
    views = [base[1, 1..], base[[4, 5]], base[base > 3], base.flatten[4..], base.at([1, 1], [1, 2])]
    base[1, 2] = 50

    views.each { |view| assert_array Rumo::Int32, [4, 50], view }
  end

  def test_refusals
    matrix = Rumo::DFloat.new(2, 3).seq

    assert_refusals IndexError => [-> { matrix[2, 0] }, -> { matrix[0, -4] }, -> { matrix[6] },
                                   -> { matrix[0, 0, 0] }, -> { matrix[[0, 2], true] }],
                    RangeError => [-> { matrix[0..9] }],
                    ShapeError => [-> { matrix[Rumo::Bit[1, 0]] }, -> { matrix.at([0], [1, 2]) },
                                   -> { Rumo::DFloat[][0] }]
  end
end
