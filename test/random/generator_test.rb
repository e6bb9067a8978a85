# frozen_string_literal: true

require_relative "../test_helper"

# The state of a generator: seeds, copies, children and threads.
class RandomGeneratorTest < RumoTest
  def test_a_seed_decides_the_numbers
    seeds = [0, 1, 2**32, 2**64, (2**64) + 1, 10**100, [0, 1], [1, 0], [0, 0], []]

    assert_equal(seeds.map { generator(_1).uniform }, seeds.map { generator(_1).uniform })
    assert_equal seeds.size, seeds.map { generator(_1).uniform }.uniq.size
  end

  def test_parameters_in_the_place_of_the_shape_are_refused
    assert_match(/mean: and std:/, assert_raises(TypeError) { generator(1).normal(5.0, 2.0, 3) }.message)
  end

  def test_forked_workers_differ_without_a_seed
    skip "needs fork" unless Process.respond_to?(:fork)
    drawn = Array.new(3) do
      IO.popen("-") { |child| child ? child.read : $stdout.syswrite(generator(nil).uniform).then { exit! } }
    end

    assert_equal 3, drawn.uniq.size
  end

  def test_the_numbers_are_the_same_for_any_number_of_threads
    draws = [1, 2, 5].map do |threads|
      rng = generator
      with_settings(threads:) do
        [rng.normal(300_001), rng.poisson(lam: rng.uniform(100_000, high: 30)), rng.permutation(200_000),
         rng.choice(10**9, 70_000, replace: false), rng.choice(50_000, 50_000, weights: rng.uniform(50_000))]
      end
    end

    draws.drop(1).each { |other| assert_equal draws.first, other }
  end

  def test_no_number_comes_again_in_another_block_call_or_child
    rng = generator
    drawn = [rng, rng, *rng.spawn(2), *rng.spawn(1).first.spawn(2)].map { _1.integers(20_000, high: 2**63) }

    assert_equal 120_000, Rumo::Int64.concatenate(drawn).unique.size
  end

  def test_a_copy_goes_on_as_the_original_would
    [:dup.to_proc, :clone.to_proc, ->(rng) { Marshal.load(Marshal.dump(rng)) }].each do |copier|
      rng = generator.tap(&:normal).tap { _1.spawn(2) }
      copy = copier.call(rng)

      assert_equal [rng.normal(5), rng.spawn(1).first.uniform], [copy.normal(5), copy.spawn(1).first.uniform]
    end
  end

  def test_children_refusals_and_the_shared_generator_leave_it_alone
    rng = generator
    rng.spawn(3)
    Rumo::DFloat.new(3).rand
    assert_raises(ArgumentError) { rng.normal(std: [1, -1]) }

    assert_equal generator.uniform(3), rng.uniform(3)
  end

  def test_it_leaves_the_shared_generator_alone
    expected = Rumo::NArray.srand(5).then { Rumo::DFloat.new(3).rand }
    Rumo::NArray.srand(5)
    Rumo::DFloat.new(9).rand(random: generator).rand_norm(random: generator).shuffle(random: generator)

    assert_equal expected, Rumo::DFloat.new(3).rand
  end

  def test_a_frozen_generator_refuses_to_draw
    rng = generator.freeze

    assert_refusals FrozenError => [-> { rng.normal }, -> { rng.spawn(1) }, -> { rng.permutation(3) },
                                    -> { rng.choice(5, 2, replace: false) },
                                    -> { Rumo::DFloat.new(2).rand(random: rng) }]
    assert_equal generator.normal, rng.dup.normal
  end

  def test_threads_that_share_one_get_each_number_once
    rng = generator
    draw = -> { rng.uniform(3000)[-1].tap { Thread.pass } }
    shared = Array.new(4) { Thread.new { Array.new(200) { draw.call } } }.flat_map(&:value)
    rng = generator

    assert_equal Array.new(800) { draw.call }.sort, shared.sort
  end

  def test_arrays_take_it_as_random
    each_layout(Rumo::SFloat.zeros(3, 4)) do |array|
      assert_equal generator.uniform(3, 4, low: 2, high: 5, type: Rumo::SFloat), array.rand(2, 5, random: generator)
      assert_equal generator.normal(3, 4, mean: 2, std: 5, type: Rumo::SFloat), array.rand_norm(2, 5, random: generator)
      assert_equal generator.permutation(array, axis: 1), array.shuffle!(axis: 1, random: generator)
    end
    assert_equal generator.integers(9, low: -3, high: 4), Rumo::Int8.new(9).rand(-3, 4, random: generator)
    assert_equal generator.uniform(9).to_a, Rumo::RObject.new(9).rand(random: generator).to_a
  end

  def test_the_parts_of_complex_numbers_are_drawn_apart
    each_type(COMPLEXES) do |type|
      uniform = type.new(10_000).rand(1 + 10i, 2 + 20i, random: generator)
      normal = type.new(10_000).rand_norm(3i, 2, random: generator)

      assert_equal [1, 2, 10, 20], [*uniform.real.minmax, *uniform.imag.minmax].map(&:round)
      assert_in_delta 3i, normal.mean, 0.1
      assert_cells [4, 0, 0, 4], normal.real.cov(normal.imag).round
    end
  end

  def test_refusals
    dumps = [[2, 1, 0, 0], [1, -1, 0, 0], [1, 2**128, 0, 0], [1, 1, 2**64, 0], [1, 1, 0], [1, 1.5, 0, 0], nil]

    assert_refusals TypeError => [-> { generator(1.5) }, -> { generator("1") }, -> { generator([1, nil]) },
                                  -> { generator.spawn(nil) }, -> { Rumo::RandomGenerator.allocate.normal },
                                  -> { Rumo::DFloat.new(2).rand(random: Random.new) }],
                    ArgumentError => [-> { generator(-1) }, -> { generator.spawn(-1) },
                                      *dumps.map { |dump| -> { generator.send(:marshal_load, dump) } }]
  end

  private

  def generator(seed = 1) = Rumo::RandomGenerator.new(seed)
end
