# frozen_string_literal: true

require_relative "support/device_test_case"

# Random plans of exact operations give the CPU's bits. The seed and the plan's number decide each one.
class DeviceRandomPlanCases < DeviceTestCase
  PLANS = Integer(ENV.fetch("RUMO_TEST_PLANS", 340))
  SHAPES = [[2000], [37, 61], [700, 3], [3, 3000], [5, 1, 6, 40]].freeze
  STEPS = [
    *%i[+ - * + - *].map { |operator| ->(left, right) { left.public_send(operator, right) } },
    ->(left, _) { left + 1.5 },
    ->(left, _) { (3 - left)**2 },
    ->(left, right) { left / ((right.eq(0) | right.ne(right)).cast_to(right.class) + right) },
    ->(left, right) { Rumo.where(left.ne(right), left, right * 2) },
    ->(left, _) { left.reverse(-1) },
    ->(left, _) { Rumo::Int32.cast(left.respond_to?(:set_imag) ? left.imag : left) }
  ].freeze
  ENDINGS = [
    ->(values, _, _) { values },
    ->(values, _, target) { target.store(values.real) },
    ->(values, axis, _) { values.ne(values * values).count_true(axis:, keepdims: true) },
    ->(values, axis, _) { Rumo::Int64.cast(values.real).cumsum(axis:) },
    ->(values, axis, _) { values.real.argmax(axis:) }
  ].freeze

  def test_random_plans = each_case([*0...PLANS]) { |number| check(Random.new((SEED << 32) + number)) }

  private

  def check(random)
    shape = SHAPES.sample(random:)
    inputs = [shape, shape, shape.map { |length| [length, 1].sample(random:) }, shape.last(1)].map do |own|
      sample(DEVICE_NUMBERS.sample(random:), *own, seed: random.rand(1000))
    end
    course = Array.new(random.rand(1..9)) { [STEPS.sample(random:), random.rand(100)] }
    ending = ENDINGS.sample(random:)
    axis = [nil, 0, -1].sample(random:)
    assert_agreement(*inputs, layout: Layouts::NAMES.first(5).sample(random:)) do |*terms|
      course.each { |step, other| terms << step.call(terms.last, terms[other % terms.size]) }
      ending.call(terms.last + terms.first, axis, terms.first)
    end
  end
end
