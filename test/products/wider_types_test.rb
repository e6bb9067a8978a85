# frozen_string_literal: true

require_relative "../test_helper"

# Sums and products with `type:`.
class WiderTypesTest < RumoTest
  BYTES = [Rumo::Int8, Rumo::UInt8, Rumo::Bit].freeze
  WIDER = [Rumo::Int16, Rumo::Int32, Rumo::UInt64, Rumo::SFloat, Rumo::DComplex, Rumo::RObject].freeze

  def test_the_elements_are_cast_first_and_the_result_has_the_type
    each_layout(random(Rumo::Int8, 3, 40)) do |array|
      each_type(WIDER) do |type|
        wide = type.cast(array)

        assert_array type, type.cast(wide.sum(axis: 1)).to_a, array.sum(axis: 1, type:)
        assert_array type, wide.cumsum(axis: 1).to_a, array.cumsum(axis: 1, type:)
        assert_array type, wide.mulsum(wide, axis: 0).to_a, array.mulsum(array, axis: 0, type:)
        assert_array type, wide.dot(wide.transpose).to_a, array.dot(array.transpose, type:)
      end
    end
  end

  def test_other_keywords_and_operands
    bytes = Rumo::Int8[100, 100]

    assert_equal 1200, bytes.sum(type: Rumo::Int16, initial: 1000)
    assert_equal [100, 10_000], bytes.cumprod(type: Rumo::Int16).to_a
    assert_equal 100**12, bytes.tile(6).prod(type: Rumo::RObject)
    assert_equal 100_100, bytes.dot([1000, 1], type: Rumo::Int32)
    assert_equal 200_000, bytes.mulsum(1000, type: Rumo::Int32)
    assert_equal 120_000, Rumo::HFloat[60_000, NAN, 60_000].sum(type: Rumo::SFloat, nan: true)
    assert_equal [100, 200], bytes.inplace.cumsum(type: Rumo::Int32).to_a
    assert_equal [100, 100], bytes.to_a
  end

  def test_products_of_bytes_are_exact
    BYTES.product(BYTES, [31, 32, 100, 40_000]) do |left_type, right_type, depth|
      left = random(left_type, 7, depth)
      right = random(right_type, 3, depth)
      [[left, right.transpose], [left, right[0, true]], [left[0, true], right.transpose]].each do |one, other|
        assert_equal Rumo::DFloat.cast(one).dot(Rumo::DFloat.cast(other)), one.dot(other, type: Rumo::Int64)
      end
    end
  end

  def test_the_greatest_bytes_do_not_overflow_on_the_way
    [2**15, 2**16].each do |depth|
      full = Rumo::UInt8.new(2, depth).fill(255)

      assert_equal [255 * 255 * depth] * 2, full.dot(full[0, true], type: Rumo::Int64).to_a
    end
  end

  def test_a_large_factor_is_widened_in_slabs
    matrix = random(Rumo::Int16, 30_011, 37)
    wide = Rumo::DFloat.cast(matrix)
    [[37], [37, 3]].each do |shape|
      other = random(Rumo::Int8, *shape)

      assert_equal wide.dot(other), matrix.dot(other, type: Rumo::Int32)
      assert_equal wide.dot(other).transpose, Rumo::DFloat.cast(other).transpose.dot(matrix.transpose)
    end
  end

  def test_refusals
    bytes = Rumo::Int8[1, 2]
    assert_refusals TypeError => [-> { bytes.sum(type: :int32) }, -> { bytes.dot(bytes, type: Rumo::NArray) }],
                    ArgumentError => [-> { bytes.cumsum(type: Rumo::Bit) }],
                    Rumo::NArray::CastError => [-> { Rumo::DComplex[1i].sum(type: Rumo::DFloat) }]
  end

  private

  def random(type, *shape)
    @generator ||= Random.new(1)
    type.from_binary(@generator.bytes((shape.inject(:*) * type.byte_size).ceil), shape)
  end
end
