# frozen_string_literal: true

require_relative "../test_helper"

# Products in the shapes that take different loops.
class ProductShapesTest < RumoTest
  # Rows, depth and columns: around the edges of vectors and panels, and of runs of terms.
  SHAPES = [[4, 4, 4], [13, 9, 7], [17, 33, 15], [16, 32, 16], [7, 20, 50], [50, 130, 67], [9, 600, 35],
            [70, 1100, 70], [300, 2, 40], [2, 2, 700], [3, 3, 200], [200, 3, 3], [1, 300, 20], [1, 70, 130],
            [1, 300, 700], [1, 40, 19], [90, 37, 1], [21, 400, 1], [20, 70, 3], [300, 200, 100]].freeze
  # Each has a factor that is too large to be widened whole.
  HALF_SHAPES = [[700, 100, 1], [40, 2000, 1], [1, 100, 700], [1, 2000, 40], [3, 130, 577], [900, 90, 20],
                 [270, 260, 257], [5, 15_000, 5], [30_000, 3, 2]].freeze
  LAYOUTS = %i[contiguous offset transposed reversed].freeze

  def test_whole_numbers_give_exact_products
    SHAPES.each do |rows, depth, columns|
      left = whole_numbers(rows, depth)
      right = whole_numbers(depth, columns)
      expected = left.expand_dims(2).mulsum(right, axis: 1)
      FLOATS.product(LAYOUTS, LAYOUTS) do |type, *layouts|
        factors = [left, right].zip(layouts).map { |factor, layout| Layouts.copy(type.cast(factor), layout) }

        assert_equal expected, factors.reduce(:dot), [type, rows, depth, columns, *layouts].inspect
      end
    end
  end

  def test_a_matrix_times_its_own_transpose
    types = [Rumo::Int32, Rumo::DFloat, Rumo::SComplex]
    [[128, 128], [131, 700], [601, 129], [333, 333], [130, 5000]].product(types, LAYOUTS) do |shape, type, layout|
      matrix = Layouts.copy(type.cast(whole_numbers(*shape)), layout)

      assert_equal matrix.dot(matrix.transpose.dup), matrix.dot(matrix.transpose), [type, shape, layout].inspect
    end
  end

  def test_batches_of_small_products
    FLOATS.product([[4, 4], [8, 8], [16, 32], [9, 21]]) do |type, shape|
      batch = whole_numbers(5, *shape)
      expected = batch.expand_dims(2).mulsum(batch.expand_dims(1), axis: 3)
      floats = type.cast(batch)

      assert_equal expected, floats.dot(floats.transpose(0, 2, 1))
      assert_equal expected, floats.dot(floats.transpose(0, 2, 1).dup)
    end
  end

  def test_what_lies_beside_a_factor_does_not_show
    FLOATS.product(SHAPES.first(7)) do |type, (rows, depth, columns)|
      left, right = [[rows, depth], [depth, columns]].map do |down, across|
        type.new(down + 1, across + 20).fill(NAN)[0...down, 0...across].fill(1)
      end

      assert_equal type.new(rows, columns).fill(depth), left.dot(right)
    end
  end

  def test_shallow_complex_products
    COMPLEXES.product([1, 2]) do |type, depth|
      left, right = [[3, depth], [depth, 700]].map { |shape| type.cast(whole_numbers(*shape)) * (2 + 1i) }

      assert_equal left.expand_dims(2).mulsum(right, axis: 1), left.dot(right)
    end
  end

  def test_half_floats_give_the_bits_of_single_precision
    [Rumo::HFloat, Rumo::BFloat].product(HALF_SHAPES, LAYOUTS) do |type, (rows, depth, columns), layout|
      halves = [[rows, depth], [depth, columns]].map { |shape| type.cast(Rumo::SFloat.new(*shape).seq % 7.3) / 9 }
      singles = halves.map { |factor| Rumo::SFloat.cast(factor) }
      left, right = halves.map { |factor| Layouts.copy(factor, layout) }
      expected = singles.reduce(:dot)

      context([type, rows, depth, columns, layout].inspect) do
        assert_same_bits type.cast(expected), left.dot(right)
        assert_same_bits expected, left.dot(singles.last)
        assert_same_bits expected, singles.first.dot(right)
      end
    end
  end

  private

  def whole_numbers(*shape) = ((Rumo::Int64.new(*shape).seq**2) % 1009 % 7) - 3

  def assert_same_bits(expected, actual)
    assert_instance_of expected.class, actual
    assert_equal expected.shape, actual.shape
    assert_equal expected.to_binary.unpack("Q*s*"), actual.to_binary.unpack("Q*s*")
  end
end
