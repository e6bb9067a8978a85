# frozen_string_literal: true

require_relative "support/safety_test_case"

# Copies and pending results share memory with an array, and no write shows it.
class SharedCopiesTest < SafetyTestCase
  COPIES = [:dup.to_proc, :clone.to_proc, :copy.to_proc, ->(a) { a.reshape(60, 40) }, ->(a) { a.flatten.dup }].freeze
  WRITES = [
    ->(a) { a[5] = -1 }, ->(a) { a.fill(-1) }, ->(a) { a.inplace * -2 }, ->(a) { a.flatten[3..-9] = 7 },
    ->(a) { a[a > 9] = 0 }, ->(a) { a.flatten.reverse.inplace.sort }, ->(a) { a.seq(9) }, :rand.to_proc,
    ->(a) { a.store_binary("\0" * a.byte_size) }, ->(a) { a.inplace.map { 3 } }, :free.to_proc
  ].freeze

  def test_neither_side_sees_a_write_to_the_other
    COPIES.product(WRITES, [0, 1]) do |copy, write, side|
      pair = [matrix].then { |(original)| [original, copy.call(original)] }
      write.call(pair[side])

      assert_equal cells_of(matrix), cells_of(pair[1 - side])
    end
  end

  def test_what_reads_a_copy_that_is_gone_keeps_its_values
    original = matrix
    copy = original.dup
    results = [copy * 2, copy.dup]
    copy.free
    original[true, 1..] = 0

    assert_equal [matrix * 2, matrix], results
  end

  def test_a_copy_of_a_frozen_array_can_be_written
    original = matrix.freeze
    copy = original.dup
    copy[0] = 5

    assert_equal [0, 5], [original[0], copy[0]]
  end

  def test_copies_take_no_memory_until_they_are_written
    require_linux
    isolated do
      large = Rumo::DFloat.ones(2000, 2000)
      growth = peak_growth { assert_equal [4e6], COPIES.values_at(0, 1, 2, 4).map { _1.call(large) }.map(&:sum).uniq }

      assert_operator growth, :<, 16 * MEGABYTE
    end
  end

  def test_a_store_into_a_block_leaves_the_rest_and_the_readers_as_they_were
    blocks = [[1..-2, 1..-2], [0..30, true], [(0..).step(2), 3..], [39..0, true], [true, (0..).step(2)]]
    blocks.product([Rumo::DFloat, Rumo::Int16]) do |block, type|
      eager, fused = [false, true].map do |fusion|
        with_settings(fusion:, fusion_threshold: 1) { stored_twice(type.cast(matrix).dup, block) }
      end

      assert_equal eager, fused
    end
  end

  private

  def matrix = Rumo::DFloat.new(40, 60).seq

  def stored_twice(array, block)
    readers = Array.new(2) { (array * 3).tap { array[*block] = array[*block].reverse + 1 } }
    [array, *readers].map(&:to_a)
  end
end
