# frozen_string_literal: true

topic "Subscripts and views", "Reading, writing and rearranging parts of an array. A view shares its array's elements."

section "Subscripts", <<~TEXT, on: :narray, gpu: true
  Give one subscript for each axis, or a single one for positions in the flattened array. A subscript is an integer
  (negative ones count from the end), a range or stepped range, a list of integers, a `Bit` mask, `true` for a whole
  axis, `false` for all the axes not mentioned, or `:new` for an added axis of length one.
TEXT

op "[]",
   on: :all, sig: "(*subscript subscripts) -> untyped", rust: "index::get",
   doc: "One element if every subscript is an integer, and otherwise a view. Lists select a block.",
   example: <<~RUBY
     a = Rumo::Int32[[1, 2, 3], [4, 5, 6]]
     a[1, -1] # => 6
     a[true, 1..] # => [[2, 3], [5, 6]]
     a[a > 4] # => [5, 6]
   RUBY

op "[]=",
   on: :all, sig: "(*subscript subscripts, untyped value) -> untyped", rust: "index::set",
   doc: "Stores a value or an array in the selected elements.",
   example: <<~RUBY
     a = Rumo::Int32.zeros(2, 2)
     a[true, 0] = [1, 2]
     a # => [[1, 0], [2, 0]]
   RUBY

op "slice",
   sig: "(*subscript subscripts) -> self", rust: "index::slice",
   doc: "Like `[]`, but an integer keeps its axis, with length one.",
   example: "Rumo::Int32[[1, 2], [3, 4]].slice(1, true) # => [[3, 4]]"

op "at",
   sig: "(*subscript lists) -> self", rust: "index::at",
   gpu: false,
   doc: "A view of single points, whose coordinates come as one list for each axis.",
   example: "Rumo::Int32[[1, 2], [3, 4]].at([0, 1], [1, 0]) # => [2, 3]"

section "Views", on: :narray, gpu: true

op "view",
   sig: "() -> self", rust: "views::view",
   doc: "A view of the whole array.",
   example: <<~RUBY
     a = Rumo::Int32[1, 2]
     a.view.fill(0)
     a # => [0, 0]
   RUBY

op "transpose",
   sig: "(*Integer axes) -> self", rust: "views::transpose",
   doc: "A view with the axes in the given order, or in reverse order.",
   example: "Rumo::Int32[[1, 2], [3, 4]].transpose # => [[1, 3], [2, 4]]"

op "swapaxes",
   sig: "(Integer one, Integer other) -> self", rust: "views::swapaxes",
   doc: "A view with two axes exchanged.",
   example: "Rumo::Int32.zeros(2, 3, 4).swapaxes(0, 1).shape # => [3, 2, 4]"

op "reverse",
   sig: "(*axes axes, ?axis: axes?, ?keepdims: boolish, ?nan: boolish) -> self", rust: "views::reverse",
   doc: "A view that runs backwards along the given axes, or along all of them.",
   example: "Rumo::Int32[[1, 2], [3, 4]].reverse(1) # => [[2, 1], [4, 3]]"

op "flatten",
   sig: "() -> self", rust: "views::flatten",
   gpu: false,
   doc: "A one-dimensional view, in row-major order.",
   example: "Rumo::Int32[[1, 2], [3, 4]].flatten # => [1, 2, 3, 4]"

op "expand_dims",
   sig: "(Integer axis) -> self", rust: "views::expand_dims",
   doc: "A view with a new axis of length one at the given place.",
   example: "Rumo::Int32[1, 2].expand_dims(1) # => [[1], [2]]"

op "diagonal",
   sig: ["(?Integer? offset, ?Array[Integer]? axes) -> self", "(Array[Integer] axes, ?Integer? offset) -> self"],
   rust: "views::diagonal",
   doc: "A view of the diagonal `offset` places above the main one, across two axes (by default the last two).",
   example: "Rumo::Int32.new(3, 3).seq.diagonal(1) # => [1, 5]"

op "squeeze",
   sig: "(*axes axes, ?axis: axes?) -> instance", rust: "views::squeeze",
   doc: "A view without the axes of length 1: all of them, or those that are named.",
   example: "Rumo::Int32[[[1], [2]]].squeeze(axis: 0) # => [[1], [2]]"

op "broadcast_to",
   sig: "(*shape shape) -> instance", rust: "views::broadcast_to",
   doc: "A frozen view that repeats the elements to fill a shape.",
   example: "Rumo::Int32[1, 2, 3].broadcast_to(2, 3) # => [[1, 2, 3], [1, 2, 3]]"

op "broadcast_arrays",
   on: %i[rumo narray], scope: :class, sig: "(*operand arrays) -> Array[NArray]", rust: "views::broadcast_arrays",
   doc: "A frozen view of each array, at the shape that they broadcast to.",
   example: "Rumo::NArray.broadcast_arrays([1, 2], [[3], [4]]) # => [[[1, 2], [1, 2]], [[3, 3], [4, 4]]]"

op "broadcast_shapes",
   on: %i[rumo narray], scope: :class, sig: "(*shape shapes) -> Array[Integer]", rust: "views::broadcast_shapes",
   doc: "The shape that arrays of these shapes broadcast to.",
   example: "Rumo::NArray.broadcast_shapes([2, 1], [3], 1) # => [2, 3]"

op "reinterpret",
   on: %i[reals complexes], sig: "(dtype type) -> NArray", rust: "views::reinterpret",
   doc: "A view of the same bytes as numbers of another type. If that has another size, the last axis must be " \
        "contiguous, and grows or shrinks to fit.",
   example: <<~RUBY
     Rumo::SFloat[1].reinterpret(Rumo::UInt32) # => [0x3f800000]
     Rumo::DComplex[1 + 2i].reinterpret(Rumo::DFloat) # => [1.0, 2.0]
   RUBY

op "moveaxis",
   sig: "(Integer | Array[Integer] source, Integer | Array[Integer] destination) -> instance",
   doc: "A view with one or several axes moved to new places. The others keep their order.",
   example: "Rumo::Int32.zeros(2, 3, 4).moveaxis(0, -1).shape # => [3, 4, 2]"

section "Reshaping",
        "The lengths come one by one or as a list. One may be -1, `true` or `nil`, to be worked out from the others.",
        on: :narray, gpu: true,
        sig: ["(*(Integer | true | nil) shape) -> self", "(Array[Integer | true | nil] shape) -> self"]

op "reshape",
   rust: "views::reshape",
   doc: "A copy with another shape of the same size.",
   example: "Rumo::Int32[1, 2, 3, 4].reshape(2, -1) # => [[1, 2], [3, 4]]"

op "reshape!",
   rust: "views::reshape_in_place",
   doc: "Changes the shape of the array itself, which must be contiguous.",
   example: "Rumo::Int32[1, 2].reshape!(2, 1) # => [[1], [2]]"
