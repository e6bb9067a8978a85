# frozen_string_literal: true

require_relative "../test_helper"

class SampledFunctionsTest < RumoTest
  def test_gradient
    each_sample(NUMBERS, [2, 3]) do |array, cells|
      down, across = array.gradient(2, 0.5)

      assert_cells cells.first(3).zip(cells.last(3)).map { |a, b| (b - a) / 2.0 } * 2, down, shape: [2, 3]
      assert_cells cells.each_slice(3).flat_map { |a, b, c| [2 * (b - a), c - a, 2 * (c - b)] }, across
      assert_equal across, array.gradient(0.5, axis: -1)
    end
  end

  def test_a_gradient_of_second_order_is_exact_for_a_parabola
    [[0, 1, 1.5, 4, 9], [7, 5, 2]].map { Rumo::DFloat.cast(_1) }.each do |x|
      assert_cells cells_of((6 * x) - 1), Rumo::DFloat[3, -1, 2].polyval(x).gradient(x, edge_order: 2)
    end
    assert_cells [0, 1, 2, 3], Rumo::UInt8[0, 1, 4, 9].gradient(2, edge_order: 2)
  end

  def test_trapezoid
    each_sample(NUMBERS, [2, 3]) do |array, cells|
      assert_cells cells.each_slice(3).map { |a, b, c| a + (2 * b) + c }, array.trapezoid(dx: 2)
      assert_cells cells.each_slice(3).map { |a, b, c| a + b - (2 * (b + c)) }, array.trapezoid(Rumo::UInt8[3, 5, 1])
      assert_equal array.trapezoid([1, 4], axis: 0), array.trapezoid(x: [[1, 2, 3], [4, 5, 6]], axis: 0)
    end
    assert_equal [0, 0], [Rumo::DFloat[], Rumo::DFloat[INFINITY]].map(&:trapezoid)
  end

  def test_large_integer_coordinates_keep_their_steps
    times = Rumo::Int64[0, 1, 3] + (2**60)

    assert_close 7, Rumo::DFloat[1, 1, 5].trapezoid(times)
    assert_cells [2, 2, 2], Rumo::DFloat[0, 2, 6].gradient(times)
  end

  def test_polyval
    each_sample(NUMBERS, [2, 3]) do |points, cells|
      assert_cells Model.fit(points.class, cells.map { (2 * _1 * _1) + 3 }), points.class[2, 0, 3].polyval(points)
    end
    assert_equal [5.25, 7, 0], [[1, 0, 5], [7], []].map { Rumo::Int32.cast(_1).polyval(0.5) }
    assert_array Rumo::Int32, [[3, 4], [13, 24]], Rumo::Int32[[1, 2], [3, 4]].polyval([[0], [10]])
  end

  def test_polyfit_recovers_a_polynomial
    coefficients = Rumo::DFloat[[2, 0], [-3, 1], [1, 5]]
    each_layout(Rumo::Int32[-4, 0, 1, 7, 30]) do |x|
      heights = coefficients.polyval(x.expand_dims(1))

      assert_cells cells_of(coefficients), x.polyfit(heights, 2), shape: [3, 2], tolerance: 1e-10
      assert_cells [2i, -3i, 1i], x.polyfit(heights[true, 0] * 1i, 2), tolerance: 1e-10
    end
  end

  def test_polyfit_minimises_the_weighted_residuals
    x = Rumo::SFloat[0, 1, 2]

    assert_array Rumo::SFloat, [1.5, -0.5], x.polyfit(Rumo::SFloat[0, 0, 3], 1)
    assert_cells [2], x.polyfit([0, 0, 3], 0, weights: [1, 1, 2])
  end

  def test_polyfit_refusals
    x = Rumo::DFloat[1, 2]

    assert_refusals ShapeError => [-> { x.polyfit([1], 1) }, -> { x.polyfit(x, 1, weights: [1]) }],
                    ArgumentError => [-> { x.polyfit([1, NAN], 1) }, -> { x.polyfit(x, -1) },
                                      -> { x.polyfit(x, 2000) }],
                    TypeError => [-> { x.polyfit(x, 1.0) }]
  end

  def test_refusals
    matrix = Rumo::DFloat.ones(2, 3)

    assert_refusals ShapeError => [-> { matrix.gradient(edge_order: 2) }, -> { matrix.gradient([1, 2], axis: 1) },
                                   -> { matrix.trapezoid([1, 2]) }, -> { Rumo::DFloat.cast(1).polyval(2) }],
                    ArgumentError => [-> { matrix.gradient(1, 2, 3) }, -> { matrix.gradient(edge_order: 3) }],
                    DimensionError => [-> { matrix.gradient(axis: 2) }, -> { matrix.trapezoid(axis: 2) }]
  end
end
