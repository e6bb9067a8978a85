# frozen_string_literal: true

require_relative "../test_helper"

# `Bit` arrays as zeros and ones.
class MaskArithmeticTest < RumoTest
  def test_a_mask_takes_the_type_of_the_other_array
    each_sample([Rumo::Bit], [3, 45]) do |mask, bits|
      NUMBERS.product(%i[+ - * /]) do |type, operator|
        other = build(type, [45], Model.sample(type, 45))
        expected = build(type, [3, 45], bits).public_send(operator, other)

        assert_array type, expected.to_a, mask.public_send(operator, other)
      end
    end
  end

  def test_beside_integers_and_masks_it_counts_in_64_bits
    mask = Rumo::Bit[1, 0, 1]
    { [0, 1, 0] => 1 - mask, [300, 0, 300] => 300 * mask, [1, -1, 1] => (mask * 2) - 1, [2, 0, 2] => mask + mask,
      [-1, 0, -1] => -mask, [2, 1, 2] => 2**mask, [2**40, 0, 2**40] => mask * (2**40),
      [3, 0, 3] => [mask, mask, mask].sum }.each { |expected, actual| assert_array Rumo::Int64, expected, actual }
    assert_array Rumo::DFloat, [0.5, 0, 0.5], mask * 0.5
    assert_array Rumo::DFloat, [0.5, 0, 2], mask * [0.5, 1, 2]
    assert_raises(ZeroDivisionError) { 1 / mask }
  end

  def test_logic_and_comparisons_still_give_masks
    mask = Rumo::Bit[1, 0]
    [2 & mask, mask > 0, mask.ne(0), mask >= 0.5, mask.gt(~mask), mask.le(1) & mask].each do |result|
      assert_array Rumo::Bit, [1, 0], result
    end
  end

  def test_reductions_are_those_of_integers
    each_sample([Rumo::Bit], [3, 300]) do |mask, _|
      numbers = Rumo::Int64.cast(mask)
      %i[sum prod cumsum cumprod min max minmax argmin argmax min_index max_index].product([nil, 0, 1]) do |name, axis|
        assert_equal numbers.public_send(name, axis:), mask.public_send(name, axis:), "#{name} along #{axis}"
      end
      assert_instance_of Rumo::Int64, mask.sum(axis: 0)
      assert_array Rumo::Int64, numbers.dot(numbers.transpose).to_a, mask.dot(mask.transpose)
      assert_array Rumo::Int64, numbers.sum(axis: 1).to_a, mask.mulsum(mask, axis: 1)
    end
  end

  def test_a_list_beside_a_mask_keeps_its_numbers
    assert_equal 7, Rumo::Bit[1, 0, 1].dot([2, 3, 5])
    assert_in_delta 0.75, Rumo::Bit[1, 0, 1].mulsum([0.5, 3, 0.25])
  end
end
