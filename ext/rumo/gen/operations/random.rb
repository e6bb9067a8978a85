# frozen_string_literal: true

topic "Random generators", <<~TEXT
  A `RandomGenerator` is a source of random numbers with a state of its own, like NumPy's `Generator`. `rand`,
  `rand_norm` and `shuffle` take one as `random:`.

  | Subject | What holds |
  |---|---|
  | A seed | The same calls give the same numbers, for any `Rumo.threads` and in later releases. They are not NumPy's |
  | Processors | The same too, but for the last digit of a rare value that passes through the C library's logarithm |
  | Calls | Each takes fresh streams, so two calls for 5 numbers do not give those of one call for 10 |
  | Bad parameters | They raise `ArgumentError`, and leave the generator as it was |
  | `dup` and Marshal | The copy goes on as the original would, and neither disturbs the other |
  | `freeze` | A frozen generator raises `FrozenError` instead of drawing |
  | Threads | They may share one, and never get the same numbers. Give each its own from `spawn` to repeat a run |
  | `fork` | A child has a copy. Workers differ if each makes its own generator, or takes one from `spawn` |

  The streams are PCG64-DXSM, one for each 2,048 elements, seeded by Threefry-2x64. They are not fit for cryptography.
TEXT

section "Generators", on: :generator

op "new",
   scope: :class, sig: "(?(Integer | Array[Integer])? seed) -> RandomGenerator",
   doc: "A generator that starts from `seed`: an Integer of any size or a list of them, none negative. Without one, " \
        "the system supplies it.",
   example: "Rumo::RandomGenerator.new(7).normal(3) == Rumo::RandomGenerator.new(7).normal(3) # => true"

op "spawn",
   sig: "(Integer count) -> Array[RandomGenerator]",
   doc: "New generators, independent of this one, of each other and of those from earlier calls. This one's own " \
        "numbers do not change.",
   example: "Rumo::RandomGenerator.new(7).spawn(3).map(&:uniform).uniq.size # => 3"

op "key_from_seed",
   private: true, sig: "(Array[Integer] words) -> Integer", rust: "generator::key_from_seed",
   doc: "The key for a seed that is cut into words of 64 bits."

op "next_child_key",
   private: true, sig: "() -> Integer", rust: "generator::next_child_key",
   doc: "The key of one more child."

section "Distributions",
        "Each takes the shape of its result first, as lengths or one list. A parameter is a number, or an array that " \
        "broadcasts to that shape. Without a shape the result has that of the parameters, and is a Ruby number if " \
        "they are. It is `DFloat` or `Int64`, unless `type:` says otherwise.",
        on: :generator

sampler = ->(parameters) { "(*shape shape, #{parameters}, ?type: dtype?) -> untyped" }

op "uniform",
   sig: sampler.call("?low: operand, ?high: operand"), rust: "generator::sample(Distribution::Uniform)",
   doc: "Floats from `low` (0) up to but not including `high` (1).",
   example: "Rumo::RandomGenerator.new(1).uniform(10_000, low: [2], high: 4).mean.round # => 3"

op "normal",
   sig: sampler.call("?mean: operand, ?std: operand"), rust: "generator::sample(Distribution::Normal)",
   doc: "Normally distributed floats, by default of mean 0 and standard deviation 1.",
   example: <<~RUBY
     rng = Rumo::RandomGenerator.new(1)
     rng.normal(64, 128, std: 0.1, type: Rumo::SFloat).stddev.round(2) # => 0.1
     rng.normal(10_000, 2, mean: [5, 50]).mean(axis: 0).round # => [5.0, 50.0]
   RUBY

op "integers",
   sig: sampler.call("?low: operand, high: operand, ?endpoint: boolish"), rust: "generator::integers",
   doc: "Integers from `low` (0) up to `high`, which is included only with `endpoint: true`.",
   example: "Rumo::RandomGenerator.new(1).integers(100, low: 1, high: 7).unique # => [1, 2, 3, 4, 5, 6]"

op "exponential",
   sig: sampler.call("?scale: operand"), rust: "generator::sample(Distribution::Exponential)",
   doc: "Waiting times whose mean is `scale` (1).",
   example: "Rumo::RandomGenerator.new(1).exponential(10_000, scale: 5).mean.round # => 5"

op "gamma",
   sig: sampler.call("shape: operand, ?scale: operand"), rust: "generator::sample(Distribution::Gamma)",
   doc: "Gamma variates, whose mean is the keyword `shape` (at most 1e15) times `scale` (1).",
   example: "Rumo::RandomGenerator.new(1).gamma(10_000, shape: 2, scale: 3).mean.round # => 6"

op "beta",
   sig: sampler.call("a: operand, b: operand"), rust: "generator::sample(Distribution::Beta)",
   doc: "Beta variates from 0 to 1, whose mean is `a / (a + b)`. Both are from 1e-300 to 1e15.",
   example: "Rumo::RandomGenerator.new(1).beta(10_000, a: 2, b: 8).mean.round(1) # => 0.2"

op "poisson",
   sig: sampler.call("?lam: operand"), rust: "generator::sample(Distribution::Poisson)",
   doc: "Counts of events whose mean is `lam` (1, and at most 1e15).",
   example: "Rumo::RandomGenerator.new(1).poisson(10_000, lam: 4).mean.round # => 4"

op "binomial",
   sig: sampler.call("n: operand, p: operand"), rust: "generator::sample(Distribution::Binomial)",
   doc: "Counts of successes in `n` trials (at most 1e15), each with the chance `p`.",
   example: "Rumo::RandomGenerator.new(1).binomial(10_000, n: 10, p: 0.3).mean.round # => 3"

op "multivariate_normal",
   sig: "(*shape shape, mean: operand, cov: operand, ?type: dtype) -> NArray",
   doc: "Normally distributed vectors, along one more axis. `mean` is a vector, and `cov` is a symmetric, positive " \
        "semidefinite matrix.",
   example: <<~RUBY
     points = Rumo::RandomGenerator.new(1).multivariate_normal(10_000, mean: [0, 9], cov: [[4, 1], [1, 2]])
     points.transpose.cov.round # => [[4.0, 1.0], [1.0, 2.0]]
   RUBY

section "Choosing and shuffling", "A `population` is an array, or an Integer for those below it.", on: :generator

op "choice",
   sig: "(Integer | operand population, *shape shape, ?replace: boolish, ?weights: operand?, ?p: operand?, " \
        "?axis: Integer) -> untyped",
   doc: "Elements of `population`, or its slices along an axis, the first unless given. Their chances are equal, or " \
        "in proportion to `weights`, which NumPy calls `p`. With `replace: false` none is chosen twice.",
   example: <<~RUBY
     rng = Rumo::RandomGenerator.new(1)
     rng.choice([10, 20, 30], 2, 2, weights: [0, 1, 0]) # => [[20, 20], [20, 20]]
     rng.choice(10**12, 5, replace: false).unique.size # => 5
   RUBY

op "permutation",
   sig: "(Integer | operand population, ?axis: Integer) -> NArray",
   doc: "A copy with the slices along an axis, the first unless given, in a random order.",
   example: "Rumo::RandomGenerator.new(1).permutation(4).sort # => [0, 1, 2, 3]"

op "shuffle",
   sig: "(NArray | Array[untyped] array, ?axis: Integer) -> untyped",
   doc: "Like `permutation`, but in place, as in NumPy. It gives the array back, which may be one of Ruby's.",
   example: "Rumo::RandomGenerator.new(1).shuffle(Rumo::Int32[1, 2, 3]).sort # => [1, 2, 3]"

op "rand",
   sig: "(?(Integer | Float)? limit) -> (Integer | Float)",
   doc: "One number below `limit` (1.0), of that class. With this, Ruby's `shuffle` and `sample` take a generator.",
   example: "[1, 2, 3].shuffle(random: Rumo::RandomGenerator.new(1)).sort # => [1, 2, 3]"

op "distinct_positions",
   private: true, sig: "(Integer count, Integer length) -> Int64", rust: "generator::distinct_positions",
   doc: "`count` different integers below `length`, in a random order."
