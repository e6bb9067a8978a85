# frozen_string_literal: true

require_relative "../test_helper"

class CreationTest < RumoTest
  def test_literals_keep_their_nesting
    each_type(TYPES) do |type|
      array = type[[1, 0, 1], [0, 0, 1]]

      assert_array type, [[1, 0, 1], [0, 0, 1]], array
      assert_equal [2, 2, 6, 6, 6, false], [array.ndim, array.rank, array.size, array.length, array.total, array.empty?]
    end
  end

  def test_literals_pad_ragged_rows_and_expand_ranges_and_arrays
    each_type(NUMBERS) do |type|
      assert_array type, [[1, 2, 3], [4, 0, 0]], type[[1, 2, 3], [4]]
      assert_array type, [1, 2, 3], type[1..3]
      assert_array type, [[1, 2], [3, 4]], type[type[1, 2], Rumo::Int32[3, 4]]
    end
  end

  def test_the_base_class_chooses_a_type
    { [1, 2] => Rumo::Int32, [2**40] => Rumo::Int64, [1, 2.5] => Rumo::DFloat, [1, 2i] => Rumo::DComplex,
      [1r] => Rumo::RObject, ["a"] => Rumo::RObject, [true, false] => Rumo::Bit }.each do |cells, type|
      assert_equal [type] * 3, [Rumo::NArray[*cells].class, Rumo::NArray.cast(cells).class,
                                Rumo::NArray.array_type(cells)]
    end
    assert_equal [2, 3], Rumo::NArray.array_shape([[1], [2, 3, 4]])
    assert_equal [1, 2], Rumo::NArray.new_like([[1.5, 2]]).shape
  end

  def test_cast_and_asarray_take_numbers_ranges_and_enumerables
    assert_empty Rumo::NArray.cast(2.5).shape
    assert_array Rumo::Int32, [1, 2, 3], Rumo::NArray.cast(1..3)
    assert_array Rumo::Int32, [[1, 2]], Rumo::NArray.cast({ 1 => 2 })
    assert_array Rumo::DFloat, [2], Rumo::DFloat.asarray(2)
    assert_array Rumo::Int32, [7], Rumo::DFloat.asarray(Rumo::Int32.cast(7))
  end

  def test_zeros_ones_and_fill
    each_type(TYPES) do |type|
      assert_array type, [[0, 0, 0]] * 2, type.zeros(2, 3)
      assert_array type, [[1, 1, 1]] * 2, type.ones([2, 3])
      assert_array type, [1, 1], type.new(2).fill(1)
    end
  end

  def test_arrays_like_another
    each_sample(TYPES, [2, 1]) do |array|
      assert_array array.class, [[0], [0]], array.new_zeros
      assert_array array.class, [[1], [1]], array.new_ones
      assert_array array.class, [[1], [1]], array.new_fill(1)
      assert_equal [2, 1], array.new_narray.shape
    end
  end

  def test_seq_counts_in_row_major_order
    each_sample(NUMBERS, [2, 3]) do |array|
      assert_array array.class, [[0, 1, 2], [3, 4, 5]], array.seq
      assert_array array.class, [[5, 7, 9], [11, 13, 15]], array.indgen(5, 2)
    end
  end

  def test_eye
    each_type(NUMBERS) do |type|
      assert_array type, [[1, 0], [0, 1]], type.eye(2)
      assert_array type, [[0, 5, 0], [0, 0, 5]], type.new(2, 3).eye(5, 1)
    end
  end

  def test_evenly_spaced_values
    each_type(FLOATS + COMPLEXES) do |type|
      assert_array type, [1, 1.5, 2, 2.5, 3], type.linspace(1, 3, 5)
      assert_array type, [1, 10, 100], type.logspace(0, 2, 3)
      assert_array type, [1, 2, 4], type.new(3).logseq(0, 1, 2)
    end
  end

  def test_evenly_spaced_values_without_the_end
    each_type(NUMBERS) { |type| assert_array type, [2, 4, 6], type.linspace(2, 8, 3, endpoint: false) }

    assert_array Rumo::DFloat, [1, 10], Rumo::DFloat.logspace(0, 2, 2, endpoint: false)
    assert_equal [(2**60) + 1, (2**60) + 3], Rumo::Int64.linspace((2**60) + 1, (2**60) + 5, 2, endpoint: false).to_a
    assert_equal([[], [3]], [0, 1].map { |count| Rumo::DFloat.linspace(3, 4, count, endpoint: false).to_a })
  end

  def test_the_base_class_makes_doubles
    assert_array Rumo::DFloat, [[0, 0]], Rumo::NArray.zeros(1, 2)
    assert_array Rumo::DFloat, [1, 1], Rumo::NArray.ones([2])
    assert_array Rumo::DFloat, [[1]], Rumo::NArray.eye(1)
    assert_array Rumo::DFloat, [0, 0.5, 1], Rumo::NArray.linspace(0, 1, 3)
  end

  def test_an_unallocated_array_cannot_be_read_until_it_is_written
    each_type(NUMBERS) do |type|
      array = type.new(2)

      assert_refusals RuntimeError => [-> { array.to_a }, -> { array + 1 }, -> { array.sum }, -> { array[0] }]
      assert_array type, [1, 2], array.store([1, 2])
      array.free
      assert_raises(RuntimeError) { array.sum }
    end
  end

  def test_refusals
    assert_refusals ArgumentError => [-> { Rumo::DFloat.new(-1) }],
                    Rumo::NArray::CastError => [-> { Rumo::DFloat.cast("a") }],
                    TypeError => [-> { Rumo::DFloat.new(2).fill("a") }, -> { Rumo::NArray.cast("1") }],
                    RangeError => [-> { Rumo::NArray.cast(1..) }]
  end
end
