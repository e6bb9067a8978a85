# frozen_string_literal: true

require_relative "../test_helper"

# Weighted means, correlations, and both where values are missing.
class CorrelationTest < RumoTest
  GAPPED = [[1, NAN, 3, 8, 2, 5], [4, 1, NAN, 7, 7, 0], [2, 9, 4, 4, 1, 6]].freeze

  def test_average
    each_sample(NUMBERS, [2, 3]) do |array, cells|
      rows = cells.each_slice(3).map { |a, _, c| ((3 * a) + c) / 4.0 }

      assert_cells rows, array.average(axis: 1, weights: [3, 0, 1], keepdims: true), shape: [2, 1]
      assert_close rows.first, array.average(weights: [[3, 0, 1], [0, 0, 0]]), 1e-6
      assert_close rows.last, array.average(axis: [1, 0], weights: [[0, 3], [0, 0], [0, 1]]), 1e-6
      assert_equal array.mean(axis: 0), array.average(axis: 0)
    end
  end

  def test_a_perfect_correlation_is_exactly_one
    assert_equal [[1, 1], [1, 1]], Rumo::DFloat[1, 2, 3].corrcoef([2, 4, 6]).to_a
  end

  def test_average_skips_nan_and_its_weight
    array = Rumo::DFloat[[1, NAN, 4], [NAN] * 3]

    assert_cells [NAN, NAN], array.average(axis: 1, weights: [1, 5, 2])
    assert_cells [3, NAN], array.average(axis: 1, weights: [1, 5, 2], nan: true)
  end

  def test_corrcoef_is_the_covariance_of_standardised_rows
    each_sample(NUMBERS, [3, 6]) do |array|
      spreads = Rumo::NMath.sqrt(Rumo::DFloat.cast(array.var(axis: 1)))

      assert_cells cells_of(array.cov / spreads.outer(spreads)), array.corrcoef, shape: [3, 3], tolerance: 1e-5
      assert_cells cells_of(array.corrcoef), array[0..1, true].corrcoef(array[2, true])
      assert_close 1, array[0, true].corrcoef, 1e-6
    end
  end

  def test_corrcoef_of_many_rows_is_symmetric_and_bounded
    rows = Rumo::RandomGenerator.new(1).normal(700, 30)
    coefficients = rows.corrcoef
    spreads = rows.stddev(axis: 1)

    assert coefficients.allclose?(rows.cov / spreads.outer(spreads), rtol: 0, atol: 1e-13)
    assert_operator coefficients.abs.max, :<=, 1
  end

  def test_corrcoef_is_nan_only_for_constant_rows_and_gaps
    assert_cells [1, NAN, NAN, NAN], Rumo::DFloat[[1, 2, 4], [5, 5, 5]].corrcoef
    assert_cells [1, NAN, NAN, NAN], Rumo::DFloat[[1, 2, 4], [5, NAN, 6]].corrcoef
    assert_cells [1, -1, -1, 1], Rumo::DFloat[[1e-200, 2e-200], [4e200, 1e200]].corrcoef
  end

  def test_each_pair_is_taken_where_both_have_values
    array = Rumo::DFloat.cast(GAPPED)
    fweights = Rumo::Int32[1, 2, 3, 1, 2, 1]
    aweights = Rumo::DFloat[0.5, 1, 2, 3, 1, 0.25]

    assert_cells of_pairs(array) { |pair, _| pair.cov }, array.cov(nan: true)
    assert_cells of_pairs(array) { |pair, _| pair.corrcoef }, array.corrcoef(nan: true)
    assert_cells of_pairs(array) { |pair, kept| pair.cov(fweights: fweights[kept], aweights: aweights[kept]) },
                 array.cov(fweights:, aweights:, nan: true)
    assert_close array[0, true].var(nan: true), array[0, true].cov(nan: true)
  end

  def test_a_pair_with_too_few_values_is_nan
    array = Rumo::DFloat[[1, 3, NAN], [NAN, 2, 8], [NAN] * 3]

    assert_cells [2, NAN, NAN, NAN, 18, NAN, NAN, NAN, NAN], array.cov(nan: true)
    assert_cells [1, NAN, NAN, NAN, 1, NAN, NAN, NAN, NAN], array.corrcoef(nan: true)
    assert_cells [1, NAN, NAN, 1], Rumo::DFloat[[0.1, 0.1, 0.1, 7], [1, 5, 2, NAN]].corrcoef(nan: true)
  end

  def test_refusals
    matrix = Rumo::DFloat.ones(2, 3)

    assert_refusals ShapeError => [-> { matrix.average(weights: [1, 2, 3]) }, -> { matrix.expand_dims(0).corrcoef },
                                   -> { matrix.average(axis: 0, weights: [1, 2, 3]) }],
                    ZeroDivisionError => [-> { matrix.average(axis: 0, weights: [1, -1]) }]
  end

  private

  def of_pairs(array)
    [0, 1, 2].repeated_permutation(2).map do |rows|
      kept = array[rows, true].sum(axis: 0).isfinite
      yield(array[rows, kept], kept)[0, 1]
    end
  end
end
