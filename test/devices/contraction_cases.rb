# frozen_string_literal: true

require_relative "support/device_test_case"

# Contractions, sums in a wider type, and views of the same bytes. Quarters multiply and add up exactly.
class DeviceContractionCases < DeviceTestCase
  SUBSCRIPTS = { "bik,bjk->bij" => [[3, 4, 5], [3, 6, 5]], "ijk,kj->i" => [[4, 5, 6], [6, 5]], "iij->j" => [[4, 4, 3]],
                 "i,ij,j->ji" => [[4], [4, 5], [5]], "ij,ji->i" => [[4, 5], [5, 4]] }.freeze

  def test_einsum
    each_case(SUBSCRIPTS.to_a.product([Rumo::Bit, Rumo::Int32, Rumo::SFloat])) do |(subscripts, shapes), type|
      assert_agreement(*shapes.map { |shape| sample(type, *shape) }) { |*arrays| Rumo.einsum(subscripts, *arrays) }
    end
  end

  def test_sums_in_a_wider_type
    each_case([Rumo::Bit, Rumo::Int8, Rumo::HFloat].product([Rumo::Int32, Rumo::SFloat])) do |own, type|
      assert_agreement(sample(own, 9, 70), sample(own, 70)) do |matrix, row|
        [matrix.dot(row, type:), matrix.mulsum(row, axis: 1, type:), matrix.sum(1, type:), matrix.cumsum(1, type:)]
      end
    end
  end

  def test_reinterpreted_views_are_read_and_written
    each_case([Rumo::UInt8, Rumo::Int32, Rumo::UInt64]) do |type|
      assert_agreement(sample(Rumo::SFloat, 3, 8)) do |array|
        part = array[true, 2..5].reinterpret(type)
        [part + 1, part.fill(0), array]
      end
    end
  end

  def test_elements_on_a_device_must_be_aligned
    bytes = sample(Rumo::UInt8, 9)[1..]
    unaligned = bytes.reinterpret(Rumo::Int32)

    assert_raises(ShapeError) { uploaded(sample(Rumo::UInt8, 9))[1..].reinterpret(Rumo::Int32) }
    assert_equal unaligned.to_a, (uploaded(Rumo::Int32.zeros(2)) + unaligned).to_a
  end
end
