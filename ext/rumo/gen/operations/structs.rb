# frozen_string_literal: true

topic "Structs", "Arrays of records with named fields, packed without padding."

points = "points = Rumo::Struct.new { int8 :id; dfloat :at, [2] }[[1, [0, 0.5]], [2, [1, 1.5]]]"

section "Declaring", on: :struct, scope: :class

op "new", sig: ["(?String name) { (Class) -> void } -> Class", "(*shape shape) -> instance"],
          doc: "Makes a class of records from the fields that the block declares; on such a class, an array of zeros.",
          example: "Rumo::Struct.new { int8 :id; sfloat :size }.new(2) # => [[0, 0.0], [0, 0.0]]"
op "int8", aliases: %w[int16 int32 int64 uint8 uint16 uint32 uint64 sfloat float32 dfloat float64
                       scomplex complex64 dcomplex complex128],
           sig: "(Symbol | String name, ?Array[Integer]? shape) -> nil",
           doc: "Each declares a field of the type that it names, with a reader and a writer.",
           example: "Rumo::Struct.new { int16 :pair, [2] }.byte_size # => 4"
op "add_type", sig: "(dtype | NArray type, Symbol | String name, ?Array[Integer]? shape) -> nil",
               doc: "Declares a field of any numeric class or other struct.",
               example: "Rumo::Struct.new { add_type Rumo::HFloat, :half }.byte_size # => 2"
op "cast", sig: "(Array[untyped] | Struct records) -> instance",
           doc: "An array from nested lists of records, each a list of its fields' values.",
           example: "Rumo::Struct.new { int8 :x; int8 :y }.cast([[1, 2], [3, 4]]).y # => [2, 4]"
op "[]", sig: "(*Array[untyped] records) -> instance",
         doc: "An array of the records given.",
         example: "Rumo::Struct.new { int8 :x; int8 :y }[[1, 2], [3, 4]].shape # => [2]"

section "Fields", "A key is a field's name or number.", on: :struct

op "field", sig: "(Symbol | String | Integer key) -> untyped",
            doc: "A view of one field of every record, with the field's own axes last.",
            example: "#{points}\npoints.field(:at) # => [[0.0, 0.5], [1.0, 1.5]]"
op "field_set", sig: "(Symbol | String | Integer key, untyped values) -> untyped",
                doc: "Stores into one field of every record.",
                example: "#{points}\npoints.field_set(:id, 7)\npoints.id # => [7, 7]"
op "definition", sig: "(Symbol | String | Integer key) -> Array[untyped]?",
                 doc: "A field's name, an array of its type and shape, its offset and its size in bytes.",
                 example: "#{points}\npoints.definition(:at).last(2) # => [1, 16]"
op "definitions", sig: "() -> Array[Array[untyped]]",
                  doc: "The definition of every field.",
                  example: "#{points}\npoints.definitions.map(&:first) # => [:id, :at]"
op "field_view", private: true, sig: "(Class type, Integer offset, shape shape) -> NArray", rust: "views::field",
                 doc: "A view of the bytes of each record from an offset, as an array of a class and shape."

section "Records", on: :struct

op "[]", sig: "(*subscript subscripts) -> self", rust: "index::view",
         doc: "A view of some records; of one, a zero-dimensional view.",
         example: "#{points}\npoints[1].id # => 2"
op "[]=", sig: "(*subscript subscripts, untyped records) -> untyped",
          doc: "Stores into some records.",
          example: "#{points}\npoints[0] = [9, [8, 7]]\npoints.id # => [9, 2]"
op "store", sig: "(Array[untyped] | Struct records) -> self",
            doc: "Overwrites every record.",
            example: "#{points}\npoints.store(points.reverse).id # => [2, 1]"
op "store_records", private: true, sig: "(Struct records) -> self", rust: "fill::store",
                    doc: "Overwrites every record from an array of the same class."
op "==", sig: "(untyped other) -> bool",
         doc: "Whether the other array has the same class and shape, and equal fields.",
         example: "#{points}\npoints == points.reverse # => false"
op "extract", sig: "() -> self",
              doc: "The array itself, since a record is no Ruby value.",
              example: "#{points}\npoints[0].extract.shape # => []"
op "to_a", sig: "() -> Array[untyped]",
           doc: "Nested lists of records, each a list of its fields' values.",
           example: "#{points}\npoints.to_a # => [[1, [0.0, 0.5]], [2, [1.0, 1.5]]]"
op "inspect", sig: "() -> String",
              doc: "The shape and the first records, with their fields' names.",
              example: "#{points}\npoints.inspect.lines.last # => \"[[id: 1, at: [0, 0.5]], [id: 2, at: [1, 1.5]]]\""
