# frozen_string_literal: true

require_relative "random_generator/multivariate_normal"
require_relative "random_generator/population"

module Rumo
  # A source of random numbers with a state of its own. The extension defines the distributions, and counts the
  # draws and the children.
  class RandomGenerator
    # The first element of a dump. It stands for the layout, and for the streams that follow from a key.
    MARSHAL_VERSION = 1
    STATE_BITS = [128, 64, 64].freeze
    FLOATS = [HFloat, BFloat, SFloat, DFloat].freeze
    private_constant :MARSHAL_VERSION, :STATE_BITS, :FLOATS

    def initialize(seed = nil)
      restore(key_from_seed(words_of(seed.nil? ? ::Random.new_seed : seed)), 0, 0)
    end

    def spawn(count)
      raise TypeError, "the count must be an Integer, not #{count.class}" unless count.is_a?(Integer)

      Array.new(count) { self.class.allocate.tap { |child| child.__send__(:restore, next_child_key, 0, 0) } }
    end

    def rand(limit = nil) = limit.is_a?(Integer) ? integers(high: limit) : uniform(high: limit || 1)

    def multivariate_normal(*shape, mean:, cov:, type: DFloat)
      raise ArgumentError, "this distribution cannot give #{type}" unless FLOATS.include?(type)

      distribution = MultivariateNormal.new(mean, cov)
      type.cast(distribution.from_standard(normal(*DFloat.new(*shape).shape, distribution.size)))
    end

    def choice(population, *shape, replace: true, p: nil, weights: p, axis: 0)
      population = Population.new(population, axis)
      blank = Int64.new(*shape)
      weights &&= population.relative_weights(weights)
      return population.at(Int64.zeros(*blank.shape)) if blank.empty?
      raise ArgumentError, "there is nothing to choose from" if population.size.zero?

      positions = replace ? repeatable(blank.size, population, weights) : unrepeated(blank.size, population, weights)
      population.at(blank.ndim.zero? ? positions[0] : positions.reshape!(*blank.shape))
    end

    def permutation(population, axis: 0) = Population.new(population, axis).all.shuffle(axis:, random: self)

    def shuffle(array, axis: 0)
      return array.shuffle!(axis:, random: self) if array.is_a?(NArray)
      raise TypeError, "can only shuffle an NArray or an Array, not #{array.class}" unless array.is_a?(Array)

      array.replace(permutation(array.size, axis:).to_a.map { |position| array[position] })
    end

    private

    def restore(key, draws, children)
      @key = key
      @draws = draws
      @children = children
    end

    # Each integer is preceded by its length, so that no two seeds have the same words.
    def words_of(seed)
      (seed.is_a?(Array) ? seed : [seed]).flat_map do |number|
        raise TypeError, "a seed must be made of Integers, not #{number.class}" unless number.is_a?(Integer)
        raise ArgumentError, "a seed must not be negative, and #{number} is" if number.negative?

        words = number.digits(2**64)
        [words.size, *words]
      end
    end

    def marshal_dump = [MARSHAL_VERSION, @key, @draws, @children]

    def marshal_load(dump)
      state = dump.drop(1) if dump in [MARSHAL_VERSION, Integer, Integer, Integer]
      return restore(*state) if state&.zip(STATE_BITS)&.all? { |number, bits| (number >> bits).zero? }

      raise ArgumentError, "this dump of a RandomGenerator is damaged, or from a later release"
    end

    def repeatable(count, population, weights)
      return integers(count, high: population.size) unless weights

      bounds = weights.cumsum
      bounds.searchsorted(uniform(count, high: bounds[-1]), side: :right)
    end

    # Each candidate arrives after a random time whose rate is its weight, and the first to arrive are chosen.
    def unrepeated(count, population, weights)
      return distinct_positions(count, population.size) unless weights

      possible = weights.gt(0).count_true
      raise ArgumentError, "cannot choose #{count} of the #{possible} that have a weight" if count > possible

      (NMath.log(exponential(population.size)) - NMath.log(weights)).top_k(count, largest: false).last
    end
  end
end
