# frozen_string_literal: true

topic "Joining and splitting", "Making one array of several, and several of one."

section "Joining",
        "A piece is an array, a Ruby Array or a number. Called on an element type these give that type; called on " \
        "`NArray` they give the type that holds every piece.",
        on: :narray, scope: :class, gpu: true

op "concatenate",
   sig: "(Array[operand] arrays, ?axis: Integer) -> NArray",
   doc: "Joins along an existing axis. A piece with too few axes gains leading ones; the other lengths must match.",
   example: "Rumo::NArray.concatenate([Rumo::Int32[1, 2], [3], 4.5]) # => [1.0, 2.0, 3.0, 4.5]"

op "vstack",
   sig: "(Array[operand] arrays) -> NArray",
   doc: "Joins along the first axis, taking a vector as a row.",
   example: "Rumo::Int32.vstack([[1, 2], [3, 4]]) # => [[1, 2], [3, 4]]"

op "hstack",
   sig: "(Array[operand] arrays) -> NArray",
   doc: "Joins along the second axis, or end to end when every piece is a vector.",
   example: "Rumo::Int32.hstack([[[1], [2]], [[3], [4]]]) # => [[1, 3], [2, 4]]"

op "column_stack",
   sig: "(Array[operand] arrays) -> NArray",
   doc: "Joins along the second axis, taking a vector as a column.",
   example: "Rumo::Int32.column_stack([[1, 2], [3, 4]]) # => [[1, 3], [2, 4]]"

op "dstack",
   sig: "(Array[operand] arrays) -> NArray",
   doc: "Joins along the third axis, taking a vector or a matrix as one layer.",
   example: "Rumo::Int32.dstack([[1, 2], [3, 4]]) # => [[[1, 3], [2, 4]]]"

op "stack",
   sig: "(Array[operand] arrays, ?axis: Integer) -> NArray",
   gpu: true,
   doc: "Joins arrays of one shape along a new axis, the first unless given.",
   example: "Rumo::NArray.stack([[1, 2], [3, 4]], axis: 1) # => [[1, 3], [2, 4]]"

op "join_pieces",
   sig: "(Array[NArray] pieces, Integer least_ndim, Integer axis) -> NArray", rust: "join::join_pieces",
   private: true, gpu: false,
   doc: "Writes the pieces side by side into a new array.",
   example: "Rumo::Int32.send(:join_pieces, [Rumo::Int32[1], Rumo::Int32[2]], 1, 0) # => [1, 2]"

op "join_layers",
   sig: "(Array[NArray] layers, Integer axis) -> NArray", rust: "join::join_layers", private: true, gpu: false,
   doc: "Writes arrays of one shape along a new axis of a new array.",
   example: "Rumo::Int32.send(:join_layers, [Rumo::Int32[1], Rumo::Int32[2]], 0) # => [[1], [2]]"

section "Adding and removing",
        "Each gives a new array of the receiver's type. Where the axis is `nil`, the elements are taken as one row.",
        on: :narray

op "concatenate",
   sig: "(*operand arrays, ?axis: Integer) -> instance",
   doc: "Joins the receiver and `arrays` along an axis.",
   example: "Rumo::Int32[[1, 2]].concatenate([3, 4], [5, 6]) # => [[1, 2], [3, 4], [5, 6]]"

op "append",
   sig: "(operand other, ?axis: Integer?) -> instance",
   gpu: true,
   doc: "Adds `other` at the end. With an axis, both must have the same number of axes.",
   example: "Rumo::Int32[[1, 2], [3, 4]].append(5) # => [1, 2, 3, 4, 5]"

op "insert",
   sig: "(subscript positions, operand values, ?axis: Integer?) -> instance",
   doc: "Puts `values` before one position, or one of them before each of several. Position -1 is after the end.",
   example: <<~RUBY
     Rumo::Int32[1, 2, 3].insert([0, 2], [8, 9]) # => [8, 1, 2, 9, 3]
     Rumo::Int32[[1, 2], [3, 4]].insert(1, [8, 9], axis: 1) # => [[1, 8, 2], [3, 9, 4]]
   RUBY

op "delete",
   sig: "(subscript positions, ?Integer? axis) -> instance",
   doc: "Leaves out the positions that a subscript selects.",
   example: "Rumo::Int32[[1, 2, 3], [4, 5, 6]].delete([0, -1], 1) # => [[2], [5]]"

section "Splitting", "The parts are views, so writing to them writes to the receiver.", on: :narray, gpu: true

op "split",
   sig: "(Integer | Array[Integer] | NArray indices_or_sections, ?axis: Integer) -> Array[instance]",
   doc: "Cuts into a number of sections, the longer ones first, or before each of a list of positions.",
   example: <<~RUBY
     Rumo::Int32[1, 2, 3, 4, 5].split(2).map(&:to_a) # => [[1, 2, 3], [4, 5]]
     Rumo::Int32[1, 2, 3, 4, 5].split([1, -1]).map(&:to_a) # => [[1], [2, 3, 4], [5]]
   RUBY

op "vsplit",
   sig: "(Integer | Array[Integer] | NArray indices_or_sections) -> Array[instance]",
   doc: "`split` along the first axis.",
   example: "Rumo::Int32[[1, 2], [3, 4]].vsplit(2).last # => [[3, 4]]"

op "hsplit",
   sig: "(Integer | Array[Integer] | NArray indices_or_sections) -> Array[instance]",
   doc: "`split` along the second axis.",
   example: "Rumo::Int32[[1, 2], [3, 4]].hsplit(2).last # => [[2], [4]]"

op "dsplit",
   sig: "(Integer | Array[Integer] | NArray indices_or_sections) -> Array[instance]",
   doc: "`split` along the third axis.",
   example: "Rumo::Int32[[[1, 2], [3, 4]]].dsplit(2).last # => [[[2], [4]]]"

op "each_over_axis",
   sig: ["(?Integer axis) { (untyped) -> void } -> self", "(?Integer axis) -> Enumerator[untyped, self]"],
   doc: "Yields the slice at each position of an axis, which is the first unless given.",
   example: "Rumo::Int32[[1, 2], [3, 4]].each_over_axis(1).map(&:to_a) # => [[1, 3], [2, 4]]"
