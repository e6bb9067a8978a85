# frozen_string_literal: true

# Random float arithmetic with shared terms, on a shape near a multiple of the strip. The seed alone decides it.
class RandomFormula
  STEPS = [
    *%i[+ - * /].map { |operator| ->(left, right) { left.public_send(operator, right) } } * 3,
    ->(left, _) { left + 1.5 },
    ->(left, _) { 3 - left },
    ->(left, _) { -left },
    ->(left, _) { left**2 },
    ->(left, _) { Rumo::NMath.sqrt(left.abs) },
    ->(left, _) { Rumo::NMath.tanh(left) },
    ->(left, right) { Rumo.where(left < right, left, right * 2) }
  ].freeze

  def initialize(seed)
    @random = Random.new(seed)
    @type = pick([Rumo::DFloat, Rumo::DFloat, Rumo::SFloat])
    columns = (pick([64, 512, 1024, 4096, 16_384]) * @random.rand(1..3)) + @random.rand(-1..2)
    @shape = [(pick([17_000, 70_000]) / columns) + 1, columns]
    @inputs = [@shape, @shape, [columns], [@shape.first, 1], [1]].map { |shape| input(shape) }
    @course = Array.new(@random.rand(2..14)) { [pick(STEPS), @random.rand(1..3), @random.rand(100)] }
  end

  # The formula computed, summed along each axis, and stored over one of its inputs.
  def results
    [formula.compute, formula.sum(axis: 0), formula.sum(axis: 1, keepdims: true), @inputs.first.store(formula)]
  end

  private

  def pick(list) = list.sample(random: @random)
  def input(shape) = @type.cast(Rumo::NMath.sin(Rumo::DFloat.new(shape).seq(@random.rand, 1.1)) * 3).compute

  def formula
    terms = @inputs.reverse
    @course.each { |step, recent, any| terms << step.call(terms[-recent], terms[any % terms.size]) }
    terms.last(3).inject(:*) + @inputs.first
  end
end
