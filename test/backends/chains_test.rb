# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/random_formula"

# Fused float arithmetic runs as chains, which must give the bits that single kernels give.
class ChainsTest < RumoTest
  ROUNDS = Integer(ENV.fetch("RUMO_FUSION_ROUNDS", 1))

  # Some are stored and some streamed, none fills its last block, and two end in a strip of one element.
  SIZES = [16_385, 16_449, 20_011, 150_001].freeze

  # Rows that are shorter and longer than a strip, or leave one element over.
  SHAPES = [[1, 70_001], [37, 1030], [300, 64], [40, 513], [20, 1025], [9, 4097], [11, 2131]].freeze

  # Among them a NaN of each sign.
  SPECIALS = [0.0, -0.0, INFINITY, -INFINITY, NAN, [0xfff8 << 48].pack("Q").unpack1("d"), 1e-40, 1e38].freeze

  FORMULAS = {
    "one step" => ->(a, b, _) { a / b },
    "numbers on either side" => ->(a, _, _) { 1 / (2 - (3 * (0.5 + (a * 7)))) },
    "a held value" => ->(a, b, _) { (2 * a) + (3 * b) },
    "more values than are held" => ->(a, b, c) { (a * b) - ((b - c) * ((a + c) / (c * 3))) },
    "two products of sums" => ->(a, _, _) { ((a + 1) * (a + 2)) + ((a + 3) * (a + 4)) },
    "a shared term" => ->(a, b, _) { (a - b).then { |z| (z * z) + (z * 0.5) - z } },
    "a term on both sides" => ->(a, b, _) { (a * b).then { |z| (z + z) / (z - z) } }, # rubocop:disable Lint/BinaryOperatorWithIdenticalOperands
    "an input on the left" => ->(a, b, c) { c + (b * (a - (c / (a + 1)))) },
    "unary steps" => ->(a, b, _) { Rumo::NMath.sqrt((-(a - b)).abs)**2 },
    "a kernel between chains" => ->(a, b, _) { (a + b).then { |z| (Rumo::NMath.tanh(z * 2) * z) + 1 } },
    "a choice between chains" => ->(a, b, c) { Rumo.where((a * a) < b, (a + c) * 2, (a * a) - c) + 1 },
    "bounds" => ->(a, b, _) { (a * b).clip(-3, 0).clip(b - 1e38, nil) },
    "two precisions" => ->(a, b, _) { (Rumo::SFloat.cast((a * 3) + 1) * 0.1) + Rumo::DFloat.cast(b / 3) }
  }.freeze

  def test_formulas_give_the_bits_of_single_kernels
    each_case do |formula, operands|
      assert_same_numbers eagerly(formula, operands), formula.call(*operands)
    end
  end

  def test_a_result_may_overwrite_its_operand_at_any_alignment
    each_case do |formula, operands|
      views = operands.map { |operand| operand[3..] }
      expected = views.first.class.cast(eagerly(formula, views))
      views.first.store(formula.call(*views))

      assert_same_numbers expected, views.first
    end
  end

  def test_a_block_of_any_length_may_overwrite_its_operand
    FLOATS.product([*2..70, *125..140, *255..265]) do |type, size|
      values, others = [3, 5].map { |step| operand(type, 400, step)[1..size] }
      expected = with_settings(fusion: false) { values - (others * 3) }
      with_settings(fusion: true, fusion_threshold: 1) { values.inplace - (others * 3) }

      context("#{type} #{size}") { assert_same_numbers expected, values }
    end
  end

  def test_rows_that_are_computed_where_they_lie_give_the_same_bits
    FLOATS.product([97, 131, 200, 257, 1031], FORMULAS.values) do |type, columns, formula|
      matrix = operand(type, 23 * (columns + 2), 3).reshape(23, true)
      operands = [matrix[1.., 2..], matrix[1.., 0..0], matrix.reverse(0)[1.., 1..-2]]
      expected = eagerly(formula, operands.map { |part| part.broadcast_to(22, columns).dup.flatten })
      result = formula.call(*operands)

      assert_same_numbers expected.reshape(22, columns), result.broadcast_to(22, columns).dup
    end
  end

  def test_a_sum_of_a_chain_is_that_of_its_result
    SHAPES.each do |shape|
      operands = [shape, [shape.last], [shape.first, 1]].map { |part| Rumo::DFloat.new(*part).seq(0.3, 1.7) % 11.1 }
      FORMULAS.each do |name, formula|
        context("#{name} #{shape}") do
          assert_same_bits formula.call(*operands).compute.sum(axis: 1), formula.call(*operands).sum(axis: 1)
        end
      end
    end
  end

  def test_random_formulas_give_the_bits_of_eager_ones
    (300 * ROUNDS).times do |seed|
      eager, fused = [false, true].map { |fusion| with_settings(fusion:) { RandomFormula.new(seed).results } }

      context("formula #{seed}") { eager.zip(fused) { |expected, actual| assert_same_numbers expected, actual } }
    end
  end

  def test_a_sum_has_the_same_nan_however_it_is_taken
    operands = [3, 5].map { |step| operand(Rumo::DFloat, 40_000, step).reshape(20, 2000) }
    [0, 1].each do |axis|
      assert_same_bits operands.inject(:*).compute.sum(axis:), operands.inject(:*).sum(axis:)
    end
  end

  private

  def each_case
    FLOATS.product(SIZES, FORMULAS.to_a).each do |type, size, (name, formula)|
      context("#{type} #{size} #{name}") { yield formula, [3, 5, 7].map { |step| operand(type, size, step) } }
    end
  end

  def operand(type, size, step)
    array = (type.new(size).seq(0, step) % 19.7) - 9
    SPECIALS.each_with_index { |value, first| array[(first * step..).step(11 * step)] = value }
    array
  end

  # Small arrays go straight to the kernels, where a plan would make even one operation a chain.
  def eagerly(formula, operands)
    size = operands.first.size
    pieces = (0...size).step(1000).map { |first| first...[first + 1000, size].min }
    with_settings(fusion: false) do
      Rumo::NArray.concatenate(pieces.map { |piece| formula.call(*operands.map { |operand| operand[piece].dup }) })
    end
  end

  def assert_same_bits(expected, actual)
    assert_instance_of expected.class, actual
    assert expected.to_binary == actual.to_binary, "the bits differ"
  end

  # Which of two NaNs an operation passes on is unspecified, and may differ from loop to loop.
  def assert_same_numbers(expected, actual)
    assert_same_bits(*[expected, actual].map { |array| Rumo.where(array.isnan, NAN, array).compute })
  end
end
