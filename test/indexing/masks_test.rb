# frozen_string_literal: true

require_relative "../test_helper"

class MasksTest < RumoTest
  PATTERNS = {
    clear: ->(_) { false }, set: ->(_) { true }, runs: ->(at) { at % 300 < 170 }, sparse: ->(at) { at % 997 == 5 },
    scattered: ->(at) { (at * at) % 7 < 2 }
  }.freeze

  def test_masks_of_every_density_and_length
    PATTERNS.keys.product([1, 63, 64, 65, 129, 1000, 140_001]) do |name, size|
      set = (0...size).select(&PATTERNS[name])
      mask = Rumo::Bit.cast(Array.new(size) { PATTERNS[name].call(_1) ? 1 : 0 })
      values = Rumo::Int64.new(size).seq

      context([name, size]) do
        assert_equal [set] * 2, [mask.where.to_a, values[mask].to_a]
        assert_equal set.map { size - 1 - _1 }, values.reverse[mask].to_a
      end
    end
  end

  def test_one_mask_serves_several_arrays_in_a_formula
    each_sample(REALS, [3, 50]) do |array, cells|
      live = (Rumo::Int32.new(3, 50).seq % 3).eq(0)
      array[live] = (array[live] * 0) + Rumo::Int8.ones(3, 50)[live]

      assert_cells(cells.each_with_index.map { |cell, at| at % 3 == 0 ? 1 : cell }, array)
    end
  end

  def test_views_of_one_mask_that_overlap_are_read_first
    values = Rumo::Int32.new(5001).seq
    mask = Rumo::Bit.ones(5000)
    values[1..][mask] = values[...-1][mask]

    assert_cells [0, *0...5000], values
  end

  def test_a_view_keeps_the_bits_that_its_mask_had
    values = Rumo::DFloat[1, 2, 3, 4]
    mask = Rumo::Bit[1, 1, 0, 0]
    before = values[mask]
    mask[0] = 0
    mask[3] = 1

    assert_equal [[1, 2], [2, 4]], [before.to_a, values[mask].to_a]
  end

  def test_parts_of_one_mask_are_masks_of_their_own
    values = Rumo::DFloat[1, 2, 3]
    masks = Rumo::Bit[[1, 0, 0], [0, 1, 0], [0, 1, 1]]

    assert_equal [[1], [2], [2, 3]], masks.each_over_axis.map { values[_1] }.map(&:to_a)
  end
end
