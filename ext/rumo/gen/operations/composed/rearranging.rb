# frozen_string_literal: true

topic "Flips, repeats and triangles", "The same elements in another arrangement."

section "Flips and turns", "Each gives a view.", on: :narray, gpu: true

op "flipud",
   sig: "() -> instance",
   doc: "Reverses the first axis.",
   example: "Rumo::Int32[[1, 2], [3, 4]].flipud # => [[3, 4], [1, 2]]"

op "fliplr",
   sig: "() -> instance",
   doc: "Reverses the second axis.",
   example: "Rumo::Int32[[1, 2], [3, 4]].fliplr # => [[2, 1], [4, 3]]"

op "rot90",
   sig: "(?Integer turns, ?Array[Integer] axes) -> instance",
   doc: "Turns anticlockwise by quarter turns, in the plane of two axes: the first two unless given.",
   example: "Rumo::Int32[[1, 2], [3, 4]].rot90 # => [[2, 4], [1, 3]]"

section "Moving elements", on: :narray

op "roll",
   sig: "(Integer | Array[Integer] shift, ?(Integer | Array[Integer])? positional_axis, " \
        "?axis: (Integer | Array[Integer])?) -> instance",
   gpu: true,
   doc: "A copy with the elements moved on by `shift`, and round the end. Without an axis they move as one row.",
   example: "Rumo::Int32[[1, 2, 3], [4, 5, 6]].roll(1, axis: 1) # => [[3, 1, 2], [6, 4, 5]]"

op "pad",
   sig: "(Integer | Array[untyped] widths, ?Symbol | String positional_mode, ?mode: Symbol | String, " \
        "?constant_values: untyped) -> instance",
   doc: "A copy with margins. `widths` and `constant_values` are one for all, a `[before, after]`, or such a pair " \
        "for each axis. The mode is `:constant`, `:edge`, `:reflect`, `:symmetric` or `:wrap`.",
   example: <<~RUBY
     Rumo::Int32[1, 2, 3].pad([1, 2], constant_values: 9) # => [9, 1, 2, 3, 9, 9]
     Rumo::Int32[1, 2, 3].pad(2, mode: :reflect) # => [3, 2, 1, 2, 3, 2, 1]
   RUBY

op "shuffle",
   sig: "(?axis: Integer, ?random: RandomGenerator?) -> instance", rust: "random::shuffle",
   doc: "A copy with the slices along an axis, the first unless given, in a random order. That comes from " \
        "`random`, or else from the generator that `srand` seeds.",
   example: "Rumo::Int32[1, 2, 3].shuffle.sort # => [1, 2, 3]"

op "shuffle!",
   sig: "(?axis: Integer, ?random: RandomGenerator?) -> self",
   doc: "`shuffle` in place.",
   example: "Rumo::Int32[1, 2, 3].shuffle!.sort # => [1, 2, 3]"

section "Repeats", "Each gives a new array.", on: :narray

op "tile",
   sig: "(*Integer counts) -> instance",
   gpu: true,
   doc: "Repeats the whole array. The counts line up with the last axes, and further ones add leading axes.",
   example: "Rumo::Int32[1, 2].tile(2, 2) # => [[1, 2, 1, 2], [1, 2, 1, 2]]"

op "repeat",
   sig: "(Integer | Array[Integer] | NArray counts, ?axis: Integer?) -> instance",
   doc: "Repeats each position of an axis, or each element, by one count or by a count of its own.",
   example: <<~RUBY
     Rumo::Int32[[1, 2], [3, 4]].repeat(2, axis: 1) # => [[1, 1, 2, 2], [3, 3, 4, 4]]
     Rumo::Int32[7, 8, 9].repeat([2, 0, 1]) # => [7, 7, 9]
   RUBY

section "Triangles and diagonals",
        "These work on the last two axes. `offset` names a diagonal: 0 is the main one, and positive is above it.",
        on: :narray

op "triu",
   sig: "(?Integer offset) -> instance",
   gpu: true,
   doc: "A copy with zeros below the diagonal.",
   example: "Rumo::Int32[[1, 2], [3, 4]].triu # => [[1, 2], [0, 4]]"

op "tril",
   sig: "(?Integer offset) -> instance",
   gpu: true,
   doc: "A copy with zeros above the diagonal.",
   example: "Rumo::Int32[[1, 2], [3, 4]].tril(-1) # => [[0, 0], [3, 0]]"

op "triu!",
   sig: "(?Integer offset) -> self",
   gpu: true,
   doc: "Writes zeros below the diagonal.",
   example: "Rumo::Int32[[1, 2], [3, 4]].triu!(1) # => [[0, 2], [0, 0]]"

op "tril!",
   sig: "(?Integer offset) -> self",
   gpu: true,
   doc: "Writes zeros above the diagonal.",
   example: "Rumo::Int32[[1, 2], [3, 4]].tril! # => [[1, 0], [3, 4]]"

{ "below" => "[[1, 2], [0, 4]]", "above" => "[[1, 0], [3, 4]]" }.each do |side, cleared|
  op "clear_#{side}",
     sig: "(Integer offset) -> self", rust: "triangles::clear(Side::#{side.capitalize})", private: true,
     doc: "Writes zeros #{side} the diagonal of matrices that are not empty.",
     example: "Rumo::Int32[[1, 2], [3, 4]].send(:clear_#{side}, 0) # => #{cleared}"
end

op "diag",
   sig: "(?Integer offset) -> instance",
   gpu: true,
   doc: "Spreads the last axis along the diagonal of a square matrix of zeros.",
   example: "Rumo::Int32[1, 2].diag(1) # => [[0, 1, 0], [0, 0, 2], [0, 0, 0]]"

op "trace",
   sig: "(?Integer? offset, ?Array[Integer]? axes, ?nan: bool) -> untyped",
   gpu: true,
   doc: "The sum of the diagonal, in the plane of two axes if they are given.",
   example: "Rumo::Int32[[1, 2], [3, 4]].trace # => 5"

{
  "triu_indices" => ["on and above the diagonal", "[0, 1, 2, 4, 5]"],
  "tril_indices" => ["on and below the diagonal", "[0, 3, 4]"],
  "diag_indices" => ["on the diagonal", "[0, 4]"]
}.each do |name, (place, positions)|
  op name,
     sig: "(?Integer offset) -> NArray",
     doc: "The flat positions #{place} of one matrix of the receiver.",
     example: "Rumo::DFloat.zeros(2, 3).#{name} # => #{positions}"

  op name,
     scope: :class, sig: "(Integer rows, Integer columns, ?Integer offset) -> NArray",
     doc: "The flat positions #{place} of a matrix of the given size.",
     example: "Rumo::NArray.#{name}(2, 3) # => #{positions}"
end
