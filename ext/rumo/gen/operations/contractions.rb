# frozen_string_literal: true

topic "Contractions", <<~TEXT
  Sums of products over any axes. A result with no axes is a Ruby number. As in `dot`, integers wrap around unless
  `type:` is wide enough, and a `Bit` counts as `Int64`.
TEXT

section "Contractions", on: :narray, gpu: true

op "einsum",
   on: :rumo, sig: "(String subscripts, *operand operands, ?type: dtype?) -> untyped", rust: "contract::einsum",
   doc: "Einstein's summation. Each operand has a letter for each axis, or `...` for any that broadcast. Axes with " \
        "the same letter run together, and are summed over unless the letter follows `->`. Without the arrow, the " \
        "result has the letters that occur once, in alphabetical order. Operands are multiplied in the cheapest " \
        "order, which for more than five is a guess. The result is never a view.",
   example: <<~RUBY
     a = Rumo::Int32[[1, 2], [3, 4]]
     Rumo.einsum("ij,jk->ik", a, a) # => [[7, 10], [15, 22]]
     Rumo.einsum("ii->i", a) # => [1, 4]
     Rumo.einsum("...j,...j->...", a, a) # => [5, 25]
     Rumo.einsum("i,ij,j", [1, 1], a, [1, 0]) # => 4
   RUBY

pairs = "(Integer | Array[Integer | Array[Integer]])?"

op "tensordot",
   sig: "(operand other, ?#{pairs} positional_axes, ?axes: #{pairs}, ?type: dtype?) -> untyped",
   rust: "contract::tensordot",
   doc: "Sums the products over pairs of axes: so many (2 by default) of the receiver's last and `other`'s first, or " \
        "`[own, others]`. The result has the remaining axes of the receiver, and then those of `other`.",
   example: <<~RUBY
     a = Rumo::Int32[[1, 2], [3, 4]]
     a.tensordot(a) # => 30
     a.tensordot([1, 10], axes: [0, 0]) # => [31, 42]
   RUBY

op "cross",
   sig: "(operand other, ?axis: Integer) -> NArray",
   doc: "The cross products of vectors of three elements, along the last axis unless given. The others broadcast.",
   example: "Rumo::Int32[[1, 0, 0], [0, 1, 0]].cross([0, 0, 1]) # => [[0, -1, 0], [1, 0, 0]]"
