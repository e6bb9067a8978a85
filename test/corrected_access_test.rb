# frozen_string_literal: true

require_relative "test_helper"

# Faults of Numo in reaching elements, which Rumo corrects.
class CorrectedAccessTest < RumoTest
  # Two overlapping views of one square matrix: the target, and the source.
  OVERLAPS = [
    ->(a) { [a[1.., true], a[0...-1, true]] }, ->(a) { [a[true, 0...-1], a[true, 1..]] }, ->(a) { [a, a.transpose] },
    ->(a) { [a, a.reverse] }, ->(a) { [a, a[0, true]] }, ->(a) { [a[[2, 0, 1], true], a[0..2, true]] }
  ].freeze

  # Calls on a view that must answer as they do on its copy.
  READS = [
    ->(a) { a[:new, 1.., :new, true] }, ->(a) { a[[2, 0], true][true, 1..].transpose.flatten },
    ->(a) { a.diagonal(1) }, ->(a) { a.reverse(0)[(1..).step(5)] }, ->(a) { a.at([2, 0], [1, 3]) },
    ->(a) { a.eq(a[0, true]).count_true(axis: 1) }, ->(a) { a.mean(axis: 0) },
    ->(a) { Marshal.load(Marshal.dump(a[1, 1..])) }
  ].freeze

  WRITES = [
    ->(a) { a.fill(1) }, ->(a) { a.store(a.new_ones) }, ->(a) { a.store([[1] * a.shape.last] * a.shape.first) },
    ->(a) { a[true, true] = 1 }, ->(a) { a[a.eq(0)] = 1 }, ->(a) { a.flatten.fill(1) }
  ].freeze

  def test_an_overlapping_store_reads_its_source_first
    OVERLAPS.product([3, 50]) do |overlap, side|
      each_sample(TYPES, [side, side], layouts: %i[contiguous reversed listed]) do |array|
        target, source = overlap.call(array)
        expected = cells_of(source).cycle.take(target.size)

        assert_cells expected, target.store(source)
      end
    end
  end

  def test_overlapping_arithmetic_in_place_reads_its_operands_first
    OVERLAPS.product([3, 50]) do |overlap, side|
      each_sample([Rumo::Int16, Rumo::DFloat, Rumo::RObject], [side, side]) do |array|
        target, source = overlap.call(array)
        expected = cells_of(target).zip(cells_of(source).cycle).map(&:sum)

        assert_cells expected, target.inplace + source
      end
    end
  end

  def test_an_overlapping_store_is_right_across_threads
    array = Rumo::Int32.new(300_000).seq
    array[1..] = array[0...-1]

    assert_cells [0, *0...299_999], array
  end

  def test_a_view_answers_as_its_copy_does
    each_sample(TYPES, [3, 4]) do |array, cells|
      READS.each do |read|
        expected = read.call(build(array.class, [3, 4], cells))

        context("line #{read.source_location.last}") { assert_array expected.class, expected.to_a, read.call(array) }
      end
    end
  end

  def test_a_write_stays_inside_its_view
    TYPES.product(Layouts::NAMES, WRITES) do |type, layout, write|
      view, base = Layouts.blank(type, [3, 37], layout)
      write.call(view)

      context([type, layout, write.source_location.last]) do
        assert_cells [1] * 111, view
        assert_equal 111, cells_of(base).count(1)
      end
    end
  end

  def test_nothing_frozen_is_written
    each_sample(TYPES, [2, 3]) do |array, cells|
      array.freeze
      [*WRITES, ->(a) { a[0] = 1 }, ->(a) { a.triu! }].each do |write|
        assert_raises(RuntimeError, "line #{write.source_location.last}") { write.call(array) }
      end
      assert_cells cells, array
    end
  end

  def test_a_view_taken_earlier_cannot_write_to_a_frozen_array
    array = Rumo::DFloat[3, 1, 2]
    view = array[true]
    array.freeze

    assert_refusals RuntimeError => [-> { view.inplace + 1 }, -> { view.inplace.sort }, -> { view.seq },
                                     -> { view.rand }, -> { array.reshape!(3, 1) }]
    assert_array Rumo::DFloat, [3, 1, 2], array
  end

  def test_any_range_is_a_subscript
    ranges = [..2, ...2, ..-2, 2.., nil..nil, 2...2, 3..1, 0...0, (1..).step(2), (..3).step(3), (1...1).step(2)]
    each_sample(TYPES, [5]) do |array, cells|
      ranges.each { |range| context(range.inspect) { assert_array array.class, cells[range], array[range] } }
    end
  end

  def test_empty_arrays_keep_their_shape
    each_sample(NUMBERS, [4, 3]) do |array|
      empty = array[true, 0...0]
      results = [empty, empty * 2, -empty, empty + array[true, 0..0], empty.eq(1), empty.dup]

      results.each { |result| assert_equal [4, 0], result.shape }
      assert_equal [[]] * 4, empty.to_a
    end
  end

  def test_empty_arrays_join_and_repeat
    each_type(TYPES) do |type|
      empty = type.zeros(0, 3)

      assert_array type, [[1, 0, 1]], type.vstack([empty, [1, 0, 1], empty])
      assert_array type, [1, 1], type[].append(1).insert(0, 1)
      assert_equal [[0, 6], [0, 6], [0, 3], [0, 2], [0, 3]],
                   [empty.tile(2), empty.repeat(2, axis: 1), empty.triu, empty.delete(0, 1),
                    type.ones(2, 3).delete(true, 0)].map(&:shape)
    end
  end

  def test_zero_dimensional_arrays
    each_type(REALS) do |type|
      scalar = type.cast(7)

      assert_equal [7, 7, 7, 0, 7], [scalar.sum, scalar.max, scalar.median, scalar.argmin, scalar.percentile(50)]
      [scalar.sort, scalar.cumsum, scalar.transpose, scalar.reverse, scalar.map { _1 }, scalar.kron(type.cast(1)),
       Marshal.load(Marshal.dump(scalar))].each { |result| assert_cells [7], result, shape: [] }
      [scalar.tile(2), scalar.repeat(2), scalar.append(7)].each { |result| assert_array type, [7, 7], result }
    end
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

  def test_impossible_shapes_are_refused
    cycle = [].tap { |list| list << list }
    refusals = [ArgumentError, RangeError, NoMemoryError, ShapeError, DimensionError]

    assert_raises(*refusals) { Rumo::DFloat.new(2**32, 2**32) }
    assert_raises(*refusals) { Rumo::DFloat.zeros(2**50) }
    assert_raises(*refusals) { Rumo::Int32.new(12).seq.reshape(-3, -4) }
    assert_raises(*refusals) { Rumo::DFloat.cast(cycle) }
  end

  def test_mismatched_shapes_are_refused
    each_type(NUMBERS) do |type|
      matrix = type.ones(2, 3)

      assert_refusals ShapeError => [-> { matrix.dot(type.ones(1, 2)) }, -> { matrix.dot(type.ones(1)) },
                                     -> { matrix + type.ones(0) }, -> { matrix[0, true] = matrix }]
    end
  end

  def test_text_is_never_evaluated
    assert_raises(ArgumentError) { Rumo::NArray.parse("1 Thread.current[:parsed]=2") }
    assert_nil Thread.current[:parsed]
  end

  def test_a_long_element_is_formatted_whole
    assert_equal ["z" * 2000], Rumo::RObject["z" * 2000].format_to_a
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
