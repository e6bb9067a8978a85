# frozen_string_literal: true

require_relative "../test_helper"

class SpecialFunctionsTest < RumoTest
  EULER = 0.5772156649015329

  def test_logaddexp
    each_sample(FLOATS, [3, 7]) do |array, cells|
      assert_cells cells.map { Math.log(Math.exp(_1) + Math.exp(0.5)) }, Rumo::NMath.logaddexp(array, 0.5)
      assert_instance_of array.class, Rumo::NMath.logaddexp(array, 0.5)
    end
  end

  def test_logaddexp_at_the_extremes
    pairs = { [1e4, 1e4] => 1e4 + Math.log(2), [-1e4, 3] => 3, [INFINITY, INFINITY] => INFINITY, [-INFINITY, 2] => 2,
              [-INFINITY, -INFINITY] => -INFINITY, [INFINITY, -INFINITY] => INFINITY, [NAN, 1] => NAN, [1, NAN] => NAN }
    each_type(FLOATS) { |type| assert_cells pairs.values, type::Math.logaddexp(*pairs.keys.transpose) }
  end

  def test_lgamma
    arguments = [0, -1, 1, 2, 0.5, -2.5, 171, 1e30, INFINITY]

    each_type(FLOATS) { |type| assert_cells arguments.map { Math.lgamma(_1).first }, type::Math.lgamma(arguments) }
  end

  def test_the_slope_of_lgamma_is_digamma
    at_half = -EULER - (2 * Math.log(2))

    assert_cells [-EULER, at_half, at_half + 2, (1..49).sum { 1.0 / _1 } - EULER, NAN, NAN],
                 Rumo::NMath.derivative(:lgamma, Rumo::DFloat[1, 0.5, -0.5, 50, -2, -INFINITY])
  end

  def test_gelu_tanh
    formula = ->(x) { x * (1 + Math.tanh(Math.sqrt(2 / Math::PI) * (x + (0.044715 * (x**3))))) / 2 }
    each_sample(FLOATS, [3, 7]) do |array, cells|
      assert_cells cells.map(&formula), Rumo::NMath.gelu_tanh(array)
      assert_cells cells.map { (formula.call(_1 + 1e-5) - formula.call(_1 - 1e-5)) / 2e-5 },
                   Rumo::NMath.derivative(:gelu_tanh, array), tolerance: 1e-5
    end
    assert_cells [0, 0, 1e300, INFINITY], Rumo::NMath.gelu_tanh([-INFINITY, -1e300, 1e300, INFINITY])
  end
end
