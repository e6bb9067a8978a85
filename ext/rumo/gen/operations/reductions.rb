# frozen_string_literal: true

topic "Reductions", <<~TEXT
  A reduction over all axes gives a Ruby number, and over some of them an array.

  | Argument | Meaning |
  |---|---|
  | `axes` or `axis:` | The axes to reduce: an integer, a list or a range. By default, all of them |
  | `keepdims: true` | Keeps each reduced axis, with length one |
  | `nan: true` | Reverses the treatment of NaN that the section describes |
  | `out:` | Where the signature has it: an existing array, to be filled with the result |
  | `initial:` | For `sum`, `prod`, `min` and `max` alone: a value to start from, with which the array may be empty |
  | `type:` | For sums and products: the type that the elements are cast to, and that the result has |
TEXT

along = "*axes axes, ?axis: axes?, ?keepdims: boolish, ?nan: boolish"
plain = "(#{along}, ?out: NArray?) -> untyped"
with_initial = "(#{along}, ?out: NArray?, ?initial: untyped) -> untyped"
with_type = "(#{along}, ?out: NArray?, ?initial: untyped, ?type: dtype?) -> untyped"
with_ddof = "(#{along}, ?out: NArray?, ?ddof: Integer) -> untyped"

section "Sums and products", "NaN makes the result NaN. A `Bit` counts as `Int64`.", on: :all, gpu: true

op "sum",
   sig: with_type, rust: "reduce::reduce(Reduction::Sum)",
   doc: "The sum. Integers are added in 64 bits.",
   example: <<~RUBY
     a = Rumo::Int32[[1, 2], [3, 4]]
     a.sum # => 10
     a.sum(axis: 0) # => [4, 6]
     a.sum(axis: 1, keepdims: true) # => [[3], [7]]
   RUBY

op "prod",
   sig: with_type, rust: "reduce::reduce(Reduction::Prod)",
   doc: "The product. Integers are multiplied in 64 bits.",
   example: "Rumo::DFloat[2, Float::NAN, 4].prod(nan: true) # => 8.0"

op "kahan_sum",
   on: %i[dfloat dcomplex], sig: plain, rust: "reduce::reduce(Reduction::KahanSum)",
   doc: "The sum, with the rounding error of each step carried along.",
   example: "Rumo::DFloat[1e16, 1, 1].kahan_sum - 1e16 # => 2.0"

op "mulsum",
   sig: "(operand other, #{along}, ?out: NArray?, ?type: dtype?) -> untyped", rust: "reduce::mulsum",
   doc: "The sum of the products with `other`.",
   example: "Rumo::Int32[1, 2, 3].mulsum(Rumo::Int32[4, 5, 6]) # => 32"

op "cumsum",
   sig: "(#{along}, ?type: dtype?) -> NArray", rust: "reduce::scan(Running::Sum)",
   doc: "The running sums, in an array of the same shape. Integers wrap around, unless `type:` is wide enough.",
   example: <<~RUBY
     Rumo::Int32[[1, 2], [3, 4]].cumsum # => [[1, 3], [6, 10]]
     Rumo::UInt8[200, 100].cumsum(type: Rumo::Int32) # => [200, 300]
   RUBY

op "cumprod",
   sig: "(#{along}, ?type: dtype?) -> NArray", rust: "reduce::scan(Running::Product)",
   doc: "The running products, in an array of the same shape.",
   example: "Rumo::Int32[[1, 2], [3, 4]].cumprod(axis: 1) # => [[1, 2], [3, 12]]"

op "dot",
   on: :narray, sig: "(operand | Sparse other, ?type: dtype?) -> untyped", rust: "product::dot",
   doc: "The product of vectors or matrices. Axes before the last two hold batches of matrices. A large matrix of " \
        "narrow integers is not copied to multiply it by a few vectors in a wider `type:`.",
   example: <<~RUBY
     Rumo::Int32[1, 2].dot(Rumo::Int32[3, 4]) # => 11
     Rumo::DFloat[[1, 2], [3, 4]].dot(Rumo::DFloat[[1], [1]]) # => [[3.0], [7.0]]
     Rumo::Int8[[100, 100]].dot(Rumo::Int8[100, 100], type: Rumo::Int32) # => [20000]
   RUBY

section "Moments", "NaN makes the result NaN.", on: :all, gpu: true

op "mean",
   sig: plain, rust: "reduce::reduce(Reduction::Mean)",
   doc: "The arithmetic mean.",
   example: "Rumo::Int32[1, 2].mean # => 1.5"

op "var",
   sig: with_ddof, rust: "reduce::reduce(Reduction::Var)",
   doc: "The variance: the squared deviations, summed and divided by the count less `ddof` (1 by default).",
   example: <<~RUBY
     Rumo::DFloat[1, 3].var # => 2.0
     Rumo::DFloat[1, 3].var(ddof: 0) # => 1.0
   RUBY

op "stddev",
   sig: with_ddof, rust: "reduce::reduce(Reduction::Stddev)",
   doc: "The square root of `var`.",
   example: "Rumo::DFloat[2, 4, 6].stddev # => 2.0"

op "rms",
   sig: plain, rust: "reduce::reduce(Reduction::Rms)",
   doc: "The square root of the mean of the squared magnitudes.",
   example: "Rumo::DFloat[1, -7].rms # => 5.0"

section "Extremes", "NaN is skipped. Of equal elements, the first is found.",
        on: %i[bit reals robject], sig: plain, gpu: true

op "min",
   sig: with_initial, rust: "reduce::reduce(Reduction::Min)",
   doc: "The smallest element.",
   example: "Rumo::DFloat[3, Float::NAN, 1].min # => 1.0"

op "max",
   sig: with_initial, rust: "reduce::reduce(Reduction::Max)",
   doc: "The largest element.",
   example: "Rumo::Int32[[1, 9], [5, 2]].max(axis: 0) # => [5, 9]"

op "minmax",
   sig: "(#{along}) -> [untyped, untyped]", rust: "reduce::minmax",
   doc: "The results of `min` and `max`.",
   example: "Rumo::Int32[4, 1, 7].minmax # => [1, 7]"

op "ptp",
   on: %i[reals robject], rust: "reduce::reduce(Reduction::Ptp)",
   doc: "The largest element less the smallest.",
   example: "Rumo::Int32[4, 1, 7].ptp # => 6"

op "cummin",
   sig: "(#{along}) -> NArray", rust: "reduce::scan(Running::Min)",
   doc: "The smallest element so far, in an array of the same shape. A `Bit` gives `Int64`.",
   example: "Rumo::Int32[3, 4, 1, 2].cummin # => [3, 3, 1, 1]"

op "cummax",
   sig: "(#{along}) -> NArray", rust: "reduce::scan(Running::Max)",
   doc: "The largest element so far, in an array of the same shape. A `Bit` gives `Int64`.",
   example: "Rumo::DFloat[[1, Float::NAN, 3], [5, 2, 6]].cummax(axis: 1) # => [[1.0, 1.0, 3.0], [5.0, 5.0, 6.0]]"

op "argmin",
   rust: "reduce::position(Reduction::ArgMin)",
   doc: "The position of the smallest element along the axis.",
   example: "Rumo::Int32[[1, 9], [5, 2]].argmin(axis: 1) # => [0, 1]"

op "argmax",
   rust: "reduce::position(Reduction::ArgMax)",
   doc: "The position of the largest element along the axis.",
   example: "Rumo::Int32[[1, 9], [5, 2]].argmax(axis: 1) # => [1, 0]"

op "min_index",
   rust: "reduce::position(Reduction::MinIndex)",
   doc: "The flat position of the smallest element in the whole array, ready for `[]`.",
   example: "Rumo::Int32[[1, 9], [5, 2]].min_index(axis: 1) # => [0, 3]"

op "max_index",
   rust: "reduce::position(Reduction::MaxIndex)",
   doc: "The flat position of the largest element in the whole array, ready for `[]`.",
   example: "Rumo::Int32[[1, 9], [5, 2]].max_index(axis: 1) # => [1, 2]"

section "Order and frequency", "NaN sorts last, also with `descending: true`, and `median` skips it.", on: :reals

op "sort",
   sig: "(#{along}, ?descending: boolish) -> self", rust: "sort::sort",
   doc: "The elements in rising order, in an array of the same shape.",
   example: <<~RUBY
     Rumo::Int32[[4, 1], [3, 2]].sort(axis: 1) # => [[1, 4], [2, 3]]
     Rumo::Int32[1, 3, 2].sort(descending: true) # => [3, 2, 1]
   RUBY

op "sort_index",
   sig: "(#{along}, ?descending: boolish) -> NArray", rust: "sort::sort_index",
   doc: "The flat positions that would sort the array. Equal elements keep their order.",
   example: "Rumo::Int32[[4, 1], [3, 2]].sort_index(axis: 1) # => [[1, 0], [3, 2]]"

op "median", sig: plain, rust: "sort::median",
             doc: "The middle element, or the mean of the middle two, in the array's own type.",
             example: "Rumo::DFloat[9, 1, 2, 3].median # => 2.5"

op "bincount",
   on: :integers, sig: "(?operand? weights, ?minlength: Integer) -> NArray", rust: "reduce::bincount",
   doc: "How often each of 0, 1, 2 and so on occurs along the last axis, or the sum of its weights.",
   example: "Rumo::Int32[0, 2, 2].bincount(minlength: 4) # => [1, 0, 2, 0]"
