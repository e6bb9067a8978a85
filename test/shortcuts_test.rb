# frozen_string_literal: true

require_relative "test_helper"

# Small arrays, dot products, bands of rows and streamed results each take a way of their own through the engine.
class ShortcutsTest < RumoTest
  def test_a_dot_product_has_the_bits_of_the_sum_of_its_products
    FLOATS.product([31, 2048, 5001, 100_003]) do |type, size|
      left, right = Array.new(2) { type.new(size).rand(-1, 1) }

      assert_equal (left * right).compute.sum, left.dot(right), "#{type} #{size}"
    end
  end

  def test_long_rows_are_folded_in_bands
    each_type(REALS) do |type|
      rows = type.cast(Rumo::Int32.new(11, 9001).rand(100))
      columns = rows.to_a.transpose

      assert_cells columns.map(&:sum), rows.sum(axis: 0)
      assert_cells columns.map { _1.index(_1.max) }, rows.argmax(axis: 0)
    end
  end

  def test_a_streamed_store_at_any_alignment_writes_only_its_view
    size = 13 << 20
    source = Rumo::UInt8.new(size).seq
    [1, 63, 64].each do |offset|
      padded = Rumo::UInt8.zeros(size + 128)
      padded[offset...offset + size] = source + 1

      assert_equal source + 1, padded[offset...offset + size]
      assert_equal [0, 0], [padded[...offset].max, padded[offset + size..].max]
    end
  end

  def test_rows_that_are_rewritten_in_a_loop_keep_earlier_results_intact
    rows = Rumo::DFloat.ones(8, 20_000)
    doubles = (1...8).map do |index|
      (rows[index, true] * 2).tap { rows[index, true] = rows[index, true] + rows[index - 1, true] }
    end

    assert_equal (1..8).to_a, rows[true, -1].to_a
    assert_equal [2] * 7, doubles.map(&:max)
  end
end
