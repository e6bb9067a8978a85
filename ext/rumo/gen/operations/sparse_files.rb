# frozen_string_literal: true

topic "Sparse matrices in files",
      "Each method takes a path or an IO. [The manual](../sparse-files.md) has the details and limits."

libsvm_keywords = "?columns: Integer?, ?zero_based: bool?, ?type: dtype?, ?label_type: dtype?, ?query_ids: boolish"
libsvm_saving_keywords = "?zero_based: bool?, ?query_ids: operand?"

section "SciPy's archives", on: :sparse, scope: :class

op "save_npz",
   sig: "(sink target, Sparse matrix, ?compress: boolish) -> nil",
   doc: "Writes an archive for `scipy.sparse.load_npz`, deflated unless `compress:` is false.",
   example: <<~RUBY
     Rumo::Sparse.save_npz("ratings.npz", Rumo::Sparse.from_dense(Rumo::Int8[[0, 5], [3, 0]]))
     Rumo.load_npz("ratings.npz", only: :data) # => { "data" => [5, 3] }
   RUBY

op "load_npz",
   sig: "(source source, ?max_rows: Integer?) -> Sparse",
   doc: "Reads what `scipy.sparse.save_npz` writes, in any of its five formats.",
   example: <<~RUBY
     Rumo::Sparse.save_npz("links.npz", Rumo::Sparse.from_dense(Rumo::Int8[[0, 1], [2, 0]]))
     Rumo::Sparse.load_npz("links.npz").to_dense # => [[0, 1], [2, 0]]
   RUBY

section "Matrix Market", on: :sparse, scope: :class

op "save_matrix_market",
   sig: "(sink target, Sparse matrix) -> nil",
   doc: "Writes every entry in the coordinate format, with the fewest digits that identify its value.",
   example: <<~RUBY
     Rumo::Sparse.save_matrix_market("small.mtx", Rumo::Sparse.from_dense(Rumo::DFloat[[0, 0.1]]))
     File.readlines("small.mtx", chomp: true).drop(1) # => ["1 2 1", "1 2 0.1"]
   RUBY

op "load_matrix_market",
   sig: "(source source, ?type: dtype?, ?max_rows: Integer?) -> Sparse",
   doc: "Reads a file of any format, field and symmetry, also under gzip.",
   example: <<~RUBY
     File.write("graph.mtx", "%%MatrixMarket matrix coordinate pattern symmetric\\n2 2 1\\n2 1\\n")
     Rumo::Sparse.load_matrix_market("graph.mtx", type: Rumo::Int8).to_dense # => [[0, 1], [1, 0]]
   RUBY

section "LIBSVM", "Indices count from 1 unless `zero_based:` is true.", on: :sparse, scope: :class

op "save_libsvm",
   sig: "(sink target, Sparse matrix, operand labels, #{libsvm_saving_keywords}) -> nil",
   doc: "Writes each row after its label, and after its query if `query_ids:` are given.",
   example: <<~RUBY
     Rumo::Sparse.save_libsvm("train.svm", Rumo::Sparse.from_dense(Rumo::DFloat[[0, 2.5], [0, 0]]), [1, -1])
     File.readlines("train.svm", chomp: true) # => ["1 2:2.5", "-1"]
   RUBY

op "load_libsvm",
   sig: "(source source, #{libsvm_keywords}) -> ([Sparse, NArray] | [Sparse, NArray, Int64])",
   doc: "Reads a matrix and its labels, also under gzip, and with `query_ids: true` the query of each row.",
   example: <<~RUBY
     File.write("test.svm", "+1 2:0.5\\n-1 1:4\\n")
     features, labels = Rumo::Sparse.load_libsvm("test.svm", columns: 3, label_type: Rumo::Int32)
     features.to_dense # => [[0.0, 0.5, 0.0], [4.0, 0.0, 0.0]]
     labels # => [1, -1]
   RUBY

section "Codecs", on: :rumo, private: true

op "read_sparse_npz",
   sig: "(File | String zip) -> Hash[String, NArray]", rust: "files::read_sparse_npz",
   doc: "Reads the parts of a matrix, and its format as codes of characters."

op "write_sparse_npz",
   sig: "(untyped sink, String format, Array[[Symbol, NArray]] parts, compress: boolish) -> nil",
   rust: "files::write_sparse_npz", doc: "Writes the parts of a matrix."

op "read_matrix_market",
   sig: "(String bytes, ?type: dtype?) -> Array[untyped]", rust: "files::read_matrix_market",
   doc: "Parses a shape, rows, columns and values."

op "write_matrix_market",
   sig: "(untyped sink, Array[Integer] shape, NArray rows, NArray columns, NArray values) -> nil",
   rust: "files::write_matrix_market", doc: "Writes entries."

op "read_libsvm",
   sig: "(String bytes, #{libsvm_keywords}) -> Array[untyped]", rust: "files::read_libsvm",
   doc: "Parses a shape, row starts, columns, values, labels and perhaps query ids."

op "write_libsvm",
   sig: "(untyped sink, NArray row_starts, NArray columns, NArray values, operand labels, " \
        "#{libsvm_saving_keywords}) -> nil",
   rust: "files::write_libsvm", doc: "Writes compressed rows."
