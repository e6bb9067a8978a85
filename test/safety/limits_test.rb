# frozen_string_literal: true

require_relative "support/safety_test_case"

# The stated limits: reached without trouble, and passed with a clear refusal.
class LimitsTest < SafetyTestCase
  def test_dimensions
    deepest = Rumo::Int32.ones(([1] * 60) + [2, 3])

    assert_equal 12, (deepest.transpose * 2).sum
    assert_equal deepest, Rumo::Int32.cast(deepest.to_a)
    assert_refusals DimensionError => [-> { deepest.expand_dims(0) }, -> { deepest[:new, false] }]
    assert_match(/62/, assert_raises(ArgumentError, DimensionError) { Rumo::Int32.new([1] * 63) }.message)
  end

  def test_nesting
    [63, 100_000].each do |depth|
      error = assert_raises(ArgumentError) { Rumo::NArray.cast(depth.times.inject(1) { |inner, _| [inner] }) }

      assert_match(/62 deep/, error.message)
    end
    assert_raises(ArgumentError) { Rumo::NArray.cast([].tap { |list| list << list }) }
  end

  def test_elements
    column = Rumo::Int8.new(2**30, 1)

    assert_equal (2**58) - 1, Rumo::Int8.new((2**58) - 1).size
    [-> { Rumo::Int8.new(2**58) }, -> { Rumo::Int8.new(2**40, 2**40) }, -> { column + Rumo::Int8.new(2**30) },
     -> { Rumo::Int8.cast(60.times.inject(1) { |inner, _| [inner, inner] }) }].each do |call|
      assert_match(/too (large|many)/, assert_raises(ArgumentError, RangeError, &call).message)
    end
  end

  def test_ranges_too_long_to_hold
    assert_refusals RangeError => [-> { Rumo::DFloat.cast(0..) }], NoMemoryError => [lambda {
                                                                                       Rumo::DFloat[1] + (0..(2**55))
                                                                                     }],
                    ArgumentError => [-> { Rumo::DFloat.cast(0..INFINITY) }]
  end

  def test_vast_empty_arrays_and_endless_joins_take_no_time
    isolated do
      vast = Rumo::DFloat.new(0, 2**62, 2**62)

      assert_equal [vast.shape] * 2, [vast.triu.shape, vast.tril.shape]
      assert_equal [[0], [0, 2**62, 1]], [vast.reshape(0).shape, vast.diff((2**62) - 1).shape]
      assert_match(/empty/, Rumo::Struct.new { int8 :tag }.new(2**40, 0).inspect)
      assert_raises(ArgumentError) { Rumo::DFloat.hstack(0..) }
    end
  end

  def test_threads
    assert_refusals ArgumentError => [-> { Rumo.threads = 0 }, -> { Rumo.threads = 1025 }]
  end

  def test_long_chains_of_views_are_flat
    isolated do
      view = Rumo::Int32[1, 2, 3]
      100_000.times { view = view[[2, 1, 0]] }
      GC.start

      assert_equal [1, 2, 3], view.to_a
    end
  end
end
