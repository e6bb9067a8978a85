# frozen_string_literal: true

topic "Sparse matrices", <<~TEXT
  A `Sparse` is an immutable matrix that stores only some entries. [Sparse matrices](../sparse.md) explains what
  stays sparse, and what it costs.
TEXT

matrix = "Rumo::Sparse.from_dense([[1, 0, 2], [0, 0, -3]])"
parts = "[NArray, NArray, NArray]"

section "Making one", "`type:` is the class of the elements, which otherwise keep their own.",
        on: :sparse, scope: :class

op "from_entries",
   sig: "(operand rows, operand columns, operand values, ?shape: Array[Integer]?, ?type: dtype?) -> Sparse",
   doc: "From the row, column and value of each entry, in any order. Repeats add up, and one number serves for all " \
        "values. The shape is the least that holds them unless it is given.",
   example: <<~RUBY
     s = Rumo::Sparse.from_entries([0, 1, 0], [2, 0, 2], [1.5, 2.0, 3.0], shape: [2, 3])
     s.to_dense # => [[0.0, 0.0, 4.5], [2.0, 0.0, 0.0]]
   RUBY

op "assemble",
   private: true, rust: "sparse::from_entries", doc: "`from_entries` once the shape is known.",
   sig: "(operand rows, operand columns, operand values, shape: Array[Integer], ?type: dtype?) -> Sparse"

op "from_csr",
   sig: "(operand row_starts, operand columns, operand values, shape: Array[Integer], ?type: dtype?) -> Sparse",
   rust: "sparse::from_csr",
   doc: "From compressed rows, which SciPy calls `indptr`, `indices` and `data`. The columns of a row may be in any " \
        "order, and may repeat.",
   example: "Rumo::Sparse.from_csr([0, 1, 2], [1, 0], [5, 7], shape: [2, 2]).to_dense # => [[0, 5], [7, 0]]"

op "from_dense",
   sig: "(operand | Sparse matrix) -> Sparse", doc: "From the elements of a matrix that are not zero.",
   example: "#{matrix}.nnz # => 3"

op "eye",
   sig: "(Integer rows, ?Integer columns, ?k: Integer, ?type: dtype) -> Sparse",
   doc: "Ones on the diagonal, or `k` places above it. They are `DFloat` unless `type:` says otherwise.",
   example: "Rumo::Sparse.eye(2, 3, k: 1).to_dense # => [[0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]"

op "diag",
   sig: "(operand vector, ?k: Integer) -> Sparse",
   doc: "A square matrix with a vector on its diagonal, or `k` places above it.",
   example: "Rumo::Sparse.diag([4, 5]).to_dense # => [[4, 0], [0, 5]]"

op "vstack",
   sig: "(Array[Sparse] matrices) -> Sparse", rust: "sparse::stack(0)", doc: "Joins matrices one below another.",
   example: "Rumo::Sparse.vstack([Rumo::Sparse.eye(2), Rumo::Sparse.eye(1, 2)]).shape # => [3, 2]"

op "hstack",
   sig: "(Array[Sparse] matrices) -> Sparse", rust: "sparse::stack(1)", doc: "Joins matrices side by side.",
   example: "Rumo::Sparse.hstack([Rumo::Sparse.diag([1]), Rumo::Sparse.diag([2])]).to_dense # => [[1, 2]]"

section "Attributes", on: :sparse

op "shape", sig: "() -> [Integer, Integer]", rust: "sparse::shape", doc: "The number of rows and of columns.",
            example: "#{matrix}.shape # => [2, 3]"
op "ndim", sig: "() -> Integer", doc: "Always 2.", example: "#{matrix}.ndim # => 2"
op "size", sig: "() -> Integer", doc: "The number of elements, stored or not.", example: "#{matrix}.size # => 6"
op "nnz", sig: "() -> Integer", rust: "sparse::nnz", doc: "The number of entries, of which some may be zero.",
          example: "(#{matrix} * 0).nnz # => 3"
op "byte_size", sig: "() -> Integer", rust: "sparse::byte_size", doc: "The bytes of the pattern and the values.",
                example: "Rumo::Sparse.eye(100).byte_size # => 2008"
op "dtype", sig: "() -> dtype", rust: "sparse::dtype", doc: "The class of arrays whose type the elements have.",
            example: "Rumo::Sparse.eye(2).dtype == Rumo::DFloat # => true"
op "compression", sig: "() -> Symbol", rust: "sparse::compression",
                  doc: "`:rows` or `:columns`: which of them lie side by side in memory.",
                  example: "Rumo::Sparse.eye(2).transpose.compression # => :columns"

op "==",
   sig: "(untyped other) -> bool",
   doc: "Whether another `Sparse` has the same shape and elements, whichever zeros it stores.",
   example: "#{matrix} * 0 == Rumo::Sparse.from_entries([], [], [], shape: [2, 3]) # => true"

op "inspect",
   aliases: %w[to_s], sig: "() -> String", doc: "The type, the shape and the first entries.",
   example: 'Rumo::Sparse.diag([7]).inspect.lines.last # => "  [0, 0] 7"'

op "first_entries",
   private: true, sig: "(Integer count) -> Array[[Integer, Integer, Numeric]]", rust: "sparse::first_entries",
   doc: "The row, column and value of some entries, in the order in which they are stored."

op "explain",
   sig: "() -> String", rust: "sparse::explain",
   doc: "Describes the plan of a pending result, and names the operand that drives it.",
   example: '(Rumo::Sparse.eye(100_000) * 2).explain.include?("x0 drives the pass") # => true'

op "compute", sig: "() -> self", rust: "sparse::compute", doc: "Finishes a pending result now, as when timing code.",
              example: "(#{matrix} * 2).compute.nnz # => 3"

section "Converting", on: :sparse

op "to_dense", sig: "() -> NArray", rust: "sparse::to_dense", doc: "An array of all the elements.",
               example: "#{matrix}.to_dense # => [[1, 0, 2], [0, 0, -3]]"

op "entries",
   sig: "() -> #{parts}", rust: "sparse::entries", doc: "The rows, columns and values of the entries, row by row.",
   example: "#{matrix}.entries.map(&:to_a) # => [[0, 0, 1], [0, 2, 2], [1, 2, -3]]"

op "to_csr",
   sig: "() -> #{parts}", rust: "sparse::to_csr", doc: "The row starts, columns and values that `from_csr` takes.",
   example: "#{matrix}.to_csr.map(&:to_a) # => [[0, 2, 3], [0, 2, 2], [1, 2, -3]]"

op "cast_to", sig: "(dtype type) -> Sparse", rust: "sparse::cast_to", doc: "The same entries in another type.",
              example: "Rumo::Sparse.diag([1.5]).cast_to(Rumo::Int32).to_dense # => [[1]]"

op "compress",
   sig: "(:rows | :columns compression) -> Sparse", rust: "sparse::compress",
   doc: "The same matrix in compressed rows or columns. Subscripts are quickest along the compressed axis.",
   example: "#{matrix}.compress(:columns).compression # => :columns"

op "eliminate_zeros", sig: "() -> Sparse", doc: "The same matrix without the entries that are zero.",
                      example: "(#{matrix} * 0).eliminate_zeros.nnz # => 0"

op "as_json",
   sig: "(*untyped options) -> Hash[String, untyped]",
   doc: "The shape, and the lists that `from_entries` takes. Rails calls this.",
   example: "#{matrix}.as_json.values # => [[2, 3], [0, 0, 1], [0, 2, 2], [1, 2, -3]]"

op "to_json",
   sig: "(*untyped options) -> String", doc: "That Hash as JSON.",
   example: <<~RUBY
     require "json"
     JSON.generate(Rumo::Sparse.diag([7])) # => '{"shape":[1,1],"rows":[0],"columns":[0],"values":[7]}'
   RUBY

op "encode_with",
   sig: "(untyped coder) -> void", doc: "Lets YAML dump the matrix. Marshal does too.",
   example: <<~RUBY
     coder = {}
     #{matrix}.encode_with(coder)
     coder.keys # => ["parts"]
   RUBY

op "init_with",
   sig: "(untyped coder) -> void", doc: "Lets YAML load a matrix, which is checked as by `from_csr`.",
   example: <<~RUBY
     parts = {}
     #{matrix}.encode_with(parts)
     Rumo::Sparse.allocate.init_with(parts).nnz # => 3
   RUBY

op "adopt", private: true, sig: "(Sparse other) -> self", rust: "sparse::adopt",
            doc: "Gives a blank object the matrix of another."

section "Parts", on: :sparse

op "transpose", sig: "() -> Sparse", rust: "sparse::transpose", doc: "Swaps rows and columns, and copies nothing.",
                example: "#{matrix}.transpose.to_dense # => [[1, 0], [0, 0], [2, -3]]"

op "[]",
   sig: "(subscript rows, ?subscript columns) -> untyped", rust: "sparse::get",
   doc: "The element that two integers or a flat position name. Any other two subscripts (an integer, a range, " \
        "`true`, a list or a mask) give a copy of that block as a `Sparse`, which keeps both axes.",
   example: <<~RUBY
     s = #{matrix}
     s[1, -1] # => -3
     s[0, true].to_dense # => [[1, 0, 2]]
     s[[1, 0], 1..].to_dense # => [[0, -3], [0, 2]]
   RUBY

op "diagonal", sig: "(?Integer offset) -> NArray", doc: "The diagonal, or one `offset` places above it, as a vector.",
               example: "#{matrix}.diagonal(1) # => [0, -3]"

section "Products", on: :sparse

op "dot",
   sig: "(operand | Sparse other, ?type: dtype?) -> (NArray | Sparse)", rust: "sparse_arithmetic::dot",
   doc: "The matrix product, which is sparse if `other` is and dense otherwise. `dense.dot(sparse)` works too.",
   example: <<~RUBY
     s = #{matrix}
     s.dot([1, 1, 1]) # => [3, -3]
     s.dot(s.transpose).to_dense # => [[5, -6], [-6, 9]]
   RUBY

op "sampled_dot",
   sig: "(operand left, operand right) -> Sparse", rust: "sparse_arithmetic::sampled_dot",
   doc: "`left.dot(right)`, computed only at the entries of this matrix, whose values play no part.",
   example: "#{matrix}.sampled_dot([[1], [2]], [[10, 20, 30]]).to_dense # => [[10, 0, 30], [0, 0, 60]]"

section "Reductions",
        "They count the zeros that are not stored, and have the keywords and the results of those of a dense array.",
        on: :sparse, sig: "(*axes axes, ?axis: axes?, ?keepdims: boolish, ?nan: boolish, ?out: NArray?) -> untyped"

{ "sum" => ["Sum", "The sum.", "[3, -3]"],
  "mean" => ["Mean", "The arithmetic mean.", "[1.0, -1.0]"],
  "min" => ["Min", "The least element.", "[0, -3]"],
  "max" => ["Max", "The greatest element.", "[2, 0]"],
  "argmin" => ["ArgMin", "The position of the first least element.", "[1, 2]"],
  "argmax" => ["ArgMax", "The position of the first greatest element.", "[2, 0]"],
  "count_nonzero" => ["CountTrue", "How many elements are not zero.", "[2, 1]"] }.each do |name, (kind, doc, result)|
  op name, rust: "sparse::reduce(Reduction::#{kind})", doc:, example: "#{matrix}.#{name}(axis: 1) # => #{result}"
end

op "norm",
   sig: "(*axes axes, ?axis: axes?, ?keepdims: boolish, ?nan: boolish, ?ord: Numeric?, ?out: NArray?) -> untyped",
   rust: "sparse::norm", doc: "The Euclidean norm, or that of the order `ord`.",
   example: "#{matrix}.norm(axis: 1, ord: 1) # => [3.0, 3.0]"
