# frozen_string_literal: true

topic "Conveniences", "Arrays from whatever is at hand, arrays like another, and small conversions."

section "From other objects", on: :narray, scope: :class

op "cast",
   sig: "(untyped source) -> NArray",
   gpu: true,
   doc: "Makes an array of a number, or of anything with `to_a`, choosing the type. An array is returned as it is.",
   example: "Rumo::NArray.cast([1, 2.5]).class # => Rumo::DFloat"

op "asarray",
   sig: "(untyped source) -> NArray",
   doc: "Like `cast`, but a number gains one axis, and an array keeps its own type.",
   example: "Rumo::DFloat.asarray(3) # => [3.0]"

op "parse",
   sig: "(String text, ?split1d: String | Regexp, ?split2d: String | Regexp, ?split3d: String | Regexp) -> NArray",
   doc: "Reads numbers, `true`, `false` and `nil`. Unless told otherwise, spaces part elements, newlines or `;` " \
        "part rows, and blank lines part matrices. Any other token, or one over 10,000 characters, is refused.",
   example: <<~RUBY
     Rumo::NArray.parse("1 2; 3 4") # => [[1, 2], [3, 4]]
     Rumo::DFloat.parse("1.5,2e3", split1d: ",") # => [[1.5, 2000.0]]
   RUBY

op "alternative?",
   sig: "() -> bool",
   doc: "True, as in numo-narray-alt, whose API this is.",
   example: "Rumo::NArray.alternative? # => true"

section "Like another array", "Each has the receiver's type and shape.", on: :narray, gpu: true

op "new_narray", sig: "() -> instance", doc: "An unallocated array.",
                 example: "Rumo::Int32[1, 2].new_narray.seq # => [0, 1]"

op "new_zeros", sig: "() -> instance", doc: "An array of zeros.",
                example: "Rumo::Int32[1, 2].new_zeros # => [0, 0]"

op "new_ones", sig: "() -> instance", doc: "An array of ones.",
               example: "Rumo::Int32[1, 2].new_ones # => [1, 1]"

op "new_fill", sig: "(untyped value) -> instance", doc: "An array full of `value`.",
               example: "Rumo::Int32[1, 2].new_fill(7) # => [7, 7]"

section "To a number", "An array that does not have exactly one element raises TypeError.", on: :narray

op "to_i", sig: "() -> Integer", doc: "The element as an Integer.", example: "Rumo::DFloat[[2.7]].to_i # => 2"

op "to_f", sig: "() -> Float", doc: "The element as a Float.", example: "Rumo::Int32[2].to_f # => 2.0"

op "to_c", sig: "() -> Complex", doc: "The element as a Complex.", example: "Rumo::Int32[2].to_c.rect # => [2, 0]"

section "Angles", on: :narray, gpu: true

op "deg2rad", sig: "() -> NArray", doc: "Converts degrees to radians.",
              example: "Rumo::DFloat[0, 180].deg2rad # => [0.0, 3.1416]"

op "rad2deg", sig: "() -> NArray", doc: "Converts radians to degrees.",
              example: "Rumo::DFloat[Math::PI].rad2deg # => [180.0]"
