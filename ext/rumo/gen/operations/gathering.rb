# frozen_string_literal: true

topic "Gathering and scattering", <<~TEXT
  Indexing by NumPy's rules. Where `a[rows, columns]` is a view of the block that two lists span,
  `a.gather(rows, columns)` pairs the lists up and copies the points.

  | Subscript | Picks |
  |---|---|
  | An array or nested list of integers | Those indices of one axis. All such arrays broadcast together |
  | A `Bit` array or list of booleans | The points where it is set, in as many axes as it has |
  | An integer | One index, and drops the axis |
  | A range, or `true` | Part or all of an axis, as in `[]` |
  | `false` | All the axes that no other subscript takes. Without it, those are the last ones |
  | `:new` | A new axis of length 1 |

  The dimensions of the index arrays take the place of the axes that they index. If a range, `true`, `false` or `:new`
  lies between two of them, or between one and an integer, they go first instead. A negative index counts from the end,
  and one that is out of range raises `IndexError` before anything is written.
TEXT

section "Any axes", on: :narray, gpu: true

op "gather",
   sig: "(*subscript subscripts) -> untyped", rust: "gather::gather",
   doc: "A copy of the picked elements, or the element itself if no axis is left.",
   example: <<~RUBY
     a = Rumo::Int32[[1, 2, 3], [4, 5, 6]]
     a.gather([0, 1], [2, 0]) # => [3, 4]
     a.gather([1, 1]) # => [[4, 5, 6], [4, 5, 6]]
     a.gather(true, [[0], [-1]]) # => [[[1], [3]], [[4], [6]]]
   RUBY

op "scatter",
   sig: "(*untyped subscripts_and_values) -> self", rust: "gather::scatter",
   doc: "Writes the last argument, broadcast, to the picked elements. Where one is picked twice the last write wins.",
   example: "Rumo::Int32.zeros(2, 2).scatter([0, 1, 0], [1, 0, 1], [7, 8, 9]) # => [[0, 9], [8, 0]]"

op "scatter_add",
   on: :numbers, sig: "(*untyped subscripts_and_values) -> self", rust: "gather::scatter_add",
   gpu: false,
   doc: "Adds the last argument, cast to the receiver's type, to the picked elements. Repeats accumulate, in order.",
   example: "Rumo::Int32.zeros(3).scatter_add([0, 2, 0], [1, 2, 3]) # => [4, 0, 2]"

section "Along one axis",
        "`indices` has as many axes as the receiver, and broadcasts against it on all but the chosen one. That is " \
        "the last unless given, by position or by keyword; with `nil` the elements are taken as one row.",
        on: :narray, gpu: true

op "take_along_axis",
   sig: "(operand indices, ?Integer? positional_axis, ?axis: Integer?) -> instance", rust: "gather::take_along_axis",
   doc: "From each lane, the elements at the matching lane of `indices`, such as `argsort` gives.",
   example: <<~RUBY
     a = Rumo::Int32[[3, 1, 2], [5, 6, 4]]
     a.take_along_axis(a.argsort(axis: 1), axis: 1) # => [[1, 2, 3], [4, 5, 6]]
   RUBY

op "put_along_axis",
   sig: "(operand indices, untyped values, ?Integer? positional_axis, ?axis: Integer?) -> self",
   rust: "gather::put_along_axis",
   doc: "Writes `values`, broadcast, to the elements that `take_along_axis` would read.",
   example: "Rumo::Int32.zeros(2, 3).put_along_axis([[2], [0]], 1, axis: 1) # => [[0, 0, 1], [1, 0, 0]]"

section "Indices of points", "These are `Int32`, or `Int64` where flat positions would not fit.", on: :narray

op "nonzero",
   sig: "() -> Array[NArray]",
   doc: "For each axis, the indices of the elements that are not zero, ready for `gather`.",
   example: "Rumo::Int32[[0, 7], [5, 6]].nonzero # => [[0, 1, 1], [1, 0, 1]]"

op "argwhere",
   sig: "() -> NArray",
   doc: "For each element that is not zero, a row of its indices.",
   example: "Rumo::Int32[[0, 7], [5, 6]].argwhere # => [[0, 1], [1, 0], [1, 1]]"

op "unravel_index",
   scope: :class, sig: "(operand positions, shape shape) -> Array[untyped]",
   doc: "For each axis of `shape`, the indices of some flat positions, or the index of one.",
   example: <<~RUBY
     a = Rumo::Int32[[1, 2, 3], [9, 5, 6]]
     Rumo::NArray.unravel_index(a.max_index, a.shape) # => [1, 0]
   RUBY

op "ravel_multi_index",
   scope: :class, sig: "(Array[operand] | NArray indices, shape shape, ?mode: Symbol | String) -> untyped",
   doc: "The flat positions of points, from their indices on each axis of `shape`. One that is negative or too large " \
        "raises `IndexError`, unless `mode:` is `:wrap` or `:clip`.",
   example: "Rumo::NArray.ravel_multi_index([[0, 1], [2, 0]], [2, 3]) # => [2, 3]"
