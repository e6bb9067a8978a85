# frozen_string_literal: true

require_relative "../test_helper"

# The checks of a large broadcast may be settled by the extremes of its operands, and must still miss nothing.
class BroadcastChecksTest < RumoTest
  SIDE = 520
  FORMULAS = [->(a, b) { a + b }, ->(a, b) { a - b }, ->(a, b) { a * b }, ->(a, b) { -(a - b) + 7 },
              ->(a, b) { ((a - b)**2) - 4 }, ->(a, b) { (a + b).abs - 1 }, ->(a, b) { a.class.maximum(a, b) - 3 },
              ->(a, b) { a.class.minimum(a, b) + 3 }, ->(a, b) { Rumo::Int8.cast(a * b) }, ->(a, b) { a ^ b }].freeze

  def test_they_raise_just_when_the_computed_operand_would
    random = Rumo::RandomGenerator.new(1)
    outcomes = [Rumo::Int8, Rumo::UInt8, Rumo::Int64].product(FORMULAS, [*1..8]).map do |type, formula, _round|
      column, row = [[SIDE, 1], [SIDE]].map { |shape| cluster(random, type, shape) }
      pending, computed = [true, false].map do |fusion|
        with_settings(fusion:) do
          [raises? { 1 / formula.call(column, row) }, raises? { formula.call(column, row).abs }]
        end
      end

      assert_equal computed, pending
      pending
    end

    assert_equal([2, 2], outcomes.transpose.map { |raised| raised.uniq.size })
  end

  private

  # A few neighbouring values, near zero or near where sums and products wrap around.
  def cluster(random, type, shape)
    centre = [0, 2, -3, 16, type::MAX / 2, type::MAX].fetch(random.integers(high: 6))
    type.cast(random.integers(*shape, low: -1, high: 2) + centre).compute
  end

  def raises?
    yield
    false
  rescue ZeroDivisionError, Rumo::NArray::ValueError
    true
  end
end
