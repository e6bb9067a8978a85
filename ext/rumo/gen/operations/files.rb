# frozen_string_literal: true

topic "Files and other libraries", "Getting data in and out. [The manual](../files.md) has the details and limits."

section "NumPy's files",
        "Each method takes a path or an IO. A save to a path replaces the file only once all of it is written, " \
        "where the system allows.",
        on: :rumo

op "save_npy",
   sig: "(sink target, operand array) -> nil",
   doc: "Writes an array as a `.npy` file.",
   example: <<~RUBY
     require "stringio"
     file = StringIO.new
     Rumo.save_npy(file, Rumo::Int16[1, 2, 3])
     file.size # => 134
   RUBY

op "load_npy",
   sig: "(source source, ?mmap: boolish) -> NArray",
   doc: "Reads a `.npy` file. `mmap: true` maps it as a frozen array; the file must then not be cut short.",
   example: <<~RUBY
     reader, writer = IO.pipe
     Rumo.save_npy(writer, Rumo::Int16[[1, 2], [3, 4]])
     Rumo.load_npy(reader) # => [[1, 2], [3, 4]]
   RUBY

op "create_npy",
   sig: "(path path, dtype type, *shape shape) -> NArray",
   doc: "Makes a `.npy` file of zeros, and maps it as an array that writes through to the file.",
   example: <<~RUBY
     Rumo.create_npy("grid.npy", Rumo::Int16, [2, 2])[1, true] = 7
     Rumo.load_npy("grid.npy") # => [[0, 0], [7, 7]]
   RUBY

op "save_npz",
   sig: "(sink target, ?Hash[String | Symbol, operand] arrays) -> nil",
   doc: "Writes named arrays as a `.npz` archive.",
   example: <<~RUBY
     require "stringio"
     file = StringIO.new
     Rumo.save_npz(file, weights: Rumo::DFloat.ones(2, 2), bias: Rumo::DFloat.zeros(2))
     Rumo.load_npz(StringIO.new(file.string)).keys # => ["weights", "bias"]
   RUBY

op "save_npz_compressed",
   sig: "(sink target, ?Hash[String | Symbol, operand] arrays) -> nil",
   doc: "Like `save_npz`, with each array deflated.",
   example: <<~RUBY
     require "stringio"
     file = StringIO.new
     Rumo.save_npz_compressed(file, zeros: Rumo::DFloat.zeros(10_000))
     file.size < 1000 # => true
   RUBY

op "load_npz",
   sig: "(source source, ?only: array_names?) -> Hash[String, NArray]",
   doc: "Reads the arrays of a `.npz` archive, compressed or not: all of them, or `only:` those named.",
   example: <<~RUBY
     require "stringio"
     file = StringIO.new
     Rumo.save_npz(file, labels: Rumo::UInt8[3, 1])
     Rumo.load_npz(StringIO.new(file.string)) # => { "labels" => [3, 1] }
   RUBY

section "Safetensors", "The format of Hugging Face's model weights. It has `BFloat`, and no `DComplex`.", on: :rumo

op "save_safetensors",
   sig: "(sink target, ?Hash[String | Symbol, operand] arrays, ?metadata: Hash[String | Symbol, String]?, " \
        "**operand more) -> nil",
   doc: "Writes named arrays, and `metadata:`, which holds only Strings.",
   example: <<~RUBY
     Rumo.save_safetensors("layer.safetensors", { "weight" => Rumo::BFloat[[1, 2]] })
     Rumo.load_safetensors("layer.safetensors") # => { "weight" => [[1.0, 2.0]] }
   RUBY

op "load_safetensors",
   sig: "(source source, ?mmap: boolish, ?only: array_names?) -> Hash[String, NArray]",
   doc: "Reads all the arrays, or `only:` those named. `mmap: true` maps them as frozen arrays, as for `load_npy`.",
   example: <<~RUBY
     Rumo.save_safetensors("two.safetensors", weight: [[1.5]], bias: [2])
     Rumo.load_safetensors("two.safetensors", mmap: true, only: :bias) # => { "bias" => [2] }
   RUBY

op "load_safetensors_metadata",
   sig: "(source source) -> Hash[String, String]",
   doc: "Reads the metadata alone.",
   example: <<~RUBY
     Rumo.save_safetensors("none.safetensors", {}, metadata: { format: "pt" })
     Rumo.load_safetensors_metadata("none.safetensors") # => { "format" => "pt" }
   RUBY

section "Pictures", "A picture has rows, columns and, unless it is grey, channels.", on: :rumo

op "save_png",
   sig: "(sink target, operand array, ?range: (Range[Numeric?] | Array[Numeric?])?) -> nil",
   doc: "Writes `UInt8`, `UInt16` or `Bit` pixels as they are. A matrix of floats becomes a heat map, from its least " \
        "to its greatest finite element unless `range:` says otherwise.",
   example: <<~RUBY
     Rumo.save_png("heat.png", Rumo::DFloat.eye(4))
     Rumo.load_png("heat.png").shape # => [4, 4, 3]
   RUBY

op "load_png",
   sig: "(source source) -> NArray",
   doc: "Reads a picture as `UInt8`, or as `UInt16` if it has 16 bits.",
   example: <<~RUBY
     Rumo.save_png("grey.png", Rumo::UInt16[[0, 60_000]])
     Rumo.load_png("grey.png") # => [[0, 60_000]]
   RUBY

section "Tables of text", on: :rumo

csv_keywords = "?type: dtype, ?separator: String?, ?decimal: String?, ?thousands: String?, ?skip_rows: Integer, " \
               "?header: bool?, ?comment: (String | false)?, ?skip_blanks: boolish, ?missing: csv_cells?, " \
               "?columns: csv_columns?"

op "load_csv",
   sig: "(source source, #{csv_keywords}) -> NArray",
   doc: "Reads a table of numbers as a matrix, `DFloat` by default. What no keyword says is found from the file.",
   example: <<~RUBY
     require "stringio"
     Rumo.load_csv(StringIO.new("x;y\\n1,5;2\\n3;NA\\n")) # => [[1.5, 2.0], [3.0, NaN]]
     Rumo.load_csv(StringIO.new("name,age\\nAda,36\\n"), columns: ["age"], type: Rumo::Int32) # => [[36]]
   RUBY

op "each_csv",
   sig: ["(source source, ?rows: Integer, #{csv_keywords}) { (NArray block) -> void } -> nil",
         "(source source, ?rows: Integer, #{csv_keywords}) -> Enumerator[NArray, nil]"],
   doc: "Reads a table of any length in bounded memory, and yields matrices of `rows:` rows (10,000 unless given). " \
        "The last may have fewer.",
   example: <<~RUBY
     require "stringio"
     Rumo.each_csv(StringIO.new("x\\n1\\n2\\n3\\n"), rows: 2).map(&:sum) # => [3.0, 3.0]
   RUBY

op "save_csv",
   sig: "(sink target, operand array, ?separator: String?, ?header: Array[String | Symbol]?) -> nil",
   doc: "Writes a matrix, or a vector as one column, with the fewest digits that identify each value.",
   example: <<~RUBY
     require "stringio"
     file = StringIO.new
     Rumo.save_csv(file, Rumo::DFloat[[0.1, 2]], header: %w[x y])
     file.string.lines(chomp: true) # => ["x,y", "0.1,2.0"]
   RUBY

section "Other libraries", "Arrays also export Ruby's MemoryView, without copying.", on: :rumo

op "from_memory_view",
   sig: "(untyped exporter) -> NArray", rust: "interchange::from_memory_view",
   doc: "Copies the items of any object that exports a MemoryView.",
   example: "Rumo.from_memory_view(Rumo::Int16[[1, 2], [3, 4]].transpose) # => [[1, 3], [2, 4]]"

op "from_numo",
   sig: "(untyped array) -> NArray",
   doc: "Copies an array of the real Numo. One of Rumo's own is returned as it is.",
   example: "Rumo.from_numo(Rumo::Int32[1, 2]) # => [1, 2]"

op "to_numo",
   on: :narray, sig: "() -> untyped",
   doc: "A copy as an array of the real Numo, in which half floats become `SFloat`; or self, where Numo is Rumo.",
   example: <<~RUBY
     array = Rumo::Int32[1, 2]
     array = array.to_numo if defined?(Numo::NArray)
     array.to_a # => [1, 2]
   RUBY

section "Codecs", on: :rumo, private: true

op "read_npy", sig: "(untyped io) -> NArray", rust: "files::read_npy", doc: "Reads one array."
op "read_npy_file", sig: "(String path) -> NArray", rust: "files::read_npy_file", doc: "Reads a regular file."
op "map_npy", sig: "(String path) -> NArray", rust: "files::map_npy", doc: "Maps a regular file."
op "write_npy", sig: "(untyped sink, operand array) -> nil", rust: "files::write_npy", doc: "Writes one array."
op "read_csv", sig: "(String text, #{csv_keywords}) -> NArray", rust: "files::read_csv", doc: "Parses a table."

op "read_npz",
   sig: "(File | String zip, only: array_names?) -> Hash[String, NArray]", rust: "files::read_npz",
   doc: "Reads an archive."

op "write_npz",
   sig: "(untyped sink, Array[[String | Symbol, operand]] arrays, compress: bool) -> nil", rust: "files::write_npz",
   doc: "Writes an archive."

op "write_csv",
   sig: "(untyped sink, operand array, ?separator: String?, ?header: Array[String | Symbol]?) -> nil",
   rust: "files::write_csv", doc: "Writes a table."

op "read_csv_in_pieces",
   sig: "(^() -> String? more, #{csv_keywords}) { (NArray rows) -> void } -> nil", rust: "files::read_csv_in_pieces",
   doc: "Parses a table that comes bit by bit."

op "create_mapped_npy",
   sig: "(String path, dtype type, *shape shape) -> NArray", rust: "files::create_npy", doc: "Makes and maps a file."

op "read_safetensors",
   sig: "(File | String file, only: array_names?) -> Hash[String, NArray]", rust: "files::read_safetensors",
   doc: "Reads tensors."

op "map_safetensors",
   sig: "(String path, only: array_names?) -> Hash[String, NArray]", rust: "files::map_safetensors",
   doc: "Maps tensors."

op "read_safetensors_metadata",
   sig: "(File | String file) -> Hash[String, String]", rust: "files::read_safetensors_metadata",
   doc: "Reads the metadata of tensors."

op "write_safetensors",
   sig: "(untyped sink, Array[[String | Symbol, operand]] arrays, Array[[String | Symbol, String]] metadata) -> nil",
   rust: "files::write_safetensors", doc: "Writes tensors."

op "read_png", sig: "(String bytes) -> NArray", rust: "files::read_png", doc: "Decodes a picture."
op "write_png", sig: "(untyped sink, NArray pixels) -> nil", rust: "files::write_png", doc: "Encodes a picture."
