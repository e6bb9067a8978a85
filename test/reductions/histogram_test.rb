# frozen_string_literal: true

require_relative "../test_helper"

# The bin that each value falls in, however that is found.
class HistogramTest < RumoTest
  EDGES = [
    Rumo::DFloat.linspace(0.1, 0.7, 301), Rumo::DFloat.linspace(-1e300, 1e300, 8), Rumo::DFloat.linspace(0, 1e-320, 5),
    Rumo::DFloat.linspace(1e15, 1e15 + 3, 50), Rumo::DFloat[0, 1.4, 1.6, 3.4, 4], Rumo::DFloat[0, 0.1, 0.1, 3, 4],
    Rumo::DFloat[-1.5e308, 0, 1.5e308], Rumo::DFloat[-INFINITY, 0, INFINITY]
  ].map(&:to_a).freeze

  def test_values_on_and_beside_edges_fall_on_the_right_side
    EDGES.each do |edges|
      values = edges.flat_map { |edge| [edge.prev_float, edge, edge.next_float] } + [NAN, INFINITY, -INFINITY]
      expected = edges.each_cons(2).map { |low, high| values.count { |value| value >= low && value < high } }
      expected[-1] += values.count(edges.last)

      assert_equal expected, Rumo::DFloat.cast(values).histogram(edges).first.to_a
    end
  end

  def test_weights_are_added_in_order_on_any_number_of_threads
    keys = Rumo::Int64.new(200_003).seq.square % 7
    weights = Rumo::NMath.tan(Rumo::DFloat.new(keys.size).seq)
    [1, 3].product([Array(0..7), [*0..6, 100], Array(0..5000)]).each do |threads, edges|
      with_settings(threads:) do
        assert_equal keys.bincount(weights, minlength: edges.size - 1), keys.histogram(edges, weights:).first
        assert_equal keys.bincount(minlength: edges.size - 1).to_a, keys.histogram(edges).first.to_a
      end
    end
  end

  def test_histogram2d_is_a_histogram_of_each_strip
    x, y, weights = Rumo::RandomGenerator.new(1).normal(3, 500).split(3).map(&:squeeze)
    x[0] = NAN
    totals, x_edges, y_edges = x.histogram2d(y, bins: [[-1, 0, 2], 4], weights:)

    assert_equal [[-1, 0, 2], y.histogram(4).last.to_a], [x_edges.to_a, y_edges.to_a]
    [x.ge(-1) & x.lt(0), x.ge(0) & x.le(2)].each_with_index do |strip, row|
      assert_cells y[strip].histogram(y_edges, weights: weights[strip]).first.to_a, totals[row, true]
    end
  end

  def test_histogram2d_with_ranges_densities_and_no_points
    x = Rumo::Int32[0, 4, 4, 9]

    assert_array Rumo::Int64, [[1, 0], [0, 2]], x.histogram2d(x, 2, range: [0..4, [0, 8]]).first
    assert_cells [1, 0, 0, 2].map { _1 / 24.0 }, x.histogram2d(x, 2, range: [0..4, 0..8], density: true).first
    assert_array Rumo::Int64, [[0, 0]], Rumo::Int32[].histogram2d(Rumo::Int32[], [1, 2]).first
    assert_refusals ShapeError => [-> { x.histogram2d([1]) }, -> { x.histogram2d(x, weights: [1]) }],
                    ArgumentError => [-> { x.histogram2d(x, range: 0..4) }, -> { x.histogram2d(x, 0) }]
  end

  def test_digitize
    each_sample(REALS, [3, 4]) do |array, cells|
      edges = cells.sort.values_at(2, 6, 6, 9)

      assert_cells cells.map { |cell| edges.count { _1 <= cell } }, array.digitize(edges), shape: [3, 4]
      assert_cells cells.map { |cell| edges.count { _1 < cell } }, array.digitize(edges, right: true)
      assert_cells cells.map { |cell| edges.count { _1 > cell } }, array.digitize(edges.reverse)
    end
    assert_cells [1, 2], Rumo::SFloat[0.7, NAN].digitize([0.7, 1])
    assert_raises(ArgumentError) { Rumo::Int32[1].digitize([1, 3, 2]) }
  end
end
