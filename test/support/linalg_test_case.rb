# frozen_string_literal: true

require_relative "../test_helper"
require_relative "signals"

# The base of tests that hold decompositions to their defining identities.
class LinalgTestCase < RumoTest
  include Signals

  Linalg = Rumo::Linalg
  LinalgError = Rumo::NArray::LinalgError

  # The largest pass the sizes at which the algorithms begin to work in blocks.
  SQUARES = [[1, 1], [2, 2], [7, 7], [150, 150], [2, 3, 4, 4]].freeze
  SHAPES = [*SQUARES, [9, 4], [4, 9], [1, 5], [300, 20], [3, 5, 2]].freeze

  private

  def each_matrix(shapes = SHAPES, types: FLOATS + COMPLEXES)
    types.product(shapes) { |type, shape| context("#{type} #{shape}") { yield noise(type, *shape) } }
  end

  # Also yields matrices of lesser rank, and ones whose squares would leave the range of doubles.
  def each_awkward_matrix(shapes = SHAPES, &)
    each_matrix(shapes, &)
    each_matrix(shapes, types: [Rumo::DFloat, Rumo::DComplex]) do |a|
      [a * 0, (a * 0) + 1, a[false, 0..0] * a[false, 0..0, true], a.triu, a * 1e200, a * 1e-200].each(&)
    end
  end

  def adjoint(a) = a.swapaxes(-1, -2).conj

  def hermitian(a) = a + adjoint(a)

  def positive(a) = a.dot(adjoint(a)) + identity(a)

  def identity(a) = a.class.eye(a.shape.last)

  def product(*factors) = factors.map { |factor| Rumo::DComplex.cast(factor) }.inject(:dot)

  # The error is relative to the largest element, of `scale` if that is given.
  def assert_matrix(expected, actual, scale: expected)
    precision = @precision || Float::EPSILON
    error = (Rumo::DComplex.cast(expected) - actual).abs.max(nan: true)

    assert_equal expected.shape.last(2), actual.shape.last(2)
    assert_operator error, :<=, 100 * actual.shape.last(2).max * precision * scale.abs.max
  end

  def assert_orthonormal(columns)
    assert_matrix identity(columns), product(adjoint(columns), columns)
  end

  def assert_solves(a, x, b)
    assert_matrix b, product(a, x), scale: x * a.abs.max
  end

  # Assertions take the precision of the latest matrix.
  def noise(type, *shape)
    @precision = type::EPSILON if type.const_defined?(:EPSILON)
    super
  end
end
