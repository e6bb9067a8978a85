# frozen_string_literal: true

require_relative "../test_helper"

class FloorDivisionTest < RumoTest
  def test_rounding_is_that_of_ruby
    dividends, divisors = [-7, -6, 0, 7].product([-3, 2, 9]).transpose
    quotients, remainders = dividends.zip(divisors).map { |dividend, divisor| dividend.divmod(divisor) }.transpose
    each_type([*SIGNED, *FLOATS, Rumo::HFloat, Rumo::BFloat]) do |type|
      assert_array type, quotients, type.cast(dividends).floor_div(divisors)
      assert_array type, remainders, type.cast(dividends).floor_mod(divisors)
    end
  end

  def test_an_integer_divisor_of_zero_raises
    assert_refusals ZeroDivisionError => [-> { Rumo::Int8[1].floor_div(0) }, -> { Rumo::UInt8[1].floor_mod([0]) }]
  end

  def test_integers_divide_exactly_up_to_their_limits
    each_type(INTEGERS) do |type|
      values = hard_integers.grep(type::MIN..type::MAX)
      # Large operands change the way in which their neighbours are divided.
      [values, values.grep(-(2**49)...(2**49))].product(values - [0]).each do |dividends, divisor|
        [divisor, type.cast([divisor] * dividends.size)].each do |operand|
          context(divisor) { assert_integer_division dividends, divisor, type.cast(dividends), operand }
        end
      end
    end
  end

  def test_the_remainders_of_floats_are_exact
    random = Random.new(3)
    each_type(FLOATS) do |type|
      divisors = type.cast(Array.new(600) { random.rand(-1.0..1) * (2.0**random.rand(-40..40)) })
      # Dividends near whole multiples have quotients that round up to an integer.
      dividends = divisors * type.cast(Array.new(600) { random.rand(-1.0..1) * (2**random.rand(60)) }).round
      pairs = dividends.to_a.map(&:to_r).zip(divisors.to_a.map(&:to_r))

      assert_equal(pairs.map { |x, y| x.remainder(y).to_f }, (dividends % divisors).to_a)
      assert_equal type.cast(pairs.map { |x, y| (x % y).to_f }), dividends.floor_mod(divisors)
      assert_cells(pairs.map { |x, y| x.div(y).to_f }, dividends.floor_div(divisors))
    end
  end

  def test_floats_divide_by_zero_and_infinity
    each_type(FLOATS) do |type|
      dividends = type[1, -1, 0, 3, -3, INFINITY, 1]
      divisors = type[0, 0, 0, INFINITY, INFINITY, 2, 0.1]

      assert_cells [INFINITY, -INFINITY, NAN, 0, -1, NAN, 9], dividends.floor_div(divisors)
      assert_cells [NAN, NAN, NAN, 3, INFINITY, NAN, 0.1], dividends.floor_mod(divisors)
    end
  end

  private

  def hard_integers
    around_powers = [1, 3, 7, 8, 15, 16, 31, 32, 48, 49, 50, 53, 63, 64].product([-1, 0, 1])
    sizes = around_powers.map { |bits, offset| (2**bits) + offset } + [0, 49, 1000, 10**9, 10**14, 10**18]
    sizes | sizes.map(&:-@)
  end

  def assert_integer_division(dividends, divisor, array, operand)
    # The least integer over -1 wraps around to itself.
    wrapped = ->(quotient) { quotient > array.class::MAX ? array.class::MIN : quotient }

    assert_equal(dividends.map { |x| wrapped.call(x.quo(divisor).truncate) }, (array / operand).to_a)
    assert_equal(dividends.map { |x| x - (x.quo(divisor).truncate * divisor) }, (array % operand).to_a)
    assert_equal(dividends.map { |x| wrapped.call(x.div(divisor)) }, array.floor_div(operand).to_a)
    assert_equal(dividends.map { |x| x % divisor }, array.floor_mod(operand).to_a)
  end
end
