# frozen_string_literal: true

topic "Sparse arithmetic", <<~TEXT
  Element-wise operations on a `Sparse`, with the types that dense arrays would give. The functions of `NMath` take
  one too. [Sparse matrices](../sparse.md#what-stays-sparse) says which results are sparse, which are dense, and which
  are refused because they would fill the zeros.
TEXT

row = ->(elements) { "Rumo::Sparse.from_dense([#{elements}])" }

section "Operators", "The other operand is a number, a dense array or a `Sparse`, and may stand on either side.",
        on: :sparse, sig: "(operand | Sparse other) -> (Sparse | NArray)"

{ "+" => ["Add", "Adds. With a dense array, the sum is dense.", "s + s", "[2, 0, 6]"],
  "-" => ["Sub", "Subtracts. With a dense array, the difference is dense.", "s - s * 2", "[-1, 0, -3]"],
  "*" => ["Mul", "Multiplies element by element.", "s * Rumo::Int32[10, 20, 30]", "[10, 0, 90]"],
  "/" => ["Div", "Divides the entries.", "s / 2.0", "[0.5, 0.0, 1.5]"],
  "%" => ["Mod", "The remainder of the entries.", "s % 3", "[1, 0, 0]"],
  "**" => ["Pow", "Raises to a positive power.", "s**2", "[1, 0, 9]"],
  "&" => ["And", "And.", "s & 2", "[0, 0, 2]"],
  "|" => ["Or", "Or.", "s | s * 4", "[5, 0, 15]"],
  "^" => ["Xor", "Exclusive or.", "s ^ s * 2", "[3, 0, 5]"] }.each do |name, (kind, doc, call, result)|
  op name, rust: "sparse_arithmetic::binary(Op::#{kind})", doc:,
           example: "s = #{row.call([1, 0, 3])}\n(#{call}).to_dense # => [#{result}]"
end

{ "eq" => [nil, "equal", "3", "[0, 0, 1]"], "ne" => [nil, "differ from", "0", "[1, 0, 1]"],
  "gt" => [">", "are above", "2", "[0, 0, 1]"], "ge" => [">=", "are at least", "3", "[0, 0, 1]"],
  "lt" => ["<", "are below", "0", "[1, 0, 0]"], "le" => ["<=", "are at most", "-1", "[1, 0, 0]"] }
  .each do |name, (operator, words, other, result)|
  op name, aliases: [*operator], rust: "sparse_arithmetic::binary(Op::#{name.capitalize})",
           doc: "Marks the elements that #{words} `other`.",
           example: "#{row.call([-1, 0, 3])}.#{name}(#{other}).to_dense # => [#{result}]"
end

op "coerce", sig: "(operand other) -> [NArray, Sparse]", rust: "sparse_arithmetic::coerce",
             doc: "Lets a number stand on the left.", example: "(2 * #{row.call([1, 0])}).to_dense # => [[2, 0]]"

{ "maximum" => ["Max", "larger", "[0, 0, 3]"],
  "minimum" => ["Min", "smaller", "[-1, 0, 0]"] }.each do |name, (kind, word, result)|
  op name, scope: :class, sig: "(operand | Sparse one, operand | Sparse other, ?nan: boolish) -> (Sparse | NArray)",
           rust: "sparse_arithmetic::extremum(Op::#{kind}, Op::#{kind}OrNan)",
           doc: "The #{word} of each pair. NaN loses to a number, unless `nan:` is true.",
           example: "Rumo::Sparse.#{name}(#{row.call([-1, 0, 3])}, 0).to_dense # => [#{result}]"
end

section "Functions", "Each keeps the pattern.", on: :sparse, sig: "() -> Sparse"

{ "-@" => ["Neg", "Negates.", "[1.5, 0.0, -2.5]"],
  "abs" => ["Abs", "The magnitude.", "[1.5, 0.0, 2.5]"],
  "sign" => ["Sign", "-1, 0 or 1.", "[-1.0, 0.0, 1.0]"],
  "square" => ["Square", "The square.", "[2.25, 0.0, 6.25]"],
  "floor" => ["Floor", "Rounds down.", "[-2.0, 0.0, 2.0]"],
  "ceil" => ["Ceil", "Rounds up.", "[-1.0, 0.0, 3.0]"],
  "trunc" => ["Trunc", "Rounds towards zero.", "[-1.0, 0.0, 2.0]"],
  "rint" => ["Rint", "Rounds halves to the even neighbour.", "[-2.0, 0.0, 2.0]"],
  "conj" => ["Conj", "Negates the imaginary parts.", "[-1.5, 0.0, 2.5]"],
  "real" => ["Real", "The real parts.", "[-1.5, 0.0, 2.5]"],
  "imag" => ["Imag", "The imaginary parts.", "[0.0, 0.0, 0.0]"],
  "isnan" => ["IsNan", "Marks NaN.", "[0, 0, 0]"],
  "isinf" => ["IsInf", "Marks the infinities.", "[0, 0, 0]"] }.each do |name, (kind, doc, result)|
  op name, rust: "sparse_arithmetic::unary(Op::#{kind})", doc:,
           example: "#{row.call([-1.5, 0, 2.5])}.#{name}.to_dense # => [#{result}]"
end

op "+@", doc: "The matrix itself.", example: "(+#{row.call([1, 0])}).to_dense # => [[1, 0]]"

op "round", sig: "(?Integer digits) -> Sparse", rust: "sparse_arithmetic::round",
            doc: "Rounds halves away from zero, to so many decimal places.",
            example: "#{row.call([-1.5, 0, 2.5])}.round.to_dense # => [[-2.0, 0.0, 3.0]]"

op "clip", sig: "(Numeric? low, Numeric? high) -> Sparse", rust: "sparse_arithmetic::clip",
           doc: "Limits each element to a range that holds zero; `nil` leaves that side open.",
           example: "#{row.call([1, 0, 9])}.clip(nil, 5).to_dense # => [[1, 0, 5]]"
