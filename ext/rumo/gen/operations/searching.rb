# frozen_string_literal: true

topic "Searching and interpolating", "Finding, counting and reading between values, with NumPy's conventions."

section "Searching and counting", "As in sorting, NaN is greater than any number.", on: :reals

op "searchsorted",
   sig: "(operand values, ?side: Symbol | String) -> untyped", rust: "search::searchsorted",
   doc: "Where each value would go in a sorted vector: before its equals, or with `side: :right` after them.",
   example: "Rumo::Int32[10, 20, 20, 30].searchsorted([5, 20, 25]) # => [0, 1, 3]"

op "top_k",
   sig: "(Integer k, ?axis: Integer, ?largest: boolish) -> [self, NArray]", rust: "sort::top_k",
   doc: "The `k` greatest along an axis, the last unless given, from the greatest down, and their positions on it. " \
        "`largest: false` gives the least. Of equal elements the earlier comes first.",
   example: "Rumo::Int32[3, 9, 1, 7].top_k(2).map(&:to_a) # => [[9, 7], [1, 3]]"

op "lexsort",
   on: :narray, scope: :class, sig: "(Array[operand] | NArray keys, ?axis: Integer, ?descending: boolish) -> NArray",
   doc: "The positions along an axis, the last unless given, that sort by several real keys, stably. As in " \
        "NumPy, the last key counts most.",
   example: "Rumo::NArray.lexsort([[9, 4, 7], [1, 1, 0]]) # => [2, 1, 0]"

op "partition",
   sig: "(operand ranks, ?Integer? positional_axis, ?axis: Integer?) -> self", rust: "sort::partition",
   doc: "A copy in which the element of each rank is where `sort` would put it, with no greater one before it and no " \
        "less one after. The axis is the last unless given; `nil` takes all as one row. The order between the ranks " \
        "may differ from one processor to another.",
   example: "Rumo::Int32[7, 1, 9, 3, 5].partition(2)[2] # => 5"

op "argpartition",
   sig: "(operand ranks, ?Integer? positional_axis, ?axis: Integer?) -> NArray", rust: "sort::argpartition",
   doc: "The positions along an axis that would `partition` it.",
   example: "Rumo::Int32[7, 1, 9, 3, 5].argpartition(1)[0..1].sort # => [1, 3]"

op "unique",
   only: %i[reals bit],
   on: :narray,
   sig: "(?return_index: boolish, ?return_inverse: boolish, ?return_counts: boolish, ?axis: Integer?) -> untyped",
   doc: "The distinct real numbers or bits in rising order, with one NaN at most. On request there follow the flat " \
        "position where each first occurs, the place among them of every element, and how often each occurs. With " \
        "`axis:` the same goes for the slices along it, in lexical order.",
   example: <<~RUBY
     a = Rumo::Int32[5, 3, 5, 5]
     a.unique # => [3, 5]
     a.unique(return_inverse: true, return_counts: true).map(&:to_a) # => [[3, 5], [1, 0, 1, 1], [1, 3]]
     Rumo::Int32[[2, 0], [1, 9], [2, 0]].unique(axis: 0) # => [[1, 9], [2, 0]]
   RUBY

op "isin",
   on: :narray, sig: "(operand | Enumerable[untyped] candidates, ?invert: boolish) -> Bit",
   doc: "Whether each element equals one of `candidates`, or with `invert: true` none. Objects go by `==`. " \
        "Those that define their own are compared with every candidate, except for Ruby's numbers, strings, " \
        "symbols, times, dates, arrays and structs.",
   example: "Rumo::Int32[[1, 2], [3, 4]].isin([4, 1]) # => [[1, 0], [0, 1]]"

op "histogram",
   only: %i[reals bit robject], on: :narray,
   sig: "(?operand positional_bins, ?bins: operand, ?range: (Array[Numeric] | Range[Numeric])?, " \
        "?weights: operand?, ?density: boolish) -> [NArray, DFloat]",
   doc: "The count, or sum of `weights`, in each bin, and the edges. `bins` is a number of equal ones across " \
        "`range` (10, across the data, unless given) or their edges. Only the last includes its upper edge, and " \
        "none includes NaN. `density: true` scales the area to 1. 64-bit integers are counted exactly, also " \
        "where the edges that come back are rounded.",
   example: "Rumo::DFloat[0, 1, 1, 4].histogram(bins: 2).map(&:to_a) # => [[3, 1], [0.0, 2.0, 4.0]]"

op "histogram2d",
   only: %i[reals bit robject], on: :narray,
   sig: "(operand other, ?operand positional_bins, ?bins: operand, ?range: Array[untyped]?, ?weights: operand?, " \
        "?density: boolish) -> [NArray, DFloat, DFloat]",
   doc: "Like `histogram`, for the points whose second coordinates are `other`, with the edges along both axes. " \
        "`range` is a pair, with one for each axis, and so is `bins` if it is a list of two.",
   example: "Rumo::Int32[0, 1, 1].histogram2d([0, 0, 5], bins: 2).first # => [[1, 0], [1, 1]]"

op "digitize",
   only: %i[reals bit robject], on: :narray, sig: "(operand edges, ?right: boolish) -> untyped",
   doc: "The number of the bin that each element is in, from 0 before the first of the rising or falling `edges`. A " \
        "bin includes its lower edge, or with `right: true` its upper one.",
   example: "Rumo::Int32[1, 10, 15, 30].digitize([10, 20]) # => [0, 1, 1, 2]"

op "bin_totals",
   on: :narray, private: true, sig: "(DFloat bounds, DFloat? weights) -> NArray", rust: "histogram::bin_totals",
   doc: "The count of the elements, or the sum of their `weights`, from each bound up to but not at the next."

section "Sets", "Each gives a vector of distinct elements in rising order, whatever the shapes.",
        on: :narray, only: %i[reals bit]

op "intersect1d",
   sig: "(operand other, ?return_indices: boolish) -> untyped",
   doc: "The elements that are also in `other`. On request there follow the flat positions where each first occurs " \
        "in the two.",
   example: "Rumo::Int32[4, 1, 3, 1].intersect1d([1, 4, 5]) # => [1, 4]"

op "setdiff1d",
   sig: "(operand other) -> instance",
   doc: "The elements that are not in `other`.",
   example: "Rumo::Int32[4, 1, 3, 1].setdiff1d([1, 5]) # => [3, 4]"

op "union1d",
   sig: "(operand other) -> NArray",
   doc: "The elements of either, in the type of their sum, or in 64 bits if integers would wrap around in that.",
   example: "Rumo::Int32[4, 1, 1].union1d([1, 5]) # => [1, 4, 5]"

section "Interpolating", on: :narray

op "interp",
   on: :reals, sig: "(operand xp, operand fp, ?left: Numeric?, ?right: Numeric?) -> untyped",
   rust: "interpolate::interp",
   doc: "The line through the points (`xp`, `fp`), read at each element, as `DFloat`. `xp` must not fall. Beyond " \
        "its ends the line is level, or has the values `left` and `right`.",
   example: "Rumo::DFloat[0, 1.5, 9].interp([1, 2], [10, 20]) # => [10.0, 15.0, 20.0]"

op "interp",
   scope: :class, sig: "(operand x, operand xp, operand fp, ?left: Numeric?, ?right: Numeric?) -> untyped",
   doc: "The same in NumPy's order of arguments, where `x` may be a list or a number.",
   example: "Rumo::NArray.interp(1.5, [1, 2], [10, 20]) # => 15.0"
