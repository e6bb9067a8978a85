# frozen_string_literal: true

topic "Arithmetic", <<~TEXT
  Element-wise arithmetic. Operands are broadcast together, and `UPCAST` gives the result's type. A Ruby Array is
  first cast to the receiver's type, so beside integers its fractions are cut off.
TEXT

section "Operators",
        "Integer results wrap around. A `Bit` counts as 0 or 1 of the other operand's type, or of `Int64` beside an " \
        "Integer or another `Bit`.",
        on: :all, sig: "(operand | Sparse other) -> NArray", gpu: true

op "+", rust: "elementwise::binary(Op::Add)", doc: "Adds.", example: "Rumo::Int32[1, 2] + 1 # => [2, 3]"
op "-", rust: "elementwise::binary(Op::Sub)", doc: "Subtracts.", example: "Rumo::Int32[5, 7] - [1, 2] # => [4, 5]"

op "*",
   sig: ["(operand other) -> NArray", "(Sparse other) -> Sparse"], rust: "elementwise::binary(Op::Mul)",
   doc: "Multiplies.",
   example: "Rumo::Int32[1, 2] * 1.5 # => [1.5, 3.0]"

op "/",
   sig: "(operand other) -> NArray", rust: "elementwise::binary(Op::Div)",
   doc: "Divides. An integer quotient is truncated towards zero.",
   example: "Rumo::Int32[7, -7] / 2 # => [3, -3]"

op "**",
   aliases: %w[pow], sig: "(operand other) -> NArray", rust: "elementwise::binary(Op::Pow)",
   doc: "Raises to a power.",
   example: "Rumo::Int32[2, 3]**2 # => [4, 9]"

op "-@",
   sig: "() -> NArray", rust: "elementwise::unary(Op::Neg)",
   doc: "Negates.",
   example: "-Rumo::Int32[1, -2] # => [-1, 2]"

op "+@",
   sig: "() -> self", rust: "convert::copy",
   doc: "A copy.",
   example: "+Rumo::Int32[1, -2] # => [1, -2]"

section "Division with a remainder", on: %i[reals robject], sig: "(operand other) -> NArray", gpu: true

op "%",
   rust: "elementwise::binary(Op::Mod)",
   doc: "The remainder, which has the sign of the dividend.",
   example: "Rumo::Int32[7, -7] % 3 # => [1, -1]"

op "divmod",
   sig: "(operand other) -> [NArray, NArray]", rust: "elementwise::divmod",
   doc: "The results of `/` and `%`.",
   example: "Rumo::Int32[7, -7].divmod(3) # => [[2, -2], [1, -1]]"

op "floor_div",
   rust: "elementwise::binary(Op::FloorDiv)",
   doc: "The quotient rounded down, as Ruby's integers give it.",
   example: "Rumo::Int32[7, -7].floor_div(2) # => [3, -4]"

op "floor_mod",
   rust: "elementwise::binary(Op::FloorMod)",
   doc: "The remainder with the sign of the divisor, as Ruby's `%` gives it.",
   example: "Rumo::Int32[7, -7].floor_mod(3) # => [1, 2]"

section "Signs and powers", on: :numbers, sig: "() -> self", gpu: true

op "abs",
   sig: "() -> NArray", rust: "elementwise::unary(Op::Abs)",
   doc: "The magnitude, which is real for a complex number.",
   example: "Rumo::DComplex[3 + 4i].abs # => [5.0]"

op "sign",
   rust: "elementwise::unary(Op::Sign)",
   doc: "-1, 0 or 1; for a complex number, that of each part.",
   example: "Rumo::Int32[-5, 0, 9].sign # => [-1, 0, 1]"

op "copysign",
   on: %i[floats complexes], sig: "(operand other) -> NArray", rust: "elementwise::binary(Op::CopySign)",
   doc: "Each element with the sign of `other`.",
   example: "Rumo::DFloat[1, -2].copysign([-1, 1]) # => [-1.0, 2.0]"

op "square",
   rust: "elementwise::unary(Op::Square)",
   doc: "Each element times itself.",
   example: "Rumo::Int32[3, -4].square # => [9, 16]"

op "reciprocal",
   rust: "elementwise::unary(Op::Reciprocal)",
   doc: "One divided by each element.",
   example: "Rumo::DFloat[2, 4].reciprocal # => [0.5, 0.25]"

op "poly",
   sig: "(*operand coefficients) -> untyped", rust: "elementwise::poly",
   doc: "Evaluates the polynomial with the given coefficients, the constant term first.",
   example: "Rumo::Int32[0, 1, 2].poly(1, 0, 3) # => [1, 4, 13]"

section "Rounding", on: %i[floats complexes robject], sig: "() -> self", gpu: true

op "floor",
   rust: "elementwise::unary(Op::Floor)",
   doc: "Rounds down.",
   example: "Rumo::DFloat[1.5, -1.5].floor # => [1.0, -2.0]"

op "ceil",
   rust: "elementwise::unary(Op::Ceil)",
   doc: "Rounds up.",
   example: "Rumo::DFloat[1.5, -1.5].ceil # => [2.0, -1.0]"

op "trunc",
   rust: "elementwise::unary(Op::Trunc)",
   doc: "Rounds towards zero.",
   example: "Rumo::DFloat[1.5, -1.5].trunc # => [1.0, -1.0]"

op "round",
   on: :numbers, sig: "(?Integer? digits) -> self", rust: "elementwise::round",
   doc: "Rounds to `digits` decimal places (none by default), and halves away from zero, as Ruby's numbers do. " \
        "Integers that need no rounding give a view.",
   example: <<~RUBY
     Rumo::DFloat[2.5, -2.5].round # => [3.0, -3.0]
     Rumo::DFloat[3.14159, 0.125].round(2) # => [3.14, 0.13]
     Rumo::Int32[149, -150].round(-2) # => [100, -200]
   RUBY

op "rint",
   on: %i[floats complexes], rust: "elementwise::unary(Op::Rint)",
   doc: "Rounds to the nearest whole number, and halves to the even one.",
   example: "Rumo::DFloat[2.5, 3.5].rint # => [2.0, 4.0]"

op "modf",
   on: :floats, sig: "() -> [self, self]", rust: "elementwise::modf",
   doc: "The fractional parts and the whole parts.",
   example: "Rumo::DFloat[2.25, -1.5].modf # => [[0.25, -0.5], [2.0, -1.0]]"

op "floor",
   on: :integers, aliases: %w[ceil trunc rint], rust: "views::view",
   doc: "A view of the array, since integers need no rounding.",
   example: "Rumo::Int32[1, 2].floor # => [1, 2]"

section "Choosing values", on: %i[reals robject], gpu: true

op "clip",
   sig: "(operand? low, operand? high) -> self", rust: "elementwise::clip",
   doc: "Limits each element to a range; `nil` leaves that side open.",
   example: "Rumo::Int32[1, 5, 9].clip(2, 8) # => [2, 5, 8]"

op "maximum",
   scope: :class, sig: "(operand one, operand other, ?nan: boolish) -> untyped",
   rust: "elementwise::extremum(Op::Max, Op::MaxOrNan)",
   doc: "The larger of each pair. NaN loses to a number, unless `nan:` is true.",
   example: "Rumo::DFloat.maximum([1, 5, Float::NAN], 3) # => [3.0, 5.0, 3.0]"

op "minimum",
   scope: :class, sig: "(operand one, operand other, ?nan: boolish) -> untyped",
   rust: "elementwise::extremum(Op::Min, Op::MinOrNan)",
   doc: "The smaller of each pair. NaN loses to a number, unless `nan:` is true.",
   example: "Rumo::Int32.minimum([1, 5], [4, 2]) # => [1, 2]"

op "replace",
   on: :all, sig: "(untyped old, untyped new) -> self", rust: "elementwise::replace",
   doc: "The array with `new` wherever it has `old`, which may be NaN.",
   example: "Rumo::DFloat[1, Float::NAN].replace(Float::NAN, 0) # => [1.0, 0.0]"

op "nan_to_num",
   on: %i[reals complexes], sig: "(?nan: operand?, ?posinf: operand?, ?neginf: operand?) -> self",
   rust: "elementwise::nan_to_num",
   doc: "The array with numbers in place of NaN and the infinities: by default 0, and the type's `MAX` with either " \
        "sign. Each part of a complex number is replaced alone.",
   example: "(Rumo::DFloat[0, 1, -1] / 0).nan_to_num(posinf: 9, neginf: -9) # => [0.0, 9.0, -9.0]"

op "where",
   on: :rumo, sig: "(operand mask, operand if_set, operand if_clear) -> NArray", rust: "elementwise::where_",
   doc: "Takes each element from one of two operands, as the mask says.",
   example: "Rumo.where(Rumo::Bit[1, 0], Rumo::Int32[1, 2], -1) # => [1, -1]"

section "Complex numbers", on: :complexes, sig: "() -> NArray", gpu: true

op "real",
   on: %i[complexes robject], rust: "elementwise::unary(Op::Real)",
   doc: "The real parts.",
   example: "Rumo::DComplex[1 + 2i].real # => [1.0]"

op "imag",
   on: %i[complexes robject], rust: "elementwise::unary(Op::Imag)",
   doc: "The imaginary parts.",
   example: "Rumo::DComplex[1 + 2i].imag # => [2.0]"

op "arg",
   on: %i[complexes robject], aliases: %w[angle], rust: "elementwise::unary(Op::Arg)",
   doc: "The angle from the positive real axis, in radians.",
   example: "Rumo::DComplex[1i, -1].arg # => [1.5708, 3.1416]"

op "conj",
   aliases: %w[conjugate], sig: "() -> self", rust: "elementwise::unary(Op::Conj)",
   doc: "Negates the imaginary parts.",
   example: "Rumo::DComplex[1 + 2i].conj # => [1.0 - 2.0i]"

op "im",
   sig: "() -> self", rust: "elementwise::unary(Op::Im)",
   doc: "Multiplies by the imaginary unit.",
   example: "Rumo::DComplex[1 + 2i].im # => [-2.0 + 1.0i]"

op "set_real",
   aliases: %w[real=], sig: "(operand parts) -> untyped", rust: "elementwise::set_part(0)",
   doc: "Overwrites the real parts.",
   example: <<~RUBY
     z = Rumo::DComplex[1 + 2i]
     z.real = 5
     z # => [5.0 + 2.0i]
   RUBY

op "set_imag",
   aliases: %w[imag=], sig: "(operand parts) -> untyped", rust: "elementwise::set_part(1)",
   doc: "Overwrites the imaginary parts.",
   example: <<~RUBY
     z = Rumo::DComplex[1 + 2i]
     z.imag = 5
     z # => [1.0 + 5.0i]
   RUBY

section "Real numbers as complex ones", on: %i[bit reals], sig: "() -> self", gpu: true

op "real",
   rust: "views::view",
   doc: "A view of the array, unchanged.",
   example: "Rumo::Int32[1, 2].real # => [1, 2]"

op "imag",
   rust: "parts::imag",
   doc: "Zeros.",
   example: "Rumo::Int32[1, 2].imag # => [0, 0]"

op "arg",
   aliases: %w[angle], sig: "() -> NArray", rust: "parts::arg",
   doc: "π for a negative number, and otherwise 0.",
   example: "Rumo::Int32[1, -2].arg # => [0.0, 3.1416]"

op "conj",
   on: %i[bit reals robject], aliases: %w[conjugate im], rust: "views::view",
   doc: "A view of the array, unchanged.",
   example: "Rumo::Int32[1, 2].conj # => [1, 2]"
