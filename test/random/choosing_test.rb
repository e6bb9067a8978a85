# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/fit"

class ChoosingTest < RumoTest
  include Fit

  def setup = @rng = Rumo::RandomGenerator.new(2024)

  def test_choice_follows_the_weights
    weights = [0, 5, 0, 1, 2, 0]

    assert_fits_counts(@rng.choice(5, 100_000)) { 0.2 }
    assert_fits_counts(@rng.choice(6, 100_000, weights:)) { |k| weights[k] / 8.0 }
    assert_equal [1, 3, 4], @rng.choice(6, 100_000, p: weights.map { _1 * 3e307 }).unique.to_a
  end

  def test_without_replacement_each_pick_follows_the_weights_that_are_left
    weights = [5, 1, 0, 2]
    pairs = Rumo::Int64.cast(Array.new(4000) { @rng.choice(4, 2, replace: false, weights:).mulsum([4, 1]) })

    assert_fits_counts(pairs) do |pair|
      first, second = pair.divmod(4)
      first == second ? 0 : weights[first] / 8.0 * weights[second] / (8 - weights[first])
    end
  end

  def test_without_replacement_every_member_is_as_likely_at_every_place
    [8, 64].each do |size|
      picks = Rumo::Int64.stack(Array.new(4000) { @rng.choice(size, 4, replace: false) })

      assert_predicate picks.sort(axis: 1).diff.gt(0), :all?
      4.times { |place| assert_fits_counts(picks[true, place]) { 1.0 / size } }
    end
    assert_equal 60_000, @rng.choice(1_000_000, 60_000, replace: false).unique.size
  end

  def test_every_order_is_as_likely
    orders = (0..3).to_a.permutation.to_a

    assert_fits_counts(Rumo::Int32.cast(Array.new(6000) { orders.index(@rng.permutation(4).to_a) })) { 1.0 / 24 }
    assert_equal Rumo::Int64.new(100_000).seq, @rng.permutation(100_000).sort
  end

  def test_slices_stay_whole
    each_sample(TYPES, [3, 4]) do |array|
      assert_empty @rng.choice(array, 5).to_a - array.to_a
      assert_equal [3, 2, 5], @rng.choice(array, 2, 5, axis: 1).shape
      assert_equal array.transpose.to_a.tally, @rng.permutation(array, axis: -1).transpose.to_a.tally
    end
  end

  def test_without_a_shape_choice_gives_one_member
    assert_equal [2, 7.5, :b], [3, [1.5, 2, 7.5], %i[a c b]].map { @rng.choice(_1, weights: [0, 0, 1]) }
    assert_equal [0, 3], @rng.choice(0, 0, 3).shape
  end

  def test_shuffle_is_in_place_and_permutation_is_not
    order = @rng.dup.permutation(50)
    array = Rumo::Int32.new(50).seq

    assert_equal order, @rng.dup.permutation(array.inplace)
    assert_equal order.to_a, @rng.dup.shuffle(array.to_a)
    assert_same array, @rng.shuffle(array)
    assert_equal order, array
  end

  def test_refusals
    weights = [[1, 2], [1, -1, 1], [0, 0, 0], [1, NAN, 1], [1, INFINITY, 1]]

    assert_refusals ArgumentError => [-> { @rng.choice(0) }, -> { @rng.choice([], 2) }, -> { @rng.permutation(-1) },
                                      -> { @rng.choice(3, 4, replace: false) },
                                      -> { @rng.choice(3, 2, replace: false, weights: [0, 1, 0]) },
                                      *weights.map { |bad| -> { @rng.choice(3, weights: bad) } }],
                    DimensionError => [-> { @rng.choice(3, axis: 1) }, -> { @rng.permutation(2.5) }],
                    TypeError => [-> { @rng.choice(nil) }, -> { @rng.shuffle(3) }]
  end
end
