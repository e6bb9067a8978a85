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
end
