# frozen_string_literal: true

require_relative "../test_helper"

class IterationTest < RumoTest
  def test_each_goes_in_row_major_order
    each_sample(TYPES, [2, 3]) do |array, cells|
      seen = []

      assert_same(array, array.each { |cell| seen << cell })
      assert_equal cells, seen
    end
  end

  def test_to_a_gives_rows_of_any_length
    [[1, 200], [67, 3], [2, 2, 65]].each do |shape|
      each_sample(TYPES, shape) do |array, cells|
        assert_equal shape.drop(1).reverse.inject(cells) { |flat, length| flat.each_slice(length).to_a }, array.to_a
      end
    end
  end

  def test_to_a_keeps_numbers_that_ruby_allocates
    numbers = { Rumo::DFloat => [1e300, -1e-300, 0.5] * 30, Rumo::Int64 => [(2**63) - 1, -(2**63), 1] * 30 }
    arrays = numbers.map { |type, cells| type.cast(cells) }
    GC.stress = true
    lists = arrays.map(&:to_a)
    GC.stress = false

    assert_equal numbers.values, lists
  ensure
    GC.stress = false
  end

  def test_each_with_index_gives_a_position_on_every_axis
    each_sample(TYPES, [2, 3]) do |array, cells|
      seen = []
      array.each_with_index { |cell, row, column| seen << [cell, row, column] }

      assert_equal cells.zip(Model.positions([2, 3])).map(&:flatten), seen
    end
  end

  def test_map_keeps_the_type
    each_sample(NUMBERS, [2, 3]) do |array, cells|
      assert_cells(cells.map { |cell| cell * 2 }, array.map { |cell| cell * 2 })
      assert_array(array.class, [[0, 1, 2], [10, 11, 12]], array.map_with_index { |_, i, j| (10 * i) + j })
    end
  end

  def test_without_a_block_there_is_an_enumerator
    array = Rumo::Int32[5, 6]

    assert_equal [5, 6], array.each.to_a
    assert_equal [[5, 0], [6, 1]], array.each_with_index.to_a
    %i[map map_with_index each_over_axis].each { |name| assert_instance_of Enumerator, array.public_send(name) }
  end

  def test_a_block_may_leave_early
    array = Rumo::Int32[1, 2, 3]

    assert_equal(2, array.each { |cell| break cell if cell.even? })
    assert_raises(KeyError) { array.map { |cell| {}.fetch(cell) } }
    assert_cells [9, 9, 9], array.fill(9)
  end

  def test_each_over_axis
    each_sample(TYPES, [2, 3]) do |array|
      assert_equal array.to_a, array.each_over_axis.map(&:to_a)
      assert_equal array.to_a.transpose, array.each_over_axis(-1).map(&:to_a)
    end
    assert_equal [1, 2], Rumo::Int32[1, 2].each_over_axis.to_a
    assert_equal [7], Rumo::Int32.cast(7).each_over_axis.to_a
    assert_raises(ArgumentError) { Rumo::Int32[1].each_over_axis(1).to_a }
  end

  def test_a_block_that_frees_or_reshapes_its_array_sees_only_real_elements
    changes = [:free.to_proc, ->(a) { a.reshape!(a.size) }, ->(a) { a.marshal_load(a.class[1].marshal_dump) }]
    [Rumo::Int8, Rumo::DFloat, Rumo::RObject].product(%i[each each_with_index map map_with_index], changes) do |call|
      assert_equal [1], elements_seen_while_changing(*call).uniq, call.inspect
    end
  end

  def test_map_calls_its_block_once_for_each_element
    each_sample(NUMBERS, [2, 3]) do |array, cells|
      seen = []
      array.map { |cell| cell.tap { seen << cell } }

      assert_equal cells, seen
    end
  end

  private

  # Refusing the change is as good as carrying on over the old elements.
  def elements_seen_while_changing(type, iterator, change)
    array = type.ones(50, 100)
    seen = []
    array.public_send(iterator) do |cell, *_index|
      change.call(array) if (seen << cell).size == 1
      cell
    end
    seen.map(&:to_i)
  rescue RuntimeError
    seen.map(&:to_i)
  end
end
