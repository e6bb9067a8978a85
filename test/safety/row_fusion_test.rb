# frozen_string_literal: true

require_relative "support/safety_test_case"

# Statistics of rows stay pending, and run a band of rows at a time with what follows.
class RowFusionTest < SafetyTestCase
  FORMULAS = {
    softmax: ->(a, o) { Rumo::NMath.exp(a - a.max(**o)).then { _1 / _1.sum(**o) } },
    built_in: ->(a, o) { a.softmax(axis: o[:axis]) },
    layer_norm: ->(a, o) { (a - a.mean(**o)).then { _1 / Rumo::NMath.sqrt((_1 * _1).mean(**o) + 1e-5) } },
    unit_peak: ->(a, o) { (a / Rumo::NMath.sqrt((a * a).sum(**o))).max(axis: o[:axis]) },
    z_score: ->(a, o) { (a - a.mean(nan: true, **o)) / a.stddev(**o) * Rumo::NMath.exp(a[0, false]) },
    by_columns: ->(a, o) { (a / a.rms(**o)).sum(axis: 0) },
    best: ->(a, o) { ((a - a.min(**o)) * a.reverse).argmax(axis: -1) }
  }.freeze

  SHAPES = { [4500, 33] => 1, [301, 511] => 1, [19, 8192] => 1, [9000, 17] => 1, [16, 9000] => 1,
             [3, 101, 600] => 2, [130, 30, 40] => [1, 2] }.freeze

  def run = with_settings(fusion: true, fusion_threshold: 1000) { super }

  def test_results_have_the_bits_of_one_operation_at_a_time
    SHAPES.to_a.product([Rumo::DFloat, Rumo::SFloat, Rumo::HFloat]) do |(shape, axis), type|
      array = type.cast(Rumo::NMath.sin(Rumo::DFloat.new(*shape).seq))
      [array, array.reverse(0)].product(FORMULAS.to_a) do |input, (name, formula)|
        eager, fused = [false, true].map do |fusion|
          with_settings(fusion:, threads: 3) { formula.call(input, { axis:, keepdims: true }).to_binary }
        end

        assert eager == fused, "#{name} of #{type}#{shape}"
      end
    end
  end

  def test_a_softmax_makes_no_array_but_its_result
    require_linux
    isolated do
      scores = Rumo::DFloat.ones(4000, 1000)
      growth = peak_growth { FORMULAS[:softmax].call(scores, { axis: 1, keepdims: true }).compute }

      assert_operator growth, :<, 45 * MEGABYTE, "the result takes 31 MB"
    end
  end

  def test_a_pending_statistic_is_of_the_values_before_a_write
    array = Rumo::DFloat.ones(200, 1000)
    sums = Array.new(3) { |row| array.sum(axis: 1, keepdims: true).tap { array[row, true] = 0 } }

    assert_equal [200_000, 199_000, 198_000], sums.map(&:sum)
  end

  def test_only_the_latest_statistics_stay_pending
    sums = Array.new(9) { Rumo::DFloat.ones(200, 1000).sum(axis: 1, keepdims: true) }
    pending = sums.map { |sum| sum.explain.include?("pending") }

    assert_equal [false] * 5, pending.first(5)
    assert_equal [200_000], sums.map(&:sum).uniq
  end

  def test_standardising_in_place_needs_no_second_array
    require_linux
    isolated do
      array = Rumo::DFloat.new(4000, 1000).seq
      least, greatest = %i[min max].map { |extreme| array.public_send(extreme, axis: 1, keepdims: true) }
      growth = peak_growth { (array.inplace - least) / (greatest - least) }

      assert_equal [0, 1], array.minmax
      assert_operator growth, :<, 16 * MEGABYTE
    end
  end
end
