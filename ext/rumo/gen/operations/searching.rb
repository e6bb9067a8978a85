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

op "unique",
   only: %i[reals bit],
   on: :narray, sig: "(?return_index: boolish, ?return_inverse: boolish, ?return_counts: boolish) -> untyped",
   doc: "The distinct real numbers or bits in rising order, with one NaN at most. On request there follow the flat " \
        "position where each first occurs, the place among them of every element, and how often each occurs.",
   example: <<~RUBY
     a = Rumo::Int32[5, 3, 5, 5]
     a.unique # => [3, 5]
     a.unique(return_inverse: true, return_counts: true).map(&:to_a) # => [[3, 5], [1, 0, 1, 1], [1, 3]]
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

op "bin_totals",
   on: :narray, private: true, sig: "(DFloat bounds, DFloat? weights) -> NArray", rust: "histogram::bin_totals",
   doc: "The count of the elements, or the sum of their `weights`, from each bound up to but not at the next."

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
