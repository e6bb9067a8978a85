# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/fit"

class DistributionsTest < RumoTest
  include Fit

  COUNT = 200_000

  def setup = @rng = Rumo::RandomGenerator.new(2024)

  def test_uniform
    assert_fits_curve(@rng.uniform(COUNT, low: -2, high: 6)) { |x| (x + 2) / 8 }
    assert_fits_curve(@rng.uniform(COUNT, low: -Float::MAX, high: Float::MAX)) { |x| (x / Float::MAX / 2) + 0.5 }
  end

  def test_normal
    assert_fits_curve(@rng.normal(COUNT, mean: 3, std: 2)) { |x| normal_share((x - 3) / 2) }
  end

  def test_exponential
    assert_fits_curve(@rng.exponential(COUNT, scale: 4)) { |x| 1 - Math.exp(-x / 4) }
  end

  def test_gamma
    assert_fits_curve(@rng.gamma(COUNT, shape: 0.5, scale: 3)) { |x| Math.erf(Math.sqrt(x / 3)) }
    assert_fits_curve(@rng.gamma(COUNT, shape: 1)) { |x| 1 - Math.exp(-x) }
    assert_fits_curve(@rng.gamma(COUNT, shape: 3)) { |x| 1 - (Math.exp(-x) * (1 + x + (x * x / 2))) }
    assert_fits_curve(@rng.gamma(COUNT, shape: 1e14)) { |x| normal_share((x - 1e14) / 1e7) }
  end

  def test_beta
    assert_fits_curve(@rng.beta(COUNT, a: 0.5, b: 0.5)) { |x| Math.asin(Math.sqrt(x)) * 2 / Math::PI }
    assert_fits_curve(@rng.beta(COUNT, a: 0.05, b: 1)) { |x| x**0.05 }
    assert_fits_curve(@rng.beta(COUNT, a: 2, b: 3)) { |x| (6 * (x**2)) - (8 * (x**3)) + (3 * (x**4)) }
    assert_fits_counts(Rumo::Int32.cast(@rng.beta(COUNT, a: 1e-200, b: 3e-200))) { |k| [0.75, 0.25][k] }
  end

  def test_integers
    assert_fits_counts(@rng.integers(COUNT, low: 3, high: 10)) { |k| k < 3 ? 0 : 1.0 / 7 }
    assert_fits_curve(@rng.integers(COUNT, high: 3 << 62, type: Rumo::UInt64)) { |x| x.fdiv(3 << 62) }
  end

  def test_poisson
    [0.3, 11, 12, 200].each do |lam|
      assert_fits_counts(@rng.poisson(COUNT, lam:)) { |k| poisson_chance(lam, k) }
    end
    assert_fits_curve(@rng.poisson(COUNT, lam: 1e14)) { |x| normal_share((x - 1e14) / 1e7) }
  end

  def test_binomial
    [[1, 0.3], [12, 0.9], [40, 0.3], [1000, 0.6]].each do |n, p|
      assert_fits_counts(@rng.binomial(COUNT, n:, p:)) do |k|
        Math.exp(log_factorial(n) - log_factorial(k) - log_factorial(n - k) + Math.log((p**k) * ((1 - p)**(n - k))))
      end
    end
    assert_fits_counts(@rng.binomial(COUNT, n: 10**15, p: 3e-15)) { |k| poisson_chance(3, k) }
    assert_fits_curve(@rng.binomial(COUNT, n: 4e14, p: 0.5)) { |x| normal_share((x - 2e14) / 1e7) }
  end

  def test_every_projection_of_a_multivariate_normal_is_normal
    cov = Rumo::DFloat[[4, -1, 0.5], [-1, 1, 0], [0.5, 0, 2]]
    points = @rng.multivariate_normal(COUNT, mean: [1, 2, 3], cov:)

    [[1, 0, 0], [1, 2, 0], [-1, 1, 3]].map { Rumo::DFloat.cast(_1) }.each do |direction|
      spread = Math.sqrt(direction.dot(cov).dot(direction))

      assert_fits_curve(points.dot(direction)) { |x| normal_share((x - direction.dot([1, 2, 3])) / spread) }
    end
  end

  def test_a_covariance_may_be_singular_and_of_mixed_scales
    cov = [[1, 2, 0, 0], [2, 4, 0, 0], [0, 0, 1e-40, 0], [0, 0, 0, 0]]
    points = @rng.multivariate_normal(10, 500, mean: [0, 0, 0, 7], cov:).transpose

    assert_equal [4, 500, 10], points.shape
    assert points[1, false].allclose?(points[0, false] * 2, rtol: 0, atol: 1e-12)
    assert_in_epsilon 1e-20, points[2, false].stddev, 0.05
    assert_equal [7, 7], points[3, false].minmax
  end

  def test_what_is_no_covariance_is_refused
    draw = ->(cov) { -> { @rng.multivariate_normal(mean: [0, 0], cov:) } }
    matrices = [[[1, 2], [2, 1]], [[1, 0.5], [0, 1]], [[-1, 0], [0, 1]], [[NAN, 0], [0, 1]]]

    assert_refusals ArgumentError => matrices.map(&draw),
                    ShapeError => [[1, 1], [[1]]].map(&draw)
  end

  def test_the_shape_is_given_or_that_of_the_parameters
    shapes = [@rng.normal(2, 3), @rng.normal([2, 3]), @rng.normal(mean: [[1], [2]], std: [1, 2, 3]), @rng.normal(0, 3)]

    assert_equal [[2, 3], [2, 3], [2, 3], [0, 3]], shapes.map(&:shape)
    assert_equal [Float, Integer], [@rng.normal.class, @rng.poisson.class]
  end

  def test_each_element_has_its_own_parameters
    each_layout(Rumo::Int32[[1, 20, 300], [4, 50, 600]]) do |values|
      assert_equal values, @rng.normal(mean: values, std: 0)
      assert_equal values, @rng.binomial(n: values, p: 1)
      assert_equal values.tile(1000, 1, 1), @rng.integers(1000, 2, 3, low: values, high: values + 1)
    end
    assert_equal @rng.dup.gamma(5000, shape: 0.7), @rng.gamma(shape: [0.7] * 5000)
  end

  def test_a_narrow_float_is_the_rounded_double
    each_type([Rumo::HFloat, Rumo::BFloat, Rumo::SFloat]) do |type|
      assert_array type, type.cast(@rng.dup.normal(5000)).to_a, @rng.normal(5000, type:)
    end
  end

  def test_uniform_never_rounds_to_high
    each_type([Rumo::HFloat, Rumo::BFloat, *FLOATS]) do |type|
      drawn = @rng.uniform(1000, low: 1, high: 1 + (2 * type::EPSILON), type:)

      assert_array type, [1, 1 + type::EPSILON], drawn.unique
    end
  end

  def test_integers_reach_both_ends_of_every_type
    each_type(INTEGERS) do |type|
      least = type::MIN

      assert_array type, [least, least + 1], @rng.integers(99, low: least, high: least + 2, type:).unique
      assert_array type, [type::MAX], @rng.integers(low: [type::MAX], high: type::MAX + 1, type:)
      assert_in_delta 0.5, @rng.integers(9999, low: type::MIN, high: type::MAX, endpoint: true, type:)
                               .gt((type::MIN + type::MAX) / 2).mean, 0.03
    end
  end

  def test_degenerate_parameters_give_constants
    drawn = [@rng.exponential(scale: 0), @rng.gamma(shape: 0), @rng.poisson(lam: 0), @rng.binomial(n: 0, p: 0.5),
             @rng.binomial(n: 10**12, p: 0), @rng.uniform(low: 0, high: 0)]

    assert_equal [0] * 6, drawn
  end

  def test_each_bad_parameter_is_refused_by_name
    { uniform: { low: -1.5, high: 1 }, normal: { mean: 0, std: 1 }, exponential: { scale: 1 }, beta: { a: 1, b: 1 },
      gamma: { shape: 1, scale: 1 }, integers: { low: 0, high: 1 }, poisson: { lam: 1 },
      binomial: { n: 1, p: 1 } }.each do |name, good|
      good.keys.product([NAN, INFINITY, -INFINITY, [1, NAN], *(-2 unless name == :normal)]) do |key, bad|
        next if key == :low && bad == -2

        assert_match(/#{key}: /, assert_raises(ArgumentError) { @rng.public_send(name, **good, key => bad) }.message)
      end
    end
  end

  def test_refusals
    calls = [[:normal, { std: -1 }], [:normal, { mean: 1i }], [:normal, { type: Rumo::Int32 }], [:gamma, {}],
             [:poisson, { lam: 1e300 }], [:poisson, { lam: 200, type: Rumo::UInt8 }], [:beta, { a: 0, b: 1 }],
             [:binomial, { n: 2**70, p: 0.5 }], [:binomial, { n: 1.5, p: 0.5 }], [:binomial, { n: 1, p: 1.1 }],
             [:integers, { high: 257, type: Rumo::UInt8 }], [:integers, { high: 0 }], [:integers, { high: 2.5 }],
             [:uniform, { high: 1e6, type: Rumo::HFloat }]]

    assert_refusals ArgumentError => calls.map { |name, keywords| -> { @rng.public_send(name, 2, **keywords) } },
                    ShapeError => [-> { @rng.normal(2, mean: [1, 2, 3]) }, -> { @rng.normal(2, mean: [[1], [2]]) }],
                    TypeError => [-> { @rng.normal(2, type: :float) }]
  end

  private

  def log_factorial(k) = Math.lgamma(k + 1).first

  def poisson_chance(lam, k) = Math.exp((k * Math.log(lam)) - lam - log_factorial(k))
end
