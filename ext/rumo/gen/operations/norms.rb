# frozen_string_literal: true

topic "Norms and softmax", "Reductions that scale each lane first, under NumPy's and SciPy's names."

along = "*axes axes, ?axis: axes?, ?nan: boolish, ?out: NArray?"

section "By axis",
        "These take the arguments of the reductions, and work over all axes unless given some. Integers give " \
        "`DFloat`. NaN makes its lane NaN, and is skipped with `nan: true`.",
        on: :reals, gpu: true

op "logsumexp",
   sig: "(#{along}, ?keepdims: boolish) -> untyped", rust: "norms::logsumexp",
   doc: "The logarithm of the sum of the exponentials, without overflow.",
   example: "Rumo::DFloat[[1000, 1000], [0, 0]].logsumexp(axis: 1) # => [1000.6931, 0.6931]"

op "softmax",
   sig: "(#{along}) -> NArray", rust: "norms::softmax(Shares::Plain)",
   doc: "The exponential of each element as a share of their sum, without overflow.",
   example: "Rumo::DFloat[[1000, 1000], [0, 1]].softmax(axis: 1) # => [[0.5, 0.5], [0.2689, 0.7311]]"

op "log_softmax",
   sig: "(#{along}) -> NArray", rust: "norms::softmax(Shares::Logarithmic)",
   doc: "The logarithm of `softmax`, which stays finite where that rounds to 0.",
   example: "Rumo::DFloat[[1000, 0], [0, 1]].log_softmax(axis: 1) # => [[0.0, -1000.0], [-1.3133, -0.3133]]"

op "norm",
   on: %i[reals complexes], sig: "(#{along}, ?keepdims: boolish, ?ord: Numeric?) -> untyped", rust: "norms::norm",
   doc: "The Euclidean norm, without overflow. Along one axis `ord` is any other order; along two it is 1, -1 or " \
        "an infinity, for the greatest or least sum of a column or of a row.",
   example: <<~RUBY
     a = Rumo::DFloat[[3, -4], [0, 12]]
     a.norm # => 13.0
     a.norm(axis: 1) # => [5.0, 12.0]
     a.norm(axis: 1, ord: 1) # => [7.0, 12.0]
   RUBY
