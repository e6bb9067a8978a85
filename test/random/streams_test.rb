# frozen_string_literal: true

require_relative "../test_helper"

# Users rely on the numbers that follow from a seed. If one of these tests fails, the change is at fault.
class StreamsTest < RumoTest
  # The first, the last and the mean of 5,000 numbers, which span three blocks.
  SAMPLES = {
    [:uniform, {}] => [0.364965563165, 0.458149664782, 0.498725128119],
    [:uniform, { low: -1, high: 3, type: Rumo::SFloat }] => [0.459862262011, 0.832598686218, 0.994900524616],
    [:normal, {}] => [-0.248165797475, -0.480751034965, -0.001425669642],
    [:exponential, {}] => [0.259348562386, 1.553546644405, 1.005460816338],
    [:gamma, { shape: 0.5 }] => [0.068678512911, 0.049255389592, 0.494340905079],
    [:gamma, { shape: 1 }] => [0.259348562386, 1.553546644405, 1.005460816338],
    [:gamma, { shape: 3 }] => [2.28159573155, 1.301186891453, 2.97790944988],
    [:beta, { a: 0.5, b: 2 }] => [0.039476568634, 0.178491272562, 0.200445317861],
    [:integers, { high: 1000 }] => [364, 458, 498.227],
    [:integers, { high: 3 << 61 }] => [2_524_659_877_281_357_776, 287_914_752_405_936_110, 3.423754885390226e+18],
    [:poisson, { lam: 4 }] => [6, 6, 3.9806],
    [:poisson, { lam: 400 }] => [395, 366, 399.4692],
    [:binomial, { n: 20, p: 0.2 }] => [3, 4, 3.9932],
    [:binomial, { n: 2000, p: 0.7 }] => [1391, 1404, 1399.7282],
    [:binomial, { n: 10**12, p: 4e-12 }] => [6, 6, 3.9806]
  }.freeze

  def test_each_block_has_its_own_stream
    assert_equal [0.3649655631647246, 0.30234494086040076, 0.5300579139611011, 0.47064909469334004],
                 generator.uniform(2050)[[0, 1, 2048, 2049]].to_a
  end

  def test_distributions
    SAMPLES.each do |(name, parameters), (first, last, mean)|
      context("#{name} #{parameters}") do
        sample = generator.public_send(name, 5000, **parameters)

        assert_in_delta first, sample[0], 1e-12
        assert_in_delta last, sample[-1], 1e-12
        assert_in_epsilon mean, Rumo::DFloat.cast(sample).mean, 1e-7
      end
    end
  end

  def test_permutations_and_choices
    rng = generator

    assert_equal [7, 6, 3, 2, 5, 4, 0, 1], rng.permutation(8).to_a
    assert_equal [2262, 2167], rng.permutation(5000)[-2..].to_a
    assert_equal [6, 1, 0, 6], rng.choice(10, 4).to_a
    assert_equal [4, 8, 1, 0], rng.choice(10, 4, replace: false).to_a
    assert_equal [633, 773, 483, 662], rng.choice(1000, 4, replace: false).to_a
    assert_equal [2, 1, 1, 0], rng.choice(5, 4, weights: [1, 2, 3, 4, 5]).to_a
    assert_equal [4, 2, 1, 3], rng.choice(5, 4, replace: false, weights: [1, 2, 3, 4, 5]).to_a
  end

  # The symmetric root of this covariance is [[2, 1], [1, 2]].
  def test_multivariate_normal
    expected = generator.normal(3, 2).dot([[2, 1], [1, 2]]) + [10, 20]

    assert_array Rumo::DFloat, expected.to_a, generator.multivariate_normal(3, mean: [10, 20], cov: [[5, 4], [4, 5]])
  end

  def test_seeds_and_children
    generators = [0, 2**64, [1, 2]].map { generator(_1) } + generator.spawn(2)

    assert_equal([268_875_805, 983_705_255, 905_161_532, 607_279_384, 74_495_045],
                 generators.map { _1.integers(high: 10**9) })
  end

  private

  def generator(seed = 42) = Rumo::RandomGenerator.new(seed)
end
