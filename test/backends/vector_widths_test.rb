# frozen_string_literal: true

require_relative "../test_helper"

# Shapes on either side of the widths at which elements are moved and folded in vectors.
class VectorWidthsTest < RumoTest
  ONE_OF_EACH_SIZE = [Rumo::UInt8, Rumo::Int16, Rumo::SFloat, Rumo::DFloat, Rumo::DComplex].freeze

  def test_matrices_transpose_at_every_width
    ONE_OF_EACH_SIZE.product([*2..10, 15, 16, 17], [7, 8, 67, 131]).each do |type, columns, rows|
      matrix = scrambled(type, rows, columns)
      [matrix, matrix[true, 1..], matrix[1.., ...-1]].each do |view|
        context("#{type} #{view.shape}") { assert_array type, view.to_a.transpose, view.transpose.dup }
      end
    end
  end

  def test_every_other_element_is_read_at_every_length
    ONE_OF_EACH_SIZE.product([3, 16, 17, 127, 128, 129, 300]).each do |type, size|
      vector = scrambled(type, size)

      assert_array type, vector.to_a.each_slice(2).map(&:first), vector[(0..).step(2)].dup
    end
  end

  def test_rows_and_columns_of_any_length_are_folded
    shapes = [[300, 2], [300, 8], [300, 9], [70, 50], [20, 159], [20, 161], [11, 600], [9, 2100]]
    [Rumo::Int16, Rumo::SFloat, Rumo::DFloat].product(shapes, [0, 1]).each do |type, shape, axis|
      matrix = scrambled(type, *shape)
      lanes = axis.zero? ? matrix.to_a.transpose : matrix.to_a
      context("#{type} #{shape} axis #{axis}") do
        assert_cells lanes.map(&:sum), matrix.sum(axis:)
        assert_cells lanes.map(&:max), matrix.max(axis:)
        assert_cells lanes.map { |lane| lane.index(lane.min) }, matrix.argmin(axis:)
        assert_cells lanes.map { |lane| lane.index(lane.max) }, (matrix + 1).argmax(axis:)
      end
    end
  end

  def test_extremes_pass_over_any_number_of_leading_nans
    FLOATS.product([0, 1, 31, 32, 33, 100, 4999]).each do |type, missing|
      vector = type.new(5000).seq
      vector[0...missing] = NAN

      assert_equal [missing, 4999], vector.minmax
      assert_equal missing, vector.min_index
    end
  end

  def test_the_first_extreme_is_found_at_every_place_of_a_row
    (INTEGERS + FLOATS).product([1, 3, 4, 15, 31, 32, 33, 63, 64, 65, 100, 129, 200]).each do |type, length|
      places = Array(0...length)
      steps = type.cast(Rumo::Bit.cast(Rumo::Int32.ones(length, length).triu))
      context("#{type} #{length}") do
        assert_cells places, steps.argmax(axis: 1)
        assert_cells places, (1 - steps).argmin(axis: 1)
        assert_equal length - 1, steps[-1, true].argmax
      end
    end
  end

  def test_a_search_passes_over_nans_or_stops_at_the_first
    FLOATS.product([3, 33, 64, 70, 200]).each do |type, length|
      places = Array(0...length)
      diagonal = type.eye(length).eq(1)
      context("#{type} #{length}") do
        assert_cells places, Rumo.where(diagonal, -INFINITY, type.new(length, length).fill(NAN)).argmax(axis: 1)
        assert_cells places, Rumo.where(diagonal, NAN, scrambled(type, length, length)).argmin(axis: 1, nan: true)
        assert_cells [0] * 20, type.new(20, length).fill(NAN).argmax(axis: 1)
      end
    end
  end

  def test_complex_numbers_multiply_at_every_length
    COMPLEXES.product([*1..9, 15, 16, 17, 300]).each do |type, size|
      left = type.cast(scrambled(Rumo::DFloat, size) - (Rumo::DFloat.new(size).seq * 1i))
      right = left.reverse + 3i

      assert_equal left.to_a.zip(right.to_a).map { |x, y| x * y }, (left * right).to_a
      assert_equal left.to_a.map { |x| x * x }, left.square.to_a
      assert_equal [left.to_a.map { |x| x * (2 - 5i) }] * 2, [left * (2 - 5i), (2 - 5i) * left].map(&:to_a)
    end
  end

  private

  # Small whole numbers in no order, with many ties.
  def scrambled(type, *shape) = type.cast(Rumo::Int64.new(*shape).seq.square * 7919 % 101)
end
