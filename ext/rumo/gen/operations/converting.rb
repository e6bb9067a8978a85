# frozen_string_literal: true

topic "Converting and iterating", "Arrays as other types, Ruby values, text and bytes."

section "Types and Ruby values", on: :narray

op "to_a",
   on: :all, sig: "() -> Array[untyped]", rust: "convert::to_a",
   doc: "The elements as nested Ruby Arrays.",
   example: "Rumo::Int32.new(2, 2).seq.to_a # => [[0, 1], [2, 3]]"

op "extract",
   on: :all, sig: "() -> (element | self)", rust: "convert::extract",
   doc: "The value of a zero-dimensional array; any other array returns itself.",
   example: "Rumo::Int32.cast(5).extract # => 5"

op "copy",
   sig: "() -> self", rust: "convert::copy",
   gpu: true,
   doc: "A contiguous array with the same elements and storage of its own.",
   example: "Rumo::Int32.zeros(2, 3).transpose.copy.contiguous? # => true"

op "cast_to",
   sig: "(dtype type) -> NArray", rust: "convert::cast_to",
   gpu: true,
   doc: "The same as `type.cast(self)`.",
   example: "Rumo::Int32[1, 2].cast_to(Rumo::DFloat) # => [1.0, 2.0]"

op "cast_to_fit",
   scope: :class, private: true, sig: "(operand source) -> instance", rust: "convert::cast_to_fit",
   doc: "A `cast` that the caller has not asked for by name, and that strict mode therefore checks."

op "upcast",
   scope: :class, sig: "(Class other) -> dtype?", rust: "convert::upcast",
   doc: "The type of the result when this type meets an array or a number of class `other`.",
   example: "Rumo::Int32.upcast(Float) # => Rumo::DFloat"

op "coerce",
   sig: "(operand other) -> [NArray, NArray]", rust: "convert::coerce",
   doc: "Ruby's hook for an operator that has a number on its left.",
   example: "10 - Rumo::Int32[1, 2] # => [9, 8]"

op "coerce_cast",
   on: :all, sig: "(Class type) -> nil", rust: "convert::coerce_cast",
   doc: "The hook by which a subclass may settle a result type that `UPCAST` does not; built-in types decline.",
   example: "Rumo::Int32[1].coerce_cast(String) # => nil"

section "Iterating", "Elements come in row-major order. Without a block, each returns an Enumerator.", on: :all

op "each",
   sig: ["() { (element) -> void } -> self", "() -> Enumerator[element, self]"], rust: "iterate::each(false)",
   doc: "Yields every element.",
   example: <<~RUBY
     seen = []
     Rumo::Int32[[1, 2], [3, 4]].each { |x| seen << x }
     seen # => [1, 2, 3, 4]
   RUBY

op "each_with_index",
   sig: ["() { (Array[untyped]) -> void } -> self", "() -> Enumerator[Array[untyped], self]"],
   rust: "iterate::each(true)",
   doc: "Yields a list for every element: the element, followed by its position on each axis.",
   example: <<~RUBY
     seen = []
     Rumo::Int32[[7, 8]].each_with_index { |x, row, column| seen << [x, row, column] }
     seen # => [[7, 0, 0], [8, 0, 1]]
   RUBY

op "map",
   on: :numbers, sig: ["() { (element) -> untyped } -> self", "() -> Enumerator[element, self]"],
   rust: "iterate::map(false)",
   doc: "An array of the block's results, with the receiver's type and shape.",
   example: "Rumo::Int32[12, 18].map { |x| x.gcd(8) } # => [4, 2]"

op "map_with_index",
   on: :numbers, sig: ["() { (Array[untyped]) -> untyped } -> self", "() -> Enumerator[Array[untyped], self]"],
   rust: "iterate::map(true)",
   doc: "Like `map`, with the position on each axis after the element.",
   example: "Rumo::Int32[5, 5, 5].map_with_index { |x, i| x * i } # => [0, 5, 10]"

section "Text", on: :all

op "inspect",
   sig: "() -> String", rust: "text::inspect",
   doc: "The type, the shape and as many elements as `inspect_rows` and `inspect_cols` allow.",
   example: "Rumo::Int32[1, 2].inspect.lines.last # => \"[1, 2]\""

op "format",
   sig: "(?String? template) -> RObject", rust: "text::format",
   doc: "Each element as a String, formatted as by `template % element`.",
   example: "Rumo::DFloat[0.5, 2].format(\"%.2f\") # => [\"0.50\", \"2.00\"]"

op "format_to_a",
   sig: "(?String? template) -> Array[untyped]", rust: "text::format_to_a",
   doc: "Like `format`, as nested Ruby Arrays.",
   example: "Rumo::Int32[[10, 11]].format_to_a(\"%x\") # => [[\"a\", \"b\"]]"

section "Bytes", "`Bit` is packed eight elements to a byte.", on: :narray

op "to_binary",
   aliases: %w[to_string], sig: "() -> String", rust: "binary::to_binary",
   doc: "The bytes of the elements, in row-major order.",
   example: "Rumo::UInt8[1, 2].to_binary.bytes # => [1, 2]"

op "from_binary",
   scope: :class, aliases: %w[from_string],
   sig: "(String bytes, ?shape shape) -> instance", rust: "binary::from_binary",
   doc: "An array read from bytes; without a shape, a vector of all that they hold.",
   example: "Rumo::UInt8.from_binary(\"abcd\", [2, 2]) # => [[97, 98], [99, 100]]"

op "store_binary",
   sig: "(String bytes, ?Integer offset) -> Integer", rust: "binary::store_binary",
   doc: "Fills the array from the bytes that start at `offset`, and returns how many it read.",
   example: <<~RUBY
     a = Rumo::UInt8.new(2)
     a.store_binary("abc", 1) # => 2
     a # => [98, 99]
   RUBY

op "marshal_dump",
   sig: "() -> Array[untyped]", rust: "binary::marshal_dump",
   doc: "The hook of `Marshal.dump`, which writes Numo's format.",
   example: "Rumo::Int32[1, 2].marshal_dump[1] # => [2]"

op "marshal_load",
   sig: "(Array[untyped] dumped) -> self", rust: "binary::marshal_load",
   doc: "The hook of `Marshal.load`.",
   example: "Marshal.load(Marshal.dump(Rumo::Int32[1, 2])) # => [1, 2]"

section "Byte order",
        "A flag records that an array's bytes are swapped. The examples assume a little-endian processor.",
        on: :narray, sig: "() -> self"

op "swap_byte",
   aliases: %w[hton], rust: "binary::swap_byte",
   gpu: true,
   doc: "A copy with the bytes of each element reversed, and the flag turned over.",
   example: "Rumo::UInt16[1].swap_byte.to_binary.bytes # => [0, 1]"

op "to_swapped",
   rust: "binary::to_order(true)",
   doc: "The array in the byte order that is not the processor's.",
   example: "Rumo::UInt16[1].to_swapped.byte_swapped? # => true"

op "to_host",
   rust: "binary::to_order(false)",
   doc: "The array in the processor's byte order.",
   example: "Rumo::UInt16[1].swap_byte.to_host # => [1]"

op "to_network",
   rust: "binary::to_network",
   doc: "The array in big-endian order.",
   example: "Rumo::UInt16[1].to_network.to_binary.bytes # => [0, 1]"

op "to_vacs",
   rust: "binary::to_vacs",
   doc: "The array in little-endian order.",
   example: "Rumo::UInt16[1].to_vacs.to_binary.bytes # => [1, 0]"

op "byte_swapped?",
   aliases: %w[network_order?], sig: "() -> bool", rust: "binary::has_order(true)",
   doc: "Whether the bytes are swapped.",
   example: "Rumo::UInt16[1].byte_swapped? # => false"

op "host_order?",
   aliases: %w[little_endian? vacs_order?], sig: "() -> bool", rust: "binary::has_order(false)",
   doc: "Whether the bytes are in the processor's order.",
   example: "Rumo::UInt16[1].host_order? # => true"
