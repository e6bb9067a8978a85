# frozen_string_literal: true

require_relative "support/device_test_case"

# Every element-wise operation, on every type that has it and at the edges of that type.
class DeviceElementwiseCases < DeviceTestCase
  EXACT_UNARY = %i[-@ ~ abs sign square floor ceil round trunc rint modf isnan isinf isposinf isneginf isfinite signbit
                   conj im real imag swap_byte popcount nan_to_num].freeze
  EXACT_BINARY = %i[+ - * eq ne lt le gt ge & | ^ << >> copysign].freeze
  DIVIDING = %i[/ % floor_div floor_mod].freeze
  OF_TWO_VALUES = %i[atan2 hypot ldexp logaddexp nextafter].freeze
  FUNCTIONS = (Rumo::DFloat::Math.singleton_methods - OF_TWO_VALUES - %i[frexp derivative]).sort.freeze

  # Near a root these are differences of larger terms, of about this size.
  SCALES = Hash.new(0).merge(lgamma: 1, logaddexp: 1).freeze

  def test_unary_operations_are_exact
    each_case(having(EXACT_UNARY)) do |name, type|
      ulps = name == :abs && COMPLEXES.include?(type) ? MATH_BOUND : 0
      assert_agreement(edges(type), ulps:) { |values| values.public_send(name) }
    end
  end

  def test_binary_operations_are_exact
    each_case(having(EXACT_BINARY)) do |name, type|
      assert_agreement(*pairs_of(edges(type))) { |left, right| left.public_send(name, right) }
    end
  end

  def test_divisions_are_exact
    each_case(having(DIVIDING)) do |name, type|
      values = edges(type)
      operands = INTEGERS.include?(type) ? pairs_of(values.append(type::MIN), values[1..]) : pairs_of(values)
      operands = pairs_of(values, type[1]) if type == Rumo::Bit
      assert_agreement(*operands) { |left, right| left.public_send(name, right) }
    end
  end

  def test_choices_are_exact
    each_case([*REALS, *HALVES].product([false, true])) do |type, nan|
      assert_agreement(*pairs_of(edges(type))) do |left, right|
        [type.maximum(left, right, nan:), type.minimum(left, right, nan:), left.clip(1, 3).replace(2, 5),
         Rumo.where(left < right, left, 4), left.nearly_eq(right)]
      end
    end
  end

  def test_rounding_to_digits_is_exact
    each_case(DEVICE_NUMBERS.product([-1, 2])) do |type, digits|
      assert_agreement(edges(type)) { |values| values.round(digits) }
    end
  end

  def test_casts_are_exact
    casts = DEVICE_TYPES.permutation(2).select { |from, to| !COMPLEXES.include?(from) || COMPLEXES.include?(to) }
    each_case(casts) { |from, to| assert_agreement(edges(from)) { |values| to.cast(values) } }
  end

  def test_powers
    each_case(DEVICE_NUMBERS.product(%i[array scalar])) do |type, kind|
      operands = pairs_of(COMPLEXES.include?(type) ? sample(type, 9) : edges(type))
      next assert_agreement(operands.first) { |base| base**5 } if kind == :scalar

      assert_agreement(*operands, ulps: MATH_BOUND) { |base, exponent| base**exponent }
    end
  end

  def test_functions
    each_case(FUNCTIONS.product(INEXACT).select { |name, type| type::Math.respond_to?(name) }) do |name, type|
      assert_agreement(arguments(type), ulps: MATH_BOUND, scale: SCALES[name]) { |x| Rumo::NMath.public_send(name, x) }
    end
  end

  # Near a root, a slope is a difference of larger terms.
  def test_slopes
    each_case(FUNCTIONS.product(FLOATS)) do |name, type|
      scale = %i[sinc gelu gelu_tanh silu].include?(name) ? 0.1 : SCALES[name]
      assert_agreement(arguments(type), ulps: MATH_BOUND, scale:) { |values| Rumo::NMath.derivative(name, values) }
    end
  end

  def test_functions_of_two_values
    each_case(OF_TWO_VALUES.product(FLOATS + HALVES)) do |name, type|
      ulps = name == :nextafter ? 0 : MATH_BOUND
      assert_agreement(*pairs_of(edges(type)), ulps:, scale: SCALES[name]) do |x, y|
        Rumo::NMath.public_send(name, x, y)
      end
      assert_agreement(edges(type)) { |values| Rumo::NMath.frexp(values) }
    end
  end

  def test_sequences_and_fills_are_exact
    each_case(DEVICE_NUMBERS.product(%i[contiguous listed])) do |type, layout|
      assert_agreement(sample(type, 30, 7), layout:) do |array|
        [array.seq(3, 0.7).dup, array.seq(-2, 3).dup, array.fill(5)]
      end
    end
  end

  def test_layouts_broadcast
    each_case(Layouts::NAMES.product([[5, 1, 7], [7], [6, 1], [1], [5, 6, 7]])) do |layout, shape|
      assert_agreement(sample(Rumo::DFloat, 5, 6, 7), sample(Rumo::Int16, *shape), layout:) { |a, b| (a * b) + 1 }
    end
  end

  private

  def having(names) = names.product(DEVICE_TYPES).select { |name, type| type.method_defined?(name) }

  def arguments(type)
    spread = Rumo::NMath.sinh(Rumo::DFloat.linspace(-4, 4, 200))
    spread += Rumo::NMath.sin(spread * 9) * 2i if COMPLEXES.include?(type)
    edges(type).append(type.cast(spread))
  end
end
