# frozen_string_literal: true

require_relative "../test_helper"

class ReinterpretTest < RumoTest
  PLAIN = [*INTEGERS, *FLOATS, *COMPLEXES, Rumo::HFloat].freeze

  def test_any_view_can_take_a_type_of_its_own_size
    each_sample([Rumo::SFloat], [2, 3]) do |array, cells|
      assert_cells cells.pack("f*").unpack("L*"), array.reinterpret(Rumo::UInt32), shape: [2, 3]
    end
  end

  def test_the_last_axis_grows_or_shrinks
    PLAIN.product(PLAIN) do |from, to|
      block = from.new(3, 33).seq[[2, 0], 1..16]
      view = block.reinterpret(to)

      assert_equal [to, [2, 16 * from.byte_size / to.byte_size]], [view.class, view.shape]
      assert_equal block.dup.to_binary, view.dup.to_binary
    end
    assert_equal [0, 8], Rumo::Int32.zeros(0, 2).reinterpret(Rumo::UInt8).shape
  end

  def test_writes_go_both_ways_and_pending_results_keep_their_values
    floats = Rumo::DFloat.ones(100_000) * 2
    bits = floats.reinterpret(Rumo::UInt64)
    before = floats + 1
    bits.store(bits | (2**63))

    assert_equal [[-2, -2], [3, 3]], [floats.minmax, before.minmax]
    floats.fill(0)
    assert_equal 0, bits.max
  end

  def test_unaligned_elements_can_be_computed_with
    bytes = Rumo::UInt8.zeros(80_001)
    numbers = bytes[1..].reinterpret(Rumo::DFloat).seq
    numbers.store(numbers * 2)

    assert_equal [99_990_000, 19_998], [numbers.sum, numbers.max]
    assert_equal numbers.dup.dot(numbers.dup), numbers.dot(numbers)
    assert_equal [2.0].pack("d").bytes, bytes[9..16].to_a
  end

  def test_refusals
    array = Rumo::Int16.zeros(2, 3)
    assert_refusals ShapeError => [-> { array.reinterpret(Rumo::Int32) }, lambda {
                                                                            array.transpose.reinterpret(Rumo::Int8)
                                                                          },
                                   -> { Rumo::Int16.cast(1).reinterpret(Rumo::Int8) }],
                    ArgumentError => [-> { array.reinterpret(Rumo::Bit) }, -> { array.reinterpret(Rumo::RObject) }],
                    TypeError => [-> { array.reinterpret(Rumo::NArray) }, -> { array.reinterpret(:int8) }],
                    RuntimeError => [-> { array.dup.freeze.reinterpret(Rumo::UInt16).fill(1) }]
  end
end
