# frozen_string_literal: true

topic "Statistics and outer products", "Differences, ranks, covariances, and the products other than `dot`."

section "Statistics", on: :narray

op "diff",
   sig: "(?Integer order, ?axis: Integer) -> NArray",
   gpu: true,
   doc: "The differences of neighbours along an axis, the last unless given, taken `order` times.",
   example: "Rumo::Int32[1, 4, 9, 16].diff(2) # => [2, 2]"

op "argsort",
   only: :reals, rust: "sort::argsort",
   sig: "(?Integer? positional_axis, ?axis: Integer?, ?descending: boolish) -> NArray",
   doc: "The positions along an axis that sort it, stably. The axis is the last unless given; `nil` sorts all.",
   example: "Rumo::Int32[[3, 1, 2], [5, 6, 4]].argsort # => [[1, 2, 0], [2, 0, 1]]"

ranking = "?axis: axes?, ?keepdims: boolish, ?method: Symbol | String, ?nan: boolish"

op "quantile",
   only: :reals, sig: "(operand fractions, #{ranking}) -> untyped",
   doc: "The value at each fraction (0 to 1) of the sorted order. The axes of `fractions` come first in the result. " \
        "NaN is skipped, as by `median`, and propagates with `nan: true`. `method:` has NumPy's names. These give " \
        "floats: `:linear` (the default), `:midpoint`, `:hazen`, `:weibull`, `:median_unbiased`, `:normal_unbiased`, " \
        "`:interpolated_inverted_cdf` and `:averaged_inverted_cdf`. These give elements: `:lower`, `:higher`, " \
        "`:nearest`, `:inverted_cdf` and `:closest_observation`.",
   example: <<~RUBY
     a = Rumo::Int32[[1, 2, 3], [5, 7, 11]]
     a.quantile([0.25, 0.5], axis: 1) # => [[1.5, 6.0], [2.0, 7.0]]
     a.quantile(0.5, method: :lower) # => 3
   RUBY

op "percentile",
   only: :reals, sig: "(operand percents, #{ranking}) -> untyped",
   doc: "Like `quantile`, for percentages from 0 to 100.",
   example: "Rumo::DFloat[[1, 2, 3], [5, 7, 11]].percentile(75, axis: 1) # => [2.5, 9.0]"

op "average",
   sig: "(?axis: axes?, ?weights: operand?, ?keepdims: boolish, ?nan: boolish) -> untyped",
   gpu: true,
   doc: "The mean, weighted by `weights`: an array of the same shape, or with the lengths of the axes. Weights that " \
        "add up to zero raise `ZeroDivisionError`. `nan: true` skips NaN and its weight.",
   example: "Rumo::Int32[[1, 2], [3, 8]].average(axis: 1, weights: [3, 1]) # => [1.25, 4.25]"

op "cov",
   sig: "(?operand? other, ?ddof: Integer, ?fweights: operand?, ?aweights: operand?, ?nan: boolish) -> untyped",
   doc: "The covariance of the rows, with those of `other` below them. Columns are observations, which `fweights` " \
        "counts and `aweights` weighs. `ddof` is 1 or 0, and integers are worked in `DFloat`. With `nan: true` " \
        "each pair of rows is taken over the columns where neither is NaN.",
   example: "Rumo::Int32[[1, 2, 3], [6, 4, 2]].cov # => [[1.0, -2.0], [-2.0, 4.0]]"

op "corrcoef",
   sig: "(?operand? other, ?nan: boolish) -> untyped",
   doc: "Pearson's correlation of the rows, with `other` and `nan:` as for `cov`. A constant row gives NaN.",
   example: "Rumo::Int32[1, 2, 3].corrcoef([6, 4, 2]) # => [[1.0, -1.0], [-1.0, 1.0]]"

section "Sampled functions", "Integers give `DFloat`, but for `polyval`.", on: :narray

op "gradient",
   sig: "(*operand spacings, ?axis: axes?, ?edge_order: Integer) -> untyped",
   doc: "The derivative along an axis, or a list of those along several: all, unless given. A spacing is the " \
        "distance between samples (1) or their coordinates; give one for each axis, or one distance for all. " \
        "Differences are central inside, and of `edge_order` 1 or 2 at the ends.",
   example: <<~RUBY
     Rumo::Int32[0, 1, 4, 9].gradient # => [1.0, 2.0, 4.0, 5.0]
     Rumo::Int32[0, 1, 9].gradient([0, 1, 3], edge_order: 2) # => [0.0, 2.0, 6.0]
   RUBY

op "trapezoid",
   sig: "(?operand? positional_x, ?x: operand?, ?dx: Numeric, ?axis: Integer) -> untyped",
   doc: "The integral along an axis, the last unless given, by the trapezoidal rule. The samples lie at `x`, or else " \
        "`dx` (1) apart.",
   example: "Rumo::Int32[1, 2, 3].trapezoid([4, 6, 8]) # => 8.0"

op "polyfit",
   sig: "(operand heights, Integer degree, ?weights: operand?) -> NArray",
   doc: "The coefficients, from the highest power down, of the polynomial that best gives `heights` at these points, " \
        "by least squares. Each column of a matrix of heights is fitted apart. `weights` multiply the residuals.",
   example: "Rumo::Int32[0, 1, 2, 3].polyfit([5, 6, 9, 14], 2) # => [1.0, 0.0, 5.0]"

op "polyval",
   sig: "(operand points) -> untyped",
   doc: "The polynomial with these coefficients, from the highest power down, at each point. Axes after the first " \
        "hold several polynomials, and broadcast with the points. The type is that of a product of the two.",
   example: "Rumo::Int32[1, 0, 5].polyval([0, 1, 3]) # => [5, 6, 14]"

section "Products", on: :narray, gpu: true

op "inner",
   sig: "(operand other, ?axis: axes) -> untyped",
   doc: "Multiplies with broadcasting and sums along an axis, the last unless given.",
   example: "Rumo::Int32[[1, 2], [3, 4]].inner(Rumo::Int32[10, 1]) # => [12, 34]"

op "outer",
   sig: "(operand other, ?axis: Integer?) -> NArray",
   doc: "Multiplies every pair of positions along an axis, the last unless given. The other axes broadcast.",
   example: "Rumo::Int32[1, 2].outer([10, 20, 30]) # => [[10, 20, 30], [20, 40, 60]]"

op "kron",
   sig: "(operand other) -> NArray",
   doc: "The Kronecker product: each element becomes a block, which is `other` times that element.",
   example: "Rumo::Int32[[1, 2]].kron([[1], [10]]) # => [[1, 2], [10, 20]]"
