# frozen_string_literal: true

require_relative "../test_helper"

class NormsTest < RumoTest
  SHAPE = [3, 4, 5].freeze
  AXES = [[0], [2], [0, 2], [0, 1, 2]].freeze

  def test_logsumexp_softmax_and_norm_along_any_axes
    cells = Array.new(60) { |index| index * 7 % 11 }
    REALS.product(AXES) do |type, axes|
      lanes = Model.lanes(cells, SHAPE, axes)
      each_layout(build(type, SHAPE, cells)) do |array|
        assert_cells lanes.map { |lane| Math.log(total(lane)) }, array.logsumexp(axis: axes, keepdims: true)
        assert_cells lanes.map { |lane| Math.sqrt(lane.sum(&:abs2)) }, array.norm(*axes, keepdims: true)
        assert_cells Model.map_lanes(cells, SHAPE, axes) { |lane| shares(lane) }, array.softmax(axis: axes)
        assert_cells Model.map_lanes(cells, SHAPE, axes) { |lane| shares(lane).map { Math.log(_1) } },
                     array.log_softmax(axis: axes)
      end
    end
  end

  def test_extreme_values_neither_overflow_nor_vanish
    rows = Rumo::DFloat[[1e4, 1e4], [-INFINITY, -INFINITY], [INFINITY, 0], [-INFINITY, 2]]

    assert_cells [1e4 + Math.log(2), -INFINITY, INFINITY, 2], rows.logsumexp(axis: 1)
    assert_cells [0, 1], rows[3, true].softmax
    assert_close 5, Rumo::DFloat[3e200, 4e200].norm / 1e200
    assert_close 5, Rumo::DComplex[3e-200, Complex(0, 4e-200)].norm * 1e200
    assert_cells [0, INFINITY], Rumo::DFloat[[0, 0], [1, INFINITY]].norm(axis: 1)
  end

  def test_nan_spreads_unless_it_is_skipped
    array = Rumo::DFloat[3, NAN, 4]

    [array.logsumexp, array.norm, array.norm(ord: INFINITY), array.softmax[0]].each { |value| assert_close NAN, value }
    assert_close Math.log(total([3, 4])), array.logsumexp(nan: true)
    assert_close 5, array.norm(nan: true)
    assert_cells shares([3, 4]).insert(1, NAN), array.softmax(nan: true)
  end

  def test_orders_of_vectors_and_matrices
    vector = Rumo::Int8[-128, 0, 2]
    { 0 => 2, 1 => 130, 3 => Math.cbrt((128**3) + 8), -1 => 0, INFINITY => 128, -INFINITY => 0 }.each do |ord, norm|
      assert_close norm, vector.norm(ord:)
    end
    matrix = Rumo::DFloat[[1, -2], [3, 4]]

    assert_equal([6, 4, 7, 3], [1, -1, INFINITY, -INFINITY].map { |ord| matrix.norm(ord:) })
    assert_refusals ArgumentError => [-> { matrix.norm(ord: 2) }, -> { vector.norm(ord: NAN) }]
  end

  def test_types_and_destinations
    out = Rumo::DFloat.zeros(1)

    assert_same out, Rumo::Int32[[3, 4]].norm(axis: 1, out:)
    assert_cells [5], out
    assert_array Rumo::SFloat, [5], Rumo::SComplex[[3, 4i]].norm(1)
    assert_array Rumo::HFloat, [0.5, 0.5], Rumo::HFloat[6e4, 6e4].softmax
    assert_array Rumo::BFloat, [5], Rumo::BFloat[[3, 4]].norm(1)
  end

  def test_empty_and_zero_dimensional_arrays
    empty = Rumo::DFloat.zeros(0, 2)

    assert_equal [0, 2], empty.softmax(axis: 1).shape
    assert_equal [-3, 3], [Rumo::DFloat.cast(-3).logsumexp, Rumo::DFloat.cast(-3).norm]
    assert_refusals ShapeError => [-> { empty.norm }, -> { empty.logsumexp }]
  end

  def test_large_arrays_give_what_the_formula_does
    array = Rumo::DFloat.new(600, 500).seq % 13
    exponentials = Rumo::NMath.exp(array)

    assert array.softmax(axis: 1).allclose?(exponentials / exponentials.sum(axis: 1, keepdims: true), rtol: 1e-12)
    assert array.logsumexp(axis: 0).allclose?(Rumo::NMath.log(exponentials.sum(axis: 0)), rtol: 1e-12)
  end

  private

  def total(lane) = lane.sum { |value| Math.exp(value) }

  def shares(lane) = lane.map { |value| Math.exp(value) / total(lane) }
end
