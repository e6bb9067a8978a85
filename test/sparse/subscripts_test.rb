# frozen_string_literal: true

require_relative "../support/sparse_test_case"

class SparseSubscriptsTest < SparseTestCase
  def test_elements
    each_kind_of_twins(SMALL) do |a|
      Model.positions(a.shape).each { |row, column| assert_twin a.dense[row, column], a.sparse[row, column] }
      assert_twin a.dense[-1, -1], a.sparse[-1, -1]
    end
  end

  def test_every_pair_of_kinds
    each_twins do |a|
      subscripts(a.shape.first).product(subscripts(a.shape.last)) { |pair| assert_selects a, *pair }
    end
  end

  def test_each_type
    each_kind_of_twins(SMALL) do |a|
      subscripts(a.shape.first).zip(subscripts(a.shape.last).shuffle(random: @random)) do |pair|
        assert_selects a, *pair
      end
    end
  end

  def test_long_lines
    each_twins([Rumo::SFloat], LARGE) do |a|
      rows, columns = a.shape.map { |length| @random.integers(length, high: length) }
      [[rows, true], [true, columns], [1.., (0..).step(2)], [-1, true], [true, 0]].each do |pair|
        assert_selects a, *pair
      end
    end
  end

  def test_empty_matrices
    each_twins([Rumo::DFloat], EMPTY) do |a|
      assert_sparse a.dense, a.sparse[true, true]
      assert_raises(IndexError) { a.sparse[0, 0] }
    end
  end

  def test_stored_zeros_stay_stored
    each_twins do |a|
      rows, columns = a.shape.map { |length| @random.integers(5, high: length) }

      assert_equal a.stored[rows, columns].count_true, a.sparse[rows, columns].nnz
    end
  end

  def test_lists_of_any_integer_type_and_form
    a = twins(Rumo::DFloat, :scattered)
    list = Rumo::Int32[5, 0, 5, 2]

    each_type(INTEGERS) { |type| assert_selects a, type.cast(list), type.cast(list) }
    each_form(list) { |form| assert_selects a, form, form }
    assert_keeps_its_values(list) { |rows| a.sparse[rows, rows] }
  end

  def test_a_selection_from_an_expression
    each_twins do |a|
      row = draw(a.type, a.shape.last)
      scaled = Twins.new(a.sparse * row, a.dense * row)

      assert_selects scaled, [-1, 0], 0..-1
      assert_twin scaled.dense[0, 0], scaled.sparse[0, 0]
    end
  end

  def test_the_same_bits_in_any_setting
    a = twins(Rumo::DFloat, :long_row, values: :rounded)
    columns = @random.integers(30_000, high: a.shape.last)

    assert_same_bits_in_any_setting { a.sparse[[2, 0, 2], columns] }
  end

  def test_subscripts_out_of_range_are_refused_as_in_dense_arrays
    a = twins(Rumo::DFloat, :full)
    [[3, 0], [0, -5], [[0, 3], true], [true, [-5]], [0..3, true]].each do |pair|
      refusal = assert_raises(StandardError) { a.dense[*pair] }

      context(pair.inspect) { assert_raises(refusal.class) { a.sparse[*pair] } }
    end
    assert_raises(ShapeError, IndexError) { a.sparse[Rumo::Bit[1, 0], true] }
  end

  private

  def subscripts(length)
    start, stop = @random.integers(2, high: length).sort.to_a
    [true, start, -1, start..stop, start...start, (start..), (..stop), (0..).step(2), stop.step(0, -1), [],
     @random.integers(length + 2, low: -length, high: length).to_a, @random.permutation(length),
     @random.uniform(length) < 0.5]
  end

  # An Integer beside another kind keeps its axis, as a list of one does.
  def assert_selects(a, *pair)
    return if pair.all?(Integer)

    kept = pair.map { |subscript| subscript.is_a?(Integer) ? [subscript] : subscript }

    context(pair.inspect) { assert_sparse a.dense[*kept], a.sparse[*pair] }
  end
end
