# frozen_string_literal: true

topic "Creating arrays", "Arrays from shapes, Ruby values and sequences."

section "From a shape", "Called on `NArray` itself, all but `new_like` give a `DFloat`.",
        on: :narray, scope: :class, gpu: true

op "initialize",
   scope: :instance, private: true, sig: "(*shape shape) -> void", rust: "construct::initialize",
   doc: "Makes an unallocated array of the given shape, which must be written before it is read."

op "initialize_copy",
   scope: :instance, private: true, sig: "(NArray original) -> self", rust: "construct::initialize_copy",
   doc: "Gives the result of `dup` or `clone` elements of its own."

op "zeros",
   sig: "(*shape shape) -> instance", rust: "construct::zeros",
   doc: "An array of zeros.",
   example: "Rumo::Int32.zeros(2, 3) # => [[0, 0, 0], [0, 0, 0]]"

op "ones",
   sig: "(*shape shape) -> instance", rust: "construct::filled(1)",
   doc: "An array of ones.",
   example: "Rumo::DFloat.ones(2) # => [1.0, 1.0]"

op "eye",
   only: :numbers, sig: "(*shape shape) -> instance", rust: "construct::eye",
   doc: "A matrix with ones on the diagonal and zeros elsewhere; one size makes it square.",
   example: "Rumo::Int32.eye(2) # => [[1, 0], [0, 1]]"

op "new_like",
   sig: "(operand model) -> NArray", rust: "construct::new_like",
   doc: "An unallocated array with the shape of `model`.",
   example: "Rumo::DFloat.new_like([[1, 2, 3], [4, 5, 6]]).shape # => [2, 3]"

op "linspace",
   only: :numbers, sig: "(Numeric first, Numeric last, ?Integer count, ?endpoint: bool) -> instance",
   rust: "construct::linspace",
   doc: "`count` evenly spaced values (100 by default). They end at `last`, or with `endpoint: false` a step short.",
   example: <<~RUBY
     Rumo::DFloat.linspace(0, 1, 3) # => [0.0, 0.5, 1.0]
     Rumo::DFloat.linspace(0, 1, 2, endpoint: false) # => [0.0, 0.5]
   RUBY

op "logspace",
   only: %i[floats complexes robject],
   sig: "(Numeric first, Numeric last, ?Integer count, ?Numeric base, ?endpoint: bool) -> instance",
   rust: "construct::logspace",
   doc: "`count` powers (50 by default) of `base` (10 by default), with evenly spaced exponents.",
   example: "Rumo::DFloat.logspace(0, 2, 3) # => [1.0, 10.0, 100.0]"

section "From values", scope: :class

op "[]",
   on: %i[narray all], sig: "(*untyped elements) -> instance", rust: "construct::literal",
   doc: "An array of the given numbers, ranges or rows; short rows are padded with zeros. `NArray` picks the type.",
   example: <<~RUBY
     Rumo::Int32[[1, 2], [3]] # => [[1, 2], [3, 0]]
     Rumo::NArray[1, 2.5].class # => Rumo::DFloat
   RUBY

op "cast",
   on: :all, sig: "(operand source) -> instance", rust: "construct::cast",
   gpu: true,
   doc: "`source` as an array of this type; an array that already has the type is returned as it is.",
   example: "Rumo::Int32.cast([1.9, -1.9]) # => [1, -1]"

op "array_shape",
   on: :narray, sig: "(untyped values) -> Array[Integer]", rust: "construct::array_shape",
   doc: "The shape that nested Ruby Arrays would have.",
   example: "Rumo::NArray.array_shape([[1, 2, 3], [4]]) # => [2, 3]"

op "array_type",
   on: :narray, sig: "(untyped values) -> dtype", rust: "construct::array_type",
   doc: "The type that `NArray[]` would pick for the values.",
   example: "Rumo::NArray.array_type([1, 2i]) # => Rumo::DComplex"

section "Ranges and grids",
        "Called on an element type these give that type; called on `NArray` they give the type of their arguments.",
        on: :narray, scope: :class

op "arange",
   only: :numbers, sig: ["(Numeric stop) -> NArray", "(Numeric start, Numeric stop, ?Numeric step) -> NArray"],
   gpu: true,
   doc: "The numbers from `start`, or 0, up to but not including `stop`. None reaches `stop` by rounding: where a " \
        "type's floats lie further apart than the step, the last one before it is repeated.",
   example: <<~RUBY
     Rumo::DFloat.arange(3) # => [0.0, 1.0, 2.0]
     Rumo::NArray.arange(10, 0, -4) # => [10, 6, 2]
     Rumo::NArray.arange(1, 1.3, 0.1) # => [1.0, 1.1, 1.2]
   RUBY

op "meshgrid",
   sig: "(*operand vectors, ?indexing: Symbol | String, ?sparse: boolish) -> Array[NArray]",
   gpu: true,
   doc: "For each vector, its coordinate at every point of their grid. The first runs along the columns, or with " \
        "`indexing: :ij` along the rows. `sparse: true` leaves the repeating to broadcasting.",
   example: <<~RUBY
     x, y = Rumo::NArray.meshgrid([1, 2, 3], [7, 8])
     x # => [[1, 2, 3], [1, 2, 3]]
     y # => [[7, 7, 7], [8, 8, 8]]
   RUBY

section "Filling", "Each of these writes into the receiver and returns it.", on: :numbers, gpu: true

op "fill",
   on: :all, sig: "(untyped value) -> self", rust: "fill::fill",
   doc: "Sets every element to one value.",
   example: "Rumo::Int32.new(3).fill(7) # => [7, 7, 7]"

op "store",
   on: :all, sig: "(operand source) -> self", rust: "fill::store",
   doc: "Copies `source` in: an array is cast and broadcast, and a Ruby Array is padded or cut to fit.",
   example: "Rumo::Int32.new(2, 2).store(Rumo::Int32[1, 2]) # => [[1, 2], [1, 2]]"

op "seq",
   aliases: %w[indgen], sig: "(?Numeric? first, ?Numeric? step) -> self", rust: "fill::seq",
   doc: "Counts from `first` (0) by `step` (1) in row-major order.",
   example: "Rumo::Int32.new(2, 2).seq(10, 5) # => [[10, 15], [20, 25]]"

op "logseq",
   on: %i[floats complexes robject],
   sig: "(Numeric first, Numeric step, ?Numeric? base) -> self", rust: "fill::logseq",
   doc: "Fills with powers of `base` (10), whose exponents count from `first` by `step`.",
   example: "Rumo::DFloat.new(3).logseq(1, 1, 2) # => [2.0, 4.0, 8.0]"

op "eye",
   sig: "(?untyped value, ?Integer offset) -> self", rust: "fill::eye",
   doc: "Puts `value` (1) on the diagonal `offset` places above the main one, and zeros elsewhere.",
   example: "Rumo::Int32.new(2, 3).eye(5, 1) # => [[0, 5, 0], [0, 0, 5]]"

op "allocate",
   on: :all, sig: "() -> self", rust: "fill::allocate",
   doc: "Gives an unallocated array its memory.",
   example: "Rumo::Int32.new(3).allocate.to_a.size # => 3"

section "Random numbers",
        "One generator, SFMT-19937, serves the process. It starts from the seed 0. A forked child goes on from " \
        "where its parent was, so workers all draw the same numbers unless each calls `srand`. " \
        "With `random:`, the numbers come from [a generator of your own](random.md) instead."

op "rand",
   on: :numbers, rust: "random::rand",
   sig: ["(?Numeric? high, ?random: RandomGenerator?) -> self",
         "(Numeric low, Numeric high, ?random: RandomGenerator?) -> self"],
   doc: "Fills with uniform values from `low` (0) up to but not including `high` (1; integer types must give it).",
   example: "Rumo::Int32.new(100).rand(1, 7).lt(7).all? # => true"

op "rand_norm",
   on: %i[floats complexes], rust: "random::rand_norm",
   sig: "(?Numeric? mean, ?Numeric? deviation, ?random: RandomGenerator?) -> self",
   doc: "Fills with normally distributed values, by default of mean 0 and standard deviation 1.",
   example: "Rumo::DFloat.new(10_000).rand_norm(50, 2).mean.round # => 50"

op "srand",
   on: :narray, scope: :class, sig: "(?Integer seed) -> nil", rust: "random::srand",
   doc: "Restarts the generator from `seed`, or from an unpredictable one.",
   example: <<~RUBY
     Rumo::NArray.srand(42)
     first = Rumo::DFloat.new(3).rand
     Rumo::NArray.srand(42)
     Rumo::DFloat.new(3).rand == first # => true
   RUBY
