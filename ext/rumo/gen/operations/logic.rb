# frozen_string_literal: true

topic "Comparisons and logic", "Element-wise tests, which give `Bit` arrays, and what can be done with those."

section "Comparisons", on: %i[bit reals robject], sig: "(operand | Sparse other) -> Bit", gpu: true

op "==",
   on: :narray, sig: "(untyped other) -> bool", rust: "elementwise::equals",
   doc: "Whether two whole arrays have the same shape and equal elements.",
   example: "Rumo::Int32[1, 2] == Rumo::DFloat[1, 2] # => true"

op "eq",
   on: :all, rust: "elementwise::binary(Op::Eq)",
   doc: "Marks the elements that equal `other`.",
   example: "Rumo::Int32[1, 2].eq(2) # => [0, 1]"

op "ne",
   on: :all, rust: "elementwise::binary(Op::Ne)",
   doc: "Marks the elements that differ from `other`.",
   example: "Rumo::Int32[1, 2].ne(2) # => [1, 0]"

op "gt",
   aliases: %w[>], rust: "elementwise::binary(Op::Gt)",
   doc: "Marks the elements above `other`.",
   example: "Rumo::Int32[1, 2, 3] > 2 # => [0, 0, 1]"

op "ge",
   aliases: %w[>=], rust: "elementwise::binary(Op::Ge)",
   doc: "Marks the elements at or above `other`.",
   example: "Rumo::Int32[1, 2, 3] >= 2 # => [0, 1, 1]"

op "lt",
   aliases: %w[<], rust: "elementwise::binary(Op::Lt)",
   doc: "Marks the elements below `other`.",
   example: "Rumo::Int32[1, 2, 3] < 2 # => [1, 0, 0]"

op "le",
   aliases: %w[<=], rust: "elementwise::binary(Op::Le)",
   doc: "Marks the elements at or below `other`.",
   example: "Rumo::Int32[1, 2, 3] <= 2 # => [1, 1, 0]"

op "nearly_eq",
   on: %i[floats complexes robject], aliases: %w[close_to], rust: "elementwise::binary(Op::NearlyEq)",
   doc: "Marks the elements that equal `other` but for a few rounding errors.",
   example: "Rumo::DFloat[0.1 + 0.2, 0.31].nearly_eq(0.3) # => [1, 0]"

op "nearly_eq",
   on: :integers, aliases: %w[close_to], rust: "elementwise::binary(Op::Eq)",
   doc: "The same as `eq`, since integers have no rounding errors.",
   example: "Rumo::Int32[1, 2].nearly_eq(2) # => [0, 1]"

section "Within a tolerance", on: :narray

op "isclose",
   sig: "(operand other, ?rtol: Numeric, ?atol: Numeric, ?equal_nan: boolish) -> Bit", gpu: true,
   doc: "Marks the elements that are within `atol + rtol * other.abs` of `other`. Unless given, `rtol` is 1e-5 and " \
        "`atol` 1e-8.",
   example: "Rumo::DFloat[1, 2].isclose([1.000001, 2.1]) # => [1, 0]"

op "allclose?",
   sig: "(operand other, ?rtol: Numeric, ?atol: Numeric, ?equal_nan: boolish) -> bool",
   doc: "Whether `isclose` marks every element.",
   example: "Rumo::DFloat[1, 2].allclose?([1.000001, 2]) # => true"

section "Special values", on: %i[floats complexes robject], sig: "() -> Bit", gpu: true

op "isnan",
   rust: "elementwise::unary(Op::IsNan)",
   doc: "Marks NaN.",
   example: "Rumo::DFloat[1, Float::NAN].isnan # => [0, 1]"

op "isinf",
   rust: "elementwise::unary(Op::IsInf)",
   doc: "Marks both infinities.",
   example: "(Rumo::DFloat[-1, 0, 1] / 0).isinf # => [1, 0, 1]"

op "isposinf",
   rust: "elementwise::unary(Op::IsPosInf)",
   doc: "Marks positive infinity.",
   example: "(Rumo::DFloat[-1, 0, 1] / 0).isposinf # => [0, 0, 1]"

op "isneginf",
   rust: "elementwise::unary(Op::IsNegInf)",
   doc: "Marks negative infinity.",
   example: "(Rumo::DFloat[-1, 0, 1] / 0).isneginf # => [1, 0, 0]"

op "isfinite",
   rust: "elementwise::unary(Op::IsFinite)",
   doc: "Marks what is neither infinite nor NaN.",
   example: "Rumo::DFloat[1, Float::INFINITY, Float::NAN].isfinite # => [1, 0, 0]"

op "signbit",
   on: :floats, rust: "elementwise::unary(Op::SignBit)",
   doc: "Marks the elements with a minus sign, negative zero included.",
   example: "Rumo::DFloat[-1, -0.0, 0].signbit # => [1, 1, 0]"

section "Special values among integers", on: %i[bit integers], sig: "() -> Bit", gpu: true

op "isnan",
   aliases: %w[isinf isposinf isneginf], rust: "parts::always(false)",
   doc: "Marks no element.",
   example: "Rumo::Int32[1, 2].isnan # => [0, 0]"

op "isfinite",
   rust: "parts::always(true)",
   doc: "Marks every element.",
   example: "Rumo::Int32[1, 2].isfinite # => [1, 1]"

op "signbit",
   on: :integers, rust: "parts::is_negative",
   doc: "Marks the negative elements.",
   example: "Rumo::Int32[-1, 0].signbit # => [1, 0]"

section "Bitwise operators", on: %i[bit integers robject], sig: "(operand | Sparse other) -> NArray", gpu: true

op "&",
   sig: ["(operand other) -> NArray", "(Sparse other) -> Sparse"], rust: "elementwise::binary(Op::And)",
   doc: "And.",
   example: "Rumo::Bit[1, 1] & Rumo::Bit[1, 0] # => [1, 0]"

op "|", rust: "elementwise::binary(Op::Or)", doc: "Or.", example: "Rumo::Int32[1, 4] | 2 # => [3, 6]"
op "^", rust: "elementwise::binary(Op::Xor)", doc: "Exclusive or.", example: "Rumo::Int32[1, 3] ^ 1 # => [0, 2]"

op "~",
   sig: "() -> self", rust: "elementwise::unary(Op::Not)",
   doc: "Turns every bit over.",
   example: "~Rumo::Bit[1, 0] # => [0, 1]"

op "<<",
   on: %i[integers robject], rust: "elementwise::binary(Op::Shl)",
   doc: "Shifts left. An Integer may be on the left of either shift.",
   example: <<~RUBY
     Rumo::Int32[1, 3] << 2 # => [4, 12]
     1 << Rumo::Int32[0, 3] # => [1, 8]
   RUBY

op ">>",
   on: %i[integers robject], rust: "elementwise::binary(Op::Shr)",
   doc: "Shifts right, keeping the sign.",
   example: "Rumo::Int32[8, -8] >> 2 # => [2, -2]"

op "popcount",
   on: %i[bit integers], sig: "() -> UInt8", rust: "elementwise::unary(Op::PopCount)",
   doc: "The number of ones in the absolute value of each element. To count those of a negative number's own bits, " \
        "`reinterpret` it as unsigned.",
   example: "Rumo::Int32[7, 8, -3].popcount # => [3, 1, 2]"

reduction = "(*axes axes, ?axis: axes?, ?keepdims: boolish, ?nan: boolish, ?out: NArray?) -> untyped"

section "Counting", "These take axes and keywords as the [reductions](reductions.md) do.", on: :bit, sig: reduction,
                                                                                           gpu: true

op "count_true",
   aliases: %w[count count_1], rust: "reduce::count(Reduction::CountTrue)",
   doc: "The number of ones.",
   example: "Rumo::Bit[[1, 1], [0, 1]].count_true(axis: 1) # => [2, 1]"

op "count_false",
   aliases: %w[count_0], rust: "reduce::count(Reduction::CountFalse)",
   doc: "The number of zeros.",
   example: "Rumo::Bit[1, 0, 0].count_false # => 2"

op "all?",
   rust: "reduce::test(Reduction::All)",
   doc: "Whether every element is 1, which is false of an empty array. Along an axis it gives a `Bit`.",
   example: "Rumo::Bit[[1, 1], [0, 1]].all?(axis: 1) # => [1, 0]"

op "any?",
   rust: "reduce::test(Reduction::Any)",
   doc: "Whether some element is 1.",
   example: "Rumo::Bit[0, 1].any? # => true"

op "none?",
   rust: "reduce::test(Reduction::None)",
   doc: "Whether no element is 1.",
   example: "Rumo::Bit[0, 1].none? # => false"

section "Masks", on: :bit, gpu: true

op "where",
   sig: "() -> NArray", rust: "bits::where_",
   doc: "The flat positions of the ones.",
   example: "Rumo::Bit[0, 1, 1].where # => [1, 2]"

op "where2",
   sig: "() -> [NArray, NArray]", rust: "bits::where2",
   doc: "The flat positions of the ones, and those of the zeros.",
   example: "Rumo::Bit[0, 1, 1].where2 # => [[1, 2], [0]]"

op "mask",
   sig: "(operand array) -> NArray", rust: "bits::mask",
   doc: "A view of the elements of `array` at which the receiver is 1.",
   example: "Rumo::Bit[1, 0, 1].mask(Rumo::Int32[7, 8, 9]) # => [7, 9]"
