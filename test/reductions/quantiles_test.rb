# frozen_string_literal: true

require_relative "../test_helper"

class QuantilesTest < RumoTest
  SHAPE = [3, 4, 5].freeze
  FRACTIONS = [0.9, 0, 0.25, 1].freeze

  # Of 1, 2, 4 and 8, at 0.1, 0.5 and 0.625.
  BY_METHOD = { linear: [1.3, 3, 3.75], lower: [1, 2, 2], higher: [2, 4, 4], nearest: [1, 4, 4], midpoint: [1.5, 3, 3],
                hazen: [1, 3, 4], weibull: [1, 3, 4.5], median_unbiased: [1, 3, 25.0 / 6],
                inverted_cdf: [1, 2, 4], averaged_inverted_cdf: [1, 3, 4], closest_observation: [1, 2, 2],
                normal_unbiased: [1, 3, 4.125], interpolated_inverted_cdf: [1, 2, 3] }.freeze

  def test_lists_along_any_axes
    each_sample(REALS, SHAPE) do |array, cells|
      [[1], [2, 0], [0, 1, 2]].each do |axes|
        expected = FRACTIONS.flat_map { |fraction| Model.lanes(cells, SHAPE, axes.sort).map { linear(_1, fraction) } }
        kept = SHAPE.each_index.map { axes.include?(_1) ? 1 : SHAPE[_1] }

        assert_cells expected, array.quantile(FRACTIONS, axis: axes), shape: [4, *kept - [1]]
        assert_cells expected, array.percentile([[90, 0], [25, 100]], axis: axes, keepdims: true), shape: [2, 2, *kept]
      end
    end
  end

  def test_each_method
    BY_METHOD.each do |method, expected|
      context(method) do
        assert_cells expected, Rumo::Int32[8, 1, 4, 2].quantile([0.1, 0.5, 0.625], method:)
        assert_cells expected, Rumo::DFloat[8, NAN, 1, 4, 2].quantile([0.1, 0.5, 0.625], method:)
        assert_close expected.last, Rumo::Int32[8, 1, 4, 2].percentile(62.5, method:)
      end
    end
  end

  def test_long_lanes
    array = Rumo::RandomGenerator.new(1).normal(2, 150_001)

    [[0.5], [0.05, 0.5, 0.95], (0..50).map { _1 / 50.0 }].each do |fractions|
      ranks = fractions.map { (_1 * 150_000).round }

      assert_equal array.sort(axis: 1)[true, ranks].transpose, array.quantile(fractions, axis: 1, method: :nearest)
    end
  end

  def test_types
    array = Rumo::Int64[[1, 2], [3, (2**62) + 1]]

    assert_array Rumo::Int64, [1, 2], array.quantile(0.5, axis: 0, method: :lower)
    assert_array Rumo::Int64, [3, (2**62) + 1], array.percentile(100, axis: 0)
    assert_array Rumo::DFloat, [3, 2.0**62], array.quantile(1, axis: 0)
    assert_array Rumo::HFloat, [1.5], Rumo::HFloat[1, 2].quantile([0.5])
    assert_equal [0, 2], array.quantile([], axis: 0).shape
  end

  def test_nan_propagates_on_request
    matrix = Rumo::DFloat[[1, NAN], [1, 3]]

    assert_array Rumo::DFloat, [[NAN, 1], [NAN, 2]], matrix.quantile([0, 0.5], axis: 1, nan: true)
  end

  def test_refusals
    array = Rumo::DFloat[1, 2]

    assert_refusals ArgumentError => [-> { array.quantile(1.5) }, -> { array.quantile([0.5, NAN]) },
                                      -> { array.percentile([-1]) }, -> { array.quantile(0.5, method: :best) }],
                    ShapeError => [-> { Rumo::DFloat.zeros(2, 0).quantile(0.5, axis: 1) }],
                    TypeError => [-> { array.quantile(nil) }]
  end

  private

  def linear(lane, fraction)
    rank = fraction * (lane.size - 1)
    lower, upper = lane.sort.values_at(rank.floor, rank.ceil)
    lower + ((upper - lower) * (rank % 1))
  end
end
